"""Write the TFs' DNA-binding regions as GFF3, with each protein as a sequence of its own."""

from typing import TextIO
from urllib.parse import quote

from tfpm_core.records.prediction import Result

# The specification lets these stand unescaped in a sequence's id, beside letters and digits.
_SAFE_IN_SEQID = ".:^*$@!+_?-|"
_SAFE_IN_ATTRIBUTE = " /|:"
_NOT_GIVEN = "."


class Gff3Writer:
    """Writes one file.

    A feature's ID starts with its protein's id, so the files of different proteins can be joined.
    """

    def __init__(self, handle: TextIO) -> None:
        self._handle = handle
        self._ids_used: set[str] = set()
        handle.write("##gff-version 3\n")

    def add(self, result: Result) -> None:
        """Write a protein's region, if it has one."""
        protein, row = result
        if row.region_start is None:
            return
        # GFF3 cannot tell two sequences of one name apart.
        name = protein.id
        while name in self._ids_used:
            name = f"{name}_record_{protein.number}"
        self._ids_used.add(name)

        # Python leaves a tilde as it is, but the specification does not allow one.
        seqid = quote(name, safe=_SAFE_IN_SEQID).replace("~", "%7E")
        attributes = _attributes(
            ID=f"{name}:region",
            Name=f"{row.family} DNA-binding region",
            family=row.family,
            methyl_call=row.methyl_call,
        )
        place = (row.region_start, row.region_end)
        strand = phase = _NOT_GIVEN
        cells = (
            seqid,
            "tfpm-core",
            "polypeptide_domain",
            *place,
            row.tf_probability,
            strand,
            phase,
        )
        self._handle.write(f"##sequence-region {seqid} 1 {row.length}\n")
        self._handle.write("\t".join([*map(str, cells), attributes]) + "\n")


def _attributes(**values: object) -> str:
    pairs = [f"{tag}={quote(str(value), safe=_SAFE_IN_ATTRIBUTE)}" for tag, value in values.items()]
    return ";".join(pairs)
