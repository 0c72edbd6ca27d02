"""Domain profiles, and where they hit."""

import io
from collections.abc import Iterable, Sequence
from pathlib import Path

import pyhmmer
from xopen import xopen

PROFILE_FILES = ("pfam_dbd", "pfam_prokaryotic", "pfam_more", "itak_plant")
AMINO = pyhmmer.easel.Alphabet.amino()

# protein's index, profile's name, start and end (0-based, half-open), bits, passes the cut-off
Domain = tuple[int, str, int, int, float, bool]


def read_profiles(data: Path, files: Iterable[str] = PROFILE_FILES) -> list[pyhmmer.plan7.HMM]:
    profiles: list[pyhmmer.plan7.HMM] = []
    for file in files:
        with xopen(data / f"catalogues/{file}.hmm.gz", "rb") as handle:
            profiles.extend(pyhmmer.plan7.HMMFile(io.BytesIO(handle.read())))
    return profiles


def scan(profiles: Sequence[pyhmmer.plan7.HMM], sequences: Sequence[str]) -> list[Domain]:
    """Return all domains of 12 bits or more: weak ones locate a listed TF's region."""
    targets = pyhmmer.easel.DigitalSequenceBlock(
        AMINO,
        (
            pyhmmer.easel.TextSequence(name=str(index), sequence=text).digitize(AMINO)
            for index, text in enumerate(sequences)
        ),
    )
    domains = []
    for hits in pyhmmer.hmmsearch(profiles, targets, T=12, domT=8):
        profile = hits.query
        whole, single = profile.cutoffs.gathering or (30.0, 30.0)
        for hit in hits:
            for domain in hit.domains.reported:
                passes = hit.score >= whole and domain.score >= single
                span = domain.env_from - 1, domain.env_to
                domains.append((int(hit.name), profile.name, *span, domain.score, passes))
    return domains
