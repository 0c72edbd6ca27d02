"""Read the two tables that define the catalogue: domains.tsv and rules.tsv."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

import msgspec

from tfpm_core.annotation.catalogue import Role
from tfpm_core.annotation.rules import Need, Rule
from tfpm_core.records.protein import MAX_LENGTH

DOMAINS = Path(__file__).with_name("domains.tsv")
RULES = Path(__file__).with_name("rules.tsv")
_NOT = "not "


class Definition(msgspec.Struct, frozen=True):
    """A row of domains.tsv, whose heading explains the columns."""

    domain: str
    role: Role
    pfam: str
    guides: tuple[str, ...]
    members: str
    least_bits: int
    sweep: int
    description: str

    @property
    def is_subfamily(self) -> bool:
        """Tell whether it takes only some chosen members, which other domains may have too."""
        return bool(self.members) and not self.members.startswith(_NOT)

    def admits(self, name_and_lineage: str) -> bool:
        matches = bool(re.search(self.members.removeprefix(_NOT), name_and_lineage))
        return matches != self.members.startswith(_NOT)


def read_definitions(path: Path = DOMAINS) -> list[Definition]:
    definitions = []
    for row in _rows(path):
        sweep = MAX_LENGTH if row["sweep"] == "any" else int(row["sweep"] or 0)
        cells = row | {"guides": row["guides"].split(), "sweep": sweep}
        cells["least_bits"] = int(row["least_bits"] or 0)
        definitions.append(msgspec.convert(cells, Definition))
    return definitions


def read_rules(path: Path = RULES) -> list[Rule]:
    rules = []
    for row in _rows(path):
        needs = [parse_need(text) for text in row["domains"].split(" + ")]
        cells = row | {"needs": msgspec.to_builtins(needs), "found_in": row["found_in"].split()}
        rules.append(msgspec.convert(cells, Rule))
    return rules


def parse_need(text: str) -> Need:
    """Read one term of a rule's `domains` cell.

    >>> parse_need("2 Myb or G2-like")
    Need(any_of=('Myb', 'G2-like'), count=2)
    """
    first, _, rest = text.partition(" ")
    count, names = (int(first), rest) if first.isdigit() else (1, text)
    return Need(tuple(names.split(" or ")), count)


def _rows(path: Path) -> Iterator[dict[str, str]]:
    lines = [line for line in path.read_text().splitlines() if not line.startswith("#")]
    return csv.DictReader(lines, delimiter="\t", restval="", quoting=csv.QUOTE_NONE)
