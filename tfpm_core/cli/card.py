"""`tfpm card`."""

import json

from tfpm_core.cli import options
from tfpm_core.cli.options import Arguments, Parser

SUMMARY = "print what a model reads and names, what it was trained on and how well it does"
EXAMPLE = "default"


def add_arguments(parser: Parser) -> None:
    parser.add_argument("model", metavar="MODEL", help=options.MODEL_HELP)
    parser.add_argument(
        "--hmm", metavar="FILE", help="also write its domain profiles, in HMMER's format"
    )


def run(arguments: Arguments) -> None:
    from tfpm_core.models.model import load_model

    model = load_model(arguments.model)
    if arguments.hmm:
        from tfpm_core.annotation.exporting import write_domain_profiles

        write_domain_profiles(arguments.hmm, model)
    print(json.dumps(model.card, indent=2), flush=True)
