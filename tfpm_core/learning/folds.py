"""Cross-validation folds that keep identical sequences, or homologs, together."""

import tempfile
from collections.abc import Hashable, Iterable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import RepeatedKFold, StratifiedGroupKFold

from tfpm_core.errors import TfpmError
from tfpm_core.programs import MMSEQS, Programs

Indices = NDArray[np.intp]
Labels = NDArray[np.bool_]
Fold = tuple[Indices, Indices]

HOMOLOG_IDENTITY = 0.3


def identical_groups(items: Iterable[Hashable]) -> Indices:
    first: dict[Hashable, int] = {}
    return np.array([first.setdefault(item, len(first)) for item in items], dtype=np.intp)


def homolog_groups(sequences: Sequence[str], threads: int) -> Indices:
    """Group sequences linked by 30% identity over half of either's length."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    distinct = list(dict.fromkeys(sequences))
    with tempfile.TemporaryDirectory(prefix="tfpm-") as scratch, Programs() as programs:
        programs.require(MMSEQS)
        fasta = "".join(f">{index}\n{sequence}\n" for index, sequence in enumerate(distinct))
        Path(scratch, "all.fasta").write_text(fasta)
        programs.run(
            *("mmseqs", "easy-search", "all.fasta", "all.fasta", "pairs", "tmp", "--dbtype", 1),
            *("--min-seq-id", HOMOLOG_IDENTITY, "--format-output", "query,target,qcov,tcov"),
            folder=Path(scratch),
            threads=threads,
        )
        hits = np.array(Path(scratch, "pairs").read_text().split(), dtype=float).reshape(-1, 4)
    pairs = hits[hits[:, 2:].max(axis=1) >= 0.5, :2].astype(int).T
    links = coo_array((np.ones(pairs.shape[1]), tuple(pairs)), shape=(len(distinct),) * 2)
    groups: Indices = connected_components(links, directed=False)[1][identical_groups(sequences)]
    return groups


def fewest_groups(labels: Labels, groups: Indices) -> int:
    return min(len(set(groups[labels])), len(set(groups[~labels])))


def make_folds(
    labels: Labels, groups: Indices | None, count: int, seed: int, repeats: int = 1
) -> list[Fold]:
    """Return stratified folds that split no group; with no groups, the first paper's plain ones."""
    if groups is None:
        splitter = RepeatedKFold(n_splits=count, n_repeats=repeats, random_state=seed)
        folds = list(splitter.split(labels))
        if any(len(set(labels[train])) < 2 for train, _ in folds):
            raise TfpmError("one class is too small: a fold holds all of it; add proteins")
        return folds
    if (fewest := fewest_groups(labels, groups)) < count:
        raise TfpmError(
            f"{count} folds need {count} distinct proteins (or groups of homologs) in each class, "
            f"and one class has {fewest}: add proteins, or use fewer folds"
        )
    folds = []
    for repeat in range(repeats):
        splitter = StratifiedGroupKFold(count, shuffle=True, random_state=seed + repeat)
        folds += list(splitter.split(labels, labels, groups))
    return folds


def jackknife_folds(groups: Indices) -> list[Fold]:
    return [(np.flatnonzero(groups != g), np.flatnonzero(groups == g)) for g in np.unique(groups)]
