"""`tfpm select`."""

from tfpm_core.cli import learning_options, options
from tfpm_core.cli.options import Arguments, InputFile, Parser, log

SUMMARY = "rank features by importance and keep the best"
EXAMPLE = "features.tsv --labels labels.tsv --ranker xgboost --top 270 -o selected.tsv"


def add_arguments(parser: Parser) -> None:
    options.add_input(parser, "features", "table from `tfpm features`, or your own", "F.tsv")
    parser.add_argument(
        "--labels",
        type=InputFile,
        required=True,
        metavar="L.tsv",
        help=learning_options.LABELS_HELP,
    )
    learning_options.add_label_options(parser)
    options.add_input(parser, "--proteins", "the table's sequences, to find homologs", "FASTA")
    learning_options.add_grouping(parser)
    options.add_output(parser, "the reduced table")
    options.add_extra_output(parser, "--ranking", "also write every feature's rank and importance")
    options.add_extra_output(parser, "--plot", "also plot accuracy against K, as an image")
    learning_options.add_selection(parser, default_ranker="xgboost")
    parser.add_argument(
        "--folds", type=int, default=5, metavar="N", help="to choose K (default: 5)"
    )
    parser.add_argument("--seed", type=int, default=0, help="default: 0")


def run(arguments: Arguments) -> None:
    from tfpm_core.learning.selection import select_features

    ranked = select_features(
        arguments.features,
        arguments.output,
        labels=arguments.labels,
        proteins=arguments.proteins,
        label_column=arguments.label_column,
        unlisted=arguments.unlisted,
        group_homologs=arguments.group_homologs is not False,
        ranker=arguments.ranker,
        top=arguments.top,
        folds=arguments.folds,
        ranking=arguments.ranking,
        plot=arguments.plot,
        seed=arguments.seed,
        threads=arguments.threads,
    )
    log.info("kept %d of %d features", sum(feature.kept for feature in ranked), len(ranked))
    log.info(
        "to measure this selection, give `tfpm evaluate` the full table with --ranker and --top"
    )
