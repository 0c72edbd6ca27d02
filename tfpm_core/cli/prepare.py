"""`tfpm database`, `tfpm profile` and `tfpm features`."""

from typing import get_args

from tfpm_core.cli import options
from tfpm_core.cli.options import Arguments, Commands, InputFile, Options, log
from tfpm_core.errors import TfpmError
from tfpm_core.vocabulary import ALPHABETS, Engine

ENGINES = get_args(Engine)


def add_commands(commands: Commands) -> None:
    summary = "prepare a protein database for `tfpm profile`"
    parser = options.add_command(
        commands, "database", database, summary, "uniprot_sprot.fasta.gz -o swissprot"
    )
    parser.add_argument(
        "fasta", nargs="?", type=InputFile, metavar="FASTA", help=options.PROTEINS_HELP
    )
    parser.add_argument("-o", "--output", required=True, metavar="DIR", help="the new folder")
    parser.add_argument(
        "--engine",
        choices=ENGINES,
        default="psiblast",
        help="either also serves --fast with both engines (default: psiblast)",
    )
    parser.add_argument("--name", help="recorded in archives (default: the file's name)")
    parser.add_argument(
        "--download",
        nargs="?",
        const="swissprot",
        metavar="URL",
        help="in place of FASTA, download current Swiss-Prot from UniProt, or this URL",
    )

    summary = "make a PSI-BLAST or HHblits profile of each protein"
    example = "proteins.fasta --database swissprot --fast -o profiles.npz"
    parser = options.add_command(commands, "profile", profile, summary, example)
    options.add_input(parser, "proteins", options.PROTEINS_HELP, "PROTEINS")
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
        help="read existing PSSM, ASN.1, .hhm or .a3m files, matched by sequence",
    )
    parser.add_argument("--engine", choices=ENGINES, default="psiblast", help="default: psiblast")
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
    parser.add_argument("--export", metavar="DIR", help="also write 1.pssm, 2.pssm... or 1.hhm...")

    summary = "describe each protein by a row of numbers"
    example = "proteins.fasta --method rgdc --alphabet 8 --gap 3 -o features.tsv"
    parser = options.add_command(commands, "features", features, summary, example)
    options.add_input(parser, "proteins", options.PROTEINS_HELP, "PROTEINS")
    options.add_output(parser, "the feature table")
    options.add_input(parser, "--profiles", "archive from `tfpm profile`", "P.npz")
    add_method_options(parser, "default: {}")


def add_method_options(parser: Options, default: str) -> None:
    parser.add_argument(
        "--method",
        help="rgdc, or any of aac,act,cct (default: those three with --profiles, or rgdc)",
    )
    parser.add_argument(
        "--alphabet", type=int, choices=ALPHABETS, help=f"of rgdc ({default.format(8)})"
    )
    parser.add_argument("--gap", type=int, metavar="G", help=f"of rgdc ({default.format(3)})")
    parser.add_argument("--max-lag", type=int, metavar="G", help="of act and cct (default: 5)")


def database(arguments: Arguments) -> None:
    from tfpm_core.profiles.database import SWISSPROT_URL, build_database

    manifest = build_database(
        arguments.fasta,
        arguments.output,
        engine=arguments.engine,
        name=arguments.name,
        download=SWISSPROT_URL if arguments.download == "swissprot" else arguments.download,
        threads=arguments.threads,
    )
    log.info("%(name)s is ready: %(sequences)d sequences, %(residues)d residues", manifest)


def profile(arguments: Arguments) -> None:
    from tfpm_core.profiles.importing import import_profiles
    from tfpm_core.profiles.searching import build_profiles

    if not arguments.folder:
        names = ("database", "engine", "fast", "rounds", "evalue", "timeout", "export", "threads")
        settings = {name: getattr(arguments, name) for name in names}
        records = build_profiles(
            arguments.proteins, arguments.output, progress=not arguments.quiet, **settings
        )
    elif arguments.export or arguments.fast:
        raise TfpmError("--export and --fast go with --database, not with --import")
    else:
        records = import_profiles(arguments.proteins, arguments.output, folder=arguments.folder)
    options.summarise(records, "wrote profiles")


def features(arguments: Arguments) -> None:
    from tfpm_core.features.extraction import extract_features

    names = ("method", "profiles", "alphabet", "gap", "max_lag")
    settings = {name: value for name in names if (value := getattr(arguments, name)) is not None}
    records = extract_features(
        arguments.proteins, arguments.output, progress=not arguments.quiet, **settings
    )
    options.summarise(records, "wrote features")
