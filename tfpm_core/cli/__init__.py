"""The `tfpm` command: parses arguments, calls one stage, and prints what went wrong."""

import argparse
import errno
import gc
import logging
import os
import signal
import sys
from collections.abc import Sequence

from tfpm_core import __version__
from tfpm_core.cli import learn, parts, predict, prepare
from tfpm_core.cli.options import check_paths
from tfpm_core.errors import TfpmError

_EXAMPLE = """\
example:
  tfpm predict proteome.fasta -o predictions.tsv
  tfpm report predictions.tsv -o report.html

`tfpm COMMAND --help` describes each command."""


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="tfpm",
        description="Find DNA binders, transcription factors (TFs) and their methylation\n"
        "preference in a protein FASTA.",
        epilog=_EXAMPLE,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"tfpm {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in (predict, prepare, learn, parts):
        module.add_commands(commands)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    arguments, unknown = build_parser().parse_known_args(argv)
    if unknown:
        hint = "" if unknown[0].startswith("-") else "; an output file needs -o before it"
        arguments.wrong_usage(f"unrecognized arguments: {' '.join(unknown)}{hint}")
    log, handler = logging.getLogger("tfpm_core"), logging.StreamHandler()
    handler.setFormatter(logging.Formatter("tfpm: %(message)s"))
    log.addHandler(handler)
    log.setLevel(logging.WARNING if arguments.quiet else logging.INFO)
    log.propagate = False
    try:
        check_paths(arguments)
        arguments.run(arguments)
        return 0
    except BrokenPipeError:
        # the reader has what it wants; without this Python complains as it flushes at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt as interrupt:
        log.error("interrupted")
        return 128 + int(interrupt.args[0] if interrupt.args else signal.SIGINT)
    except (TfpmError, OSError, MemoryError) as error:
        log.error("error: %s", _cause(error))
        return 1
    finally:
        log.removeHandler(handler)
        log.propagate = True


def _cause(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "out of memory"
    if not isinstance(error, OSError) or not error.strerror:
        return str(error)
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return f"cannot write: {error.strerror}"
    return f"{error.filename}: {error.strerror}" if error.filename else error.strerror


def _interrupt(number: int, _frame: object) -> None:
    raise KeyboardInterrupt(number)


def run() -> None:
    """The installed command: set up the process, then call `main`."""
    # stages start their own threads; a library's would take cores that the job was not given
    for library in ("OMP", "OPENBLAS", "MKL"):
        os.environ[f"{library}_NUM_THREADS"] = "1"
    # a scheduler's request to stop cleans up as Ctrl-C does
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _interrupt)
    status = main()
    # spares the exit a search for garbage, which takes a tenth of a small job
    gc.freeze()
    sys.exit(status)
