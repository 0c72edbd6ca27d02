"""`tfpm train`."""

from tfpm_core.cli import learning_options, options
from tfpm_core.cli.options import Arguments, Parser, log
from tfpm_core.records.tasks import TASKS

SUMMARY = "fit a classifier to your own labels"
EXAMPLE = "--positive tfs.fasta --negative others.fasta --task tf -o model.onnx"


def add_arguments(parser: Parser) -> None:
    options.add_output(parser, "the model, for `tfpm predict --model`", required=True)
    parser.add_argument("--task", choices=TASKS, required=True, help="what a positive is")
    learning_options.add_labelled(parser)
    learning_options.add_recipe(parser)


def run(arguments: Arguments) -> None:
    from tfpm_core.learning.training import train

    card = train(
        learning_options.read_labelled(arguments),
        arguments.output,
        task=arguments.task,
        recipe=learning_options.read_recipe(arguments),
        profiles=arguments.profiles,
        features=arguments.features,
        threads=arguments.threads,
    )
    log.info("trained on %(positives)d positives and %(negatives)d negatives", card["training"])
    if chosen := card.get("chosen"):
        log.info("chose %s", ", ".join(f"{name} {value:g}" for name, value in chosen.items()))
