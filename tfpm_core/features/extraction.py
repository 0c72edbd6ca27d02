"""The `features` stage."""

from collections.abc import Iterator, Sequence

from tfpm_core.arguments import FilePath
from tfpm_core.external.threads import with_progress
from tfpm_core.features.method import MethodOptions, Vector
from tfpm_core.features.registry import choose_methods
from tfpm_core.features.sources import Computed, describe_all
from tfpm_core.features.table import write_features
from tfpm_core.io.guards import check_outputs
from tfpm_core.io.sources import Proteins, read_proteins
from tfpm_core.profiles.archive import open_archive
from tfpm_core.records.protein import Protein


def extract_features(
    proteins: Proteins,
    output: FilePath,
    *,
    method: str | Sequence[str] | None = None,
    profiles: FilePath | None = None,
    alphabet: int | None = None,
    gap: int | None = None,
    max_lag: int | None = None,
    progress: bool = False,
) -> list[Protein]:
    """Write a feature table, with a row for each record.

    Args:
        proteins: Anything that `predict` reads.
        output: The table's file.
        method: Any of `rgdc`, `composition`, `aac`, `act` and `cct`. The default is the last three
            if there are profiles, and otherwise `rgdc`.
        profiles: An archive from `build_profiles`.
        alphabet: The number of groups of amino acids in `rgdc`. The default is 8.
        gap: The residues between the two of a pair in `rgdc`. The default is 3.
        max_lag: The largest lag of `act` and `cct`. The default is 5.
        progress: Whether to draw a progress bar, if standard error is a terminal.

    Returns:
        The records with their notes, but without their sequences. One that is skipped has a row
        of empty cells in the table.
    """
    check_outputs([proteins, profiles], [output])
    records = []
    with open_archive(profiles) as archive:
        options = MethodOptions(alphabet, gap, max_lag, archive.header.kind if archive else None)
        source = Computed(choose_methods(method, options), archive)

        def rows() -> Iterator[tuple[str, Vector | None]]:
            described = describe_all(source, read_proteins(proteins))
            for protein, values in with_progress(described, "proteins", progress):
                records.append(protein._replace(sequence="", description=""))
                yield protein.id, values

        write_features(output, source.columns, rows())
    return records
