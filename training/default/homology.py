"""Clusters and homologs, by MMseqs2 and DIAMOND."""

import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple


class Hit(NamedTuple):
    query: int
    target: int
    identity: float
    query_cover: float
    target_cover: float
    score: float


def write_numbered(sequences: Sequence[str], path: Path) -> Path:
    path.write_text("".join(f">{number}\n{text}\n" for number, text in enumerate(sequences)))
    return path


def cluster(sequences: Sequence[str]) -> list[int]:
    """Return each sequence's cluster at 50% identity, as the index of its representative."""
    with tempfile.TemporaryDirectory() as folder:
        fasta = write_numbered(sequences, Path(folder, "all.fasta"))
        command = ["mmseqs", "easy-linclust", str(fasta), "out", "tmp", "--min-seq-id", "0.5"]
        subprocess.run([*command, "-v", "1"], cwd=folder, check=True, stdout=subprocess.DEVNULL)
        pairs = map(str.split, Path(folder, "out_cluster.tsv").read_text().splitlines())
        representative = {int(member): int(first) for first, member in pairs}
    return [representative[index] for index in range(len(sequences))]


def search(queries: Sequence[str], targets: Sequence[str], *options: str) -> Iterator[Hit]:
    """Yield DIAMOND's hits, best first for each query."""
    with tempfile.TemporaryDirectory() as folder:
        write_numbered(queries, Path(folder, "queries.fasta"))
        write_numbered(targets, Path(folder, "targets.fasta"))
        for command in (
            ["makedb", "--in", "targets.fasta", "-d", "targets"],
            ["blastp", "-q", "queries.fasta", "-d", "targets", "-o", "hits", *options]
            + ["--outfmt", "6", "qseqid", "sseqid", "pident", "qcovhsp", "scovhsp", "bitscore"],
        ):
            subprocess.run(["diamond", *command, "--quiet"], cwd=folder, check=True)
        with open(Path(folder, "hits")) as hits:
            for query, target, *values in map(str.split, hits):
                yield Hit(int(query), int(target), *map(float, values))


def near(queries: Sequence[str], targets: Sequence[str]) -> list[int]:
    """Return the queries with 50% identity to a target, over half of either's length."""
    hits = search(queries, targets, "--sensitive", "--masking", "0", "--id", "50", "-k", "0")
    found = {hit.query for hit in hits if max(hit.query_cover, hit.target_cover) >= 50}
    identical = set(targets)
    return sorted(found | {index for index, text in enumerate(queries) if text in identical})
