"""The profile archive: an `.npz` file that is written and read one protein at a time.

It holds `header.npy`, JSON as bytes, and one L x 20 array for each distinct sequence, named by
the sequence's digest.
"""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import asdict, dataclass, field
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from tfpm_core.arguments import FilePath
from tfpm_core.errors import TfpmError, check_version
from tfpm_core.io.outputs import draft
from tfpm_core.profiles.profile import ENGINE_OF_KIND, KIND_NAMES, Kind, Profile
from tfpm_core.records.protein import Protein, digest
from tfpm_core.records.provenance import Provenance

FORMAT = "tfpm-core profiles"
FORMAT_VERSION = 1
_LARGEST_HEADER = 1 << 27


@dataclass
class Header:
    """How the profiles were made. `notes` and `failures` are by sequence key."""

    kind: Kind
    engine: str
    settings: dict[str, Any] = field(default_factory=dict)
    database: dict[str, Any] = field(default_factory=dict)
    notes: dict[str, str] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)

    @property
    def provenance(self) -> Provenance:
        fields = {"engine": self.engine, "settings": self.settings, "database": self.database}
        return msgspec.convert(fields, Provenance)

    def annotate(self, protein: Protein) -> Protein:
        """Add what is known of a protein's search to its notes."""
        key = key_of(protein.sequence)
        if key in self.failures:
            return protein.skip(f"no profile: {self.failures[key]}")
        return protein.warn(self.notes[key]) if key in self.notes else protein


def key_of(sequence: str) -> str:
    return digest(sequence)[:16].hex()


class ArchiveWriter:
    def __init__(self, archive: zipfile.ZipFile, header: Header) -> None:
        self._archive, self.header = archive, header

    def add(self, sequence: str, profile: Profile, note: str = "") -> None:
        self.store(key_of(sequence), profile.values)
        if note:
            self.header.notes[key_of(sequence)] = note

    def store(self, name: str, array: NDArray[Any]) -> None:
        with self._archive.open(f"{name}.npy", "w") as member:
            np.lib.format.write_array(member, np.ascontiguousarray(array), allow_pickle=False)


@contextmanager
def write_archive(path: FilePath, header: Header) -> Iterator[ArchiveWriter]:
    with draft(path) as written, zipfile.ZipFile(written, "w", zipfile.ZIP_DEFLATED) as archive:
        writer = ArchiveWriter(archive, header)
        yield writer
        fields = {"format": FORMAT, "format_version": FORMAT_VERSION, **asdict(header)}
        writer.store("header", np.frombuffer(json.dumps(fields).encode(), dtype=np.uint8))


class ProfileArchive:
    """An open archive. Use it in a `with` block; `find` gives a protein's profile."""

    def __init__(self, path: FilePath) -> None:
        self.path = path
        with self._reading():
            self._archive = zipfile.ZipFile(path)
            fields = json.loads(self._load("header", _LARGEST_HEADER, np.uint8).tobytes())
            if fields.pop("format") != FORMAT:
                raise ValueError("another format")
            check_version(str(path), fields.pop("format_version"), FORMAT_VERSION)
            self.header = Header(**fields)
            if self.header.kind not in KIND_NAMES:
                raise ValueError("another kind")

    def __enter__(self) -> "ProfileArchive":
        return self

    def __exit__(self, *_: object) -> None:
        self._archive.close()

    def require(self, kind: Kind) -> None:
        if kind != self.header.kind:
            raise TfpmError(
                f"{self.path} holds {KIND_NAMES[self.header.kind]}, but {KIND_NAMES[kind]} are "
                f"needed: make them with `tfpm profile --engine {ENGINE_OF_KIND[kind]}`"
            )

    def find(self, protein: Protein) -> tuple[Protein, Profile | None]:
        """Return the protein, with any note on its search, and its profile unless that failed."""
        key, length = key_of(protein.sequence), len(protein.sequence)
        protein = self.header.annotate(protein)
        if protein.skipped:
            return protein, None
        if f"{key}.npy" not in self._archive.NameToInfo:
            raise TfpmError(
                f"{self.path} has no profile of {protein.id} (record {protein.number}): "
                "run `tfpm profile` on these same proteins"
            )
        with self._reading():
            values = self._load(key, length * 20, np.int16).reshape(length, 20)
        return protein, Profile(self.header.kind, protein.sequence, values)

    def _load(self, name: str, most_values: int, dtype: type[np.generic]) -> NDArray[Any]:
        """Read an array without trusting the size that the file claims for it."""
        most_bytes = most_values * np.dtype(dtype).itemsize + 1024
        with self._archive.open(f"{name}.npy") as member:
            data = io.BytesIO(member.read(most_bytes))
        np.lib.format.read_magic(data)
        shape, _, stored = np.lib.format.read_array_header_1_0(data)
        if stored != dtype:
            raise ValueError("another type")
        return np.frombuffer(data.read(), dtype=dtype).reshape(shape)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
            raise TfpmError(f"cannot read {self.path}: {error.strerror}") from error
        except (
            *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
            *(AttributeError, KeyError, TypeError, ValueError),
        ) as error:
            raise TfpmError(
                f"{self.path} is not a profile archive from `tfpm profile`, "
                "or is damaged or cut short"
            ) from error


def open_archive(path: FilePath | None) -> AbstractContextManager[ProfileArchive | None]:
    """Open the archive of an optional `--profiles`."""
    return ProfileArchive(path) if path else nullcontext()
