"""The `audit` stage: duplicates, conflicting labels and overlap, by identical sequence."""

from collections import Counter, defaultdict
from typing import NamedTuple

from tfpm_core.labels import Labelled
from tfpm_core.tables import as_text


class Finding(NamedTuple):
    """One check of docs/commands.md: how many cases it found, and their ids."""

    check: str
    count: int  # type: ignore[assignment]
    ids: str = ""


def _finding(check: str, cases: list[list[str]]) -> Finding:
    return Finding(check, len(cases), as_text("; ".join(" = ".join(case) for case in cases)))


def _by_sequence(labelled: Labelled) -> dict[str, list[tuple[str, bool]]]:
    records = defaultdict(list)
    for protein, label in zip(labelled.proteins, labelled.labels, strict=True):
        if not protein.skipped:
            records[protein.sequence].append((protein.id, label))
    return records


def _audit_set(name: str, labelled: Labelled) -> list[Finding]:
    groups = _by_sequence(labelled).values()
    findings = []
    for side, label in (("positives", True), ("negatives", False)):
        members = [[id_ for id_, given in group if given == label] for group in groups]
        findings += [
            Finding(f"{name}_{side}", sum(given == label for given in labelled.labels)),
            Finding(f"{name}_distinct_{side}", sum(map(bool, members))),
            _finding(
                f"{name}_duplicate_{side}", [[ids[0], id_] for ids in members for id_ in ids[1:]]
            ),
        ]
    conflicts = [group for group in groups if len({label for _, label in group}) == 2]
    repeats = Counter(protein.id for protein in labelled.proteins)
    skipped = [[f"{p.id} ({p.notes[0]})"] for p in labelled.proteins if p.skipped]
    return [
        *findings,
        _finding(
            f"{name}_conflicting_sequences", [[id_ for id_, _ in group] for group in conflicts]
        ),
        _finding(
            f"{name}_negatives_also_positive",
            [[id_] for group in conflicts for id_, label in group if not label],
        ),
        _finding(f"{name}_repeated_ids", [[id_] for id_, times in repeats.items() if times > 1]),
        _finding(f"{name}_skipped", skipped),
    ]


def audit(labelled: Labelled, test: Labelled | None = None) -> list[Finding]:
    """Check a training set, and a test set against it, for what would inflate a score."""
    findings = _audit_set("training", labelled)
    if test is None:
        return findings
    training = _by_sequence(labelled)
    shared = [
        (id_, label, training[sequence])
        for sequence, group in _by_sequence(test).items()
        if sequence in training
        for id_, label in group
    ]
    opposite = [
        [id_, others[0]]
        for id_, label, twins in shared
        if (others := [twin for twin, given in twins if given != label])
    ]
    both = Labelled([*labelled.proteins, *test.proteins], [*labelled.labels, *test.labels])
    return [
        *findings,
        *_audit_set("test", test),
        _finding("test_in_training", [[id_, twins[0][0]] for id_, _, twins in shared]),
        _finding("test_positives_in_training", [[id_] for id_, label, _ in shared if label]),
        _finding("test_in_training_with_opposite_label", opposite),
        *(row for row in _audit_set("all", both) if row.check == "all_negatives_also_positive"),
    ]
