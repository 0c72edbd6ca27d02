"""Options and messages that several commands share."""

import argparse
import logging
from collections import Counter
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeAlias

from tfpm_core.errors import TfpmError, some_of
from tfpm_core.files import STANDARD_STREAM, check_distinct, check_writable

if TYPE_CHECKING:
    from tfpm_core.proteins import Protein

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
Arguments = argparse.Namespace
Options: TypeAlias = "argparse._ActionsContainer"

PROTEINS_HELP = "protein FASTA, plain or compressed; - reads standard input"

log = logging.getLogger(__name__)

log = logging.getLogger(__name__)


class InputFile(str):
    """Marks an argument as a file that is read."""


class OutputFile(str):
    """Marks an argument as a file that is written."""


def check_paths(arguments: Arguments) -> None:
    """Refuse, before any work, outputs that cannot be written or would replace an input."""
    values = [*vars(arguments).values(), *getattr(arguments, "tables", ())]
    inputs = [value for value in values if isinstance(value, InputFile)]
    outputs = [value for value in values if isinstance(value, OutputFile)]
    if inputs.count(InputFile(STANDARD_STREAM)) > 1:
        raise TfpmError("only one input can come from standard input")
    check_distinct(inputs, outputs)
    for path in outputs:
        check_writable(path)
        if path.lower().endswith((".csv", ".xls", ".xlsx")):
            log.warning("tables are tab-separated text, so .tsv would suit %s better", path)


def add_command(
    commands: Commands, name: str, run: Callable[[Arguments], None], summary: str, example: str
) -> argparse.ArgumentParser:
    parser = commands.add_parser(
        name,
        help=summary,
        description=summary[0].upper() + summary[1:] + ".",
        epilog=f"example:\n  tfpm {name} {example}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.set_defaults(run=run, wrong_usage=parser.error)
    parser.add_argument("--threads", type=int, metavar="N", help="default: every usable core")
    parser.add_argument("-q", "--quiet", action="store_true", help="print only warnings and errors")
    return parser


def add_input(parser: Options, flag: str, text: str, metavar: str = "FILE") -> None:
    parser.add_argument(flag, type=InputFile, metavar=metavar, help=text)


def add_extra_output(parser: Options, flag: str, text: str) -> None:
    parser.add_argument(flag, type=OutputFile, metavar="FILE", help=text)


def add_output(parser: Options, what: str, required: bool = False) -> None:
    parser.add_argument(
        "-o",
        "--output",
        type=OutputFile,
        metavar="FILE",
        required=required,
        default=None if required else STANDARD_STREAM,
        help=what if required else f"{what} (default: standard output)",
    )


def add_model_inputs(parser: Options) -> None:
    add_input(parser, "--profiles", "archive from `tfpm profile`", "P.npz")
    add_input(parser, "--features", "feature table, with ids in a column `id`", "F.tsv")


def summarise(records: Sequence["Protein"], done: str) -> None:
    """Say how many records were handled, and name those with notes."""
    counts = Counter(record.status for record in records)
    log.info("%s for %d of %d proteins", done, len(records) - counts["skipped"], len(records))
    for status, words in (("warning", "with a warning"), ("skipped", "skipped")):
        noted = [f"{r.id} ({'; '.join(r.notes)})" for r in records if r.status == status]
        if noted:
            log.warning("%d %s: %s", len(noted), words, some_of(noted, shown=10))
