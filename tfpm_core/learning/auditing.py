"""The `audit` stage: duplicates, conflicting labels and overlap, by identical sequence."""

from collections import defaultdict
from typing import NamedTuple

from tfpm_core.arguments import FilePath
from tfpm_core.io.guards import check_outputs
from tfpm_core.io.labels import Labelled, repeated, require_labelled
from tfpm_core.io.tables import write_table
from tfpm_core.records.prediction import as_text


class Finding(NamedTuple):
    """A row of `audit`: a check's name, how many cases it found, and their ids."""

    check: str
    count: int  # type: ignore[assignment]  # It hides tuple.count, which no one needs here.
    ids: str = ""


class _Record(NamedTuple):
    id: str
    is_positive: bool


_RecordsBySequence = dict[str, list[_Record]]


def audit(
    labelled: Labelled, test: Labelled | None = None, *, output: FilePath | None = None
) -> list[Finding]:
    """Check a training set, and a test set against it, for what would inflate a score.

    Args:
        labelled: The training set.
        test: A test set.
        output: A file for the findings as a table.
    """
    sets = [require_labelled(labelled)] if test is None else map(require_labelled, (labelled, test))
    check_outputs([source for one in sets for source in one.sources], [output])

    findings = _audit_set("training", labelled)
    if test is not None:
        findings += _audit_set("test", test)
        findings += _audit_overlap(labelled, test)
    if output:
        write_table(output, Finding._fields, findings)
    return findings


def _finding(check: str, cases: list[str]) -> Finding:
    return Finding(check, len(cases), as_text("; ".join(cases)))


def _by_sequence(*sets: Labelled) -> _RecordsBySequence:
    records = defaultdict(list)
    for labelled in sets:
        for protein, label in zip(labelled.proteins, labelled.labels, strict=True):
            if not protein.skipped:
                records[protein.sequence].append(_Record(protein.id, label))
    return dict(records)


def _audit_set(name: str, labelled: Labelled) -> list[Finding]:
    by_sequence = _by_sequence(labelled)
    findings = []
    for side, is_positive in (("positives", True), ("negatives", False)):
        distinct = 0
        duplicates = []
        for records in by_sequence.values():
            if ids := [record.id for record in records if record.is_positive == is_positive]:
                distinct += 1
                duplicates += [f"{ids[0]} = {copy}" for copy in ids[1:]]
        findings += [
            Finding(f"{name}_{side}", labelled.labels.count(is_positive)),
            Finding(f"{name}_distinct_{side}", distinct),
            _finding(f"{name}_duplicate_{side}", duplicates),
        ]

    conflicts = [" = ".join(one.id for one in records) for records in _conflicts(by_sequence)]
    skipped = [f"{one.id} ({one.notes[0]})" for one in labelled.proteins if one.skipped]
    return [
        *findings,
        _finding(f"{name}_conflicting_sequences", conflicts),
        _negatives_also_positive(name, by_sequence),
        _finding(f"{name}_repeated_ids", repeated(protein.id for protein in labelled.proteins)),
        _finding(f"{name}_skipped", skipped),
    ]


def _conflicts(by_sequence: _RecordsBySequence) -> list[list[_Record]]:
    """Return the records of each sequence that has both labels."""
    return [
        records
        for records in by_sequence.values()
        if len({record.is_positive for record in records}) == 2
    ]


def _negatives_also_positive(name: str, by_sequence: _RecordsBySequence) -> Finding:
    ids = [one.id for records in _conflicts(by_sequence) for one in records if not one.is_positive]
    return _finding(f"{name}_negatives_also_positive", ids)


def _audit_overlap(training: Labelled, test: Labelled) -> list[Finding]:
    in_training = _by_sequence(training)
    shared, positives, opposite = [], [], []
    for sequence, records in _by_sequence(test).items():
        twins = in_training.get(sequence)
        if not twins:
            continue
        for record in records:
            shared.append(f"{record.id} = {twins[0].id}")
            if record.is_positive:
                positives.append(record.id)
            if others := [twin for twin in twins if twin.is_positive != record.is_positive]:
                opposite.append(f"{record.id} = {others[0].id}")
    return [
        _finding("test_in_training", shared),
        _finding("test_positives_in_training", positives),
        _finding("test_in_training_with_opposite_label", opposite),
        _negatives_also_positive("all", _by_sequence(training, test)),
    ]
