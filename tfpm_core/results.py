"""A row of the prediction table, and the files that rows are written to."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from operator import attrgetter
from typing import Any, Literal, NamedTuple
from urllib.parse import quote

from tfpm_core.files import FilePath, text_output
from tfpm_core.proteins import Protein
from tfpm_core.tables import as_text, write_row
from tfpm_core.vocabulary import Call, Preference, Status


class Prediction(NamedTuple):
    """One row of the table in docs/columns.md. A cell that does not apply is None."""

    id: str
    length: int
    status: Status
    dbp_probability: float | None = None
    dbp_call: Call | None = None
    tf_probability: float | None = None
    tf_call: Call | None = None
    family: str | None = None
    region_start: int | None = None
    region_end: int | None = None
    methyl_probability: float | None = None
    methyl_call: Preference | Literal["unknown"] | None = None
    note: str | None = None
    methyl_nearest_tf: str | None = None
    methyl_nearest_class: Preference | None = None


def make_row(protein: Protein, answers: dict[str, Any]) -> Prediction:
    id_ = as_text(protein.id)
    if id_ != protein.id:
        protein = protein.warn("apostrophe added, so that a spreadsheet reads the id as text")
    length = 0 if protein.skipped else len(protein.sequence)
    return Prediction(id_, length, protein.status, note="; ".join(protein.notes) or None, **answers)


def columns_for(tasks: Sequence[str]) -> Sequence[str]:
    if len(tasks) > 1:
        return Prediction._fields
    return ("id", "length", "status", f"{tasks[0]}_probability", f"{tasks[0]}_call", "note")


def gff3_line(protein: Protein, row: Prediction) -> str:
    """Describe a TF's region, escaped as the GFF3 specification asks."""
    attributes = {
        "ID": f"region_{protein.number}",
        "Name": f"{row.family} DNA-binding region",
        "family": row.family,
        "methyl_call": row.methyl_call,
    }
    text = ";".join(f"{key}={quote(str(value), safe=' /')}" for key, value in attributes.items())
    place = f"{row.region_start}\t{row.region_end}\t{row.tf_probability}\t.\t."
    seqid = quote(protein.id, safe=".:^*$@!+_?-|").replace("~", "%7E")
    return f"{seqid}\ttfpm-core\tpolypeptide_domain\t{place}\t{text}\n"


def write_results(
    results: Iterable[tuple[Protein, Prediction]],
    tasks: Sequence[str],
    table: FilePath,
    tf_fasta: FilePath | None = None,
    dbp_fasta: FilePath | None = None,
    gff3: FilePath | None = None,
) -> Counter[str]:
    """Write the table and any other outputs, and count the statuses and calls."""
    columns, counts = columns_for(tasks), Counter[str]()
    cells = attrgetter(*columns)
    with ExitStack() as stack:
        rows, tfs, binders, regions = (
            stack.enter_context(text_output(path)) if path else None
            for path in (table, tf_fasta, dbp_fasta, gff3)
        )
        assert rows
        write_row(rows, columns)
        if regions:
            regions.write("##gff-version 3\n")
        for protein, row in results:
            write_row(rows, cells(row))
            counts[row.status] += 1
            for name, call, fasta in (("dbp", row.dbp_call, binders), ("tf", row.tf_call, tfs)):
                if call == "yes":
                    counts[name] += 1
                    if fasta:
                        fasta.write(protein.as_fasta())
            if row.methyl_call == "methylated":
                counts["methyl"] += 1
            if regions and row.region_start:
                regions.write(gff3_line(protein, row))
        # a full disk should show before any of the files takes its place
        for handle in filter(None, (rows, tfs, binders, regions)):
            handle.flush()
    return counts
