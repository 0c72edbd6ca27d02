"""Split proteins into parts for separate jobs, and merge their tables into a single job's."""

import os
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import msgspec

from tfpm_core.arguments import FilePath, file_path, whole_number
from tfpm_core.errors import TfpmError
from tfpm_core.io.outputs import draft_folder, folder_contents
from tfpm_core.io.predictions import read_predictions
from tfpm_core.io.sources import Proteins, read_proteins
from tfpm_core.prediction.part_marks import id_in_part, model_mark, notes_of, number_in_whole
from tfpm_core.prediction.writing import Outputs, write_results
from tfpm_core.records.cleaning import RawRecord, clean_protein
from tfpm_core.records.layout import RECORD_COLUMNS, Layout
from tfpm_core.records.prediction import NOTE_SEPARATOR, Prediction, Result, blank_row
from tfpm_core.records.protein import Protein


class _Part(NamedTuple):
    """A part's table. It may come from a pipe, so it is read once, and its rows are kept packed."""

    name: str
    layout: Layout
    models: set[str | None]
    first_number: int
    packed_rows: bytes

    def rows(self) -> Iterator[Prediction]:
        return map(self.layout.row_type._make, msgspec.msgpack.decode(self.packed_rows))


def split_proteins(proteins: Proteins, output: FilePath, *, size: int = 1000) -> int:
    """Write the records that can be scored to files of `size` each, and return how many files.

    Args:
        output: A folder that is new or empty.
    """
    size = whole_number("--size", size, least=1)
    is_file = os.path.exists(file_path("the output", output)) and not os.path.isdir(output)
    if is_file or folder_contents(output):
        raise TfpmError(f"{output} exists and is not an empty folder; choose a new one")

    usable = (protein for protein in read_proteins(proteins) if not protein.skipped)
    count = 0
    with draft_folder(output) as folder:
        while part := list(islice(usable, size)):
            count += 1
            renamed = [one._replace(id=id_in_part(one), description=one.id) for one in part]
            text = "".join(protein.as_fasta() for protein in renamed)
            (folder / f"part_{count:05}.fasta").write_text(text, "utf-8")
        if not count:
            raise TfpmError("no record can be scored; `tfpm predict` gives each one's reason")
    return count


def merge_predictions(proteins: Proteins, tables: Iterable[FilePath], output: FilePath) -> None:
    """Join the parts' tables, in any order, into the table that `proteins` gives as one job.

    Raises:
        TfpmError: A part is missing or repeated, or is from other proteins or another model.
    """
    if isinstance(tables, str | os.PathLike) or not isinstance(tables, Iterable):
        raise TfpmError("the tables must be a list of files, one for each part")
    paths = list(tables)
    if not paths:
        raise TfpmError("there are no tables to merge")
    outputs = Outputs(output)
    outputs.check_against([proteins, *paths])

    parts = sorted(map(_read_part, paths), key=lambda part: part.first_number)
    first = parts[0]
    for part in parts:
        if part.layout != first.layout or len(part.models | first.models) > 1:
            raise TfpmError(
                f"the tables must all come from one model, and {first.name} and {part.name} do not"
            )
    rows = (row for part in parts for row in part.rows())
    write_results(_rejoin(read_proteins(proteins), rows, first.layout), first.layout, outputs)


def _read_part(path: FilePath) -> _Part:
    table = read_predictions(path)
    rows = list(table.rows)
    first_number = number_in_whole(rows[0]) if rows else None
    if first_number is None:
        raise TfpmError(f"{table.name} is not the table of a part from `tfpm split`")
    models = {model_mark(row) for row in rows}
    return _Part(table.name, table.layout, models, first_number, msgspec.msgpack.encode(rows))


def _rejoin(
    proteins: Iterable[Protein], rows: Iterator[Prediction], layout: Layout
) -> Iterator[Result]:
    for protein in proteins:
        # `split` put it in no part.
        if protein.skipped:
            yield Result(protein, layout.row(blank_row(protein)._asdict()))
            continue
        row = next(rows, None)
        if row is None or row.id != id_in_part(protein):
            raise TfpmError(
                f"no row for {protein.id} (record {protein.number}): a part is missing, "
                "repeated or from another file"
            )
        yield _under_own_id(protein, row)
    if extra := next(rows, None):
        raise TfpmError(
            f"the row {extra.id} has no record: a part is repeated or from another file"
        )


def _under_own_id(protein: Protein, part_row: Prediction) -> Result:
    """Give a part's answers the id and notes that the record has in the whole input."""
    # The part's job cleaned the sequence again, and so repeated some of the record's own notes.
    cleaned_again = clean_protein(1, RawRecord.from_text(part_row.id, protein.sequence))
    not_new = {*cleaned_again.notes, model_mark(part_row)}
    if new_notes := [note for note in notes_of(part_row) if note not in not_new]:
        note = NOTE_SEPARATOR.join(new_notes)
        protein = protein.skip(note) if part_row.status == "skipped" else protein.warn(note)

    own_row = blank_row(protein)
    own_cells = {name: getattr(own_row, name) for name in RECORD_COLUMNS}
    return Result(protein, part_row._replace(**own_cells))
