"""The profile archive: an `.npz` file that is written and read one protein at a time.

It holds `header.npy`, which is JSON as bytes, and one array for each distinct sequence. That array
has the values of its `Profile`, and is named by the sequence's key.
"""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TypeVar

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from tfpm_core.arguments import FilePath, file_path
from tfpm_core.errors import TfpmError, check_version
from tfpm_core.io.outputs import draft, is_stream
from tfpm_core.profiles.profile import COLUMN_COUNT, ENGINE_OF_KIND, KIND_NAMES, Profile
from tfpm_core.records.choices import ProfileKind
from tfpm_core.records.protein import Protein, digest
from tfpm_core.records.provenance import DatabaseFacts, Provenance, SearchSettings

FORMAT = "tfpm-core profiles"
FORMAT_VERSION = 1
KEY_BYTES = 16

_HEADER = "header"
# This is room for notes on about a million sequences.
_MOST_HEADER_BYTES = 128 * 1024 * 1024
# An `.npy` file starts with its shape and type, which take 128 bytes as a rule.
_MOST_NPY_PREAMBLE_BYTES = 1024
# The default level takes several times as long, which an import of many files would feel.
_COMPRESSION_LEVEL = 1
# zipfile and NumPy have no one error for a file that is not what it should be.
_ERRORS_OF_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    OSError,
    RuntimeError,
    ValueError,
    msgspec.DecodeError,
)

Number = TypeVar("Number", bound=np.generic)


class Header(Struct):
    """How an archive's profiles were made.

    Attributes:
        engine: psiblast or hhblits, or `import` for files that the user brought.
        notes: What a user should know of a profile, by its sequence's key.
        failures: Why a sequence has no profile, by its key.
    """

    kind: ProfileKind
    engine: str
    settings: SearchSettings = SearchSettings()
    database: DatabaseFacts = DatabaseFacts()
    notes: dict[str, str] = msgspec.field(default_factory=dict)
    failures: dict[str, str] = msgspec.field(default_factory=dict)

    @property
    def provenance(self) -> Provenance:
        return Provenance(self.engine, self.settings, self.database)

    def annotate(self, protein: Protein) -> Protein:
        """Add the note on a protein's profile, or mark the protein as skipped if it has none."""
        key = key_of(protein.sequence)
        if key in self.failures:
            return protein.skip(f"no profile: {self.failures[key]}")
        if key in self.notes:
            return protein.warn(self.notes[key])
        return protein


class _Format(Struct):
    """The fields that the headers of all releases share. They are stored among the `Header`'s."""

    format: str
    format_version: int


def key_of(sequence: str) -> str:
    return digest(sequence)[:KEY_BYTES].hex()


def check_archive_name(output: object) -> FilePath:
    """Return `output` if an archive can go there. Later stages read one out of order."""
    path = file_path("the output", output)
    if is_stream(path):
        raise TfpmError("a profile archive needs a file name, not a pipe or a device")
    return path


class ArchiveWriter:
    """Adds profiles to the archive that `write_archive` opened."""

    def __init__(self, archive: zipfile.ZipFile, header: Header) -> None:
        self._archive = archive
        self.header = header

    def add(self, sequence: str, profile: Profile, note: str = "") -> None:
        key = key_of(sequence)
        _store(self._archive, key, profile.values)
        if note:
            self.header.notes[key] = note


@contextmanager
def write_archive(path: FilePath, header: Header) -> Iterator[ArchiveWriter]:
    """Write an archive whole or not at all. The header may change until the block ends."""
    with (
        draft(path) as written,
        zipfile.ZipFile(
            written, "w", zipfile.ZIP_DEFLATED, compresslevel=_COMPRESSION_LEVEL
        ) as archive,
    ):
        yield ArchiveWriter(archive, header)
        fields = msgspec.to_builtins(_Format(FORMAT, FORMAT_VERSION)) | msgspec.to_builtins(header)
        _store(archive, _HEADER, np.frombuffer(json.dumps(fields).encode(), dtype=np.uint8))


def _store(archive: zipfile.ZipFile, name: str, array: NDArray[Number]) -> None:
    with archive.open(f"{name}.npy", "w") as member:
        np.lib.format.write_array(member, np.ascontiguousarray(array), allow_pickle=False)


class ProfileArchive:
    """An open archive. Use it in a `with` block; `find` gives a protein's profile.

    Raises:
        TfpmError: The file is not an archive or is damaged, or a later release wrote it.
    """

    def __init__(self, path: FilePath) -> None:
        self.path = file_path("--profiles", path)
        with self._reading():
            self._archive = zipfile.ZipFile(path)
            try:
                self.header = self._read_header()
            except BaseException:
                self._archive.close()
                raise

    def __enter__(self) -> "ProfileArchive":
        return self

    def __exit__(self, *_: object) -> None:
        self._archive.close()

    def require(self, kind: ProfileKind) -> None:
        """Refuse an archive of the other kind of profile."""
        if kind != self.header.kind:
            raise TfpmError(
                f"{self.path} holds {KIND_NAMES[self.header.kind]}, but {KIND_NAMES[kind]} are "
                f"needed: make them with `tfpm profile --engine {ENGINE_OF_KIND[kind]}`"
            )

    def find(self, protein: Protein) -> tuple[Protein, Profile | None]:
        """Return the protein with any note on its profile, and that profile.

        A protein that is skipped, or whose search failed, has None.

        Raises:
            TfpmError: The archive was made from other proteins, or is damaged.
        """
        protein = self.header.annotate(protein)
        if protein.skipped:
            return protein, None
        key = key_of(protein.sequence)
        if f"{key}.npy" not in self._archive.NameToInfo:
            raise TfpmError(
                f"{self.path} has no profile of {protein.id} (record {protein.number}): "
                "run `tfpm profile` on these same proteins"
            )
        length = len(protein.sequence)
        with self._reading():
            values = self._load(key, np.int16, most_values=length * COLUMN_COUNT)
            values = values.reshape(length, COLUMN_COUNT)
        return protein, Profile(self.header.kind, protein.sequence, values)

    def _read_header(self) -> Header:
        fields = json.loads(self._load(_HEADER, np.uint8, most_values=_MOST_HEADER_BYTES).tobytes())
        stored = msgspec.convert(fields, _Format)
        if stored.format != FORMAT:
            raise ValueError("another format")
        check_version(str(self.path), stored.format_version, FORMAT_VERSION)
        return msgspec.convert(fields, Header)

    def _load(self, name: str, dtype: type[Number], most_values: int) -> NDArray[Number]:
        """Read an array without trusting the size that the file claims for it."""
        most_bytes = most_values * np.dtype(dtype).itemsize + _MOST_NPY_PREAMBLE_BYTES
        with self._archive.open(f"{name}.npy") as member:
            data = io.BytesIO(member.read(most_bytes))
        np.lib.format.read_magic(data)
        shape, _, stored_type = np.lib.format.read_array_header_1_0(data)
        if stored_type != dtype:
            raise ValueError("another type")
        return np.frombuffer(data.read(), dtype=dtype).reshape(shape)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
            raise TfpmError(f"cannot read {self.path}: {error.strerror}") from error
        except _ERRORS_OF_DAMAGE as error:
            raise TfpmError(
                f"{self.path} is not a profile archive from `tfpm profile`, "
                "or is damaged or cut short"
            ) from error


def open_archive(path: FilePath | None) -> AbstractContextManager[ProfileArchive | None]:
    """Open the archive of an optional `--profiles`."""
    return nullcontext() if path is None else ProfileArchive(path)
