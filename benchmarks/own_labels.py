"""Measure the default recipe for users' own labels, beside BLAST and RGDC + SVM."""

import os
import random
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.speed import TFPM, run
from benchmarks.tables import print_table
from tfpm_core import Labelled, Recipe, evaluate, predict, train
from tfpm_core.external.threads import Work
from tfpm_core.homology.comparison import align_all_pairs
from tfpm_core.homology.relatives import find_groups
from tfpm_core.learning.metrics import Scored
from training.command import parse_options
from training.default.homology import write_numbered
from training.paper_sets import measured_methylation, pdb_set, sequences_of
from training.swissprot import Entry, read_swissprot

# No setting was chosen on these classes. The settings came from seven other GO terms, and from the
# training halves of the two sets in `own_labels`.
GO_CLASSES = {
    "Peptidases": "GO:0008233",
    "Oxidoreductases": "GO:0016491",
    "Ribosomal proteins": "GO:0005840",
    "Nuclear proteins": "GO:0005634",
    "Pathogenesis": "GO:0009405",
    "Carbohydrate binders": "GO:0030246",
    "Cell cycle": "GO:0007049",
    "GTP binders": "GO:0005525",
}
TIMED_CLASS = "GO:0003723"
TRAINING_SIZE, TEST_SIZE = 200, 100
LENGTHS = range(50, 1001)
SEEDS = 30
# Memory follows the number of proteins and time their length, so short ones serve for memory.
LONGEST_AT_SCALE = 130


class Split(NamedTuple):
    training: Labelled
    test: Labelled


class BlastHit(NamedTuple):
    query: int
    target: int
    bits: float
    identity: float
    coverage: float


@cache
def swissprot() -> list[Entry]:
    entries = {
        one.sequence: one for one in read_swissprot().values() if len(one.sequence) in LENGTHS
    }
    return random.Random(0).sample(list(entries.values()), len(entries))


def members(term: str, count: int, inside: bool, longest: int = LENGTHS[-1]) -> list[str]:
    sequences = (entry.sequence for entry in swissprot() if (term in entry.terms) == inside)
    return [sequence for sequence in sequences if len(sequence) <= longest][:count]


def splits(data: Path) -> Iterator[tuple[str, Split]]:
    for name, stem in (
        ("Methyltransferases", "methyltransferases"),
        ("RNA binders", "rna_binders"),
    ):
        training, test = (
            Labelled.from_fasta(
                data / f"own_labels/{stem}_{part}_positive.fasta.gz",
                data / f"own_labels/{stem}_{part}_negative.fasta.gz",
            )
            for part in ("train", "test")
        )
        yield name, Split(training, test)
    for name, term in GO_CLASSES.items():
        positives, negatives = (
            members(term, TRAINING_SIZE + TEST_SIZE, inside) for inside in (True, False)
        )
        training = Labelled.from_fasta(positives[:TRAINING_SIZE], negatives[:TRAINING_SIZE])
        test = Labelled.from_fasta(positives[TRAINING_SIZE:], negatives[TRAINING_SIZE:])
        yield name, Split(training, test)


def blast_database(sequences: Sequence[str], folder: Path) -> Path:
    fasta = write_numbered(sequences, folder / "targets.fasta")
    subprocess.run(
        ["makeblastdb", "-in", fasta, "-dbtype", "prot"], check=True, capture_output=True
    )
    return fasta


def blastp(queries: Sequence[str], targets: Sequence[str], evalue: float) -> Iterator[BlastHit]:
    """Yield the hits, best first for each query. `coverage` is the larger of both proteins'."""
    with tempfile.TemporaryDirectory() as scratch:
        command = ["blastp", "-db", str(blast_database(targets, Path(scratch)))]
        command += ["-query", str(write_numbered(queries, Path(scratch, "queries.fasta")))]
        command += ["-outfmt", "6 qseqid sseqid bitscore pident qstart qend sstart send"]
        printed = subprocess.check_output([*command, "-evalue", str(evalue)], text=True)
    for line in printed.splitlines():
        query, target, bits, identity, *ends = map(float, line.split())
        query_start, query_end, target_start, target_end = ends
        of_query = (query_end - query_start + 1) / len(queries[int(query)])
        of_target = (target_end - target_start + 1) / len(targets[int(target)])
        yield BlastHit(int(query), int(target), bits, identity / 100, max(of_query, of_target))


def auc_of_blast(split: Split) -> float:
    """Score each test protein by its best hit's bits, negated if that hit is a negative."""
    scores = np.zeros(len(split.test.labels))
    for hit in blastp(sequences_of(split.test), sequences_of(split.training), evalue=10):
        if not scores[hit.query]:
            scores[hit.query] = hit.bits if split.training.labels[hit.target] else -hit.bits
    return Scored(split.test.labels, scores).performance().auc


def auc_of_recipe(split: Split, recipe: Recipe, threads: int) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        model = Path(scratch, "model.onnx")
        train(split.training, model, task="dbp", recipe=recipe, threads=threads)
        rows = predict(sequences_of(split.test), model, threads=threads)
    return Scored(split.test.labels, [row.dbp_probability or 0 for row in rows]).performance().auc


def accuracy(data: Path, threads: int) -> None:
    rgdc = Recipe("svm", "rgdc", group_homologs=False)
    rows = []
    for name, split in splits(data):
        default = auc_of_recipe(split, Recipe(), threads)
        peers = auc_of_blast(split), auc_of_recipe(split, rgdc, threads)
        rows.append((name, default, *peers, f"{default - max(peers):+.3f}"))
    columns = ["Class", "Default recipe", "Nearest BLAST hit", "RGDC + SVM", "Lead over the better"]
    print_table("AUC on a test set, with homologs not kept apart", columns, rows)


def grouping(data: Path, threads: int) -> None:
    rows = []
    for name, labelled in (
        ("PDB1075", pdb_set(data, "PDB1075")),
        ("TFs of Yin 2017", measured_methylation(data)),
    ):
        sequences = sequences_of(labelled)
        groups = find_groups(align_all_pairs(sequences, Work(threads))).homologs
        pairs = {
            (min(hit.query, hit.target), max(hit.query, hit.target))
            for hit in blastp(sequences, sequences, evalue=0.001)
            if hit.query != hit.target and hit.identity >= 0.3 and hit.coverage >= 0.5
        }
        split = sum(groups[first] != groups[second] for first, second in pairs)
        rows.append((name, len(pairs), split, groups.max() + 1, np.bincount(groups).max()))
    columns = ["Set", "Pairs by `blastp`", "Of those, split", "Groups", "Largest"]
    print_table("Homologs: 30% identity over half of either, at E = 0.001", columns, rows)


def chance(data: Path, threads: int) -> None:
    """Cross-validate on the TFs of Yin 2017, where one family holds most of the positives."""
    real = measured_methylation(data)

    def auc(labelled: Labelled, recipe: Recipe, features: Path | None = None) -> float:
        measures = evaluate(labelled, recipe=recipe, features=features, threads=threads)
        return next(row.value or np.nan for row in measures if row.measure == "auc")

    aucs: dict[str, list[float]] = {}
    with tempfile.TemporaryDirectory() as scratch:
        noise = Path(scratch, "noise.tsv")
        for seed in range(SEEDS):
            draw = np.random.default_rng(seed)
            lines = [f"{one.id}\t" + "\t".join(map(str, draw.random(3))) for one in real.proteins]
            noise.write_text("\n".join(["id\ta\tb\tc", *lines]))
            shuffled = Labelled(real.proteins, draw.permutation(real.labels))
            found = {
                "Random features, SVM": auc(real, Recipe("svm", seed=seed), noise),
                "Random labels, default recipe": auc(shuffled, Recipe(seed=seed)),
            }
            for name, value in found.items():
                aucs.setdefault(name, []).append(value)
    rows = [(name, float(np.mean(one)), float(np.std(one))) for name, one in aucs.items()]
    print_table(f"AUC by chance, over {SEEDS} seeds", ["Input", "Mean", "Standard deviation"], rows)


def evaluate_command(
    count: int, folder: Path, threads: int, longest: int = LENGTHS[-1]
) -> list[object]:
    positives = write_numbered(
        members(TIMED_CLASS, count // 2, True, longest), folder / "positives.fasta"
    )
    negatives = write_numbered(
        members(TIMED_CLASS, count // 2, False, longest), folder / "negatives.fasta"
    )
    return [
        TFPM,
        "evaluate",
        "--positive",
        positives,
        "--negative",
        negatives,
        "--threads",
        threads,
    ]


def speed(data: Path, threads: int) -> None:
    rows = []
    for count in (500, 5000):
        with tempfile.TemporaryDirectory() as scratch:
            ours = run(*evaluate_command(count, Path(scratch), threads))
            both = members(TIMED_CLASS, count // 2, True) + members(TIMED_CLASS, count // 2, False)
            fasta = blast_database(both, Path(scratch))
            peer = run(
                "blastp", "-query", fasta, "-db", fasta, "-outfmt", 6, "-num_threads", threads
            )
        rows.append(
            (count, ours.seconds, peer.seconds, ours.seconds / peer.seconds, round(ours.megabytes))
        )
    columns = ["Proteins", "`evaluate`, s", "`blastp`, s", "Ratio", "Our MB"]
    print_table("Default `evaluate`, beside all-against-all `blastp`", columns, rows)


def memory(data: Path, threads: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        cost = run(*evaluate_command(20_000, Path(scratch), threads, LONGEST_AT_SCALE))
    rows = [(20_000, round(cost.seconds), round(cost.megabytes))]
    print_table("Default `evaluate` at scale", ["Proteins", "Seconds", "MB"], rows)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (accuracy, grouping, chance, speed, memory)}
    options = parse_options(__doc__, list(parts))
    os.environ["BLAST_USAGE_REPORT"] = "false"
    for name in options.only:
        parts[name](options.data, options.threads)
