"""Compare `tfpm profile --fast` with plain PSI-BLAST on Swiss-Prot, by CPU time and by PSSM."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.tables import print_table
from tfpm_core.io.sources import read_proteins
from tfpm_core.profiles.archive import ProfileArchive
from tfpm_core.profiles.importing.depth import is_shallow_pssm
from tfpm_core.profiles.profile import Profile
from training import public_data
from training.command import parse_options
from training.paper_sets import liu_tfs, sequences_of
from training.profile_sets import archive_of, cpu_seconds_a_protein, swissprot_database

BACTERIAL_PROTEINS = 200
COLUMNS = [
    "Set",
    "Proteins, plain",
    "Proteins, fast",
    "Plain, CPU s each",
    "Fast, CPU s each",
    "Ratio",
    "Median correlation",
    "Mean correlation",
    "Shallow, if imported",
]


class ProteinSet(NamedTuple):
    """Sequences in random order. Plain searches are slow, so only the first few get one.

    A plain search costs the same in any batch. A fast one shares the cost of indexing the database
    with the rest of its batch, so it gets the whole set.
    """

    name: str
    sequences: list[str]
    plain_searches: int


def protein_sets(data: Path) -> Iterator[ProteinSet]:
    records = public_data.read_sequences(data / "proteomes/ecoli.fasta.gz")
    ecoli = list(dict.fromkeys(sequence for _, sequence in records))
    yield ProteinSet("ecoli", random.Random(0).sample(ecoli, BACTERIAL_PROTEINS), plain_searches=40)
    human = list(dict.fromkeys(sequences_of(liu_tfs(data, "independent"))))
    yield ProteinSet("human", random.Random(0).sample(human, len(human)), plain_searches=26)


def profiles_in(path: Path, sequences: Sequence[str]) -> list[Profile]:
    profiles = []
    with ProfileArchive(path) as archive:
        for protein in read_proteins(sequences):
            if protein.skipped:  # It is too short to be searched.
                continue
            _, profile = archive.find(protein)
            if not profile:
                raise SystemExit(f"a search failed; delete {path} and run again")
            profiles.append(profile)
    return profiles


def compare(proteins: ProteinSet, work: Path, threads: int) -> list[object]:
    database = swissprot_database(work)
    few = proteins.sequences[: proteins.plain_searches]
    plain, fast = (work / f"{proteins.name}_sample_{route}.npz" for route in ("plain", "fast"))
    archive_of(few, plain, database, "psiblast", fast=False, threads=threads)
    archive_of(proteins.sequences, fast, database, "psiblast", fast=True, threads=threads)

    pairs = zip(profiles_in(plain, few), profiles_in(fast, few), strict=True)
    correlations = [np.corrcoef(a.values.ravel(), b.values.ravel())[0, 1] for a, b in pairs]
    plain_seconds, fast_seconds = cpu_seconds_a_protein(plain), cpu_seconds_a_protein(fast)
    return [
        proteins.name,
        len(few),
        len(proteins.sequences),
        plain_seconds,
        fast_seconds,
        plain_seconds / fast_seconds,
        float(np.median(correlations)),
        float(np.mean(correlations)),
        sum(map(is_shallow_pssm, profiles_in(fast, proteins.sequences))),
    ]


if __name__ == "__main__":
    options = parse_options(__doc__)
    rows = [compare(one, options.work, options.threads) for one in protein_sets(options.data)]
    print_table("`--fast` against Swiss-Prot", COLUMNS, rows)
