import numpy as np
import pytest
from conftest import (
    PSSMS,
    TABLE,
)

from tfpm_core import load_model
from tfpm_core.prediction.on_profiles import best_window, windows_of
from tfpm_core.profiles.profile import Profile


@pytest.mark.parametrize(("length", "residues"), [(1500, 200), (304, 17), (100, 90)])
def test_cnn_skips_padding_with_the_same_result(length, residues):
    from tfpm_core.learning.cnn import Network, trim_padding

    generator, network = np.random.default_rng(0), Network(length)
    values = generator.integers(-5, 9, (residues, 20), dtype=np.int16)
    windows = windows_of(Profile("pssm", "A" * residues, values), length)
    network(windows)
    # Without biases, padding would count for nothing.
    network.set_weights([generator.normal(0, 0.04, w.shape) for w in network.get_weights()])
    short = trim_padding(windows, residues)
    assert short.shape[-1] < residues + 64
    assert np.allclose(network(short), network(windows), atol=1e-6)


def test_cnn_is_seeded_and_scores_long_proteins_in_windows(tfpm):
    recipe = ("--classifier", "cnn", "--profiles", PSSMS, "--input-length", 48, "--epochs", 1)
    tables = []
    for name in ("a.onnx", "b.onnx"):
        tfpm("train", *TABLE, "--task", "tf", *recipe, "-o", name).succeeded()
        tables.append(tfpm("predict", TABLE[0], "--model", name, "--profiles", PSSMS).rows)
    assert tables[0] == tables[1]
    assert len({row["tf_probability"] for row in tables[0]}) > 10

    values = np.random.default_rng(0).integers(-5, 9, (130, 20), dtype=np.int16)
    long = Profile("pssm", "A" * 130, values)
    assert np.array_equal(windows_of(long, 48)[-1], values[-48:].T)
    model = load_model("a.onnx")
    each = [
        best_window(model, long._replace(values=values[at : at + 48]), 48)
        for at in (0, 24, 48, 72, 82)
    ]
    assert best_window(model, long, 48) == max(each)
