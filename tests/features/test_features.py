from pathlib import Path

import numpy as np
import pytest
from conftest import DATA, QUERIES, STORED
from hypothesis import given
from hypothesis import strategies as st

from tfpm_core.features.composition import Composition
from tfpm_core.features.covariances import Covariances
from tfpm_core.features.registry import columns_of, method_from, recognise_methods, specification_of
from tfpm_core.features.rgdc import Rgdc
from tfpm_core.profiles.profile import IMPOSSIBLE, PSSM_COLUMNS, Profile
from tfpm_core.records.choices import ALPHABETS
from tfpm_core.records.residues import AMINO_ACIDS


@given(
    st.text(AMINO_ACIDS, min_size=12, max_size=60),
    st.sampled_from(list(ALPHABETS)),
    st.integers(0, 10),
)
def test_rgdc_follows_its_formula(sequence, alphabet, gap):
    method = Rgdc(alphabet, gap)
    pairs = list(zip(sequence, sequence[gap + 1 :], strict=False))
    expected = [
        sum(a in column.split("_")[3] and b in column.split("_")[4] for a, b in pairs) / len(pairs)
        for column in method.columns()
    ]
    assert len(expected) == alphabet**2
    assert method.compute([sequence], [])[0] == pytest.approx(expected)
    assert sum(expected) == pytest.approx(1)


@given(st.integers(0, 1000), st.integers(1, 4))
def test_covariances_follow_their_formula(seed, max_lag):
    stored = np.random.default_rng(seed).choice([0, 700, 3000, 14000, IMPOSSIBLE], (9, 20))
    p = [[0 if h == IMPOSSIBLE else 2 ** (-h / 1000) for h in row] for row in stored.tolist()]
    m = [sum(row[j] for row in p) / 9 for j in range(20)]

    def cov(j, k, g):
        return sum((p[i][j] - m[j]) * (p[i + g][k] - m[k]) for i in range(9 - g)) / (9 - g)

    lags = range(1, max_lag + 1)
    expected = m + [cov(j, j, g) for g in lags for j in range(20)]
    expected += [cov(j, k, g) for g in lags for j in range(20) for k in range(20) if j != k]
    profile = Profile("hmm", "A" * 9, stored.astype(np.int16))
    assert Covariances("hmm", max_lag=max_lag).compute([], [profile])[0] == pytest.approx(expected)


def test_pssm_columns_are_reordered_and_squashed():
    values = np.zeros((1, 20), dtype=np.int16)
    values[0, PSSM_COLUMNS.index("R")] = 2
    means = Covariances("pssm", ("aac",)).compute([], [Profile("pssm", "R", values)])[0]
    assert means[AMINO_ACIDS.index("R")] == pytest.approx(1 / (1 + np.exp(-2)))
    assert means[1] == 0.5


def test_column_names_and_specifications_give_their_methods_back():
    methods = [Rgdc(13, 12), Covariances("pssm", ("aac", "cct"), 7)]
    assert recognise_methods(columns_of(methods)) == methods
    assert recognise_methods(["rgdc_op8_g3_G_G", "charge"]) == []
    assert [method_from(specification_of(method)) for method in methods] == methods


def test_the_2020_columns_of_sang_2020(tfpm):
    row = tfpm(
        "features", QUERIES, "--profiles", STORED / "hmms.npz", "--method", "cct,aac,act"
    ).rows[3]
    names = list(row)
    assert len(names) == 2021
    assert [names[at] for at in (1, 21, 121, -1)] == [
        "aac_hmm_A",
        "act_hmm_g1_A",
        "cct_hmm_g1_A_C",
        "cct_hmm_g5_Y_W",
    ]
    assert float(row["aac_hmm_A"]) == pytest.approx(8 / 238)


def test_a_protein_shorter_than_the_lag_keeps_an_empty_row(tfpm):
    profiles = ("--profiles", STORED / "labelled_pssms.npz")
    outcome = tfpm(
        "features", DATA / "labelled.fasta", *profiles, "--method", "act", "--max-lag", 100
    )
    assert len(outcome.rows) == 60
    assert 0 < sum(row["act_pssm_g1_A"] == "" for row in outcome.rows) < 60
    assert "this gap or lag needs 101 residues" in outcome.err


def test_refusals(tfpm):
    tfpm("features", QUERIES, "--method", "aac", "-o", "f.tsv").refused("give --profiles")
    tfpm("features", QUERIES, "--method", "kmer").refused("unknown feature method")
    tfpm("features", DATA / "proteins.fasta", "--profiles", STORED / "hmms.npz").refused(
        "no profile of TP53"
    )
    assert not Path("f.tsv").exists()


@given(st.text(AMINO_ACIDS, min_size=10, max_size=70))
def test_composition_follows_its_formula(sequence):
    row = dict(zip(Composition().columns(), Composition().compute([sequence], [])[0], strict=True))
    windows = [sequence[start : start + 20] for start in range(max(len(sequence) - 19, 1))]
    basic = max((one.count("K") + one.count("R")) / len(one) for one in windows)
    assert row["composition_whole_W"] == pytest.approx(sequence.count("W") / len(sequence))
    assert row["composition_start_A"] == pytest.approx(
        sequence[:30].count("A") / len(sequence[:30])
    )
    assert row["composition_peak_KR"] == pytest.approx(basic)
    assert row["composition_log_length"] == pytest.approx(np.log(len(sequence)))
