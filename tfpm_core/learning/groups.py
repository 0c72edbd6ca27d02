"""Groups of proteins that are too alike for one to be a fair test of another."""

import tempfile
from collections.abc import Hashable, Iterable, Sequence
from pathlib import Path

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from tfpm_core.external.programs import MMSEQS, Programs
from tfpm_core.learning.folds import Indices

# Two proteins are homologs if they have this identity over this share of either's length.
HOMOLOG_IDENTITY = 0.3
HOMOLOG_COVERAGE = 0.5


def group_sequences(sequences: Sequence[str], homologs: bool, threads: int) -> Indices:
    """Number each sequence's group. Identical sequences always share one."""
    if homologs and sequences:
        return homolog_groups(sequences, threads)
    return identical_groups(sequences)


def identical_groups(items: Iterable[Hashable]) -> Indices:
    """Number the distinct items in the order in which they first appear.

    >>> identical_groups("abab").tolist()
    [0, 1, 0, 1]
    """
    number_of: dict[Hashable, int] = {}
    return np.array([number_of.setdefault(item, len(number_of)) for item in items], dtype=np.intp)


def homolog_groups(sequences: Sequence[str], threads: int) -> Indices:
    """Group the sequences that a chain of homologs links."""
    distinct = list(dict.fromkeys(sequences))
    queries, targets = _homologous_pairs(distinct, threads)
    links = coo_array((np.ones(len(queries)), (queries, targets)), (len(distinct), len(distinct)))
    _count, group_of_distinct = connected_components(links, directed=False)
    groups: Indices = group_of_distinct[identical_groups(sequences)]
    return groups


def _homologous_pairs(sequences: Sequence[str], threads: int) -> tuple[Indices, Indices]:
    with tempfile.TemporaryDirectory(prefix="tfpm-") as scratch, Programs() as programs:
        programs.require(MMSEQS)
        fasta = "".join(f">{index}\n{sequence}\n" for index, sequence in enumerate(sequences))
        Path(scratch, "all.fasta").write_text(fasta)
        programs.run(
            *("mmseqs", "easy-search", "all.fasta", "all.fasta", "pairs", "tmp", "--dbtype", 1),
            *("--min-seq-id", HOMOLOG_IDENTITY, "--format-output", "query,target,qcov,tcov"),
            folder=Path(scratch),
            threads=threads,
        )
        cells = np.array(Path(scratch, "pairs").read_text().split(), dtype=float)
    queries, targets, query_coverage, target_coverage = cells.reshape(-1, 4).T
    is_covered = np.maximum(query_coverage, target_coverage) >= HOMOLOG_COVERAGE
    return queries[is_covered].astype(np.intp), targets[is_covered].astype(np.intp)
