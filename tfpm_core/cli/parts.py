"""`tfpm split` and `tfpm merge`."""

from tfpm_core.cli import options
from tfpm_core.cli.options import Arguments, Commands, InputFile, log


def add_commands(commands: Commands) -> None:
    summary = "cut a FASTA into parts, to profile and predict as separate jobs"
    parser = options.add_command(
        commands, "split", split, summary, "proteome.fasta --size 500 -o parts"
    )
    options.add_input(parser, "proteins", options.PROTEINS_HELP, "PROTEINS")
    parser.add_argument("-o", "--output", required=True, metavar="DIR", help="the new folder")
    parser.add_argument(
        "--size", type=int, default=1000, metavar="N", help="proteins a part (default: 1000)"
    )

    summary = "join the parts' prediction tables into the table of a single job"
    parser = options.add_command(
        commands, "merge", merge, summary, "proteome.fasta parts/*.tsv -o out.tsv"
    )
    options.add_input(parser, "proteins", "the FASTA that was split", "PROTEINS")
    parser.add_argument(
        "tables", nargs="+", type=InputFile, metavar="TABLE", help="one for each part"
    )
    options.add_output(parser, "the prediction table")


def split(arguments: Arguments) -> None:
    from tfpm_core.parts import split_proteins

    log.info(
        "wrote %d part(s)",
        split_proteins(arguments.proteins, arguments.output, size=arguments.size),
    )


def merge(arguments: Arguments) -> None:
    from tfpm_core.parts import merge_predictions

    merge_predictions(arguments.proteins, arguments.tables, arguments.output)
