"""Train `hmmpred`: the recipe of Sang 2020, on fast profiles of PDB1075 from Swiss-Prot."""

from tfpm_core import Recipe, evaluate, train
from tfpm_core.models.saving import amend_card
from training.command import MODELS, parse_options
from training.paper_sets import as_results, pdb_set
from training.profile_sets import PaperProfiles

RECIPE = Recipe(
    "svm", "aac,act,cct", ranker="xgboost-splits", top=270, group_homologs=False, threshold=0.5
)


def main() -> None:
    options = parse_options(__doc__, ["train", "measure"])
    data, threads, path = options.data, options.threads, MODELS / "hmmpred.onnx"
    profiles = PaperProfiles(data, options.work, threads)
    if "train" in options.only:
        train(
            pdb_set(data, "PDB1075"),
            path,
            task="dbp",
            recipe=RECIPE,
            keep_sequences=False,
            profiles=profiles.pdb(),
            threads=threads,
        )
        amend_card(
            path,
            name="hmmpred",
            credits="Method: Sang 2020, doi:10.1155/2020/1384749. Labels: PDB1075 (Liu 2014)",
            caution="Trained on PDB chains, half of them binders: it over-calls on a proteome.",
        )
    if "measure" in options.only:
        archives = {
            "fast_swissprot": profiles.pdb(),
            "hhblits_20000": profiles.pdb186_on_small_database(fast=False),
        }
        test = pdb_set(data, "PDB186")
        results = {
            f"pdb186_{name}": as_results(
                evaluate(test, model=path, profiles=archive, threads=threads)
            )
            for name, archive in archives.items()
        }
        amend_card(path, results=results)


if __name__ == "__main__":
    main()
