"""The `domains` cell of the prediction table."""

from collections.abc import Iterable
from typing import NamedTuple


class ListedDomain(NamedTuple):
    """A domain from `start` to `end`, counted from 1."""

    name: str
    start: int
    end: int
    evalue: float


def format_domains(domains: Iterable[ListedDomain]) -> str | None:
    """Return the cell, which is empty if there are no domains.

    >>> format_domains([ListedDomain("POU", 138, 212, 3.14e-35), ListedDomain("C2H2", 5, 27, 0.02)])
    'POU:138-212:3.1e-35;C2H2:5-27:0.02'
    """
    cells = [f"{one.name}:{one.start}-{one.end}:{one.evalue:.2g}" for one in domains]
    return ";".join(cells) or None


def parse_domains(cell: str | None) -> list[ListedDomain]:
    """Read a cell that `format_domains` wrote.

    >>> parse_domains("NF-YB:5-98:1e-40")
    [ListedDomain(name='NF-YB', start=5, end=98, evalue=1e-40)]
    """
    domains = []
    for text in cell.split(";") if cell else []:
        name, place, evalue = text.split(":")
        start, end = place.split("-")
        domains.append(ListedDomain(name, int(start), int(end), float(evalue)))
    return domains
