"""`tfpm audit`."""

from tfpm_core.cli import learning_options, options
from tfpm_core.cli.options import Arguments, Parser, log
from tfpm_core.errors import TfpmError

SUMMARY = "find duplicates, homologs, conflicting labels and overlap with a test set"
EXAMPLE = "--positive tfs.fasta --negative others.fasta -o audit.tsv"


def add_arguments(parser: Parser) -> None:
    options.add_output(parser, "the findings")
    learning_options.add_labelled(parser)
    options.add_input(parser, "--test-positive", "FASTA of a test set's positives")
    options.add_input(parser, "--test-negative", "FASTA of a test set's negatives")


def run(arguments: Arguments) -> None:
    from tfpm_core.io.labels import Labelled
    from tfpm_core.learning.auditing import audit

    test = None
    if arguments.test_positive and arguments.test_negative:
        test = Labelled.from_fasta(arguments.test_positive, arguments.test_negative)
    elif arguments.test_positive or arguments.test_negative:
        raise TfpmError("give both --test-positive and --test-negative")
    findings = audit(
        learning_options.read_labelled(arguments),
        test,
        output=arguments.output,
        threads=arguments.threads,
        progress=not arguments.quiet,
    )
    problems = [f"{finding.check} {finding.count}" for finding in findings if finding.ids]
    log.info("found %s", ", ".join(problems) or "no duplicates, conflicts, relatives or overlap")
