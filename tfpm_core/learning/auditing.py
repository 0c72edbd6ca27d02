"""The `audit` stage: duplicates, conflicting labels, relatives and overlap with a test set."""

import logging
from collections import defaultdict
from typing import NamedTuple

from tfpm_core.arguments import FilePath
from tfpm_core.external.threads import Work, thread_count
from tfpm_core.homology.comparison import MOST_PROTEINS, align_all_pairs
from tfpm_core.homology.relatives import Hits, RelativeFinder
from tfpm_core.io.guards import check_outputs
from tfpm_core.io.ids import repeated
from tfpm_core.io.labels import Labelled, require_labelled
from tfpm_core.io.tables import write_table
from tfpm_core.records.prediction import as_text

_KINDS = ("near_copies", "homologs")
_OPPOSITE = "near_copies_with_opposite_label"

log = logging.getLogger(__name__)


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
    labelled: Labelled,
    test: Labelled | None = None,
    *,
    output: FilePath | None = None,
    threads: int | None = None,
    progress: bool = False,
) -> list[Finding]:
    """Check a training set, and a test set against it, for what would inflate a score.

    Args:
        labelled: The training set.
        test: A test set.
        output: A file for the findings as a table.
        threads: The default is every core that the process may use.
        progress: Whether to show the progress of the alignments on standard error.
    """
    sets = {"training": require_labelled(labelled)}
    if test is not None:
        sets["test"] = require_labelled(test)
    work = Work(thread_count(threads), progress)
    check_outputs([source for one in sets.values() for source in one.sources], [output])

    findings = _audit_set("training", labelled)
    if test is not None:
        findings += _audit_set("test", test)
        findings += _audit_overlap(labelled, test)
    findings += _audit_relatives(sets, work)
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


class _Member(NamedTuple):
    """A distinct sequence of one set, under its first record."""

    set_name: str
    sequence: str
    record: _Record


class _Relative(NamedTuple):
    """A member that may be related to another, and its sequence's place among the targets."""

    target: int
    member: _Member


def _audit_relatives(sets: dict[str, Labelled], work: Work) -> list[Finding]:
    """List each protein that has a relative, with its closest. Copies are listed elsewhere."""
    members = [
        _Member(name, sequence, records[0])
        for name, labelled in sets.items()
        for sequence, records in _by_sequence(labelled).items()
    ]
    if len(members) > MOST_PROTEINS:
        log.warning(
            "near-copies and homologs are looked for only in up to %d proteins", MOST_PROTEINS
        )
        return []
    pairs = align_all_pairs([member.sequence for member in members], work)
    finder = RelativeFinder(pairs.sequences)
    members_at = defaultdict(list)
    for member, place in zip(members, pairs.places.tolist(), strict=True):
        members_at[place].append(member)

    cases: dict[str, list[str]] = defaultdict(list)
    for member, place in zip(members, pairs.places.tolist(), strict=True):
        hits = finder.hits(member.sequence, pairs.scores[place])
        others = [
            _Relative(target, other)
            for target in hits.candidates
            if target != place
            for other in members_at[target]
        ]
        for check, closest in _closest_relatives(member, others, hits).items():
            cases[check].append(f"{member.record.id} ~ {closest.record.id}")

    checks = [f"{name}_{kind}" for name in sets for kind in (*_KINDS, _OPPOSITE)]
    if "test" in sets:
        checks += [f"test_{kind}_in_training" for kind in _KINDS]
    return [_finding(check, cases[check]) for check in checks]


def _closest_relatives(member: _Member, others: list[_Relative], hits: Hits) -> dict[str, _Member]:
    """Return, by check, the first of the `others` that is a case of it."""
    closest: dict[str, _Member] = {}
    for target, other in others:
        kind = "near_copies" if hits.is_near_copy[target] else "homologs"
        if other.set_name == member.set_name:
            check = f"{member.set_name}_{kind}"
            if kind == "near_copies" and other.record.is_positive != member.record.is_positive:
                closest.setdefault(f"{member.set_name}_{_OPPOSITE}", other)
        elif member.set_name == "test":
            check = f"test_{kind}_in_training"
        else:
            continue
        if check not in closest and hits.is_homolog(target):
            closest[check] = other
    return closest
