"""Split proteins into parts for separate jobs, and merge their tables into a single job's."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from tfpm_core.errors import TfpmError
from tfpm_core.fasta import Proteins, read_proteins
from tfpm_core.files import FilePath, draft
from tfpm_core.proteins import Protein, clean_protein, digest
from tfpm_core.reading_results import read_predictions
from tfpm_core.results import Prediction, make_row, write_results
from tfpm_core.vocabulary import TASKS

_OF_THE_RECORD = ("id", "length", "status", "note")


def _name_in_part(protein: Protein) -> str:
    """Ids may repeat, so parts use the record's number, and a digest that ties it to its file."""
    return f"{protein.number}_{digest(protein.sequence)[:4].hex()}"


def split_proteins(proteins: Proteins, output: FilePath, *, size: int = 1000) -> int:
    """Write the usable records to a new folder, `size` to a file. Return the number of files."""
    if size < 1:
        raise TfpmError(f"--size must be 1 or more, not {size}")
    if Path(output).is_file() or any(Path(output).glob("*")):
        raise TfpmError(f"{output} exists and is not an empty folder; choose a new one")
    usable = (protein for protein in read_proteins(proteins) if not protein.skipped)
    count = 0
    with draft(output, folder=True) as folder:
        while part := list(islice(usable, size)):
            count += 1
            named = (p._replace(id=_name_in_part(p), description=p.id) for p in part)
            (folder / f"part_{count:05}.fasta").write_text(
                "".join(p.as_fasta() for p in named), "utf-8"
            )
        if not count:
            raise TfpmError("no record can be scored; `tfpm predict` gives each one's reason")
    return count


def merge_predictions(proteins: Proteins, tables: Sequence[FilePath], output: FilePath) -> None:
    """Join the parts' tables, in any order, into the table that `proteins` gives as one job."""
    layouts = {tuple(read_predictions(table)[0]) for table in tables}
    if len(layouts) != 1:
        raise TfpmError("the tables must all come from one model")
    columns = layouts.pop()
    ordered = sorted(tables, key=_first_number)
    rows = (row for table in ordered for row in read_predictions(table)[1])
    tasks = [task for task in TASKS if f"{task}_call" in columns]
    write_results(_rejoin(read_proteins(proteins), rows), tasks, output)


def _first_number(table: FilePath) -> int:
    first = next(read_predictions(table)[1], None)
    if not first or not first.id.split("_")[0].isdecimal():
        raise TfpmError(f"{table} is not the table of a part from `tfpm split`")
    return int(first.id.split("_")[0])


def _rejoin(
    proteins: Iterable[Protein], rows: Iterator[Prediction]
) -> Iterator[tuple[Protein, Prediction]]:
    for protein in proteins:
        answers = {}
        if not protein.skipped:
            row = next(rows, None)
            if not row or row.id != _name_in_part(protein):
                raise TfpmError(
                    f"no row for {protein.id} (record {protein.number}): a part is missing, "
                    "repeated or from another file"
                )
            answers = {
                name: value for name, value in row._asdict().items() if name not in _OF_THE_RECORD
            }
            # what the part's own reading noted is already among the record's notes
            reread = clean_protein(1, row.id, [(1, protein.sequence)]).notes
            if note := "; ".join(n for n in (row.note or "").split("; ") if n not in reread):
                protein = protein.skip(note) if row.status == "skipped" else protein.warn(note)
        yield protein, make_row(protein, answers)
    if extra := next(rows, None):
        raise TfpmError(
            f"the row {extra.id} has no record: a part is repeated or from another file"
        )
