"""Train `pssm-cnn`: the first paper's CNN ensemble, on its PSSMs and then on ours too."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from tfpm_core import Labelled, Recipe, evaluate
from tfpm_core.learning import cnn
from tfpm_core.learning.dataset import Dataset, load_dataset
from tfpm_core.learning.saving import amend_card
from tfpm_core.learning.training import write_model
from training.command import MODELS, parse_options
from training.paper_sets import first_papers_pssms, liu_tfs, without, without_conflicts
from training.profile_sets import PaperProfiles

# the rate in the paper's text, which needs far fewer epochs than the one in its code
RECIPE = Recipe("cnn", learning_rate=0.001, epochs=22, seed=18)
ON_BOTH_KINDS = replace(RECIPE, learning_rate=0.0003, epochs=3)


def training_set(data: Path, work: Path) -> tuple[Labelled, Path]:
    """Return the paper's training set, less three sequences with both labels, and its PSSMs."""
    archive, missing = first_papers_pssms(data, work)
    return without_conflicts(without(liu_tfs(data, "training"), missing)), archive


def train_on_both(papers: Dataset, ours: Dataset, threads: int) -> cnn.Ensemble:
    """Train on the paper's PSSMs, then on ours beside them. Each network keeps its fold."""
    assert [p.sequence for p in papers.proteins] == [p.sequence for p in ours.proteins]
    ensemble, count = cnn.Ensemble(papers, RECIPE, threads), len(papers.labels)
    both = replace(papers.take(np.tile(np.arange(count), 2)), inputs=papers.inputs + ours.inputs)
    for member, fold in enumerate(cnn.member_folds(papers, RECIPE)):
        train, check = (np.concatenate([rows, rows + count]) for rows in fold)
        cnn.train_member(both, (train, check), ON_BOTH_KINDS, member, ensemble.members[member])
    return ensemble


def main() -> None:
    options = parse_options(__doc__, ["train", "measure"])
    data, threads, path = options.data, options.threads, MODELS / "pssm-cnn.onnx"
    labelled, archive = training_set(data, options.work)
    searched = PaperProfiles(data, options.work, threads)
    if "train" in options.only:
        papers, ours = (
            load_dataset(labelled, RECIPE, profiles, None, threads)
            for profiles in (archive, searched.liu_training())
        )
        write_model(train_on_both(papers, ours, threads), ours, "tf", RECIPE, path)
    if "measure" in options.only:
        results = {
            name: {
                row[0]: row[1:]
                for row in evaluate(
                    liu_tfs(data, "independent"), model=path, profiles=profiles, threads=threads
                )
            }
            for name, profiles in (
                ("liu_test_papers_pssms", archive),
                ("liu_test_fast_swissprot", searched.liu_test(fast=True)),
            )
        }
        amend_card(
            path,
            name="pssm-cnn",
            credits="Method: Nguyen 2022. PSSMs: its own and ours. Labels: Liu 2020",
            caution="Trained on human proteins, half of them TFs: it over-calls on a proteome.",
            results=results,
        )


if __name__ == "__main__":
    main()
