"""The `database` stage: prepare a folder to search."""

import os
import re
from pathlib import Path
from typing import get_args

import msgspec

from tfpm_core.arguments import FilePath, file_path, one_of
from tfpm_core.errors import TfpmError, some_of
from tfpm_core.external.programs import Programs
from tfpm_core.external.scratch import needing_room
from tfpm_core.external.threads import thread_count
from tfpm_core.io.guards import check_outputs
from tfpm_core.io.outputs import draft_folder, folder_contents
from tfpm_core.io.text import display_name
from tfpm_core.profiles.database.download import download_file, file_name_in
from tfpm_core.profiles.database.manifest import (
    FORMAT_VERSION,
    MANIFEST,
    PART_OF_ENGINE,
    Manifest,
    Part,
    read_manifest,
    write_manifest,
)
from tfpm_core.profiles.database.parts import SUITE_OF_PART, build_parts
from tfpm_core.records.choices import Engine

# One or two endings, such as `.faa` or `.fasta.gz`.
_ENDINGS = re.compile(r"(\.\w{2,5}){1,2}$")


def build_database(
    fasta: FilePath | None,
    output: FilePath,
    *,
    engine: Engine = "psiblast",
    name: str | None = None,
    download: str | None = None,
    threads: int | None = None,
) -> dict[str, object]:
    """Prepare a folder for `engine` and for fast searches.

    Args:
        fasta: The proteins, or None if they are downloaded.
        output: A new folder, an empty one, or one that holds an older database and nothing else.
        engine: The program that is to search it without `fast`.
        name: What archives will call the database. The default is the file's name.
        download: The URL of a protein FASTA.
        threads: The default is every core that the process may use.

    Returns:
        The folder's manifest, as plain JSON data.

    Raises:
        TfpmError: The folder holds other files, or the proteins cannot be had or used. An older
            database is then left as it was.
    """
    output = file_path("the output", output)
    engine = one_of("--engine", engine, get_args(Engine))
    threads = thread_count(threads)
    for option, value in (("--name", name), ("--download", download)):
        if not isinstance(value, str | None):
            raise TfpmError(f"{option} must be text, not a {type(value).__name__}")
    if fasta is not None and download is None:
        file_name = Path(display_name(fasta)).name
    elif fasta is None and download is not None:
        file_name = file_name_in(download)
    else:
        raise TfpmError("give either a protein FASTA or --download")
    _check_replaceable(Path(output), fasta)

    parts: list[Part] = [PART_OF_ENGINE[engine], "mmseqs"]
    with draft_folder(output) as folder, needing_room(folder, output), Programs() as programs:
        # A missing program should be named before a long download, and not after it.
        for part in parts:
            programs.require(SUITE_OF_PART[part])
        # The draft's parent is scratch space, on the disk that the user chose.
        downloaded = folder.parent / f"downloaded {file_name}"
        origin = download_file(download, downloaded) if download else None
        contents = build_parts(programs, fasta or downloaded, folder, parts, threads)
        manifest = Manifest(
            format_version=FORMAT_VERSION,
            parts=parts,
            name=_printable(name or _ENDINGS.sub("", file_name)),
            sequences=contents.sequences,
            residues=contents.residues,
            sha256=contents.sha256,
            files={path.name: path.stat().st_size for path in sorted(folder.iterdir())},
            download=origin,
        )
        write_manifest(manifest, folder)
    fields: dict[str, object] = msgspec.to_builtins(manifest)
    return fields


def _printable(name: str) -> str:
    """Replace the bytes of a file's name that are not UTF-8, which JSON cannot hold."""
    return name.encode(errors="replace").decode()


def _check_replaceable(output: Path, fasta: FilePath | None) -> None:
    """Refuse an output that holds the input, or anything but the files of an older database."""
    if os.path.lexists(output) and not output.is_dir():
        raise TfpmError(f"{output} exists and is not a folder; choose a new name")
    held = folder_contents(output)
    own_names = set()
    if (output / MANIFEST).exists():
        own_names = {MANIFEST, *read_manifest(output).files}
    others = sorted(path.name for path in held if path.name not in own_names or path.is_dir())
    if others:
        raise TfpmError(
            f"{output} is not just a database: it holds {some_of(others, shown=3)}; "
            "choose a new folder"
        )
    # An HH-suite database keeps its sequences as FASTA, so one of its files could be the input.
    check_outputs([fasta], [], fasta_outputs=held)
