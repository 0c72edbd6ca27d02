"""Train `rgdc-svm`: the method of Nguyen 2022, on the TFs that Yin 2017 measured."""

from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from tfpm_core import Recipe, train
from tfpm_core.external.threads import Work
from tfpm_core.learning.cross_validation import cross_validate
from tfpm_core.learning.dataset import Dataset
from tfpm_core.learning.folds import equalised, jackknife_folds
from tfpm_core.learning.loading import load_dataset, with_homology
from tfpm_core.learning.metrics import Scored
from tfpm_core.models.predictor import ExtraInputs
from tfpm_core.models.saving import amend_card
from training import public_data
from training.command import MODELS, parse_options
from training.paper_sets import as_results, measured_methylation

RECIPE = Recipe("svm", "rgdc", group_homologs=True, threshold=0.5)


def nested_scores(data: Path, threads: int) -> tuple[Dataset, Scored]:
    """Cross-validate on the published folds, with the whole search inside each."""
    row_of = {row["gene"]: row for row in public_data.methylation_tfs(data)}
    dataset = load_dataset(measured_methylation(data), RECIPE, ExtraInputs())
    dataset = with_homology(dataset, RECIPE, Work(threads))
    fold = np.array([int(row_of[protein.id]["fold"]) for protein in dataset.proteins])
    folds = equalised(jackknife_folds(fold), dataset.labels, dataset.groups, RECIPE.seed)
    with threadpool_limits(1):
        return dataset, cross_validate(dataset, RECIPE, folds, Work(threads))


def main() -> None:
    options = parse_options(__doc__)
    path = MODELS / "rgdc-svm.onnx"
    train(
        measured_methylation(options.data),
        path,
        task="methyl",
        recipe=RECIPE,
        keep_sequences=False,
        threads=options.threads,
    )
    dataset, scored = nested_scores(options.data, options.threads)
    amend_card(
        path,
        name="rgdc-svm",
        credits="Method: Nguyen 2022. Labels: Yin 2017, Science 356:eaaj2239",
        caution="Much weaker than the default model's methylation call; use that.",
        results={"nested_cross_validation": as_results(scored.measures(dataset.groups))},
    )


if __name__ == "__main__":
    main()
