"""The options and paths that training and benchmark scripts share."""

import argparse
import logging
from pathlib import Path

from tfpm_core.external.threads import thread_count

ROOT = Path(__file__).parent.parent
MODELS = ROOT / "tfpm_core/models"
HELD_OUT_MODEL = ROOT / "benchmarks/held_out.onnx"


def parse_options(description: str | None, parts: list[str] | None = None) -> argparse.Namespace:
    """Read the command line. `parts` names sections of a script that can be run alone."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="see docs/training.md")
    parser.add_argument("--work", type=Path, default=ROOT / ".work", help="keeps finished steps")
    parser.add_argument("--threads", type=int, default=thread_count(None))
    if parts:
        parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    options = parser.parse_args()
    options.work = options.work.absolute()
    options.work.mkdir(parents=True, exist_ok=True)
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", force=True)
    for noisy in ("tf2onnx", "skl2onnx"):
        logging.getLogger(noisy).setLevel(logging.WARNING)
    return options
