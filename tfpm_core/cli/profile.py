"""`tfpm profile`."""

from typing import get_args

from tfpm_core.cli import options
from tfpm_core.cli.options import Arguments, InputFile, Parser
from tfpm_core.errors import TfpmError
from tfpm_core.records.choices import Engine

SUMMARY = "make a PSI-BLAST or HHblits profile of each protein"
EXAMPLE = "proteins.fasta --database swissprot --fast -o profiles.npz"


def add_arguments(parser: Parser) -> None:
    options.add_proteins(parser)
    options.add_output(parser, "the profile archive; a rerun resumes it", required=True)
    source = parser.add_mutually_exclusive_group(required=True)
    options.add_input(
        source,
        "--database",
        "folder from `tfpm database`, a program's own prefix, or a FASTA",
        "DB",
    )
    source.add_argument(
        "--import",
        dest="folder",
        type=InputFile,
        metavar="DIR",
        help="read existing PSSMs, .hhm files or alignments, matched by sequence",
    )
    parser.add_argument(
        "--engine", choices=get_args(Engine), default="psiblast", help="default: psiblast"
    )
    parser.add_argument("--fast", action="store_true", help="let MMseqs2 find the homologs")
    parser.add_argument("--rounds", type=int, metavar="N", help="default: 3, or 4 for hhblits")
    parser.add_argument("--evalue", type=float, default=0.001, metavar="E", help="default: 0.001")
    parser.add_argument(
        "--timeout",
        type=float,
        default=3600,
        metavar="S",
        help="seconds for one search (default: 3600)",
    )
    parser.add_argument(
        "--memory",
        type=int,
        metavar="MB",
        help="for --fast (default: the job's limit, or 4000 if it has none)",
    )
    parser.add_argument("--export", metavar="DIR", help="also write 1.pssm, 2.pssm... or 1.hhm...")


def run(arguments: Arguments) -> None:
    from tfpm_core.profiles.importing.stage import import_profiles
    from tfpm_core.profiles.searching import build_profiles

    if arguments.folder:
        if arguments.export or arguments.fast:
            raise TfpmError("--export and --fast go with --database, not with --import")
        records = import_profiles(arguments.proteins, arguments.output, folder=arguments.folder)
    else:
        records = build_profiles(
            arguments.proteins,
            arguments.output,
            database=arguments.database,
            engine=arguments.engine,
            fast=arguments.fast,
            rounds=arguments.rounds,
            evalue=arguments.evalue,
            timeout=arguments.timeout,
            export=arguments.export,
            threads=arguments.threads,
            memory=arguments.memory,
            progress=not arguments.quiet,
        )
    options.summarise(records, "wrote profiles")
