"""Train `rgdc-svm`: the method of Nguyen 2022, on the TFs that Yin 2017 measured."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from tfpm_core import Recipe
from tfpm_core.external.threads import Work
from tfpm_core.learning.classifiers import fit
from tfpm_core.learning.cross_validation import cross_validate
from tfpm_core.learning.dataset import Dataset
from tfpm_core.learning.folds import equalised, jackknife_folds
from tfpm_core.learning.loading import load_dataset
from tfpm_core.learning.metrics import Scored
from tfpm_core.learning.training import write_model
from tfpm_core.models.predictor import ExtraInputs
from tfpm_core.models.saving import amend_card
from tfpm_core.records.arrays import Indices
from tfpm_core.records.tasks import METHYL
from training import public_data
from training.command import MODELS, parse_options
from training.paper_sets import as_results, measured_methylation

RECIPE = Recipe("svm", "rgdc", group_homologs=True, threshold=0.5)


def published_column(data: Path, dataset: Dataset, column: str) -> Indices:
    row_of = {row["gene"]: row for row in public_data.methylation_tfs(data)}
    return np.array([int(row_of[protein.id][column]) for protein in dataset.proteins])


def training_set(data: Path) -> Dataset:
    """Return the TFs in the set's own groups of close homologs, on which its folds are built."""
    dataset = load_dataset(measured_methylation(data), RECIPE, ExtraInputs())
    return replace(dataset, groups=published_column(data, dataset, "group"))


def nested_scores(data: Path, threads: int) -> tuple[Dataset, Scored]:
    """Cross-validate on the set's own folds, with the whole search inside each."""
    dataset = training_set(data)
    fold = published_column(data, dataset, "fold")
    folds = equalised(jackknife_folds(fold), dataset.labels, dataset.groups, RECIPE.seed)
    with threadpool_limits(1):
        return dataset, cross_validate(dataset, RECIPE, folds, Work(threads))


def main() -> None:
    options = parse_options(__doc__)
    path = MODELS / "rgdc-svm.onnx"
    dataset, scored = nested_scores(options.data, options.threads)
    fitted = fit(dataset, RECIPE, Work(options.threads))
    write_model(fitted, dataset, METHYL, RECIPE, path, keep_sequences=False)
    amend_card(
        path,
        name="rgdc-svm",
        credits="Method: Nguyen 2022. Labels: Yin 2017, Science 356:eaaj2239",
        caution="Much weaker than the default model's methylation call; use that.",
        results={"nested_cross_validation": as_results(scored.measures(dataset.groups))},
    )


if __name__ == "__main__":
    main()
