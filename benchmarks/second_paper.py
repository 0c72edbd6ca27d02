"""Reproduce Sang 2020 (HMMPred) by its own protocol, and beside that without leaks.

The paper's protocol ranks features and chooses C and gamma on all of PDB1075, and then reuses them
in every test. Sweeps search a part of its grid; the headline searches all of it.
"""

import time
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property

import numpy as np
from sklearn.model_selection import StratifiedKFold
from threadpoolctl import threadpool_limits

from benchmarks.tables import print_table
from tfpm_core import Labelled, Recipe, evaluate, load_model
from tfpm_core.external.threads import Work
from tfpm_core.features.covariances import Covariances
from tfpm_core.learning import grid_search
from tfpm_core.learning.classifiers import fit
from tfpm_core.learning.cross_validation import cross_validate, cross_validate_fixed_svm
from tfpm_core.learning.dataset import Dataset
from tfpm_core.learning.folds import Fold, grouped_folds, jackknife_folds
from tfpm_core.learning.loading import load_dataset
from tfpm_core.learning.metrics import Scored
from tfpm_core.learning.ranking import ImportanceSelector
from tfpm_core.models.predictor import ExtraInputs
from tfpm_core.profiles.archive import ProfileArchive
from tfpm_core.records.arrays import Indices
from tfpm_core.records.choices import Ranker
from training.command import parse_options
from training.paper_sets import pdb_set, sequences_of, without
from training.profile_sets import PaperProfiles, cpu_seconds_a_protein

SWEEP = Recipe(c=(1, 4, 32), gamma=(4, 16, 64), search_folds=3)
TOP = 270


def three(scored: Scored) -> str:
    values = scored.performance()._asdict()
    return " / ".join(f"{values[name]:.3f}" for name in ("accuracy", "mcc", "auc"))


def three_of(measures: Sequence[Sequence[object]], prefix: str = "") -> str:
    values = {row[0]: row[1] for row in measures}
    found = [values.get(prefix + name) for name in ("accuracy", "mcc", "auc")]
    return " / ".join("n/a" if value is None else f"{value:.3f}" for value in found)


def columns_of(data: Dataset, columns: Sequence[int] | Indices) -> Dataset:
    names = [data.space.columns[at] for at in columns]
    space = replace(data.space, columns=names, candidates=[list(range(len(names)))])
    return replace(data, values=data.values[:, columns], space=space)


class Experiments:
    def __init__(self, profiles: PaperProfiles) -> None:
        self.profiles, self.threads = profiles, profiles.threads
        self.training, self.test = (pdb_set(profiles.data, name) for name in ("PDB1075", "PDB186"))
        self.new = without(self.test, sequences_of(self.training))
        self.data = self.load(self.training)
        labels = self.data.labels
        self.papers_folds = [Fold(*rows) for rows in StratifiedKFold(10).split(labels, labels)]
        self.folds = grouped_folds(labels, self.data.groups, 10, seed=0)
        self.ranking = cache(self._ranking)

    def load(self, labelled: Labelled, max_lag: int = 5) -> Dataset:
        return load_dataset(labelled, Recipe(max_lag=max_lag), ExtraInputs(self.profiles.pdb()))

    def _ranking(self, ranker: Ranker, fold: int | None) -> Indices:
        data = self.data if fold is None else self.data.take(self.folds[fold][0])
        order: Indices = (
            ImportanceSelector(ranker, TOP, threads=self.threads)
            .fit(data.values, data.labels)
            .order_
        )
        return order

    def tuned_on_all(self, data: Dataset, whole_grid: bool = False) -> Recipe:
        grid = (
            grid_search.SANG_2020
            if whole_grid
            else grid_search.SANG_2020._replace(c=SWEEP.c or (), gamma=SWEEP.gamma or ())
        )
        choice = grid_search.search(data.values, data.labels, self.papers_folds, grid, self.threads)
        return Recipe("svm", c=[choice.c], gamma=[choice.gamma], threshold=0.5)

    def scored(self, data: Dataset, recipe: Recipe, folds: Sequence[Fold]) -> Scored:
        return cross_validate_fixed_svm(data, recipe, folds, self.threads)

    def papers_way(self, data: Dataset) -> Scored:
        return self.scored(data, self.tuned_on_all(data), self.papers_folds)

    def leak_free(self, data: Dataset, ranker: Ranker | None = None, top: int = TOP) -> Scored:
        """Rank and tune inside each fold; the folds' rankings are shared between values of K."""
        scores = np.empty(len(data.labels))
        grid = grid_search.SANG_2020._replace(c=SWEEP.c or (), gamma=SWEEP.gamma or ())
        for number, (train, test) in enumerate(self.folds):
            kept = columns_of(data, self.ranking(ranker, number)[:top]) if ranker else data
            inner = grouped_folds(
                kept.labels[train], kept.groups[train], SWEEP.search_folds, seed=0
            )
            choice = grid_search.search(
                kept.values[train], kept.labels[train], inner, grid, self.threads
            )
            fixed = Recipe(c=[choice.c], gamma=[choice.gamma])
            scores[test] = cross_validate_fixed_svm(kept, fixed, [Fold(train, test)], 1).scores[
                test
            ]
        return Scored(data.labels, scores)

    def forest(self, data: Dataset) -> Scored:
        return cross_validate(data, Recipe("forest", threshold=0.5), self.folds, Work(self.threads))

    @cached_property
    def selected(self) -> tuple[Indices, Recipe]:
        columns = self.ranking("xgboost-splits", None)[:TOP]
        return columns, self.tuned_on_all(columns_of(self.data, columns), whole_grid=True)

    def headline(self) -> None:
        columns, recipe = self.selected
        chosen, leave_one_out = columns_of(self.data, columns), jackknife_folds(self.data.groups)
        start = time.process_time()
        jackknife = self.scored(chosen, recipe, leave_one_out)
        seconds = time.process_time() - start
        model, everything = fit(chosen, recipe, Work(self.threads)), self.tuned_on_all(self.data)
        tested = [columns_of(self.load(one), columns) for one in (self.test, self.new)]
        on_test = [three(Scored(one.labels, model.probabilities(one))) for one in tested]
        rows = [
            (
                "10-fold, all 2,020 features",
                "0.8034",
                three(self.scored(self.data, everything, self.papers_folds)),
                three(self.leak_free(self.data)),
            ),
            (
                "Jackknife, all 2,020 features",
                "0.8015",
                three(self.scored(self.data, everything, leave_one_out)),
                "as above",
            ),
            (
                "10-fold, XGBoost's best 270",
                "0.8371",
                three(self.scored(chosen, recipe, self.papers_folds)),
                three(self.leak_free(self.data, "xgboost-splits")),
            ),
            (
                "Jackknife, XGBoost's best 270",
                "0.8390 / 0.68 / 0.9018",
                three(jackknife),
                "as above",
            ),
            ("PDB186", "not in our copy", *on_test),
        ]
        print_table(
            "HMMPred: accuracy / MCC / AUC",
            ["Test", "The paper's", "Ours, its protocol", "Ours, leak-free"],
            rows,
        )
        print(
            f"\nChosen: C {recipe.c}, gamma {recipe.gamma}. "
            f"The jackknife took {seconds:.0f} CPU seconds."
        )

    def rankers(self) -> None:
        rows, leave_one_out = [], jackknife_folds(self.data.groups)
        for ranker in ("xgboost", "forest"):
            data = columns_of(self.data, self.ranking(ranker, None)[:TOP])
            jackknife = self.scored(data, self.tuned_on_all(data), leave_one_out)
            rows.append((ranker, three(jackknife), three(self.leak_free(self.data, ranker))))
        columns = ["Ranker", "Jackknife, the paper's protocol", "10-fold, leak-free"]
        print_table("The other rankers' best 270", columns, rows)

    def features(self) -> None:
        rows = []
        for parts in ("aac", "act", "cct", ("aac", "act", "cct")):
            data = columns_of(
                self.data,
                [at for at, name in enumerate(self.data.space.columns) if name.startswith(parts)],
            )
            name = parts if isinstance(parts, str) else "+".join(parts)
            rows.append(
                (
                    name,
                    three(self.papers_way(data)),
                    three(self.leak_free(data)),
                    three(self.forest(data)),
                )
            )
        print_table(
            "Feature sets, 10-fold",
            ["Features", "SVM, the paper's protocol", "SVM, leak-free", "Forest"],
            rows,
        )

    def lags(self) -> None:
        rows = []
        for lag in (1, 3, 5, 7, 10):
            data = self.load(self.training, lag)
            results = (self.papers_way(data), self.leak_free(data), self.forest(data))
            rows.append((lag, *(one.performance().accuracy for one in results)))
        print_table(
            "Largest lag, 10-fold accuracy",
            ["Lag", "SVM, the paper's protocol", "SVM, leak-free", "Forest"],
            rows,
        )

    def counts(self) -> None:
        rankers: tuple[Ranker, ...] = ("xgboost-splits", "forest")
        rows = []
        for top in (10, 50, 130, TOP, 450, 650):
            results = [
                self.papers_way(columns_of(self.data, self.ranking(r, None)[:top])) for r in rankers
            ]
            results += [self.leak_free(self.data, ranker, top) for ranker in rankers]
            rows.append((top, *(one.performance().accuracy for one in results)))
        names = [
            "K",
            "XGBoost, the paper's protocol",
            "Forest, the same",
            "XGBoost, leak-free",
            "Forest, leak-free",
        ]
        print_table("Ranking and K, 10-fold accuracy of the SVM", names, rows)

    def models(self) -> None:
        rows, plain = [], self.profiles.pdb186_on_small_database(fast=False)
        fast = self.profiles.pdb186_on_small_database(fast=True)
        for name, archive in (
            ("Fast, all of Swiss-Prot", self.profiles.pdb()),
            ("HHblits, 20,000 sequences", plain),
            ("Fast, the same 20,000", fast),
        ):
            found = evaluate(self.new, model="hmmpred", profiles=archive, threads=self.threads)
            rows.append((name, cpu_seconds_a_protein(archive), three_of(found)))
        print_table(
            "Bundled `hmmpred` on the 111 new proteins of PDB186",
            ["Profiles", "CPU seconds a protein", "Accuracy / MCC / AUC"],
            rows,
        )

        default, others = load_model(), []
        for name, labelled in (
            ("PDB1075", self.training),
            ("PDB186", self.test),
            ("PDB186's 111 new", self.new),
        ):
            found = evaluate(labelled, model=default, task="dbp", threads=self.threads)
            others.append(
                (
                    name,
                    sum(default.trained_on(sequences_of(labelled))),
                    three_of(found),
                    three_of(found, "seen_"),
                )
            )
        print_table(
            "The bundled default model",
            ["Set", "In its training data", "On the rest", "On those"],
            others,
        )

    def speed(self) -> None:
        with ProfileArchive(self.profiles.pdb()) as archive:
            found = [archive.find(protein)[1] for protein in self.training.proteins]
        method, start = Covariances("hmm"), time.process_time()
        method.compute([], [profile for profile in found if profile])
        print(
            f"\nFeatures: {len(found) / (time.process_time() - start):,.0f} proteins a CPU second."
        )


if __name__ == "__main__":
    options = parse_options(
        __doc__, ["headline", "rankers", "counts", "features", "lags", "speed", "models"]
    )
    experiments = Experiments(PaperProfiles(options.data, options.work, options.threads))
    with threadpool_limits(1, "blas"):
        for part in options.only:
            getattr(experiments, part)()
