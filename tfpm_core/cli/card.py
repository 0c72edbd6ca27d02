"""`tfpm card`."""

import json

from tfpm_core.cli import options
from tfpm_core.cli.options import Arguments, Parser

SUMMARY = "print what a model reads, what it was trained on and how well it does"
EXAMPLE = "default"


def add_arguments(parser: Parser) -> None:
    parser.add_argument("model", metavar="MODEL", help=options.MODEL_HELP)


def run(arguments: Arguments) -> None:
    from tfpm_core.models.model import load_model

    print(json.dumps(load_model(arguments.model).card, indent=2), flush=True)
