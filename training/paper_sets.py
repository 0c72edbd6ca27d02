"""The two papers' labelled sets, and the profiles that go with them."""

import io
import tarfile
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tfpm_core.io.labels import Labelled
from tfpm_core.io.sources import read_proteins
from tfpm_core.learning.metrics import Measure
from tfpm_core.profiles.archive import Header, write_archive
from tfpm_core.profiles.profile import Profile
from tfpm_core.records.provenance import DatabaseFacts
from training import public_data


class LabelledSequence(NamedTuple):
    id: str
    sequence: str
    label: bool


def labelled(records: Iterable[LabelledSequence]) -> Labelled:
    """Make a set of the records that can be scored."""
    records = list(records)
    proteins = list(read_proteins([(record.id, record.sequence) for record in records]))
    kept = [index for index, protein in enumerate(proteins) if not protein.skipped]
    return Labelled([proteins[index] for index in kept], [records[index].label for index in kept])


def sequences_of(*sets: Labelled) -> list[str]:
    return [protein.sequence for one in sets for protein in one.proteins]


def without(one: Labelled, sequences: Iterable[str]) -> Labelled:
    unwanted = set(sequences)
    pairs = zip(one.proteins, one.labels, strict=True)
    return labelled(
        LabelledSequence(p.id, p.sequence, label)
        for p, label in pairs
        if p.sequence not in unwanted
    )


def without_conflicts(one: Labelled) -> Labelled:
    pairs = set(zip(sequences_of(one), one.labels, strict=True))
    return without(one, (sequence for sequence, label in pairs if (sequence, not label) in pairs))


def liu_set(data: Path, *files: str) -> Labelled:
    """Join files of Liu 2020 in the given order; non-TF and TFPNM files hold the negatives."""
    return labelled(
        LabelledSequence(id_, sequence, not file.startswith(("non-TF", "TFPNM")))
        for file in files
        for id_, sequence in public_data.read_sequences(data / f"liu2020/{file}.txt")
    )


def liu_tfs(data: Path, split: str) -> Labelled:
    """Return the TFs and others of the split "training" or "independent"."""
    return liu_set(data, f"TF_{split}_dataset", f"non-TF_{split}_dataset")


def nguyens_pssms(data: Path, work: Path) -> tuple[Path, set[str]]:
    """Archive the PSSMs of Nguyen 2022. Also return the sequences that have none."""
    sets = liu_tfs(data, "training"), liu_tfs(data, "independent")
    # Three ids stand for two isoforms each, so the length is needed too.
    sequence_of = {(p.id, len(p.sequence)): p.sequence for one in sets for p in one.proteins}
    missing, path = set(sequence_of.values()), work / "first_paper.npz"
    header = Header("pssm", "import", database=DatabaseFacts(name="the PSSMs of Nguyen 2022"))
    with (
        tarfile.open(data / "liu2020/pssm.tar.xz") as files,
        write_archive(path, header) as archive,
    ):
        for member in files:
            if handle := files.extractfile(member):
                values = np.loadtxt(io.BytesIO(handle.read()), delimiter=",").astype(np.int16)
                sequence = sequence_of.get((Path(member.name).stem.split("_", 1)[1], len(values)))
                if sequence and sequence in missing:
                    archive.add(sequence, Profile("pssm", sequence, values))
                    missing.remove(sequence)
    return path, missing


def measured_methylation(data: Path, folds: Iterable[int] = range(5)) -> Labelled:
    """Return Yin's MethylPlus against MethylMinus TFs in the given folds."""
    wanted = {str(fold) for fold in folds}
    return labelled(
        LabelledSequence(row["gene"], row["sequence"], row["label"] == "plus")
        for row in public_data.methylation_tfs(data)
        if row["label"] != "neutral" and row["fold"] in wanted
    )


def pdb_set(data: Path, name: str) -> Labelled:
    """Return PDB1075 or PDB186. The DNA strands in PDB1075 are not proteins, and so left out."""
    records = public_data.read_sequences(data / f"pdb/{name}.fasta")
    # A header ends in |1 for a DNA binder, and in |2 for any other protein.
    return labelled(
        LabelledSequence(header.rpartition("|")[0], sequence, header.endswith("|1"))
        for header, sequence in records
    )


def as_results(measures: Iterable[Measure]) -> dict[str, list[float | None]]:
    """Return measures as a card holds them: by name, the value and the ends of its interval."""
    return {row.measure: [row.value, row.low, row.high] for row in measures}
