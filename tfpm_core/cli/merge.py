"""`tfpm merge`."""

from tfpm_core.cli import options
from tfpm_core.cli.options import Arguments, InputFile, Parser

SUMMARY = "join the parts' prediction tables into the table of a single job"
EXAMPLE = "proteome.fasta parts/*.tsv -o out.tsv"


def add_arguments(parser: Parser) -> None:
    options.add_input(parser, "proteins", "the FASTA that was split", "PROTEINS")
    parser.add_argument(
        "tables", nargs="+", type=InputFile, metavar="TABLE", help="one for each part"
    )
    options.add_output(parser, "the prediction table")


def run(arguments: Arguments) -> None:
    from tfpm_core.prediction.parts import merge_predictions

    merge_predictions(arguments.proteins, arguments.tables, arguments.output)
