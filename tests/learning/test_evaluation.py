from pathlib import Path

import numpy as np
from conftest import (
    DATA,
    LABELLED,
    STORED,
    TABLE,
    TEST_SET,
    fasta_of,
    measures,
)

from tfpm_core.learning.folds import grouped_folds
from tfpm_core.learning.groups import homolog_groups, identical_groups


def test_copies_and_homologs_share_a_fold():
    sequences = [protein.sequence for protein in LABELLED.proteins]
    relatives = [
        "".join("A" if at % 5 == 0 else r for at, r in enumerate(text)) for text in sequences
    ]
    labels = np.array(list(LABELLED.labels) * 2)
    for groups in (identical_groups(sequences * 2), homolog_groups(sequences + relatives, 1)):
        for _, test in grouped_folds(labels, groups, 3, 0):
            assert {row % 60 for row in test if row < 60} == {row % 60 for row in test if row >= 60}


def test_proteins_seen_in_training_are_measured_apart(tfpm):
    Path("mixed.fa").write_text(
        (DATA / "test_positive.fasta").read_text() + (DATA / "train_positive.fasta").read_text()
    )
    found = measures(
        tfpm("evaluate", "--positive", "mixed.fa", *TEST_SET[2:], "--model", STORED / "model.onnx")
    )
    assert (found["positives"], found["seen_positives"], found["seen_auc"]) == (12, 30, None)
    assert (
        found["auc"]
        == measures(tfpm("evaluate", *TEST_SET, "--model", STORED / "model.onnx"))["auc"]
    )


def test_a_feature_table_cannot_stand_for_other_proteins_or_hold_the_labels(tfpm):
    ids = [protein.id for protein in LABELLED.proteins]
    Path("other.fa").write_text(
        fasta_of(
            (id_, protein.sequence[::-1])
            for id_, protein in zip(ids, LABELLED.proteins, strict=True)
        )
    )
    table = ("--features", STORED / "features.tsv")
    tfpm("evaluate", "other.fa", *TABLE[1:], *table).refused("is of another sequence")
    tfpm("evaluate", *TABLE, "--features", TABLE[2]).refused("column label is the labels")
    tfpm("select", TABLE[2], *TABLE[1:]).refused("column label is the labels")


def test_grouping_homologs_takes_away_a_score_that_rests_on_them(tfpm):
    """Each protein has a near-copy with its own label, and the labels are arbitrary."""
    sequences = [protein.sequence for protein in LABELLED.proteins]
    for name, members in (("a.fa", sequences[0::2]), ("b.fa", sequences[1::2])):
        Path(name).write_text(fasta_of(enumerate(members + [text[3:] for text in members])))
    command = ("evaluate", "--positive", "a.fa", "--negative", "b.fa", "--classifier", "forest")
    assert measures(tfpm(*command, "--folds", 5))["auc"] > 0.85
    assert measures(tfpm(*command, "--folds", 5, "--group-homologs"))["auc"] < 0.7
