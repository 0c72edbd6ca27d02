"""The Swiss-Prot proteins from which the profiles' members are picked."""

import csv
import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from xopen import xopen

from training import public_data
from training.catalogue.cache import cached, key_of
from training.default import homology
from training.default.corpus import DNA_BINDING, MIN_LENGTH, TF_ACTIVITY
from training.default.labels import REGULATES_TRANSCRIPTION
from training.swissprot import PACKAGE_FOLDER, read_swissprot

NAMES = "swissprot/names_function.tsv.xz"
ARCHAEA_AND_VIRUSES = "swissprot/archaea_viruses.tsv.xz"
NEWER_BINDERS = "dna_binding_extra/drbp_edp.tsv.xz"
LISTED_BINDERS = ("uniswiss/UniSwiss-Tr-posi.fasta.gz", "dna_binding_extra/PDB14189_P.fasta.gz")
CATALOGUED_TFS = "catalogues/six_species_tfs.tsv.gz"

# Of each cluster at 50% identity, this many proteins near DNA are kept, and one of the others.
MEMBERS_A_CLUSTER = 6
_TERMS_NEAR_DNA = {DNA_BINDING, TF_ACTIVITY, REGULATES_TRANSCRIPTION}
_WORDS_NEAR_DNA = re.compile("DNA|transcription|repress|regulat|antitoxin|promoter", re.IGNORECASE)


class Candidate(NamedTuple):
    """A Swiss-Prot protein. `near_dna` says that some annotation links it to DNA or regulation."""

    name: str
    lineage: str
    sequence: str
    near_dna: bool


class Pool(NamedTuple):
    """`candidates` are searched for members. `sequences` has every named protein, for seeds."""

    candidates: list[Candidate]
    sequences: dict[str, str]
    key: str


def load_pool(data: Path, work: Path) -> Pool:
    files = [data / name for name in (NAMES, ARCHAEA_AND_VIRUSES, NEWER_BINDERS, CATALOGUED_TFS)]
    files += [data / name for name in LISTED_BINDERS]
    files += sorted(PACKAGE_FOLDER.glob("*/goasp.fasta.pin"))
    checksums = [hashlib.sha256(file.read_bytes()).hexdigest() for file in files]
    key = key_of(checksums, MEMBERS_A_CLUSTER, _WORDS_NEAR_DNA.pattern)
    return cached(work, key, Pool, lambda: _build_pool(data, key))


def held_out_pool(pool: Pool, data: Path, work: Path) -> Pool:
    """Drop every candidate within 50% identity of a protein of any held-out set."""
    held_out = [
        sequence
        for name in (*public_data.HELD_OUT_SETS, *public_data.MORE_PROTEOMES)
        for _, sequence, _ in public_data.held_out_set(data, name)
    ]
    key = key_of(pool.key, held_out)
    sequences = [one.sequence for one in pool.candidates]
    near = set(cached(work, key, list[int], lambda: homology.near(sequences, held_out)))
    allowed = [one for index, one in enumerate(pool.candidates) if index not in near]
    return Pool(allowed, pool.sequences, key)


def _build_pool(data: Path, key: str) -> Pool:
    proteins = _gather(data)
    distinct = {one.sequence: one for one in sorted(proteins, key=lambda one: one.near_dna)}
    near_dna_first = sorted(distinct.values(), key=lambda one: (not one.near_dna, one.name))
    clusters = homology.cluster([one.sequence for one in near_dna_first])
    kept = []
    counts: Counter[int] = Counter()
    for protein, cluster in zip(near_dna_first, clusters, strict=True):
        if counts[cluster] < (MEMBERS_A_CLUSTER if protein.near_dna else 1):
            counts[cluster] += 1
            kept.append(protein)
    return Pool(kept, {one.name: one.sequence for one in proteins}, key)


def _gather(data: Path) -> list[Candidate]:
    """Join the 2014 release with the newer entries that the other sources hold."""
    names = {row["accession"]: row for row in _rows(data / NAMES)}
    proteins: dict[str, Candidate] = {}

    def add(accession: str, sequence: str, near_dna: bool, lineage: str = "") -> None:
        name = accession
        if row := names.get(accession):
            name = row["entry_name"]
            lineage = f"{row['domain']} {row['kingdom']} {row['phylum']}"
            near_dna |= bool(_WORDS_NEAR_DNA.search(row["function"]))
        if known := proteins.get(accession):
            near_dna |= known.near_dna
        if len(sequence) >= MIN_LENGTH:
            proteins[accession] = Candidate(name, lineage, sequence, near_dna)

    for accession, entry in read_swissprot().items():
        add(accession, entry.sequence, bool(entry.terms & _TERMS_NEAR_DNA))
    for row in _rows(data / ARCHAEA_AND_VIRUSES):
        named_so = bool(_WORDS_NEAR_DNA.search(row["product"]))
        add(row["accession"], row["sequence"], named_so, row["domain"])
    for row in _rows(data / NEWER_BINDERS):
        add(row["accession"], row["sequence"], row["binds"] != "rna")
    # These lists also hold unreviewed entries, which Swiss-Prot's names tell apart.
    for accession, sequence in _listed_binders(data):
        if accession in names and accession not in proteins:
            add(accession, sequence, near_dna=True)
    return list(proteins.values())


def _listed_binders(data: Path) -> Iterator[tuple[str, str]]:
    for file in LISTED_BINDERS:
        for title, sequence in public_data.read_sequences(data / file):
            yield title.removeprefix("sp|").split("|")[0], sequence
    for row in public_data.six_species_tfs(data):
        if ";" not in row["accession"]:
            yield row["accession"], row["sequence"]


def _rows(path: Path) -> Iterator[dict[str, str]]:
    # FUNCTION texts hold unpaired quotation marks
    with xopen(path) as handle:
        yield from csv.DictReader(handle, delimiter="\t", quoting=csv.QUOTE_NONE)
