from pathlib import Path

from conftest import (
    PROTEINS,
    QUERIES,
    TEST_SET,
    fasta_of,
)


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
    assert found["training_repeated_ids"] == (1, "jun")
    assert found["test_in_training"] == (2, "MAX = max; HBB = hbb")
    assert found["test_in_training_with_opposite_label"] == (1, "HBB = hbb")
