"""Finished searches, kept beside the output until the archive is whole."""

import fcntl
import gzip
import hashlib
import json
import os
import shutil
import zlib
from pathlib import Path

import msgspec

from tfpm_core.arguments import FilePath
from tfpm_core.errors import TfpmError
from tfpm_core.profiles.archive import Header, key_of


class Checkpoint:
    """A locked folder, `OUTPUT.resume`. Results of other settings or databases are never read."""

    def __init__(self, output: FilePath, header: Header) -> None:
        self.folder = Path(f"{os.fspath(output)}.resume").absolute()
        self.folder.mkdir(exist_ok=True)
        self._lock = (self.folder / "lock").open("w")
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self._lock.close()
            raise TfpmError(f"another job is writing {output}; choose another name") from None
        except OSError:
            pass  # some cluster file systems have no locks
        recipe = json.dumps(msgspec.to_builtins(header.provenance), sort_keys=True).encode()
        self._results = self.folder / hashlib.sha256(recipe).hexdigest()[:16]
        self._results.mkdir(exist_ok=True)

    def __enter__(self) -> "Checkpoint":
        return self

    def __exit__(self, *_: object) -> None:
        if not any(self.folder.glob("*/*.gz")):
            self.discard()
        self._lock.close()

    def save(self, sequence: str, text: str, note: str) -> None:
        partial = self._results / key_of(sequence)
        partial.write_bytes(gzip.compress(f"{note}\n{text}".encode(), compresslevel=3))
        partial.rename(partial.with_suffix(".gz"))

    def load(self, sequence: str) -> tuple[str, str] | None:
        """Return a finished search's text and note."""
        try:
            saved = gzip.decompress((self._results / f"{key_of(sequence)}.gz").read_bytes())
            note, text = saved.decode().split("\n", 1)
        except (OSError, EOFError, ValueError, zlib.error):
            return None
        return text, note

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
