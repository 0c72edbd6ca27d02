"""`tfpm predict`, `tfpm report` and `tfpm card`."""

import json

from tfpm_core.cli import options
from tfpm_core.cli.options import Arguments, Commands, InputFile, log

MODEL_HELP = "default, pssm-cnn, rgdc-svm, hmmpred, or a file from `tfpm train`"


def add_commands(commands: Commands) -> None:
    summary = "say which proteins bind DNA, are TFs and prefer methylated DNA"
    parser = options.add_command(commands, "predict", predict, summary, "proteome.fasta -o out.tsv")
    options.add_input(parser, "proteins", options.PROTEINS_HELP, "PROTEINS")
    options.add_output(parser, "the prediction table")
    options.add_extra_output(parser, "--tf-fasta", "also write the proteins called TFs")
    options.add_extra_output(parser, "--dbp-fasta", "also write the proteins called DNA binders")
    options.add_extra_output(parser, "--gff3", "also write the TFs' DNA-binding regions")
    parser.add_argument("--model", type=InputFile, default="default", help=MODEL_HELP)
    options.add_model_inputs(parser)

    summary = "summarise a prediction table as a web page"
    parser = options.add_command(commands, "report", report, summary, "out.tsv -o report.html")
    options.add_input(parser, "table", "table from `tfpm predict`", "OUT.tsv")
    options.add_output(parser, "the self-contained HTML page")
    options.add_extra_output(parser, "--png", "also write the summary as an image")
    options.add_extra_output(parser, "--summary", "also write the summary as a table")
    parser.add_argument("--title", default="tfpm-core predictions", help="the page's heading")

    summary = "print what a model reads, what it was trained on and how well it does"
    parser = options.add_command(commands, "card", card, summary, "default")
    options.add_input(parser, "model", MODEL_HELP, "MODEL")


def predict(arguments: Arguments) -> None:
    from tfpm_core.model import load_model
    from tfpm_core.prediction import write_predictions

    model = load_model(arguments.model)
    names = ("profiles", "features", "tf_fasta", "dbp_fasta", "gff3", "threads")
    settings = {name: getattr(arguments, name) for name in names}
    counts = write_predictions(
        arguments.proteins, arguments.output, model, progress=not arguments.quiet, **settings
    )
    words = {"dbp": "DNA binders", "tf": "TFs", "methyl": "preferring methylated DNA"}
    found = ", ".join(f"{words[task]}: {counts[task]:,}" for task in words if task in model.tasks)
    total = counts["ok"] + counts["warning"] + counts["skipped"]
    log.info("proteins: %s, %s", f"{total:,}", found)
    if counts["warning"] or counts["skipped"]:
        noted = f"{counts['warning']:,} with a warning and {counts['skipped']:,} skipped"
        log.warning("%s: see the `note` column", noted)


def report(arguments: Arguments) -> None:
    from tfpm_core.reporting.page import report

    extras = {name: getattr(arguments, name) for name in ("png", "summary", "title")}
    report(arguments.table, arguments.output, **extras)


def card(arguments: Arguments) -> None:
    from tfpm_core.model import load_model

    print(json.dumps(load_model(arguments.model).card, indent=2), flush=True)
