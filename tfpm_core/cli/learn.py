"""`tfpm select`, `tfpm train`, `tfpm evaluate` and `tfpm audit`."""

import argparse
import dataclasses
from typing import TYPE_CHECKING, Any, get_args

from tfpm_core.cli import options
from tfpm_core.cli.options import Arguments, Commands, InputFile, Options, log
from tfpm_core.cli.predict import MODEL_HELP
from tfpm_core.cli.prepare import add_method_options
from tfpm_core.errors import TfpmError
from tfpm_core.learning.recipe import Recipe
from tfpm_core.tables import write_table
from tfpm_core.vocabulary import TASKS, Classifier, Ranker

if TYPE_CHECKING:
    from tfpm_core.labels import Labelled

LABELS_HELP = "table of ids and labels (1 or 0, yes or no; NA leaves a protein out)"


def add_commands(commands: Commands) -> None:
    summary = "rank features by importance and keep the best"
    example = "features.tsv --labels labels.tsv --ranker xgboost --top 270 -o selected.tsv"
    parser = options.add_command(commands, "select", select, summary, example)
    options.add_input(parser, "features", "table from `tfpm features`, or your own", "F.tsv")
    parser.add_argument(
        "--labels", type=InputFile, required=True, metavar="L.tsv", help=LABELS_HELP
    )
    options.add_output(parser, "the reduced table")
    options.add_extra_output(parser, "--ranking", "also write every feature's rank and importance")
    options.add_extra_output(parser, "--plot", "also plot accuracy against K (PNG)")
    _add_selector(parser, "xgboost")
    parser.add_argument(
        "--folds", type=int, default=5, metavar="N", help="to choose K (default: 5)"
    )
    parser.add_argument("--seed", type=int, default=0, help="default: 0")

    summary = "fit a classifier to your own labels"
    example = "--positive tfs.fasta --negative others.fasta --task tf -o model.onnx"
    parser = options.add_command(commands, "train", train, summary, example)
    options.add_output(parser, "the model, for `tfpm predict --model`", required=True)
    parser.add_argument("--task", choices=TASKS, required=True, help="what a positive is")
    _add_labelled(parser)
    _add_recipe(parser)

    summary = "measure a model on a test set, or a recipe by cross-validation"
    example = "proteins.fasta --labels labels.tsv --classifier svm --folds 10 -o measures.tsv"
    parser = options.add_command(commands, "evaluate", evaluate, summary, example)
    options.add_output(parser, "the measures, with 95%% intervals")
    options.add_extra_output(
        parser, "--plot", "also plot the ROC and precision-recall curves (PNG)"
    )
    test = parser.add_mutually_exclusive_group()
    options.add_input(test, "--model", MODEL_HELP, "MODEL")
    test.add_argument("--folds", type=_folds, metavar="N", help="or jackknife (default: 10)")
    test.add_argument(
        "--jackknife", dest="folds", action="store_const", const="jackknife", help="leave one out"
    )
    parser.add_argument("--task", choices=TASKS, help="of the default model (default: tf)")
    _add_labelled(parser)
    _add_recipe(parser)

    summary = "find duplicates, conflicting labels and overlap with a test set"
    example = "--positive tfs.fasta --negative others.fasta -o audit.tsv"
    parser = options.add_command(commands, "audit", audit, summary, example)
    options.add_output(parser, "the findings")
    _add_labelled(parser)
    options.add_input(parser, "--test-positive", "FASTA of a test set's positives")
    options.add_input(parser, "--test-negative", "FASTA of a test set's negatives")


def _folds(text: str) -> int | str:
    return text if text == "jackknife" else int(text)


def _numbers(text: str) -> list[float]:
    return [float(part) for part in text.split(",")]


def _add_labelled(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "labelled proteins: PROTEINS and --labels, or two FASTA files"
    )
    group.add_argument(
        "proteins", nargs="?", type=InputFile, metavar="PROTEINS", help=options.PROTEINS_HELP
    )
    options.add_input(group, "--labels", LABELS_HELP, "L.tsv")
    options.add_input(group, "--positive", "FASTA of the positives")
    options.add_input(group, "--negative", "FASTA of the negatives")


def _add_selector(parser: Options, ranker: str | None) -> None:
    text = f"ranks the features (default: {ranker or 'keep them all'})"
    parser.add_argument("--ranker", choices=get_args(Ranker), default=ranker, help=text)
    parser.add_argument("--top", type=int, metavar="K", help="default: chosen by cross-validation")


def _add_recipe(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("recipe")
    group.add_argument("--classifier", choices=get_args(Classifier), help="default: svm")
    options.add_model_inputs(group)
    add_method_options(group, "default: an SVM tries all; otherwise {}")
    _add_selector(group, None)
    for flag, kind, metavar, text in (
        ("--c", _numbers, "C,C...", "for an SVM to try (default: the paper's grid)"),
        ("--gamma", _numbers, "G,G...", "for an SVM to try (default: the paper's grid)"),
        ("--search-folds", int, "N", "to choose settings and calibrate (default: 5)"),
        ("--search-repeats", int, "N", "of those folds (default: 1; the first paper has 10)"),
        ("--input-length", int, "N", "of the CNN; longer proteins go in windows (default: 1500)"),
        ("--learning-rate", float, "R", "of the CNN (default: 0.0001; the paper's text has 0.001)"),
        ("--epochs", int, "N", "most for the CNN, which stops early (default: 200)"),
        ("--seed", int, "N", "default: 0"),
    ):
        group.add_argument(flag, type=kind, metavar=metavar, help=text)
    for flag, text in (
        ("--group-homologs", "keep homologs in one fold (needs MMseqs2)"),
        ("--allow-leaks", "switch off the checks against inflated scores, to reproduce a paper"),
    ):
        group.add_argument(flag, action="store_true", default=None, help=text)


def _labelled(arguments: Arguments) -> "Labelled":
    from tfpm_core.labels import Labelled

    table, files = (arguments.proteins, arguments.labels), (arguments.positive, arguments.negative)
    if all(table) and not any(files):
        return Labelled.from_table(*table)
    if all(files) and not any(table):
        return Labelled.from_fasta(*files)
    raise TfpmError("give either PROTEINS with --labels, or --positive with --negative")


def _recipe_settings(arguments: Arguments) -> dict[str, Any]:
    names = (field.name for field in dataclasses.fields(Recipe))
    return {name: value for name in names if (value := getattr(arguments, name)) is not None}


def _shared(arguments: Arguments) -> dict[str, Any]:
    shared = {
        name: getattr(arguments, name) for name in ("task", "profiles", "features", "threads")
    }
    return shared | {"recipe": Recipe(**_recipe_settings(arguments))}


def select(arguments: Arguments) -> None:
    from tfpm_core.learning.selection import select_features

    names = ("labels", "ranker", "top", "folds", "ranking", "plot", "seed", "threads")
    settings = {name: getattr(arguments, name) for name in names}
    rows = select_features(arguments.features, arguments.output, **settings)
    log.info("kept %d of %d features", sum(row.kept for row in rows), len(rows))
    log.info(
        "to measure this selection, give `tfpm evaluate` the full table with --ranker and --top"
    )


def train(arguments: Arguments) -> None:
    from tfpm_core.learning.training import train

    card = train(_labelled(arguments), arguments.output, **_shared(arguments))
    log.info("trained on %(positives)d positives and %(negatives)d negatives", card["training"])
    if card["chosen"]:
        log.info(
            "chose %s", ", ".join(f"{name} {value:g}" for name, value in card["chosen"].items())
        )


def evaluate(arguments: Arguments) -> None:
    from tfpm_core.learning.evaluation import evaluate
    from tfpm_core.learning.metrics import Measure

    unused = sorted(_recipe_settings(arguments).keys() - {"seed", "group_homologs"})
    if arguments.model and unused:
        flag = unused[0].replace("_", "-")
        raise TfpmError(f"a model carries its own recipe: give --model or --{flag}, not both")
    rows = evaluate(
        _labelled(arguments),
        model=arguments.model,
        folds=10 if arguments.folds is None else arguments.folds,
        plot=arguments.plot,
        progress=not arguments.quiet,
        **_shared(arguments),
    )
    write_table(arguments.output, Measure._fields, rows)


def audit(arguments: Arguments) -> None:
    from tfpm_core.labels import Labelled
    from tfpm_core.learning.auditing import Finding, audit

    files = (arguments.test_positive, arguments.test_negative)
    if any(files) and not all(files):
        raise TfpmError("give both --test-positive and --test-negative")
    rows = audit(_labelled(arguments), Labelled.from_fasta(*files) if all(files) else None)
    write_table(arguments.output, Finding._fields, rows)
    problems = [f"{row.check} {row.count}" for row in rows if row.ids]
    log.info("found %s", ", ".join(problems) or "no duplicates, conflicts or overlap")
