"""Finished searches, kept beside the output until the archive is whole."""

import fcntl
import gzip
import hashlib
import json
import os
import re
import shutil
import zlib
from contextlib import suppress
from pathlib import Path

import msgspec

from tfpm_core.arguments import FilePath
from tfpm_core.errors import TfpmError
from tfpm_core.profiles.archive import KEY_BYTES, key_of
from tfpm_core.profiles.engines.search import SearchResult
from tfpm_core.records.provenance import Provenance

_LOCK = "lock"
# Each kind of search has a folder of its own, which is named by this many digits of a checksum.
_DIGITS_OF_A_FOLDER = 16
_OWN_FOLDER = re.compile(rf"[0-9a-f]{{{_DIGITS_OF_A_FOLDER}}}")
_OWN_FILE = re.compile(rf"[0-9a-f]{{{2 * KEY_BYTES}}}(\.gz)?")
# A low level is quick, and still shrinks a profile's text severalfold.
_COMPRESSION_LEVEL = 3


def resume_folder(output: FilePath) -> Path:
    return Path(f"{os.fspath(output)}.resume").absolute()


def check_resume_folder(output: FilePath) -> None:
    """Refuse an `OUTPUT.resume` that holds anything but saved searches, as it will be deleted."""
    folder = resume_folder(output)
    if os.path.lexists(folder) and not _holds_only_searches(folder):
        raise TfpmError(
            f"{folder} is needed for finished searches, but holds something else; "
            "move it, or choose another output name"
        )


def _holds_only_searches(folder: Path) -> bool:
    if not folder.is_dir():
        return False
    for entry in folder.iterdir():
        if entry.name == _LOCK and entry.is_file() and not entry.stat().st_size:
            continue
        if not (entry.is_dir() and _OWN_FOLDER.fullmatch(entry.name)):
            return False
        if not all(_OWN_FILE.fullmatch(name) for name in os.listdir(entry)):
            return False
    return True


class Checkpoint:
    """The locked folder `OUTPUT.resume`. Results of other settings or databases are never read.

    Raises:
        TfpmError: Another job holds the lock.
    """

    def __init__(self, output: FilePath, provenance: Provenance) -> None:
        self.folder = resume_folder(output)
        self.folder.mkdir(exist_ok=True)
        self._lock = (self.folder / _LOCK).open("a")
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self._lock.close()
            raise TfpmError(f"another job is writing {output}; choose another name") from None
        except OSError:
            pass  # Some cluster file systems have no locks.
        recipe = json.dumps(msgspec.to_builtins(provenance), sort_keys=True)
        checksum = hashlib.sha256(recipe.encode()).hexdigest()
        self._results = self.folder / checksum[:_DIGITS_OF_A_FOLDER]
        self._results.mkdir(exist_ok=True)

    def __enter__(self) -> "Checkpoint":
        return self

    def __exit__(self, *_: object) -> None:
        has_results = any(self.folder.glob("*/*.gz"))
        if not has_results:
            self.discard()
        self._lock.close()

    def save(self, sequence: str, result: SearchResult) -> None:
        # The file gets its ending only once it is whole.
        unfinished = self._results / key_of(sequence)
        text = f"{result.note}\n{result.text}"
        unfinished.write_bytes(gzip.compress(text.encode(), _COMPRESSION_LEVEL))
        unfinished.rename(unfinished.with_suffix(".gz"))

    def load(self, sequence: str) -> SearchResult | None:
        """Return a finished search, or None if there is none or its file is damaged."""
        try:
            saved = gzip.decompress((self._results / f"{key_of(sequence)}.gz").read_bytes())
            note, text = saved.decode().split("\n", 1)
        except (OSError, EOFError, ValueError, zlib.error):
            return None
        return SearchResult(text, note)

    def discard(self) -> None:
        """Delete the saved searches, and the folder too unless something else has come into it."""
        for entry in self.folder.glob("*"):
            if _OWN_FOLDER.fullmatch(entry.name):
                shutil.rmtree(entry, ignore_errors=True)
        with suppress(OSError):
            (self.folder / _LOCK).unlink()
            self.folder.rmdir()
