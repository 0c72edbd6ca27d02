"""Cut a stream of proteins into batches of about equal work."""

from collections.abc import Iterable, Iterator

from tfpm_core.records.protein import Protein

# The default model takes about fifty milliseconds for this many.
_RESIDUES_IN_A_BATCH = 48_000
# Each record has a fixed cost too, so even a short or skipped one counts as this long.
_LEAST_RESIDUES_COUNTED = 100


def in_batches(proteins: Iterable[Protein]) -> Iterator[list[Protein]]:
    batch: list[Protein] = []
    residues = 0
    for protein in proteins:
        batch.append(protein)
        residues += max(len(protein.sequence), _LEAST_RESIDUES_COUNTED)
        if residues >= _RESIDUES_IN_A_BATCH:
            yield batch
            batch, residues = [], 0
    if batch:
        yield batch
