"""Train the default model twice: for benchmarks/held_out.onnx, and for the package."""

import logging
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnx
import tensorflow as tf

from tfpm_core import __version__
from tfpm_core.annotation.catalogue import Catalogue
from tfpm_core.annotation.confirming import Confirmer
from tfpm_core.annotation.methylation import PREFERENCES
from tfpm_core.annotation.network import network_input
from tfpm_core.annotation.regions import proposals_of
from tfpm_core.annotation.rules import UNKNOWN_FAMILY
from tfpm_core.learning.cnn import use_threads
from tfpm_core.models.card import FORMAT_VERSION, Card, SequenceInput
from tfpm_core.models.saving import amend_card, model_bytes
from tfpm_core.records.tasks import ALL_TASKS
from training import public_data
from training.catalogue.building import build_catalogue
from training.catalogue.embedding import add_catalogue
from training.catalogue.page import write_page
from training.command import HELD_OUT_MODEL, MODELS, parse_options
from training.default import export, families, methylation
from training.default.calibration import Calibration, calibrate
from training.default.fitting import call_logits
from training.default.labels import Example
from training.default.network import Main, Network, Screen, Tensor
from training.default.settings import MAIN, SCREEN
from training.default.similarity import Neighbours, region_codes
from training.default.splits import Splits
from training.default.stages import Stages
from training.default.words import fit_words, word_scores

CREDITS = [
    "Swiss-Prot 2014_01 with GO terms (UniProt, CC BY 4.0)",
    "CIS-BP 2.0 (Lambert 2019), mapped by O. Fornes (CC BY-SA 4.0)",
    "Human TFs and rejected candidates (Lambert 2018)",
    "Pfam (CC0) and iTAK (Zheng 2016, MIT) profiles",
    "UniSwiss (Hu 2021), PDB14189 (Ma 2016, Du 2019), DRBPPred-GAT's RNA binders, Liu 2020",
    "Methylation calls (Yin 2017, Science 356:eaaj2239)",
]
THRESHOLDS = {
    "similarity": 0.15,
    "similarity_of_zinc_fingers": 0.5,
    "similarity_across_families": 0.6,
}


def fit_methylation(
    network: Network, catalogue: Catalogue, data: Path
) -> tuple[export.Methylation, dict[str, Any]]:
    """Return the methylation part of the graph, and its entries in the card."""
    confirmer = Confirmer(catalogue)

    @tf.function(input_signature=[tf.TensorSpec((1, None), tf.int32)])
    def run(codes: Tensor) -> tuple[Tensor, Tensor]:
        summary, state = export.run_alone(network, network.scan(codes[None]))
        _, domains = export.describe(network, summary, state)
        return region_codes(codes, tf.reduce_sum(domains, 1)), domains

    def locate(sequence: str) -> tuple[Tensor, str]:
        region, domains = (x.numpy() for x in run(network_input(sequence)))
        rule = confirmer.examine(sequence, proposals_of(families.FAMILIES, domains)).rule
        return region, rule.family if rule and rule.call != "no" else UNKNOWN_FAMILY

    rows = public_data.methylation_tfs(data)
    located = [locate(row["sequence"]) for row in rows]
    neighbours = Neighbours([region for region, _ in located])
    similarities = np.array([neighbours.similarities(region) for region, _ in located])
    classes = np.array([methylation.CLASSES.index(row["label"]) for row in rows])
    vote = methylation.choose_vote(similarities, classes, np.array([row["fold"] for row in rows]))

    def predict(codes: Tensor, evidence: Tensor) -> tuple[Tensor, Tensor]:
        found = neighbours.similarities(region_codes(codes, evidence))
        return found, vote.preferences(found[None], classes, tf.nn.softmax)[0]

    measured = [
        {"gene": row["gene"], "class": PREFERENCES[index], "family": family}
        for row, index, (_, family) in zip(rows, classes, located, strict=True)
    ]
    measured_families = {part for _, family in located for part in family.split(",")}
    comparison = export.Methylation(predict, measured_families - {UNKNOWN_FAMILY})
    return comparison, {"methylation_vote": vote._asdict(), "measured_tfs": measured}


class Parts(NamedTuple):
    """What one run of the recipe fits."""

    examples: Sequence[Example]
    words: onnx.GraphProto
    screen: Network
    main: Network


def fit_parts(screen: Stages, main: Stages, held_out: bool) -> Parts:
    examples = main.splits.training if held_out else main.splits.everything
    networks = (stages.network(stages.finished(held_out)) for stages in (screen, main))
    return Parts(examples, fit_words(examples), *networks)


def calibrate_parts(parts: Parts, validation: Sequence[Example]) -> Calibration:
    sequences = [example.entry.sequence for example in validation]
    logits = [call_logits(network, sequences) for network in (parts.screen, parts.main)]
    return calibrate(validation, np.stack([word_scores(parts.words, sequences), *logits], 1))


def write_model(
    parts: Parts, calibration: Calibration, catalogue: Catalogue, data: Path, path: Path
) -> None:
    examples = parts.examples
    comparison, entries = fit_methylation(parts.main, catalogue, data)
    sequences = [example.entry.sequence for example in examples]
    samples = (
        sequences[::500] + [example.entry.sequence for example in examples if example.tf][::25]
    )
    graph = export.export(parts.screen, parts.words, parts.main, calibration, comparison, samples)
    card = Card(
        format_version=FORMAT_VERSION,
        tfpm_core_version=__version__,
        predictor="annotation",
        task=ALL_TASKS,
        input=SequenceInput(),
        thresholds=calibration.thresholds | THRESHOLDS,
    )
    facts = {
        "name": path.stem,
        "training": {
            "proteins": len(examples),
            "tfs": sum(bool(example.tf) for example in examples),
            "labels": "derived by rule from the sources in credits",
            "credits": CREDITS,
            "settings": asdict(MAIN),
            "settings_of_screen": asdict(SCREEN),
        },
        "validation_of_held_out": calibration.validation,
        "network_families": families.FAMILIES,
        **entries,
    }
    path.write_bytes(model_bytes(graph, card, sequences))
    amend_card(path, **facts)
    add_catalogue(path, catalogue)


def main() -> None:
    options = parse_options(__doc__, ["held_out", "default"])
    use_threads(options.threads)
    catalogue = build_catalogue(options.data, options.work, held_out=True, threads=options.threads)
    splits = Splits(options.data, options.work / "default", catalogue)
    stages = (
        Stages(splits, Screen, SCREEN, splits.work / "screen"),
        Stages(splits, Main, MAIN, splits.work / "main"),
    )
    held_out = fit_parts(*stages, held_out=True)
    calibration = calibrate_parts(held_out, splits.validation())
    logging.info("validation: %s", calibration)
    if "held_out" in options.only:
        write_model(held_out, calibration, catalogue, options.data, HELD_OUT_MODEL)
    if "default" in options.only:
        # it has trained on the validation set, so it keeps its twin's calibration
        everything = fit_parts(*stages, held_out=False)
        whole = build_catalogue(options.data, options.work, held_out=False, threads=options.threads)
        write_model(everything, calibration, whole, options.data, MODELS / "default.onnx")
        write_page(whole)


if __name__ == "__main__":
    main()
