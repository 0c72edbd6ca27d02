"""Write the TFs' domains as GFF3, with each protein as a sequence of its own."""

from typing import NamedTuple, TextIO
from urllib.parse import quote

from tfpm_core.records.domains import parse_domains
from tfpm_core.records.prediction import Prediction, Result

# The specification lets these stand unescaped in a sequence's id, beside letters and digits.
_SAFE_IN_SEQID = ".:^*$@!+_?-|"
_SAFE_IN_ATTRIBUTE = " /|:"
_NOT_GIVEN = "."


class _Feature(NamedTuple):
    """`tag` tells it from the protein's other features."""

    tag: str
    kind: str
    name: str
    start: int
    end: int
    score: str


class Gff3Writer:
    """Writes one file.

    A feature's ID starts with its protein's id, so the files of different proteins can be joined.
    """

    def __init__(self, handle: TextIO) -> None:
        self._handle = handle
        self._ids_used: set[str] = set()
        handle.write("##gff-version 3\n")

    def add(self, result: Result) -> None:
        """Write a line for each domain of a TF, or one for its region if it has no domains."""
        protein, row = result
        features = _features_of(row)
        if not features:
            return
        # GFF3 cannot tell two sequences of one name apart.
        name = protein.id
        while name in self._ids_used:
            name = f"{name}_record_{protein.number}"
        self._ids_used.add(name)

        # Python leaves a tilde as it is, but the specification does not allow one.
        seqid = quote(name, safe=_SAFE_IN_SEQID).replace("~", "%7E")
        self._handle.write(f"##sequence-region {seqid} 1 {row.length}\n")
        strand = phase = _NOT_GIVEN
        for feature in features:
            attributes = _attributes(
                ID=f"{name}:{feature.tag}",
                Name=feature.name,
                family=row.family,
                subfamily=row.subfamily,
                methyl_call=row.methyl_call,
            )
            place = str(feature.start), str(feature.end)
            cells = (
                seqid,
                "tfpm-core",
                feature.kind,
                *place,
                feature.score,
                strand,
                phase,
                attributes,
            )
            self._handle.write("\t".join(cells) + "\n")


def _features_of(row: Prediction) -> list[_Feature]:
    if row.region_start is None or row.region_end is None:
        return []
    domains = [
        _Feature(
            f"domain{number}", "polypeptide_domain", one.name, one.start, one.end, f"{one.evalue:g}"
        )
        for number, one in enumerate(parse_domains(row.domains), start=1)
    ]
    place = row.region_start, row.region_end
    return domains or [
        _Feature("region", "polypeptide_region", "DNA-binding region", *place, _NOT_GIVEN)
    ]


def _attributes(**values: str | None) -> str:
    given = {tag: value for tag, value in values.items() if value}
    return ";".join(
        f"{tag}={quote(value, safe=_SAFE_IN_ATTRIBUTE)}" for tag, value in given.items()
    )
