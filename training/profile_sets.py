"""Databases and profile archives of the papers' proteins, each built once in a work folder."""

import json
import random
import resource
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tfpm_core.profiles.checkpoint import resume_folder
from tfpm_core.profiles.database.building import build_database
from tfpm_core.profiles.searching import build_profiles
from tfpm_core.records.choices import Engine
from training import public_data
from training.default.homology import write_numbered
from training.paper_sets import liu_tfs, pdb_set, sequences_of
from training.swissprot import read_swissprot

SMALL_DATABASE_SIZE = 20_000

# An HH-suite database takes time to build for each residue, so the small one favours short
# sequences. It has each protein's best hits, the shorter of its next hits, and then fillers.
_HITS_ALWAYS_KEPT = 5
_HITS_KEPT_IF_SHORT = 40
_LONGEST_SHORT_HIT = 500
_FILLER_LENGTHS = range(30, 91)


def swissprot_database(work: Path) -> Path:
    folder, fasta = work / "swissprot", work / "swissprot.fasta"
    if not folder.exists():
        work.mkdir(parents=True, exist_ok=True)
        entries = read_swissprot().items()
        fasta.write_text("".join(f">{name}\n{entry.sequence}\n" for name, entry in entries))
        build_database(fasta, folder, name="Swiss-Prot 2014_01")
    return folder


def small_hhsuite_database(data: Path, work: Path, threads: int | None) -> Path:
    """Build an HH-suite database of 20,000 Swiss-Prot sequences, with PDB186's homologs."""
    folder, fasta = work / "small_hhsuite", work / "small_hhsuite.fasta"
    if folder.exists():
        return folder
    queries = [sequence for _, sequence in public_data.read_sequences(data / "pdb/PDB186.fasta")]
    hits = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        write_numbered(queries, Path(scratch, "queries.fasta"))
        command = ["mmseqs", "easy-search", "queries.fasta", swissprot_database(work) / "mmseqs"]
        command += ["hits", "tmp", "-e", "10", "--max-seqs", "600", "--format-output", "query,tseq"]
        subprocess.run(list(map(str, command)), cwd=scratch, check=True, stdout=subprocess.DEVNULL)
        for line in Path(scratch, "hits").read_text().splitlines():
            query, sequence = line.split()
            hits[int(query)].append(sequence)
    homologs = [
        sequence
        for query in sorted(hits)
        for rank, sequence in enumerate(hits[query][:_HITS_KEPT_IF_SHORT])
        if rank < _HITS_ALWAYS_KEPT or len(sequence) <= _LONGEST_SHORT_HIT
    ]
    others = public_data.read_sequences(work / "swissprot.fasta")
    short = [sequence for _, sequence in others if len(sequence) in _FILLER_LENGTHS]
    random.Random(0).shuffle(short)
    write_numbered(list(dict.fromkeys(homologs + short))[:SMALL_DATABASE_SIZE], fasta)
    name = "20,000 of Swiss-Prot 2014_01"
    build_database(fasta, folder, engine="hhblits", name=name, threads=threads)
    return folder


def archive_of(
    sequences: Sequence[str],
    path: Path,
    database: Path,
    engine: Engine,
    fast: bool,
    threads: int | None,
) -> Path:
    """Search the sequences unless `path` exists, and note the CPU time beside it."""
    if not path.exists():
        is_resumed = resume_folder(path).exists()
        before = _cpu_seconds()
        build_profiles(
            sequences, path, database=database, engine=engine, fast=fast, threads=threads
        )
        each = None if is_resumed else (_cpu_seconds() - before) / len(set(sequences))
        path.with_suffix(".json").write_text(json.dumps({"cpu_seconds_a_protein": each}))
    return path


def _cpu_seconds() -> float:
    """Return the CPU time of this process and of the programs that it has run."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return children.ru_utime + children.ru_stime + time.process_time()


@dataclass(frozen=True)
class PaperProfiles:
    """Each method returns an archive's path, and runs its searches if that is the first time."""

    data: Path
    work: Path
    threads: int

    def liu_test(self, fast: bool) -> Path:
        sequences = sequences_of(liu_tfs(self.data, "independent"))
        return self._swissprot("liu_test", sequences, "psiblast", fast)

    def liu_training(self) -> Path:
        sequences = sequences_of(liu_tfs(self.data, "training"))
        return self._swissprot("liu_training", sequences, "psiblast", fast=True)

    def pdb(self) -> Path:
        sequences = sequences_of(pdb_set(self.data, "PDB1075"), pdb_set(self.data, "PDB186"))
        return self._swissprot("pdb", sequences, "hhblits", fast=True)

    def pdb186_on_small_database(self, fast: bool) -> Path:
        database = small_hhsuite_database(self.data, self.work, self.threads)
        path = self.work / f"pdb186_small_{'fast' if fast else 'plain'}.npz"
        sequences = sequences_of(pdb_set(self.data, "PDB186"))
        return archive_of(sequences, path, database, "hhblits", fast, self.threads)

    def _swissprot(self, name: str, sequences: list[str], engine: Engine, fast: bool) -> Path:
        path = self.work / f"{name}_{'fast' if fast else 'plain'}.npz"
        return archive_of(
            sequences, path, swissprot_database(self.work), engine, fast, self.threads
        )


def cpu_seconds_a_protein(archive: Path) -> float:
    """Return what `archive_of` measured, or NaN if its run was resumed."""
    noted = json.loads(archive.with_suffix(".json").read_text())
    return float(noted["cpu_seconds_a_protein"] or "nan")
