"""Write results to the prediction table and to the files that go with it."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from tfpm_core.arguments import FilePath
from tfpm_core.errors import TfpmError
from tfpm_core.io.gff3 import Gff3Writer
from tfpm_core.io.guards import check_outputs
from tfpm_core.io.outputs import Drafts
from tfpm_core.io.tables import write_row
from tfpm_core.records.layout import Layout
from tfpm_core.records.prediction import Result
from tfpm_core.records.tasks import DBP, TF


class Outputs(NamedTuple):
    """The files to write. One that was not asked for is None."""

    table: FilePath
    tf_fasta: FilePath | None = None
    dbp_fasta: FilePath | None = None
    gff3: FilePath | None = None

    def check_against(self, inputs: Iterable[object]) -> None:
        check_outputs(
            inputs, [self.table, self.gff3], fasta_outputs=[self.tf_fasta, self.dbp_fasta]
        )

    def check_filled_by(self, layout: Layout, model_name: str) -> None:
        for option, path, column in (
            ("--tf-fasta", self.tf_fasta, TF.call_column),
            ("--dbp-fasta", self.dbp_fasta, DBP.call_column),
            ("--gff3", self.gff3, "region_start"),
        ):
            if path and column not in layout.names:
                raise TfpmError(f"the model {model_name} cannot fill {option}")


def write_results(results: Iterable[Result], layout: Layout, outputs: Outputs) -> Counter[str]:
    """Write every output, or none. Count the rows by status, and each task's positives."""
    counts: Counter[str] = Counter()
    cells_of = layout.cell_getter()
    with Drafts() as drafts:
        table = drafts.text(outputs.table)
        wanted_fastas = {TF: outputs.tf_fasta, DBP: outputs.dbp_fasta}
        fasta_of_task = {task: drafts.text(path) for task, path in wanted_fastas.items() if path}
        regions = Gff3Writer(drafts.text(outputs.gff3)) if outputs.gff3 else None

        write_row(table, layout.names)
        for result in results:
            write_row(table, cells_of(result.row))
            counts[result.row.status] += 1
            for task in layout.tasks:
                if task.is_positive_in(result.row):
                    counts[task.name] += 1
                    if task in fasta_of_task:
                        fasta_of_task[task].write(result.protein.as_fasta())
            if regions:
                regions.add(result)
    return counts
