"""Guides: the published profiles and seed sequences that pick and align a domain's members."""

import io
from pathlib import Path
from typing import NamedTuple

from Bio.SeqIO.FastaIO import SimpleFastaParser
from pyhmmer.plan7 import HMM, Background, Builder, HMMFile
from xopen import xopen

from tfpm_core.annotation.hmms import AMINO, digitise
from training import public_data

# Where two files use one name, the earlier one counts.
PROFILE_FILES = (
    "pfam_dbd.hmm.gz",
    "pfam_prokaryotic.hmm.gz",
    "pfam_more.hmm.gz",
    "pfam_candidates.hmm.xz",
    "pfam_chromatin.hmm.xz",
    "planttfhunter.hmm.xz",
    "itak_plant.hmm.gz",
)
# The threshold of a published profile that comes without one.
_USUAL_BITS = 30.0


class Guide(NamedTuple):
    """`bits` is a published profile's own threshold. A seed sequence has none."""

    hmm: HMM
    bits: float | None


class Guides:
    def __init__(self, data: Path, swissprot: dict[str, str]) -> None:
        self._swissprot = swissprot
        self._published: dict[str, HMM] = {}
        for file in PROFILE_FILES:
            with xopen(data / "catalogues" / file, "rb") as handle:
                for hmm in HMMFile(io.BytesIO(handle.read())):
                    self._published.setdefault(hmm.name, hmm)
        with xopen(data / "catalogues/pfam_consensus.fasta.xz") as handle:
            self._consensus = {title.split()[-1]: text for title, text in SimpleFastaParser(handle)}

    def get(self, name: str) -> Guide:
        """Find a published profile, a Pfam family's consensus, or `ENTRY_NAME:start-end`."""
        if hmm := self._published.get(name):
            return Guide(hmm, hmm.cutoffs.gathering2 or _USUAL_BITS)
        seed = self._consensus.get(name) or self._region(name)
        hmm, _, _ = Builder(AMINO).build(digitise(seed, name), Background(AMINO))
        return Guide(hmm, None)

    def _region(self, name: str) -> str:
        entry, place = name.split(":")
        start, end = map(int, place.split("-"))
        return self._swissprot[entry][start - 1 : end]


def pfam_accessions(data: Path) -> dict[str, str]:
    rows = public_data.read_rows(data / "catalogues/pfam_index.tsv.xz")
    return {row["name"]: row["accession"] for row in rows}
