"""`tfpm database`."""

from typing import get_args

from tfpm_core.cli import options
from tfpm_core.cli.options import Arguments, InputFile, Parser, log
from tfpm_core.records.choices import Engine

SUMMARY = "prepare a protein database for `tfpm profile`"
EXAMPLE = "uniprot_sprot.fasta.gz -o swissprot"


def add_arguments(parser: Parser) -> None:
    parser.add_argument(
        "fasta", nargs="?", type=InputFile, metavar="FASTA", help=options.PROTEINS_HELP
    )
    options.add_output_folder(parser)
    parser.add_argument(
        "--engine",
        choices=get_args(Engine),
        default="psiblast",
        help="the search to prepare for; `profile --fast` works with either (default: psiblast)",
    )
    parser.add_argument("--name", help="recorded in archives (default: the file's name)")
    parser.add_argument(
        "--download",
        nargs="?",
        const="swissprot",
        metavar="URL",
        help="in place of FASTA, download current Swiss-Prot from UniProt, or this URL",
    )


def run(arguments: Arguments) -> None:
    from tfpm_core.profiles.database.building import build_database
    from tfpm_core.profiles.database.download import SWISSPROT_URL

    manifest = build_database(
        arguments.fasta,
        arguments.output,
        engine=arguments.engine,
        name=arguments.name,
        download=SWISSPROT_URL if arguments.download == "swissprot" else arguments.download,
        threads=arguments.threads,
    )
    log.info("%(name)s is ready: %(sequences)d sequences, %(residues)d residues", manifest)
