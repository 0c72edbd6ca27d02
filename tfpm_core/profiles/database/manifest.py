"""The manifest of a folder from `tfpm database`: what it holds, and where that came from."""

from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from tfpm_core.errors import TfpmError, check_version
from tfpm_core.records.choices import Engine
from tfpm_core.records.provenance import DatabaseFacts

# A search reads one part of a folder. The part's name is also the prefix of its files.
Part = Literal["blast", "hhsuite", "mmseqs"]

PART_OF_ENGINE: dict[Engine, Part] = {"psiblast": "blast", "hhblits": "hhsuite"}
MANIFEST = "tfpm-database.json"
# Galaxy offers only databases of this version. A new optional field needs no new version.
FORMAT_VERSION = 1


class Download(Struct, frozen=True):
    """Where the sequences came from.

    Attributes:
        md5: The checksum of the file as it was received.
        verified: Whether the server published a checksum, which `md5` then matched.
        release: The release that the server named, such as 2024_01.
    """

    url: str
    md5: str
    verified: bool
    release: str | None


class Manifest(Struct, frozen=True, omit_defaults=True):
    """`sha256` is the checksum of the cleaned sequences, and `files` gives each file's size."""

    format_version: int
    parts: list[Part]
    name: str
    sequences: int
    residues: int
    sha256: str
    files: dict[str, int]
    download: Download | None = None

    @property
    def facts(self) -> DatabaseFacts:
        return DatabaseFacts(
            name=self.name,
            sequences=self.sequences,
            residues=self.residues,
            sha256=self.sha256,
            release=self.download.release if self.download else None,
        )


class _Versioned(Struct):
    """The one field that the manifests of all releases share."""

    format_version: int


def read_manifest(folder: Path) -> Manifest:
    """Read a folder's manifest.

    Raises:
        TfpmError: It is missing or damaged, or a later release wrote it.
    """
    try:
        text = (folder / MANIFEST).read_bytes()
        version = msgspec.json.decode(text, type=_Versioned).format_version
        check_version(f"the database {folder}", version, FORMAT_VERSION)
        return msgspec.json.decode(text, type=Manifest)
    except OSError as error:
        raise TfpmError(f"cannot read {folder / MANIFEST}: {error.strerror}") from error
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise TfpmError(
            f"{folder / MANIFEST} is damaged ({error}); prepare the database again"
        ) from error


def write_manifest(manifest: Manifest, folder: Path) -> None:
    (folder / MANIFEST).write_bytes(msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")
