"""Options and messages that several commands share."""

import argparse
import logging
from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeAlias

from tfpm_core.errors import TfpmError, some_of
from tfpm_core.io.text import STANDARD_STREAM
from tfpm_core.records.choices import ALPHABETS

if TYPE_CHECKING:
    from tfpm_core.records.protein import Protein

Arguments = argparse.Namespace
Parser = argparse.ArgumentParser
# A parser, or a group of its options.
Options: TypeAlias = "argparse._ActionsContainer"

PROTEINS_HELP = "protein FASTA, plain or compressed; - reads standard input"
MODEL_HELP = "default, pssm-cnn, rgdc-svm, hmmpred, or a file from `tfpm train`"

_RECORDS_NAMED = 10

log = logging.getLogger(__name__)


class _NamedFile:
    """A file's name as the user typed it. Unlike a string, it is never taken for a sequence."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __fspath__(self) -> str:
        return self.name

    def __str__(self) -> str:
        return self.name


class InputFile(_NamedFile):
    """A file that is read."""


class OutputFile(_NamedFile):
    """A file that is written."""


def check_paths(arguments: Arguments) -> None:
    """Catch the slips that belong to a command line. Each stage guards its own outputs."""
    values: list[object] = []
    for value in vars(arguments).values():
        values += value if isinstance(value, list) else [value]
    inputs = [value.name for value in values if isinstance(value, InputFile)]
    if inputs.count(STANDARD_STREAM) > 1:
        raise TfpmError("only one input can come from standard input")
    for value in values:
        if isinstance(value, OutputFile) and value.name.lower().endswith((".csv", ".xls", ".xlsx")):
            log.warning("tables are tab-separated text, so .tsv would suit %s better", value)


def add_input(parser: Options, flag: str, text: str, metavar: str = "FILE") -> None:
    parser.add_argument(flag, type=InputFile, metavar=metavar, help=text)


def add_proteins(parser: Options) -> None:
    add_input(parser, "proteins", PROTEINS_HELP, "PROTEINS")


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


def add_extra_output(parser: Options, flag: str, text: str) -> None:
    parser.add_argument(flag, type=OutputFile, metavar="FILE", help=text)


def add_output_folder(parser: Options) -> None:
    parser.add_argument("-o", "--output", required=True, metavar="DIR", help="the new folder")


def add_profiles(parser: Options) -> None:
    add_input(parser, "--profiles", "archive from `tfpm profile`", "P.npz")


def add_model_inputs(parser: Options) -> None:
    add_profiles(parser)
    add_input(parser, "--features", "feature table, with ids in a column `id`", "F.tsv")


def add_method_options(parser: Options, default: str) -> None:
    """Add the feature methods' options. `default` opens the help's words on each default value."""
    parser.add_argument(
        "--method",
        help="any of rgdc, composition and, from profiles, aac,act,cct "
        "(default: those three with --profiles, or rgdc)",
    )
    parser.add_argument("--alphabet", type=int, choices=ALPHABETS, help=f"of rgdc ({default} 8)")
    parser.add_argument("--gap", type=int, metavar="G", help=f"of rgdc ({default} 3)")
    parser.add_argument("--max-lag", type=int, metavar="G", help="of act and cct (default: 5)")


def summarise(records: Sequence["Protein"], done: str) -> None:
    """Say how many records were handled, and name those with notes."""
    handled = sum(not record.skipped for record in records)
    log.info("%s for %d of %d proteins", done, handled, len(records))
    for status, words in (("warning", "with a warning"), ("skipped", "skipped")):
        noted = [
            f"{record.id} ({'; '.join(record.notes)})"
            for record in records
            if record.status == status
        ]
        if noted:
            log.warning("%d %s: %s", len(noted), words, some_of(noted, shown=_RECORDS_NAMED))
