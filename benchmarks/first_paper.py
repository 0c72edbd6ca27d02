"""Reproduce Nguyen 2022 beside its printed figures, with and without the leaks in its data."""

import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from benchmarks.tables import print_table
from tfpm_core import Labelled, Recipe, load_model, predict, train
from tfpm_core.learning import grid_search
from tfpm_core.learning.folds import plain_folds
from tfpm_core.learning.loading import load_dataset
from tfpm_core.learning.metrics import Scored
from tfpm_core.models.predictor import ExtraInputs
from tfpm_core.models.saving import amend_card
from training.command import parse_options
from training.paper_sets import (
    liu_set,
    liu_tfs,
    measured_methylation,
    nguyens_pssms,
    sequences_of,
    without,
)
from training.profile_sets import PaperProfiles

MEASURES = ("sensitivity", "specificity", "accuracy", "mcc", "auc")
HEADINGS = ["Sensitivity", "Specificity", "Accuracy", "MCC", "AUC"]
TFPM_TRAINING = (
    "TFPNM_training_dataset",
    "TFPM_training_dataset_used",
    "TFPM_training_dataset_unused",
)
PAPERS_SEARCH = Recipe("svm", "rgdc", search_repeats=10, seed=100, allow_leaks=True)


def five(scored: Scored) -> list[float]:
    return [getattr(scored.performance(), name) for name in MEASURES]


def measure(model: str | Path, labelled: Labelled, profiles: Path | None = None) -> list[float]:
    rows = predict(sequences_of(labelled), model, profiles=profiles)
    scores = [
        row.methyl_probability if row.tf_probability is None else row.tf_probability for row in rows
    ]
    return five(Scored(labelled.labels, np.array(scores)))


def cnn(profiles: PaperProfiles) -> None:
    test = liu_tfs(profiles.data, "independent")
    new = without(test, sequences_of(liu_tfs(profiles.data, "training")))
    plain, fast = profiles.liu_test(fast=False), profiles.liu_test(fast=True)
    archives = {
        "its PSSMs": nguyens_pssms(profiles.data, profiles.work)[0],
        "our PSSMs": plain,
        "our `--fast` PSSMs": fast,
    }
    rows: list[list[object]] = [
        ["The paper's figures", len(test.labels), "0.9056", "0.8396", "0.8726", "0.7469", "0.9596"]
    ]
    for split, labelled in (("The paper's split", test), ("Without leaked proteins", new)):
        for name, archive in archives.items():
            rows.append(
                [f"{split}, {name}", len(labelled.labels), *measure("pssm-cnn", labelled, archive)]
            )
    print_table("TFs: `pssm-cnn`", ["Test", "Proteins", *HEADINGS], rows)


def lengths(profiles: PaperProfiles) -> None:
    from tfpm_core.learning.cnn import first_windows, member_folds, train_member, use_threads
    from training.train_pssm_cnn import RECIPE, training_set

    use_threads(profiles.threads)
    labelled, archive = training_set(profiles.data, profiles.work)
    data = load_dataset(labelled, RECIPE, ExtraInputs(archive))
    _, check = fold = member_folds(data, RECIPE)[0]

    def row(length: int, printed: str) -> list[object]:
        windows = first_windows(data, length)
        network = train_member(data, fold, replace(RECIPE, input_length=length), 0)
        return [
            length,
            *five(Scored(data.labels[check], network.predict(windows[check], verbose=0)[:, 1])),
            printed,
        ]

    papers = {1000: "0.7349, 0.9577", 1500: "0.7594, 0.9585", 2000: "0.7244, 0.9522"}
    rows = (row(*pair) for pair in papers.items())
    print_table(
        "Input length: one network, on the fold that stops it",
        ["Length", *HEADINGS, "The paper's MCC, AUC"],
        rows,
    )


def methylation(profiles: PaperProfiles) -> None:
    data, path = profiles.data, profiles.work / "first_paper_tfpm.onnx"
    training, test = (
        liu_set(data, *TFPM_TRAINING),
        liu_set(data, "TFPM_independent_dataset", "TFPNM_independent_dataset"),
    )
    card = train(training, path, task="methyl", recipe=PAPERS_SEARCH, threads=profiles.threads)
    # The paper scores every protein of its test set, whether or not our model calls it a TF.
    amend_card(path, only_for_tfs=False)
    nested = load_model("rgdc-svm").card["results"]["nested_cross_validation"]
    rows: list[list[object]] = [
        ["The paper's figures", "0.8261", "0.6486", "0.7642", "0.4778", "0.8486"],
        ["Its files and protocol", *measure(path, test)],
        [
            "That model, without the leaked test rows",
            *measure(path, without(test, sequences_of(training))),
        ],
        ["That model, on measured labels", *measure(path, measured_methylation(data))],
        [
            "`rgdc-svm`: trained on measured labels, nested folds",
            *(nested[name][0] for name in MEASURES),
        ],
    ]
    print_table("Methylation: RGDC + SVM", ["Test", *HEADINGS], rows)
    print(
        f"\nChosen: {card['input']['columns'][0]}..., {card['chosen']} "
        "(the paper: Op(8), gap 3, C 0.01, gamma 0.1, 0.8529)"
    )


def search(profiles: PaperProfiles) -> None:
    data = load_dataset(liu_set(profiles.data, *TFPM_TRAINING), PAPERS_SEARCH, ExtraInputs())
    folds, grid = plain_folds(data.labels, 5, PAPERS_SEARCH.seed), grid_search.NGUYEN_2022
    pipeline = make_pipeline(StandardScaler(), SVC())
    settings = {"svc__C": grid.c, "svc__gamma": grid.gamma}
    theirs = GridSearchCV(pipeline, settings, scoring="roc_auc", cv=folds, refit=False)
    seconds, best = np.zeros(2), np.zeros(2)
    for columns in data.space.candidates:
        values, start = data.values[:, columns], time.process_time()
        ours = grid_search.search(values, data.labels, folds, grid, 1).score
        middle = time.process_time()
        best = np.maximum(best, [ours, theirs.fit(values, data.labels).best_score_])
        seconds += middle - start, time.process_time() - middle
    columns_ = ["Ours, s", "`GridSearchCV`, s", "Ratio", "Our best AUC", "Its best AUC"]
    print_table(
        "900 settings on five folds, one core",
        columns_,
        [[*seconds, seconds[1] / seconds[0], *best]],
    )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (cnn, methylation, search, lengths)}
    options = parse_options(__doc__, list(parts))
    with threadpool_limits(1, "blas"):
        for name in options.only:
            parts[name](PaperProfiles(options.data, options.work, options.threads))
