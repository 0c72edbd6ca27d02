"""The default model's exported graph computes what its networks do."""

from dataclasses import replace
from types import SimpleNamespace

import keras
import numpy as np
import pytest
import tensorflow as tf
from conftest import PROTEINS
from hypothesis import given
from hypothesis import strategies as st
from numpy.lib.stride_tricks import sliding_window_view

from tfpm_core.annotation.network import PADDING, network_input
from tfpm_core.records.residues import AMINO_ACIDS
from training.default import export, families
from training.default.calibration import Calibration, Scale, in_doubt
from training.default.fitting import call_logits
from training.default.graphs import runner
from training.default.lookup import Bank, lookup_graph
from training.default.network import Main, Screen
from training.default.settings import Settings
from training.default.windows import Windows
from training.default.words import fit_words, word_scores

WIDTH, FILTERS, POOL = 6, 5, 4
SCORES = np.random.default_rng(0).normal(size=(WIDTH, PADDING + 1, FILTERS))
BANK = Bank(SCORES, np.linspace(-2, 2, FILTERS), POOL)
LOOK_UP = runner(lookup_graph(BANK, "scores"))
# half a step for each table
TOLERANCE = np.ptp(SCORES, axis=1).sum(axis=0).max() / 250 * WIDTH / 4


def convolved(sequence):
    one_hot = np.eye(PADDING + 1)[network_input(sequence)[0]]
    windows = sliding_window_view(np.pad(one_hot, ((2, 3), (0, 0))), WIDTH, axis=0)
    scores = np.einsum("prw,wrf->pf", windows, SCORES) + BANK.bias
    return scores.reshape(-1, POOL, FILTERS).max(axis=1).clip(0)


@given(st.text(AMINO_ACIDS + "X", min_size=1, max_size=50))
def test_tables_give_a_convolutions_scores(sequence):
    assert LOOK_UP(sequence)[0][0, 0] == pytest.approx(convolved(sequence), abs=TOLERANCE)


@pytest.mark.parametrize("extreme", [np.argmax, np.argmin])
def test_no_sequence_overflows_a_byte(extreme):
    for codes in extreme(SCORES[:, :PADDING], axis=1).T:
        sequence = "".join((AMINO_ACIDS + "X")[code] for code in codes) * 4
        assert LOOK_UP(sequence)[0][0, 0] == pytest.approx(convolved(sequence), abs=TOLERANCE)


@pytest.fixture(scope="module")
def words():
    examples = [
        SimpleNamespace(entry=SimpleNamespace(cluster=name, sequence=text), dbp=name == "GFP")
        for name, text in PROTEINS.items()
    ]
    return fit_words(examples)


def test_words_recall_a_changed_binder_and_ignore_unknown_residues(words):
    changed = "".join("W" if at % 20 == 0 else a for at, a in enumerate(PROTEINS["GFP"]))
    relative, backwards, unknown = word_scores(words, [changed, changed[::-1], "X" * 500])
    assert relative[0] > backwards[0] + 0.5
    assert relative[1] == 0.25
    assert unknown.tolist() == [0, 0]


def test_a_repeat_counts_its_words_once(words):
    once, repeated = word_scores(words, [PROTEINS["GFP"][:40], PROTEINS["GFP"][:40] * 50])
    assert repeated[0] < once[0] / 2


def untrained(design):
    keras.utils.set_random_seed(0)
    settings = replace(Settings(), motifs=8, width=16, depth=1, pooled=16, hidden=16, go_terms=3)
    random = np.random.default_rng(0)
    windows = Windows(random.normal(size=(20, 12)) / 3, random.normal(size=(8, 12, 8)))
    network = design(settings, windows, len(families.FAMILIES) + 1, len(families.FAMILIES))
    return network, call_logits(network, list(PROTEINS.values()))


@pytest.mark.parametrize(
    ("tf_weight", "passing", "measured"),
    [(20, ["GFP"], families.FAMILIES), (20, ["GFP"], ["bHLH"]), (0, [], families.FAMILIES)],
)
def test_each_protein_gets_the_last_answer_that_it_needs(words, tf_weight, passing, measured):
    sequences = list(PROTEINS.values())
    (screen, first), (main, second) = untrained(Screen), untrained(Main)
    evidence = np.stack([word_scores(words, sequences), first, second], axis=1)
    # GFP's words make it a sure binder, which is settled unless it may also be a TF
    weights = np.array([[8, tf_weight], [0.05, 0.05], [0.05, 0.05]], np.float32)
    scales = Scale(weights[:2], np.float32([-5, -7])), Scale(weights, np.float32([-4, -3]))
    calibration = Calibration(*scales, {"tf": 0.5}, {})
    passes = in_doubt(scales[0].probabilities(evidence))
    assert [name for name, passed in zip(PROTEINS, passes, strict=True) if passed] == passing

    def compare(codes, evidence):
        return evidence, tf.cast(codes[0, :4], tf.float32)

    methylation = export.Methylation(compare, measured)
    run = runner(export.export(screen, words, main, calibration, methylation, sequences).graph)
    for sequence, row, passed in zip(sequences, evidence, passes, strict=True):
        calls, family, domains, _, preferences = run(sequence)
        dbp, tf_ = scales[int(passed)].probabilities(row[None])[0]
        assert calls == pytest.approx([max(dbp, tf_), tf_], rel=0.02)
        if passed:
            assert family.sum() == pytest.approx(1, abs=1e-4)
            assert domains.shape == (30, len(families.FAMILIES))
            # an untrained network puts little of its evidence into any one family
            compared = network_input(sequence)[0, :4].tolist() if len(measured) > 1 else [0]
            assert preferences.tolist() == compared
