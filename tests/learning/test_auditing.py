from pathlib import Path

from conftest import (
    PROTEINS,
    QUERIES,
    TEST_SET,
    fasta_of,
)

from tfpm_core import Labelled, audit


def test_audit(tfpm):
    Path("a.fa").write_text(
        fasta_of(
            [("max", PROTEINS["MAX"]), ("max2", PROTEINS["MAX"].lower()), ("jun", PROTEINS["JUN"])]
        )
    )
    Path("b.fa").write_text(fasta_of([("jun", PROTEINS["JUN"]), ("hbb", PROTEINS["HBB"])]))
    outcome = tfpm(
        "audit",
        "--positive",
        "a.fa",
        "--negative",
        "b.fa",
        "--test-positive",
        QUERIES,
        "--test-negative",
        TEST_SET[3],
    )
    found = {row["check"]: (int(row["count"]), row["ids"]) for row in outcome.rows}
    assert found["training_duplicate_positives"] == (1, "max = max2")
    assert found["training_conflicting_sequences"] == (1, "jun = jun")
    assert (found["training_skipped"], found["test_positives"][0]) == ((0, ""), 4)
    assert found["training_repeated_ids"] == (1, "jun")
    assert found["test_in_training"] == (2, "MAX = max; HBB = hbb")
    assert found["test_in_training_with_opposite_label"] == (1, "HBB = hbb")


def test_near_copies_and_homologs_within_and_between_sets():
    reca, gfp, actin = PROTEINS["RecA"], PROTEINS["GFP"], PROTEINS["ACTB"]

    def homolog(sequence):
        return "".join("A" if at % 3 == 0 else residue for at, residue in enumerate(sequence))

    training = Labelled.from_fasta(
        {"reca": reca, "reca_short": reca[20:], "gfp": gfp, "actin": actin},
        {"gfp_tagged": "MHHHHHH" + gfp, "actin_like": homolog(actin)},
    )
    test = Labelled.from_fasta(
        {"reca_like": homolog(reca)}, {"actin_cut": actin[:-5], "hbb": PROTEINS["HBB"]}
    )
    found = {finding.check: finding.ids for finding in audit(training, test)}
    assert found["training_near_copies"] == (
        "reca ~ reca_short; reca_short ~ reca; gfp ~ gfp_tagged; gfp_tagged ~ gfp"
    )
    assert found["training_near_copies_with_opposite_label"] == "gfp ~ gfp_tagged; gfp_tagged ~ gfp"
    assert found["training_homologs"] == "actin ~ actin_like; actin_like ~ actin"
    assert found["test_near_copies"] == found["test_homologs"] == ""
    assert found["test_near_copies_in_training"] == "actin_cut ~ actin"
    assert found["test_homologs_in_training"] == "reca_like ~ reca; actin_cut ~ actin_like"
