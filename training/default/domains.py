"""Domain profiles, and where they hit."""

import io
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import pyhmmer
from xopen import xopen

from tfpm_core.annotation.hmms import AMINO

# protein's index, profile's name, start and end (0-based, half-open), bits, passes the cut-off
Domain = tuple[int, str, int, int, float, bool]


def read_profiles(data: Path, files: Iterable[str]) -> list[pyhmmer.plan7.HMM]:
    profiles: list[pyhmmer.plan7.HMM] = []
    for file in files:
        with xopen(data / f"catalogues/{file}.hmm.gz", "rt") as handle:
            profiles += parse_profiles(handle.read())
    return profiles


def _digitised(named: Iterable[tuple[object, str]]) -> "pyhmmer.easel.DigitalSequenceBlock[Any]":
    texts = (pyhmmer.easel.TextSequence(name=str(name), sequence=text) for name, text in named)
    return pyhmmer.easel.TextSequenceBlock(texts).digitize(AMINO)


def parse_profiles(text: str) -> list[pyhmmer.plan7.HMM]:
    return list(pyhmmer.plan7.HMMFile(io.BytesIO(text.encode())))


def scan(profiles: Sequence[pyhmmer.plan7.HMM], sequences: Sequence[str]) -> list[Domain]:
    """Return all domains of 12 bits or more: weak ones locate a listed TF's region."""
    domains = []
    for hits in pyhmmer.hmmsearch(profiles, _digitised(enumerate(sequences)), T=12, domT=8):
        profile = hits.query
        whole, single = profile.cutoffs.gathering or (30.0, 30.0)
        for hit in hits:
            for domain in hit.domains.reported:
                passes = hit.score >= whole and domain.score >= single
                span = domain.env_from - 1, domain.env_to
                domains.append((int(hit.name), profile.name, *span, domain.score, passes))
    return domains
