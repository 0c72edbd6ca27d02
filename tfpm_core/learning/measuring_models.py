"""Measure a finished model on a test set, and set apart the proteins that it has seen."""

import logging
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tfpm_core.errors import TfpmError
from tfpm_core.external.threads import Work, map_in_order, with_progress
from tfpm_core.homology.comparison import align_all_pairs
from tfpm_core.homology.evidence import nearest_label
from tfpm_core.homology.relatives import RelativeFinder, find_groups, identical_groups
from tfpm_core.io.labels import Labelled
from tfpm_core.learning.leaks import refuse_repeated_ids
from tfpm_core.learning.loading import without_skipped
from tfpm_core.learning.metrics import Measure, Numbers, Scored
from tfpm_core.learning.outcome import Outcome, baseline_rows
from tfpm_core.learning.recipe import Recipe
from tfpm_core.models.model import Model
from tfpm_core.models.predictor import ExtraInputs
from tfpm_core.models.references import References, references_of
from tfpm_core.prediction.stage import predict_records
from tfpm_core.records.arrays import Labels
from tfpm_core.records.protein import Protein
from tfpm_core.records.residues import AMINO_ACIDS
from tfpm_core.records.tasks import Task

# A protein that gets no answer, such as a TF of unknown methylation preference, is a toss-up.
_SCORE_OF_NO_ANSWER = 0.5

log = logging.getLogger(__name__)


class _TestScores(NamedTuple):
    """For each test protein that could be scored, what the model and the baseline say of it.

    Attributes:
        seen: Whether the model trained on it, or on a near-copy.
        baseline: Its score by its nearest training protein, if the model keeps those.
    """

    sequences: list[str]
    labels: Labels
    scores: Numbers
    calls: Labels
    seen: NDArray[np.bool_]
    baseline: Numbers | None


class _BesideTraining(NamedTuple):
    """How one test protein stands to the training proteins."""

    is_near_copy: bool
    is_homolog: bool
    baseline: float


def measure_model(
    labelled: Labelled, model: Model, task: Task, recipe: Recipe, inputs: ExtraInputs, work: Work
) -> Outcome:
    # The seed and the grouping shape the intervals, so they also apply to a finished model.
    if changes := recipe.changes_beyond("seed", "group_homologs"):
        option = "--" + changes[0].replace("_", "-")
        raise TfpmError(f"a model carries its own recipe: give --model or {option}, not both")
    test = _score_test_set(labelled, model, task, inputs, work)
    groups = identical_groups(test.sequences)
    if recipe.group_homologs and test.sequences:
        groups = find_groups(align_all_pairs(test.sequences, work)).homologs

    seen, new = test.seen, ~test.seen
    on_new = Scored(test.labels[new], test.scores[new], test.calls[new])
    measures = on_new.measures(groups[new], recipe.seed)
    if seen.any():
        log.warning(
            "the model trained on %d of these %d proteins, or on near-copies of them; "
            "they count only in the seen_ rows",
            seen.sum(),
            len(seen),
        )
        on_seen = Scored(test.labels[seen], test.scores[seen], test.calls[seen])
        for row in on_seen.measures(groups[seen], recipe.seed):
            measures.append(row._replace(measure=f"seen_{row.measure}"))

    baseline = None
    if test.baseline is not None:
        baseline = Scored(test.labels[new], test.baseline[new], test.baseline[new] > 0)
    measures.append(Measure("skipped", len(labelled.proteins) - len(test.labels)))
    return Outcome([*measures, *baseline_rows(baseline, groups[new], recipe.seed)], on_new)


def _score_test_set(
    labelled: Labelled, model: Model, task: Task, inputs: ExtraInputs, work: Work
) -> _TestScores:
    if inputs.features:
        refuse_repeated_ids(labelled)
    if model.typed_card.training.features_selected_beforehand:
        log.warning(
            "this model's features came from `tfpm select`; if that saw these proteins' labels, "
            "the figures are too high"
        )
    results = list(predict_records(labelled.proteins, model, inputs, work.threads))
    proteins, labels = without_skipped([result.protein for result in results], labelled.labels)
    rows = [result.row for result in results if not result.protein.skipped]
    probabilities = [task.probability_in(row) for row in rows]
    _warn_of_doubts(proteins, probabilities.count(None), task)
    scores = np.array([_SCORE_OF_NO_ANSWER if one is None else one for one in probabilities])
    calls = np.array([task.is_positive_in(row) for row in rows], dtype=bool)

    sequences = [protein.sequence for protein in proteins]
    seen = np.array(model.trained_on(sequences), dtype=bool)
    baseline = None
    if references := references_of(model):
        beside = _compare(sequences, references, work)
        seen |= np.array([one.is_near_copy for one in beside], dtype=bool)
        baseline = np.array([one.baseline for one in beside])
        if homologs := sum(one.is_homolog and not one.is_near_copy for one in beside):
            message = "%d of the other proteins have a homolog in training, which makes them easier"
            log.info(message, homologs)
    elif model.typed_card.name is None:
        # A user's model with no sequences has only digests. They can show the commonest near-copy.
        seen |= _seen_but_for_first_residue(sequences, model)
    return _TestScores(sequences, labels, scores, calls, seen, baseline)


def _warn_of_doubts(proteins: Sequence[Protein], unanswered: int, task: Task) -> None:
    """Say what the rows of `predict` would show, since the measures do not."""
    if proteins:
        for note in proteins[0].notes:
            if all(note in protein.notes for protein in proteins):
                log.warning("of every protein, the model notes: %s", note)
    if unanswered:
        log.warning(
            "the model gives no answer on %s for %d of these %d proteins, which count as called "
            "negative; measure on TFs alone to leave them out",
            *(task.name, unanswered, len(proteins)),
        )


def _compare(sequences: Sequence[str], references: References, work: Work) -> list[_BesideTraining]:
    finder, labels = RelativeFinder(references.sequences), np.array(references.labels)

    def compare(sequence: str) -> _BesideTraining:
        scores = finder.targets.scores(sequence)
        hits = finder.hits(sequence, scores)
        bits = finder.targets.significance(sequence, scores)
        (baseline,) = nearest_label(bits, labels)
        has_homolog = any(map(hits.is_homolog, hits.candidates))
        return _BesideTraining(bool(hits.is_near_copy.any()), has_homolog, float(baseline))

    compared = map_in_order(compare, sequences, work.threads)
    return list(with_progress(compared, "proteins aligned", work.progress, len(sequences)))


def _seen_but_for_first_residue(sequences: Sequence[str], model: Model) -> NDArray[np.bool_]:
    seen = np.array(model.trained_on(sequence[1:] for sequence in sequences), dtype=bool)
    for residue in AMINO_ACIDS:
        seen |= np.array(model.trained_on(residue + sequence for sequence in sequences), dtype=bool)
    return seen
