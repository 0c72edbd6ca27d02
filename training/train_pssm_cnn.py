"""Train `pssm-cnn`: the first paper's CNN ensemble, on its own PSSMs and split."""

from pathlib import Path

from tfpm_core import Labelled, Recipe, evaluate, train
from tfpm_core.learning.saving import amend_card
from training.command import MODELS, parse_options
from training.paper_sets import first_papers_pssms, liu_tfs, without, without_conflicts
from training.profile_sets import PaperProfiles

# the rate in the paper's text, which needs far fewer epochs than the one in its code
RECIPE = Recipe("cnn", learning_rate=0.001, epochs=22, seed=18)


def training_set(data: Path, work: Path) -> tuple[Labelled, Path]:
    """Return the paper's training set, less three sequences with both labels, and its PSSMs."""
    archive, missing = first_papers_pssms(data, work)
    return without_conflicts(without(liu_tfs(data, "training"), missing)), archive


def main() -> None:
    options = parse_options(__doc__, ["train", "measure"])
    data, threads, path = options.data, options.threads, MODELS / "pssm-cnn.onnx"
    labelled, archive = training_set(data, options.work)
    if "train" in options.only:
        train(labelled, path, task="tf", recipe=RECIPE, profiles=archive, threads=threads)
    if "measure" in options.only:
        ours = PaperProfiles(data, options.work, threads).liu_test(fast=True)
        results = {
            name: {
                row[0]: row[1:]
                for row in evaluate(
                    liu_tfs(data, "independent"), model=path, profiles=profiles, threads=threads
                )
            }
            for name, profiles in (
                ("liu_test_papers_pssms", archive),
                ("liu_test_fast_swissprot", ours),
            )
        }
        amend_card(
            path,
            name="pssm-cnn",
            credits="Method and PSSMs: Nguyen 2022. Labels: Liu 2020",
            caution="Trained on human proteins, half of them TFs: it over-calls on a proteome.",
            results=results,
        )


if __name__ == "__main__":
    main()
