"""The `select` stage."""

from typing import NamedTuple, get_args

import numpy as np
from scipy.sparse.csgraph import connected_components
from sklearn.neighbors import radius_neighbors_graph
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from tfpm_core.arguments import FilePath, one_of, true_or_false, whole_number
from tfpm_core.errors import TfpmError
from tfpm_core.external.threads import Work, thread_count
from tfpm_core.features.method import Matrix
from tfpm_core.features.table import SELECTED_MARK, FeatureTable, read_features, write_features
from tfpm_core.homology.comparison import align_all_pairs
from tfpm_core.homology.relatives import find_groups, identical_groups
from tfpm_core.io.guards import check_outputs
from tfpm_core.io.ids import IdIndex
from tfpm_core.io.images import image_format
from tfpm_core.io.label_matching import labels_for
from tfpm_core.io.labels import LabelsById, read_labels
from tfpm_core.io.outputs import Drafts
from tfpm_core.io.sources import Proteins, read_proteins
from tfpm_core.io.tables import write_table
from tfpm_core.learning.folds import fewest_groups
from tfpm_core.learning.leaks import refuse_labels_as_features
from tfpm_core.learning.plots import plot_accuracy_by_count
from tfpm_core.learning.ranking import ImportanceSelector
from tfpm_core.learning.recipe import LARGEST_SEED
from tfpm_core.records.arrays import Indices
from tfpm_core.records.choices import Ranker, Unlisted
from tfpm_core.records.prediction import as_text

# Unrelated proteins' standardised rows hardly ever correlate so well, given enough columns.
_CORRELATION_OF_RELATIVES = 0.85
_FEWEST_COLUMNS_TO_COMPARE = 20


class RankedFeature(NamedTuple):
    """A row of the ranking. The most important feature has rank 1."""

    rank: int
    feature: str
    importance: float
    kept: bool


def select_features(
    features: FilePath,
    output: FilePath,
    *,
    labels: LabelsById,
    proteins: Proteins | None = None,
    label_column: str | None = None,
    unlisted: Unlisted | None = None,
    group_homologs: bool = True,
    ranker: Ranker = "xgboost",
    top: int | None = None,
    folds: int = 5,
    ranking: FilePath | None = None,
    plot: FilePath | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> list[RankedFeature]:
    """Write the most important columns of a feature table, and return the ranking of them all.

    Args:
        features: The feature table.
        output: The reduced table's file. It keeps every row, also those that are labelled NA.
        labels: A table of labels, or a dict or pandas Series of them by id.
        proteins: The table's sequences, so that homologs can share a fold. Without them, only
            proteins whose rows are nearly the same do.
        label_column: The heading of the labels, where several columns could be.
        unlisted: What a protein with no label is: `negative`, or `left-out`.
        group_homologs: Whether relatives, and not only proteins with the same row, share a fold.
        ranker: `xgboost`, `xgboost-splits` or `forest`.
        top: How many columns to keep. By default, cross-validation chooses the number.
        folds: The folds of that cross-validation.
        ranking: A file for the ranking as a table.
        plot: A file for an image of the accuracy against the number of columns.
        seed: The seed of the folds and the trees.
        threads: The default is every core that the process may use.
    """
    selector = ImportanceSelector(
        ranker=one_of("--ranker", ranker, get_args(Ranker)),
        top=None if top is None else whole_number("--top", top, least=1),
        folds=whole_number("--folds", folds, least=2),
        seed=whole_number("--seed", seed, least=0, most=LARGEST_SEED),
        threads=thread_count(threads),
    )
    check_outputs([features, labels, proteins], [output, ranking, plot])
    if plot:
        image_format(plot)

    table = read_features(features)
    known = labels_for(table.ids, read_labels(labels, label_column), unlisted)
    is_used = np.array([label is not None for label in known]) & ~table.is_empty
    values = table.values[is_used]
    classes = np.array([bool(label) for label in known])[is_used]
    if len(set(classes)) == 2:
        refuse_labels_as_features(table.columns, values, classes)
    groups = identical_groups(row.tobytes() for row in values)
    if fewest_groups(classes, groups) < 2:
        raise TfpmError("ranking needs two or more distinct proteins in each class")
    has_folds = top is None or plot
    if true_or_false("group_homologs", group_homologs) and has_folds:
        ids = [id_ for id_, used in zip(table.ids, is_used, strict=True) if used]
        work = Work(selector.threads)
        relatives = _alike_rows(values) if proteins is None else _homologs(ids, proteins, work)
        # A class that is a single family can be cross-validated only within that family.
        if fewest_groups(classes, relatives) >= 2:
            groups = relatives

    with Drafts() as drafts, threadpool_limits(1, "blas"):
        selector.fit(values, classes, groups)
        ranked = _ranked(table, selector)
        _write_reduced(table, selector.order_[: selector.top_], drafts.file(output))
        if ranking:
            _write_ranking(ranked, drafts.file(ranking))
        if plot:
            if top is None:
                accuracies = selector.accuracies_
            else:
                accuracies = selector.accuracy_by_count(values, classes, groups)
            plot_accuracy_by_count(accuracies, selector.top_, drafts.file(plot))
    return ranked


def _homologs(ids: list[str], proteins: Proteins, work: Work) -> Indices:
    sequence_of = {
        as_text(one.id): one.sequence for one in read_proteins(proteins) if not one.skipped
    }
    index = IdIndex(sequence_of)
    sequences = []
    for id_ in ids:
        match = index.find(id_)
        if match is None:
            raise TfpmError(f"{id_} has features, but is not among the proteins")
        sequences.append(sequence_of[match])
    return find_groups(align_all_pairs(sequences, work)).homologs


def _alike_rows(values: Matrix) -> Indices:
    """Group the rows that are nearly the same, as those of isoforms and close homologs are."""
    if values.shape[1] < _FEWEST_COLUMNS_TO_COMPARE:
        return identical_groups(row.tobytes() for row in values)
    standardised = StandardScaler().fit_transform(values)
    links = radius_neighbors_graph(standardised, 1 - _CORRELATION_OF_RELATIVES, metric="cosine")
    _count, groups = connected_components(links, directed=False)
    return np.asarray(groups, dtype=np.intp)


def _ranked(table: FeatureTable, selector: ImportanceSelector) -> list[RankedFeature]:
    return [
        RankedFeature(
            rank,
            feature=table.columns[position],
            importance=float(selector.importances_[position]),
            kept=rank <= selector.top_,
        )
        for rank, position in enumerate(selector.order_, 1)
    ]


def _write_reduced(table: FeatureTable, positions: Indices, path: FilePath) -> None:
    mark = "" if table.methods else SELECTED_MARK
    columns = [table.columns[position] + mark for position in positions]
    write_features(path, columns, zip(table.ids, table.values[:, positions], strict=True))


def _write_ranking(ranked: list[RankedFeature], path: FilePath) -> None:
    rows = [
        (one.rank, as_text(one.feature), f"{one.importance:.6g}", "yes" if one.kept else "no")
        for one in ranked
    ]
    write_table(path, RankedFeature._fields, rows)
