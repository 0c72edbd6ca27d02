"""The `select` stage."""

from contextlib import ExitStack
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from tfpm_core.errors import TfpmError
from tfpm_core.features.methods import methods_behind
from tfpm_core.features.table import (
    SELECTED,
    read_features,
    refuse_labels_as_features,
    write_features,
)
from tfpm_core.files import FilePath, draft
from tfpm_core.labels import labels_for
from tfpm_core.learning.folds import fewest_groups, identical_groups
from tfpm_core.learning.ranking import ImportanceSelector
from tfpm_core.learning.recipe import Recipe
from tfpm_core.parallel import thread_count
from tfpm_core.plots import plot_accuracy_by_count
from tfpm_core.tables import as_text, write_table
from tfpm_core.vocabulary import Ranker


class RankedFeature(NamedTuple):
    rank: int
    feature: str
    importance: float
    kept: bool


def select_features(
    features: FilePath,
    output: FilePath,
    *,
    labels: FilePath,
    ranker: Ranker = "xgboost",
    top: int | None = None,
    folds: int = 5,
    ranking: FilePath | None = None,
    plot: FilePath | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> list[RankedFeature]:
    """Write the `top` columns of a feature table, and return the ranking of them all.

    With no `top`, cross-validation chooses how many. Every row is kept, including those labelled
    NA, which play no part in the ranking. `plot` names an image of accuracy against that number.
    """
    Recipe(ranker=ranker, top=top, search_folds=folds, seed=seed)  # checks the settings
    table = read_features(features)
    known = labels_for(table.ids, labels)
    used = np.array([label is not None for label in known]) & ~np.isnan(table.values[:, 0])
    values, classes = table.values[used], np.array(known)[used].astype(bool)
    if len(set(classes)) == 2:
        refuse_labels_as_features(table.columns, values, classes.tolist())
    groups = identical_groups(row.tobytes() for row in values)
    if fewest_groups(classes, groups) < 2:
        raise TfpmError("ranking needs two or more distinct proteins in each class")

    with ExitStack() as outputs, threadpool_limits(1, "blas"):
        reduced, ranked, image = (
            outputs.enter_context(draft(path)) if path else None for path in (output, ranking, plot)
        )
        selector = ImportanceSelector(ranker, top, folds, seed, thread_count(threads))
        order, count = selector.fit(values, classes, groups).order_, selector.top_
        rows = [
            RankedFeature(rank, table.columns[at], float(selector.importances_[at]), rank <= count)
            for rank, at in enumerate(order, 1)
        ]
        names = [row.feature for row in rows[:count]]
        mark = "" if methods_behind(table.columns) else SELECTED
        vectors = zip(table.ids, table.values[:, order[:count]], strict=True)
        assert reduced
        write_features(reduced, [name + mark for name in names], vectors)
        if ranked:
            cells = (
                (rank, as_text(name), f"{importance:.6g}", "yes" if kept else "no")
                for rank, name, importance, kept in rows
            )
            write_table(ranked, RankedFeature._fields, cells)
        if image:
            curve = (
                selector.accuracy_by_count(values, classes, groups) if top else selector.accuracies_
            )
            plot_accuracy_by_count(curve, count, image)
    return rows
