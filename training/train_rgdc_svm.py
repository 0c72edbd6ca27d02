"""Train `rgdc-svm`: the first paper's method, on Yin's measured MethylPlus and MethylMinus TFs."""

from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from tfpm_core import Recipe, train
from tfpm_core.learning.dataset import Dataset, load_dataset
from tfpm_core.learning.evaluation import cross_validate
from tfpm_core.learning.metrics import Scored
from tfpm_core.learning.saving import amend_card
from training import public_data
from training.command import MODELS, parse_options
from training.paper_sets import measured_methylation

RECIPE = Recipe("svm", "rgdc", group_homologs=True)


def nested_scores(data: Path, threads: int) -> tuple[Dataset, Scored]:
    """Cross-validate on the published folds, with the whole search inside each."""
    row_of = {row["gene"]: row for row in public_data.methylation_tfs(data)}
    dataset = load_dataset(measured_methylation(data), RECIPE, None, None, threads)
    fold = np.array([row_of[protein.id]["fold"] for protein in dataset.proteins])
    folds = [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in np.unique(fold)]
    with threadpool_limits(1):
        return dataset, Scored(dataset.labels, cross_validate(dataset, RECIPE, folds, threads))


def main() -> None:
    options = parse_options(__doc__)
    path = MODELS / "rgdc-svm.onnx"
    train(
        measured_methylation(options.data),
        path,
        task="methyl",
        recipe=RECIPE,
        threads=options.threads,
    )
    dataset, scored = nested_scores(options.data, options.threads)
    amend_card(
        path,
        name="rgdc-svm",
        credits="Method: Nguyen 2022. Labels: Yin 2017, Science 356:eaaj2239",
        caution="Much weaker than the default model's methylation call; use that.",
        results={
            "nested_cross_validation": {row[0]: row[1:] for row in scored.measures(dataset.groups)}
        },
    )


if __name__ == "__main__":
    main()
