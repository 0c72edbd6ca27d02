"""`tfpm report`."""

from tfpm_core.cli import options
from tfpm_core.cli.options import Arguments, Parser

SUMMARY = "summarise a prediction table as a web page"
EXAMPLE = "out.tsv -o report.html"


def add_arguments(parser: Parser) -> None:
    options.add_input(parser, "table", "table from `tfpm predict`", "OUT.tsv")
    options.add_output(parser, "the self-contained HTML page")
    options.add_extra_output(
        parser, "--png", "also write the summary as an image (PNG, or as the name's ending says)"
    )
    options.add_extra_output(parser, "--summary", "also write the summary as a table")
    parser.add_argument("--title", default="tfpm-core predictions", help="the page's heading")


def run(arguments: Arguments) -> None:
    from tfpm_core.reporting.page import report

    report(
        arguments.table,
        arguments.output,
        png=arguments.png,
        summary=arguments.summary,
        title=arguments.title,
    )
