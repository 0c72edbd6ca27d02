"""The `database` stage: prepare a folder to search, and find what a `--database` names."""

import glob
import hashlib
import json
import logging
import platform
import re
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from tfpm_core.arguments import FilePath
from tfpm_core.errors import TfpmError, check_version, some_of
from tfpm_core.external.programs import BLAST, HHSUITE, MMSEQS, ProgramError, Programs
from tfpm_core.external.threads import thread_count
from tfpm_core.io.outputs import draft_folder
from tfpm_core.io.sources import read_proteins
from tfpm_core.records.choices import Engine

# a search reads one of these parts of a database
Part = Literal["blast", "hhsuite", "mmseqs"]

FORMAT_VERSION = 1
MANIFEST = "tfpm-database.json"
SWISSPROT_URL = (
    "https://ftp.uniprot.org/pub/databases/uniprot/current_release/"
    "knowledgebase/complete/uniprot_sprot.fasta.gz"
)
PART_OF_ENGINE: dict[str, Part] = {"psiblast": "blast", "hhblits": "hhsuite"}
_SUITE_OF_PART = {"blast": BLAST, "hhsuite": HHSUITE, "mmseqs": MMSEQS}
_BLAST_FILES = (".pin", ".pal", ".phr", ".psq")
_HHSUITE_FILES = ("_a3m.ffdata", "_a3m.ffindex", "_cs219.ffdata", "_cs219.ffindex")
_HHSUITE_SECONDS_A_RESIDUE = 0.0005
_DESCRIBED = ("name", "sequences", "residues", "sha256")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Database:
    """The prefix that a program takes, and what an archive records of the database."""

    prefix: Path
    description: dict[str, Any]


def build_database(
    fasta: FilePath | None,
    output: FilePath,
    *,
    engine: Engine = "psiblast",
    name: str | None = None,
    download: str | None = None,
    threads: int | None = None,
) -> dict[str, Any]:
    """Prepare a folder for `engine` and for fast searches, and return its manifest.

    The proteins come from `fasta`, or from the URL `download`, such as SWISSPROT_URL.
    """
    if (fasta is None) == (download is None):
        raise TfpmError("give either a protein FASTA or --download")
    _check_replaceable(Path(output))
    name = name or re.sub(r"(\.\w{2,5}){1,2}$", "", Path(fasta or str(download)).name)
    parts: list[Part] = [PART_OF_ENGINE[engine], "mmseqs"]
    with Programs() as programs, draft_folder(output) as folder:
        for part in parts:
            programs.require(_SUITE_OF_PART[part])
        source = fasta or _download(str(download), folder.parent / "download")
        manifest = {"format_version": FORMAT_VERSION, "parts": parts}
        manifest |= _build_parts(programs, source, name, folder, parts, thread_count(threads))
        manifest["files"] = {path.name: path.stat().st_size for path in sorted(folder.iterdir())}
        (folder / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n")
    return manifest


def _check_replaceable(output: Path) -> None:
    if not output.exists():
        return
    ours = {MANIFEST, *_read_manifest(output)["files"]} if (output / MANIFEST).exists() else set()
    if not output.is_dir() or {path.name for path in output.iterdir()} - ours:
        raise TfpmError(f"{output} exists and is not just a database; choose a new folder")


def _download(url: str, path: Path) -> Path:
    import http.client
    import urllib.request

    log.info("downloading %s", url)
    try:
        with urllib.request.urlopen(url, timeout=120) as response, path.open("wb") as copy:
            shutil.copyfileobj(response, copy)
            if getattr(response, "length", None):
                raise TfpmError(f"the download of {url} was cut short; try again")
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise TfpmError(f"cannot download {url}: {getattr(error, 'reason', error)}") from error
    return path


def _build_parts(
    programs: Programs, fasta: FilePath, name: str, folder: Path, parts: list[Part], threads: int
) -> dict[str, Any]:
    # numbers for ids, since each program limits ids in a way of its own
    checksum, sequences, residues, left_out = hashlib.sha256(), 0, 0, []
    with (folder / "all.fasta").open("w") as copy:
        for protein in read_proteins(fasta):
            if not protein.sequence:
                left_out.append(f"{protein.id} ({protein.notes[0]})")
                continue
            copy.write(f">s{protein.number}\n{protein.sequence}\n")
            checksum.update(f"{protein.sequence}\n".encode())
            sequences, residues = sequences + 1, residues + len(protein.sequence)
    if not sequences:
        raise TfpmError(f"{fasta} holds no usable protein: {some_of(left_out)}")
    if left_out:
        log.warning("left out of the database: %s", some_of(left_out))

    if "blast" in parts:
        make_blast_database(programs, folder, "all.fasta", "blast")
    if "mmseqs" in parts:
        make_mmseqs_database(programs, folder, "all.fasta", "mmseqs")
    if "hhsuite" in parts:
        minutes = residues * _HHSUITE_SECONDS_A_RESIDUE / threads / 60
        log.info(
            "an HH-suite database of %d sequences takes about %.0f min on %d thread(s); "
            "`profile --fast` needs none",
            *(sequences, max(minutes, 1), threads),
        )
        index = ("hhsuite_a3m.ffdata", "hhsuite_a3m.ffindex")
        programs.run("ffindex_from_fasta", "-s", *index, "all.fasta", folder=folder)
        options = (
            "-f",
            "-x",
            0.3,
            "-c",
            4,
            "-I",
            "a3m",
            "-i",
            "hhsuite_a3m",
            "-o",
            "hhsuite_cs219",
        )
        programs.run(_cstranslate(), *options, folder=folder, threads=threads)
    (folder / "all.fasta").unlink()
    return {
        "name": name,
        "sequences": sequences,
        "residues": residues,
        "sha256": checksum.hexdigest(),
    }


def make_blast_database(programs: Programs, folder: Path, fasta: str, prefix: str) -> None:
    # version 4 needs no memory-mapped index, which network file systems handle badly
    options = ("-dbtype", "prot", "-blastdb_version", 4)
    programs.run("makeblastdb", "-in", fasta, "-out", prefix, *options, folder=folder)


def make_mmseqs_database(programs: Programs, folder: Path, fasta: str, prefix: str) -> None:
    programs.run("mmseqs", "createdb", fasta, prefix, "--dbtype", 1, "--shuffle", 0, folder=folder)


def _cstranslate() -> str:
    """Find cstranslate. Debian keeps it off the PATH, behind a launcher that does not work."""
    builds = ["plain"]
    if platform.system() == "Linux" and " avx2" in Path("/proc/cpuinfo").read_text():
        builds.insert(0, "avx2")
    names = ["cstranslate", *(f"/usr/libexec/hhsuite/cstranslate-{build}" for build in builds)]
    return next(filter(None, map(shutil.which, names)), "cstranslate")


def quoted_for_blast(prefix: Path) -> str:
    """BLAST+ splits a database's path on blanks, unless it has quotes of its own."""
    return f'"{prefix}"'


def open_database(
    programs: Programs, location: FilePath, part: Part, scratch: Path, threads: int
) -> Database:
    """Find `part` of a prepared folder or a program's prefix, or build it in `scratch`."""
    path = Path(location).absolute()
    if path.is_dir() and ((path / MANIFEST).exists() or not _files_of(path)):
        return _open_folder(path, part)
    if part != "hhsuite" and any(Path(f"{path}{ending}").exists() for ending in _BLAST_FILES):
        return _open_blast(programs, path, part, scratch)
    if any(Path(f"{path}{ending}").exists() for ending in _HHSUITE_FILES):
        return _open_hhsuite(path, part)
    if Path(f"{path}.dbtype").exists():
        raise TfpmError(f"{location} is an MMseqs2 database; give `tfpm database` its FASTA")
    if path.is_file() and part != "hhsuite":
        if path.suffix in _BLAST_FILES:
            return _open_blast(programs, path.with_suffix(""), part, scratch)
        programs.require(_SUITE_OF_PART[part])
        return Database(
            scratch / part, _build_parts(programs, path, path.name, scratch, [part], threads)
        )
    if Path(f"{path}.nin").exists() or Path(f"{path}.nal").exists():
        raise TfpmError(f"{location} is a nucleotide database; a protein database is needed")
    if path.is_file() or _files_of(path):
        raise TfpmError(
            f"{location} is not an HH-suite database: add --fast, "
            "or build one with `tfpm database --engine hhblits`"
        )
    raise TfpmError(f"no database was found at {location}; `tfpm database` prepares one")


def _read_manifest(folder: Path) -> dict[str, Any]:
    try:
        manifest: dict[str, Any] = json.loads((folder / MANIFEST).read_text())
        check_version(f"the database {folder}", manifest["format_version"], FORMAT_VERSION)
        return {key: manifest[key] for key in ("parts", "files", *_DESCRIBED)}
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise TfpmError(
            f"{folder} is not a complete folder from `tfpm database`; for a program's own "
            "database, give its prefix (the path without the ending)"
        ) from error


def _open_folder(folder: Path, part: Part) -> Database:
    manifest = _read_manifest(folder)
    if part not in manifest["parts"]:
        engine = "hhblits" if part == "hhsuite" else "psiblast"
        raise TfpmError(
            f"the database {folder} was not prepared for {engine}: add --fast, "
            f"or build one with `tfpm database --engine {engine}`"
        )
    for name, size in manifest["files"].items():
        if not (folder / name).is_file() or (folder / name).stat().st_size != size:
            raise TfpmError(f"the database {folder} is incomplete: {name} is missing or changed")
    return Database(folder / part, {key: manifest[key] for key in _DESCRIBED})


def _files_of(prefix: Path) -> list[Path]:
    paths = sorted(map(Path, glob.glob(glob.escape(str(prefix)) + "[._]*")))
    return [path for path in paths if re.search(r"\.(p(al|hr|in|sq)|ffdata|ffindex)$", path.name)]


def _stamp(prefix: Path, listing: str = "") -> str:
    """Stand in for a checksum of a database that may be hundreds of gigabytes."""
    facts = [
        (path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in _files_of(prefix)
    ]
    return hashlib.sha256(repr([facts, listing]).encode()).hexdigest()


def _open_blast(programs: Programs, prefix: Path, part: Part, scratch: Path) -> Database:
    programs.require(BLAST)
    command = ("blastdbcmd", "-db", quoted_for_blast(prefix), "-dbtype", "prot")
    try:
        listing = programs.run(*command, "-info")
    except ProgramError as error:
        raise TfpmError(f"the BLAST database {prefix} is incomplete: {error}") from error
    # the listing reads only the index, so it succeeds without the sequences
    for volume in re.findall(r"\t(.+)", listing.partition("\nVolumes:")[2]):
        for needed in (f"{volume}.phr", f"{volume}.psq"):
            if not Path(needed).is_file():
                raise TfpmError(f"the BLAST database is incomplete: {needed} is missing")
    size = re.search(r"([\d,]+) sequences; ([\d,]+) total", listing)
    sequences, residues = (int(n.replace(",", "")) for n in size.groups()) if size else (0, 0)
    description = {"name": prefix.name, "sequences": sequences, "residues": residues}
    # the listing has the date and volumes, also of those that an alias points to
    description["stamp"] = _stamp(prefix, listing)
    if part == "blast":
        return Database(prefix, description)
    log.info("converting %s for --fast; a folder from `tfpm database` saves this", prefix.name)
    with tempfile.NamedTemporaryFile(dir=scratch) as dump:
        programs.run(*command, "-entry", "all", "-out", dump.name)
        make_mmseqs_database(programs, scratch, Path(dump.name).name, part)
    return Database(scratch / part, description)


def _open_hhsuite(prefix: Path, part: Part) -> Database:
    if part != "hhsuite":
        raise TfpmError(
            f"{prefix} is an HH-suite database, which serves only --engine hhblits without --fast"
        )
    for ending in _HHSUITE_FILES:
        if not Path(f"{prefix}{ending}").is_file():
            raise TfpmError(f"the HH-suite database is incomplete: {prefix}{ending} is missing")
    return Database(prefix, {"name": prefix.name, "stamp": _stamp(prefix)})
