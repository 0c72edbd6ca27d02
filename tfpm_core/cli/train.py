"""`tfpm train`."""

from tfpm_core.cli import learning_options, options
from tfpm_core.cli.options import Arguments, Parser, log

SUMMARY = "fit a classifier to your own labels"
EXAMPLE = "--positive kinases.fasta --negative others.fasta --task kinase -o model.onnx"


def add_arguments(parser: Parser) -> None:
    options.add_output(parser, "the model, for `tfpm predict --model`", required=True)
    parser.add_argument(
        "--task",
        required=True,
        metavar="NAME",
        help="what a positive is, such as kinase; or tf, dbp or methyl",
    )
    parser.add_argument(
        "--no-sequences",
        dest="keep_sequences",
        action="store_false",
        help="keep the training sequences out of the model file; not for the default recipe",
    )
    learning_options.add_labelled(parser)
    learning_options.add_recipe(parser)


def run(arguments: Arguments) -> None:
    from tfpm_core.learning.training import train

    card = train(
        learning_options.read_labelled(arguments, arguments.task),
        arguments.output,
        task=arguments.task,
        recipe=learning_options.read_recipe(arguments),
        profiles=arguments.profiles,
        features=arguments.features,
        keep_sequences=arguments.keep_sequences,
        threads=arguments.threads,
        progress=not arguments.quiet,
    )
    log.info("trained on %(positives)d positives and %(negatives)d negatives", card["training"])
    if chosen := card.get("chosen"):
        log.info("chose %s", ", ".join(f"{name} {value:g}" for name, value in chosen.items()))
    task = card["task"]
    log.info("it calls %s from a probability of %g", task, card["thresholds"][task])
    if arguments.keep_sequences:
        log.info("the model file holds the training sequences, so share it as you would them")
