"""What the databases of BLAST+ and HH-suite share: a set of files whose names start alike."""

import glob
import hashlib
from collections.abc import Iterable
from pathlib import Path


def with_ending(prefix: Path, ending: str) -> Path:
    """Add an ending. Unlike `with_suffix`, this keeps the `.01` of `nr.01`."""
    return Path(f"{prefix}{ending}")


def files_matching(start: Path | str, pattern: str) -> list[Path]:
    """List the files whose paths are `start`, taken literally, and then the glob `pattern`."""
    return sorted(Path(name) for name in glob.glob(glob.escape(str(start)) + pattern))


def stamp_of(files: Iterable[Path], listing: str = "") -> str:
    """Stand in for the checksum of a database that may be hundreds of gigabytes."""
    facts = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    return hashlib.sha256(repr([facts, listing]).encode()).hexdigest()


def is_older(index: Path, source: Path) -> bool:
    return index.stat().st_mtime_ns < source.stat().st_mtime_ns
