"""The `tfpm` command: it parses the arguments, calls one stage, and prints what went wrong.

Each command is a module with `SUMMARY`, `EXAMPLE`, `add_arguments` and `run`. A module imports its
stage only inside `run`, so that `--help` and the other commands start quickly.
"""

import argparse
import gc
import logging
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module

from tfpm_core import __version__
from tfpm_core.cli.options import check_paths
from tfpm_core.errors import ERRORS_OF_NO_ROOM, TfpmError

COMMANDS = (
    "predict",
    "report",
    "card",
    "database",
    "profile",
    "features",
    "select",
    "train",
    "evaluate",
    "audit",
    "split",
    "merge",
)

_DESCRIPTION = """\
Find DNA binders, transcription factors (TFs) and their methylation
preference in a protein FASTA."""
_EXAMPLE = """\
example:
  tfpm predict proteome.fasta -o predictions.tsv
  tfpm report predictions.tsv -o report.html

`tfpm COMMAND --help` describes each command."""
# As in a shell, a job that a signal ended has this status plus the signal's number.
_STATUS_OF_SIGNALS = 128

log = logging.getLogger("tfpm_core")


def build_parser() -> argparse.ArgumentParser:
    layout = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(
        prog="tfpm", description=_DESCRIPTION, epilog=_EXAMPLE, formatter_class=layout
    )
    parser.add_argument("--version", action="version", version=f"tfpm {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in COMMANDS:
        module = import_module(f"{__name__}.{name}")
        command = commands.add_parser(
            name,
            help=module.SUMMARY,
            description=f"{module.SUMMARY[0].upper()}{module.SUMMARY[1:]}.",
            epilog=f"example:\n  tfpm {name} {module.EXAMPLE}",
            formatter_class=layout,
        )
        command.set_defaults(run=module.run, wrong_usage=command.error)
        module.add_arguments(command)
        command.add_argument("--threads", type=int, metavar="N", help="default: every usable core")
        command.add_argument(
            "-q", "--quiet", action="store_true", help="print only warnings and errors"
        )
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    arguments, unknown = build_parser().parse_known_args(argv)
    if unknown:
        arguments.wrong_usage(f"unrecognized arguments: {' '.join(unknown)}{_hint(unknown[0])}")
    with _messages_on_standard_error(arguments.quiet):
        try:
            check_paths(arguments)
            arguments.run(arguments)
        except BrokenPipeError:
            # The reader, such as `head`, has all that it wants. Without this, Python would
            # complain as it flushes standard output at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except KeyboardInterrupt as interrupt:
            log.error("interrupted")
            signal_number = interrupt.args[0] if interrupt.args else signal.SIGINT
            return _STATUS_OF_SIGNALS + int(signal_number)
        except (TfpmError, OSError, MemoryError) as error:
            log.error("error: %s", _cause(error))
            return 1
    return 0


def run() -> None:
    """The installed command: set up the process, then call `main`."""
    # Stages start their own threads. A library's would take cores that the job was not given.
    for library in ("OMP", "OPENBLAS", "MKL"):
        os.environ[f"{library}_NUM_THREADS"] = "1"
    # A scheduler's request to stop cleans up as Ctrl-C does.
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _interrupt)
    status = main()
    # This spares the exit a search for garbage, which takes a tenth of a small job's time.
    gc.freeze()
    sys.exit(status)


def _hint(extra_word: str) -> str:
    if extra_word.startswith("-"):
        return ""
    # Suggesting -o for a file that exists would invite the user to overwrite it.
    if os.path.exists(extra_word):
        return "; this command takes one input, so run it once for each file"
    return "; an output file needs -o before it"


@contextmanager
def _messages_on_standard_error(quiet: bool) -> Iterator[None]:
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("tfpm: %(message)s"))
    log.addHandler(handler)
    log.setLevel(logging.WARNING if quiet else logging.INFO)
    log.propagate = False
    try:
        yield
    finally:
        log.removeHandler(handler)
        log.propagate = True


def _cause(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "out of memory"
    if not isinstance(error, OSError) or not error.strerror:
        return str(error)
    if error.errno in ERRORS_OF_NO_ROOM:
        return f"cannot write: {error.strerror}"
    return f"{error.filename}: {error.strerror}" if error.filename else error.strerror


def _interrupt(number: int, _frame: object) -> None:
    raise KeyboardInterrupt(number)
