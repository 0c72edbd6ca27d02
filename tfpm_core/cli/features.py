"""`tfpm features`."""

from tfpm_core.cli import options
from tfpm_core.cli.options import Arguments, Parser

SUMMARY = "describe each protein by a row of numbers"
EXAMPLE = "proteins.fasta --method rgdc --alphabet 8 --gap 3 -o features.tsv"


def add_arguments(parser: Parser) -> None:
    options.add_proteins(parser)
    options.add_output(parser, "the feature table")
    options.add_profiles(parser)
    options.add_method_options(parser, "default:")


def run(arguments: Arguments) -> None:
    from tfpm_core.features.extraction import extract_features

    records = extract_features(
        arguments.proteins,
        arguments.output,
        method=arguments.method,
        profiles=arguments.profiles,
        alphabet=arguments.alphabet,
        gap=arguments.gap,
        max_lag=arguments.max_lag,
        progress=not arguments.quiet,
    )
    options.summarise(records, "wrote features")
