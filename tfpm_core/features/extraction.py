"""The `features` stage."""

from collections.abc import Iterator, Sequence

from tfpm_core.fasta import Proteins, read_proteins
from tfpm_core.features.methods import Vector, choose_methods
from tfpm_core.features.sources import Computed
from tfpm_core.features.table import write_features
from tfpm_core.files import FilePath
from tfpm_core.parallel import with_progress
from tfpm_core.profiles.archive import open_archive
from tfpm_core.proteins import Protein


def extract_features(
    proteins: Proteins,
    output: FilePath,
    *,
    method: str | Sequence[str] | None = None,
    profiles: FilePath | None = None,
    alphabet: int = 8,
    gap: int = 3,
    max_lag: int = 5,
    progress: bool = False,
) -> list[Protein]:
    """Write a feature table with a row for each record, and return the records with their notes.

    `method` is rgdc, or any of aac, act and cct, which need `profiles` and are then the default.
    """
    records = []
    with open_archive(profiles) as archive:
        kind = archive.header.kind if archive else None
        source = Computed(choose_methods(method, kind, alphabet, gap, max_lag), archive)

        def rows() -> Iterator[tuple[str, Vector | None]]:
            for record in with_progress(read_proteins(proteins), "proteins", progress):
                record, values = source.values_of(record)
                records.append(record._replace(sequence="", description=""))
                yield record.id, values

        write_features(output, source.columns, rows())
    return records
