"""Train `pssm-cnn`: the CNN ensemble of Nguyen 2022, on its PSSMs and then on ours too."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from tfpm_core import Labelled, Recipe, evaluate
from tfpm_core.external.threads import Work
from tfpm_core.learning import cnn
from tfpm_core.learning.dataset import Dataset
from tfpm_core.learning.folds import Fold
from tfpm_core.learning.loading import load_dataset
from tfpm_core.learning.training import write_model
from tfpm_core.models.predictor import ExtraInputs
from tfpm_core.models.saving import amend_card
from tfpm_core.records.tasks import TF
from training.command import MODELS, parse_options
from training.paper_sets import as_results, liu_tfs, nguyens_pssms, without, without_conflicts
from training.profile_sets import PaperProfiles

# This is the rate in the paper's text, which needs far fewer epochs than the one in its code.
# The epochs are as many as two cores can run in about half an hour.
RECIPE = Recipe("cnn", learning_rate=0.001, epochs=22, seed=18, group_homologs=False, threshold=0.5)
# A few gentle epochs then accustom the networks to our PSSMs too.
ON_BOTH_KINDS = replace(RECIPE, learning_rate=0.0003, epochs=3)


def training_set(data: Path, work: Path) -> tuple[Labelled, Path]:
    """Return the paper's training set, less three sequences with both labels, and its PSSMs."""
    archive, missing = nguyens_pssms(data, work)
    return without_conflicts(without(liu_tfs(data, "training"), missing)), archive


def train_on_both(papers: Dataset, ours: Dataset, threads: int) -> cnn.Ensemble:
    """Train on the paper's PSSMs, then on ours beside them. Each network keeps its fold."""
    assert [p.sequence for p in papers.proteins] == [p.sequence for p in ours.proteins]
    ensemble, count = cnn.Ensemble(papers, RECIPE, Work(threads)), len(papers.labels)
    both = replace(
        papers.take(np.tile(np.arange(count), 2)), profiles=papers.profiles + ours.profiles
    )
    for member, fold in enumerate(cnn.member_folds(papers, RECIPE)):
        train, check = (np.concatenate([rows, rows + count]) for rows in fold)
        cnn.train_member(both, Fold(train, check), ON_BOTH_KINDS, member, ensemble.members[member])
    return ensemble


def main() -> None:
    options = parse_options(__doc__, ["train", "measure"])
    data, threads, path = options.data, options.threads, MODELS / "pssm-cnn.onnx"
    labelled, archive = training_set(data, options.work)
    searched = PaperProfiles(data, options.work, threads)
    if "train" in options.only:
        papers, ours = (
            load_dataset(labelled, RECIPE, ExtraInputs(profiles))
            for profiles in (archive, searched.liu_training())
        )
        write_model(
            train_on_both(papers, ours, threads), ours, TF, RECIPE, path, keep_sequences=False
        )
        amend_card(
            path,
            name="pssm-cnn",
            credits="Method: Nguyen 2022. PSSMs: its own and ours. Labels: Liu 2020",
            caution="Trained on human proteins, half of them TFs: it over-calls on a proteome.",
        )
    if "measure" in options.only:
        archives = {
            "liu_test_papers_pssms": archive,
            "liu_test_fast_swissprot": searched.liu_test(fast=True),
        }
        test = liu_tfs(data, "independent")
        results = {
            name: as_results(evaluate(test, model=path, profiles=profiles, threads=threads))
            for name, profiles in archives.items()
        }
        amend_card(path, results=results)


if __name__ == "__main__":
    main()
