"""`tfpm predict`, `tfpm report` and `tfpm card`."""

import json

from tfpm_core.cli import options
from tfpm_core.cli.options import Arguments, Commands, InputFile, log
from tfpm_core.errors import TfpmError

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
    from tfpm_core.fasta import read_proteins
    from tfpm_core.model import load_model
    from tfpm_core.parallel import with_progress
    from tfpm_core.prediction import predict_records
    from tfpm_core.results import write_results

    model = load_model(arguments.model)
    needs = {"tf_fasta": ["tf"], "dbp_fasta": ["dbp"], "gff3": ["tf", "dbp"]}
    for name, tasks in needs.items():
        if getattr(arguments, name) and not set(tasks) <= set(model.tasks):
            raise TfpmError(f"the model {model.name} cannot fill --{name.replace('_', '-')}")
    records = read_proteins(arguments.proteins)
    results = predict_records(
        records, model, arguments.profiles, arguments.features, arguments.threads
    )
    counts = write_results(
        with_progress(results, "proteins", not arguments.quiet),
        model.tasks,
        arguments.output,
        **{name: getattr(arguments, name) for name in needs},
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
