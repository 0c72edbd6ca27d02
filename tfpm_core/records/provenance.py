"""How a set of profiles was made. Archives record it, and so do models that learned from them."""

from msgspec import Struct


class SearchSettings(Struct, frozen=True, omit_defaults=True):
    """The settings of a search. Imported profiles have none."""

    rounds: int | None = None
    evalue: float | None = None
    fast: bool | None = None
    programs: tuple[str, ...] = ()


class DatabaseFacts(Struct, frozen=True, omit_defaults=True):
    """What is known of the database that was searched.

    Attributes:
        sequences: How many it holds. For a large HH-suite database, this is an estimate.
        sha256: The checksum of its sequences, where tfpm-core prepared it.
        stamp: A checksum of its files' names, sizes and dates, where it did not.
        release: The release that its publisher named, where tfpm-core downloaded it.
    """

    name: str | None = None
    sequences: int | None = None
    residues: int | None = None
    sha256: str | None = None
    stamp: str | None = None
    release: str | None = None


class Provenance(Struct, frozen=True):
    """`engine` is psiblast or hhblits, or `import` for files that the user brought."""

    engine: str
    settings: SearchSettings = SearchSettings()
    database: DatabaseFacts = DatabaseFacts()
