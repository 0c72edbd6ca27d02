"""`tfpm predict`."""

from tfpm_core.cli import options
from tfpm_core.cli.options import Arguments, Parser, log

SUMMARY = "say which proteins bind DNA, are TFs and prefer methylated DNA"
EXAMPLE = "proteome.fasta -o out.tsv"


def add_arguments(parser: Parser) -> None:
    options.add_proteins(parser)
    options.add_output(parser, "the prediction table")
    options.add_extra_output(parser, "--tf-fasta", "also write the proteins called TFs")
    options.add_extra_output(parser, "--dbp-fasta", "also write the proteins called DNA binders")
    options.add_extra_output(parser, "--gff3", "also write the TFs' DNA-binding regions")
    parser.add_argument("--model", default="default", help=options.MODEL_HELP)
    options.add_model_inputs(parser)


def run(arguments: Arguments) -> None:
    from tfpm_core.models.model import load_model
    from tfpm_core.prediction.stage import write_predictions

    model = load_model(arguments.model)
    counts = write_predictions(
        arguments.proteins,
        arguments.output,
        model,
        profiles=arguments.profiles,
        features=arguments.features,
        tf_fasta=arguments.tf_fasta,
        dbp_fasta=arguments.dbp_fasta,
        gff3=arguments.gff3,
        threads=arguments.threads,
        progress=not arguments.quiet,
    )
    warned, skipped = counts["warning"], counts["skipped"]
    totals = [f"proteins: {counts['ok'] + warned + skipped:,}"]
    totals += [f"{task.positives}: {counts[task.name]:,}" for task in model.tasks]
    log.info("%s", ", ".join(totals))
    if warned or skipped:
        log.warning(
            "%s", f"{warned:,} with a warning and {skipped:,} skipped: see the `note` column"
        )
