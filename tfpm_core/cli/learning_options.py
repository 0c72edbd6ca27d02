"""The options for labels and recipes, which `select`, `train`, `evaluate` and `audit` share."""

import argparse
import dataclasses
from typing import TYPE_CHECKING, get_args

from tfpm_core.cli import options
from tfpm_core.cli.options import Arguments, InputFile, Options, Parser
from tfpm_core.errors import TfpmError
from tfpm_core.learning.recipe import Recipe
from tfpm_core.records.choices import Classifier, Ranker, Unlisted

if TYPE_CHECKING:
    from tfpm_core.io.labels import Labelled

LABELS_HELP = "table or workbook of ids and labels (1 or 0, yes or no; NA leaves a protein out)"


def add_labelled(parser: Parser) -> None:
    group = parser.add_argument_group(
        "labelled proteins: PROTEINS and --labels, or two FASTA files"
    )
    group.add_argument(
        "proteins", nargs="?", type=InputFile, metavar="PROTEINS", help=options.PROTEINS_HELP
    )
    options.add_input(group, "--labels", LABELS_HELP, "L.tsv")
    add_label_options(group)
    options.add_input(group, "--positive", "FASTA of the positives")
    options.add_input(group, "--negative", "FASTA of the negatives")


def add_label_options(parser: Options) -> None:
    parser.add_argument(
        "--label-column", metavar="NAME", help="the labels' heading, if several columns could be"
    )
    parser.add_argument(
        "--unlisted",
        choices=get_args(Unlisted),
        help="what a protein that the table lacks is (default: an error)",
    )


def add_grouping(parser: Options) -> None:
    parser.add_argument(
        "--group-homologs",
        action=argparse.BooleanOptionalAction,
        help="keep homologs in one fold, as is the default; the papers do not",
    )


def read_labelled(arguments: Arguments, task: str | None = None) -> "Labelled":
    """Read the labelled proteins. The `task` chooses among several columns of labels."""
    from tfpm_core.io.labels import Labelled

    with_table = (arguments.proteins, arguments.labels)
    two_files = (arguments.positive, arguments.negative)
    if all(with_table) and not any(two_files):
        return Labelled.from_table(
            *with_table,
            column=arguments.label_column,
            task=task,
            unlisted=arguments.unlisted,
        )
    if all(two_files) and not any(with_table):
        if arguments.label_column or arguments.unlisted:
            raise TfpmError("--label-column and --unlisted go with --labels")
        return Labelled.from_fasta(*two_files)
    raise TfpmError("give either PROTEINS with --labels, or --positive with --negative")


def add_selection(parser: Options, default_ranker: str | None) -> None:
    parser.add_argument(
        "--ranker",
        choices=get_args(Ranker),
        default=default_ranker,
        help=f"ranks the features (default: {default_ranker or 'keep them all'})",
    )
    parser.add_argument("--top", type=int, metavar="K", help="default: chosen by cross-validation")


def add_recipe(parser: Parser) -> None:
    """Add an option for each field of `Recipe`. One that is not given stays None."""
    group = parser.add_argument_group("recipe")
    group.add_argument(
        "--classifier",
        choices=get_args(Classifier),
        help="default: homology, which weighs homologs and composition; svm if features are named",
    )
    options.add_model_inputs(group)
    options.add_method_options(group, "default: an SVM tries all; otherwise")
    add_selection(group, default_ranker=None)
    for flag, kind, metavar, text in (
        ("--c", numbers, "C,C...", "for an SVM to try (default: the paper's grid)"),
        ("--gamma", numbers, "G,G...", "for an SVM to try (default: the paper's grid)"),
        ("--search-folds", int, "N", "to choose settings and calibrate (default: 5)"),
        ("--search-repeats", int, "N", "of those folds (default: 1; Nguyen 2022 has 10)"),
        ("--input-length", int, "N", "of the CNN; longer proteins go in windows (default: 1500)"),
        ("--learning-rate", float, "R", "of the CNN (default: 0.0001; the paper's text has 0.001)"),
        ("--epochs", int, "N", "most for the CNN, which stops early (default: 200)"),
        ("--threshold", float, "P", "to call a positive (default: chosen by cross-validation)"),
        ("--seed", int, "N", "default: 0"),
    ):
        group.add_argument(flag, type=kind, metavar=metavar, help=text)
    add_grouping(group)
    group.add_argument(
        "--allow-leaks",
        action="store_true",
        default=None,
        help="switch off the checks against inflated scores, to reproduce a paper",
    )


def numbers(text: str) -> list[float]:
    return [float(part) for part in text.split(",")]


def read_recipe(arguments: Arguments) -> Recipe:
    values = {field.name: getattr(arguments, field.name) for field in dataclasses.fields(Recipe)}
    return Recipe(**{name: value for name, value in values.items() if value is not None})
