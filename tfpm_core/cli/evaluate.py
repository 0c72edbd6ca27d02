"""`tfpm evaluate`."""

from tfpm_core.cli import learning_options, options
from tfpm_core.cli.options import Arguments, Parser

SUMMARY = "measure a model on a test set, or a recipe by cross-validation"
EXAMPLE = "proteins.fasta --labels labels.tsv -o measures.tsv"


def add_arguments(parser: Parser) -> None:
    options.add_output(parser, "the measures, with 95%% intervals")
    options.add_extra_output(
        parser, "--plot", "also plot the ROC and precision-recall curves, as an image"
    )
    test = parser.add_mutually_exclusive_group()
    test.add_argument("--model", metavar="MODEL", help=options.MODEL_HELP)
    test.add_argument("--folds", type=folds, metavar="N", help="or jackknife (default: 10)")
    test.add_argument(
        "--jackknife",
        dest="folds",
        action="store_const",
        const="jackknife",
        help="leave one group out",
    )
    parser.add_argument(
        "--task",
        metavar="NAME",
        help="of the default model (default: as the labels are headed, or tf)",
    )
    learning_options.add_labelled(parser)
    learning_options.add_recipe(parser)


def folds(text: str) -> int | str:
    return text if text == "jackknife" else int(text)


def run(arguments: Arguments) -> None:
    from tfpm_core.learning.evaluation import evaluate
    from tfpm_core.models.model import load_model

    model = load_model(arguments.model) if arguments.model else None
    task = arguments.task
    if task is None and model and len(model.tasks) == 1:
        task = model.tasks[0].name
    evaluate(
        learning_options.read_labelled(arguments, task),
        model=model,
        task=task,
        recipe=learning_options.read_recipe(arguments),
        folds=arguments.folds,
        profiles=arguments.profiles,
        features=arguments.features,
        output=arguments.output,
        plot=arguments.plot,
        threads=arguments.threads,
        progress=not arguments.quiet,
    )
