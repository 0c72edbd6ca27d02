"""`tfpm split`."""

from tfpm_core.cli import options
from tfpm_core.cli.options import Arguments, Parser, log

SUMMARY = "cut a FASTA into parts, to profile and predict as separate jobs"
EXAMPLE = "proteome.fasta --size 500 -o parts"


def add_arguments(parser: Parser) -> None:
    options.add_proteins(parser)
    options.add_output_folder(parser)
    parser.add_argument(
        "--size", type=int, default=1000, metavar="N", help="proteins a part (default: 1000)"
    )


def run(arguments: Arguments) -> None:
    from tfpm_core.prediction.parts import split_proteins

    count = split_proteins(arguments.proteins, arguments.output, size=arguments.size)
    log.info("wrote %d part(s)", count)
