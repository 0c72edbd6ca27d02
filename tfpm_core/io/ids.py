"""Match the ids in a table to those of the proteins."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from tfpm_core.records.prediction import as_text


def repeated(ids: Iterable[str]) -> list[str]:
    return [id_ for id_, count in Counter(ids).items() if count > 1]


class IdIndex:
    """Finds a protein's id among a table's ids, which must have been through `as_text`.

    A table may give only the accession or the entry name of an id such as `sp|P12345|NAME`, and
    so may the proteins, as long as only one id fits.

    >>> index = IdIndex(["P61244", "sp|P68871|HBB_HUMAN"])
    >>> index.find("sp|P61244|MAX_HUMAN"), index.find("HBB_HUMAN"), index.find("GFP")
    ('P61244', 'sp|P68871|HBB_HUMAN', None)
    """

    def __init__(self, ids: Iterable[str]) -> None:
        self._ids = set(ids)
        self._ids_with_part = defaultdict(set)
        for id_ in self._ids:
            for part in _parts(id_):
                self._ids_with_part[part].add(id_)

    def find(self, protein_id: str) -> str | None:
        id_ = as_text(protein_id)
        if id_ in self._ids:
            return id_
        fitting = self._ids.intersection(_parts(id_)) | self._ids_with_part.get(id_, set())
        return fitting.pop() if len(fitting) == 1 else None


def _parts(id_: str) -> list[str]:
    """Return the names in an id such as `sp|P12345|NAME`, whose first field names a database."""
    _database, *names = id_.split("|")
    return [name for name in names if name]
