"""The papers' models say where they cannot be trusted."""

import shutil

import pytest
from conftest import DATA, PROTEINS, QUERIES, STORED, TABLE

from tfpm_core import Labelled, Recipe, predict, train
from tfpm_core.models.saving import amend_card
from tfpm_core.prediction.single_task import compare_profiles
from tfpm_core.records.provenance import DatabaseFacts, Provenance, SearchSettings

HMMS, PSSMS = STORED / "hmms.npz", STORED / "labelled_pssms.npz"


def test_rgdc_svm_answers_only_for_tfs():
    proteins = {name: PROTEINS[name] for name in ("insulin", "HOXB13", "GFP", "MAX")}
    insulin, hoxb13, gfp, max_, short = predict(proteins | {"short": "MSD"}, "rgdc-svm")
    for row in (insulin, gfp):
        assert (row.status, row.methyl_probability, row.methyl_call) == ("warning", None, None)
        assert "this model is for TFs" in row.note
    assert (hoxb13.status, hoxb13.methyl_call, max_.status) == ("ok", "methylated", "ok")
    assert (short.status, short.note) == ("skipped", "too short: 3 residues, and 10 are needed")


@pytest.mark.parametrize(("count", "is_for_tfs"), [(26, True), (41, False)])
def test_a_users_methylation_model_is_for_tfs_if_it_learned_from_them(tmp_path, count, is_for_tfs):
    proteins = dict(list(PROTEINS.items())[:count])
    labelled = Labelled(proteins, [index % 2 for index in range(count)])
    recipe = Recipe("forest", allow_leaks=True)
    train(labelled, tmp_path / "m.onnx", task="methyl", recipe=recipe)
    (row,) = predict(PROTEINS["insulin"], tmp_path / "m.onnx")
    assert (row.methyl_call is None) == is_for_tfs


@pytest.mark.parametrize(
    ("model", "proteins", "profiles"), [("hmmpred", QUERIES, HMMS), ("pssm-cnn", TABLE[0], PSSMS)]
)
def test_every_row_says_that_the_database_was_tiny(model, proteins, profiles):
    rows = predict(proteins, model, profiles=profiles)
    assert {row.status for row in rows} == {"warning"}
    assert all("a database of only 34 sequences" in row.note for row in rows)


def test_that_note_survives_features_and_merge(tfpm):
    tfpm("features", QUERIES, "--profiles", HMMS, "-o", "f.tsv").succeeded()
    rows = tfpm("predict", QUERIES, "--model", "hmmpred", "--features", "f.tsv").rows
    assert all("from a small database" in row["note"] for row in rows)

    tfpm("split", QUERIES, "-o", "parts").succeeded()
    hmmpred = ("--model", "hmmpred", "--profiles", HMMS)
    tfpm("predict", "parts/part_00001.fasta", *hmmpred, "-o", "1.tsv").succeeded()
    assert tfpm("merge", QUERIES, "1.tsv").out == tfpm("predict", QUERIES, *hmmpred).out


def test_a_model_that_learned_from_that_same_database_has_no_such_note(tmp_path):
    labelled = Labelled.from_table(DATA / "labelled.fasta", DATA / "labels.tsv")
    train(labelled, tmp_path / "m.onnx", task="tf", recipe=Recipe("forest"), profiles=PSSMS)
    rows = predict(TABLE[0], tmp_path / "m.onnx", profiles=PSSMS)
    assert not any("unreliable" in (row.note or "") for row in rows)


def test_a_database_is_too_small_below_a_tenth_and_other_settings_are_named(caplog):
    def made(sequences, rounds=3):
        return Provenance("psiblast", SearchSettings(rounds), DatabaseFacts(sequences=sequences))

    assert compare_profiles(made(1000), made(100)) is None
    assert compare_profiles(made(1000), made(None)) is None
    assert not caplog.messages
    assert "only 99 sequences" in compare_profiles(made(1000), made(99, rounds=5))
    assert caplog.messages == ["the model learned from profiles with --rounds 3, and these have 5"]


def test_a_probability_at_the_threshold_is_a_positive(tmp_path):
    model = shutil.copy(STORED / "model.onnx", tmp_path)
    (row,) = predict(PROTEINS["MAX"], model)
    for margin, call in ((0, "yes"), (0.0001, "no")):
        amend_card(model, thresholds={"tf": row.tf_probability + margin})
        assert predict(PROTEINS["MAX"], model)[0].tf_call == call
