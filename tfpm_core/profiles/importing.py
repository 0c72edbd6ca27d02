"""Build an archive from profile files that users already have."""

import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from tfpm_core.arguments import FilePath
from tfpm_core.errors import TfpmError, some_of
from tfpm_core.external.programs import BLAST, HHSUITE, Programs
from tfpm_core.io.sources import Proteins, read_proteins
from tfpm_core.io.text import read_lines
from tfpm_core.profiles import engines
from tfpm_core.profiles.archive import ArchiveWriter, Header, write_archive
from tfpm_core.profiles.formats import parse_profile
from tfpm_core.profiles.profile import Kind, Profile
from tfpm_core.records.protein import Protein
from tfpm_core.records.residues import AMINO_ACIDS

EMPTY_FILE = "no profile in its file; the fallback is the profile of the sequence alone"
_MOST_LINES = 5_000_000
_LOG_ENDINGS = (".log", ".err", ".stderr", ".stdout")


class _Unused(NamedTuple):
    """A file that matched no record: why, and enough of it to tell which it was meant for."""

    cause: str
    rows: int = 0
    start: str = ""


class _Matcher:
    """Gives each distinct sequence the profile that is its own."""

    def __init__(self, records: list[Protein], archive: ArchiveWriter) -> None:
        usable = [record for record in records if not record.skipped]
        self.archive = archive
        self.waiting = {record.sequence: record for record in reversed(usable)}
        self.known = set(self.waiting)
        self.by_name = {str(record.number): record for record in usable}
        self.by_name |= {record.id: record for record in usable}
        # programs rewrite non-standard letters, so these may have no profile that matches exactly
        self.unusual = defaultdict(list)
        for sequence in self.known:
            if set(sequence) - set(AMINO_ACIDS):
                self.unusual[len(sequence)].append(sequence)
        self.near: dict[str, Profile] = {}
        self.kinds: set[Kind] = set()
        self.empty: list[Path] = []
        self.unused: dict[Path, _Unused] = {}

    def offer(self, path: Path, profile: Profile) -> None:
        candidates = self.unusual[len(profile.sequence)]
        named = self.named_by(path)
        if profile.sequence in self.known:
            self.give(profile.sequence, profile)
            # another record's own profile serves only where its file's name says so
            candidates = [text for text in candidates if named and text == named.sequence]
        fitting = [text for text in candidates if profile.is_of(text)]
        for sequence in fitting:
            self.near.setdefault(sequence, profile)
        if fitting or profile.sequence in self.known:
            self.kinds.add(profile.kind)
        else:
            cause = "the profile is of another sequence"
            self.unused[path] = _Unused(cause, len(profile.sequence), profile.sequence[:30])

    def give(self, sequence: str, profile: Profile, note: str = "") -> None:
        if self.waiting.pop(sequence, None):
            self.archive.add(sequence, profile, note)

    def named_by(self, path: Path) -> Protein | None:
        """Find the record whose id or number starts a file's name, the longest if several do."""
        ends = [found.start() for found in re.finditer(r"[._]|$", path.name)]
        names = [path.name[:end] for end in reversed(ends)]
        return next((self.by_name[name] for name in names if name in self.by_name), None)

    def without_a_hit(self) -> list[Protein]:
        """Return the waiting records that have an empty file, and no broken one."""
        broken = {self.named_by(path) for path in self.unused}
        named = dict.fromkeys(filter(None, map(self.named_by, self.empty)))
        return [r for r in named if r.sequence in self.waiting and r not in broken]

    def why_missing(self, record: Protein) -> str:
        """Name the record, and the file that was probably meant for it."""
        name, length = f"{record.id} (record {record.number})", len(record.sequence)
        for path, (_, rows, start) in self.unused.items():
            if 0 < rows < length and record.sequence.startswith(start):
                return f"{name}: {path.name} is cut short, with {rows} rows for {length} residues"
        suspects = [path for path in self.unused if self.named_by(path) == record] or self.unused
        causes = (f"{path.name}: {self.unused[path].cause}" for path in suspects)
        return f"{name}: {some_of(causes, shown=2)}" if suspects else name


def import_profiles(proteins: Proteins, output: FilePath, *, folder: FilePath) -> list[Protein]:
    """Archive the PSSM, ASN.1, `.hhm` or A3M files in `folder`, matched to records by sequence.

    An empty file named by a record's number or id stands for a search with no hit.

    Raises:
        TfpmError: a record has no whole profile, or the folder mixes PSSMs and HMMs.
    """
    records, header = list(read_proteins(proteins)), Header("pssm", "import")
    with Programs() as programs, write_archive(output, header) as archive:
        matcher = _Matcher(records, archive)
        for path in _files(Path(folder)):
            try:
                if profile := _read(programs, path):
                    matcher.offer(path, profile)
                else:
                    matcher.empty.append(path)
            except TfpmError as error:
                matcher.unused[path] = _Unused(str(error))
        for sequence, profile in matcher.near.items():
            matcher.give(sequence, profile)
        if len(matcher.kinds) > 1:
            raise TfpmError(f"{folder} mixes PSSMs and HMM profiles; import one kind at a time")
        by_ending = any(path.suffix.lower() in (".hhm", ".a3m") for path in matcher.empty)
        header.kind = matcher.kinds.pop() if matcher.kinds else "hmm" if by_ending else "pssm"
        for record in matcher.without_a_hit():
            matcher.give(record.sequence, _lone_profile(programs, record, header.kind), EMPTY_FILE)
        if missing := sorted(matcher.waiting.values()):
            reasons = "; ".join(map(matcher.why_missing, missing[:3]))
            more = f"; and {len(missing) - 3} more" if len(missing) > 3 else ""
            raise TfpmError(f"{folder} has no whole profile of {reasons}{more}")
    return [header.annotate(record) for record in records]


def _files(folder: Path) -> Iterator[Path]:
    if not folder.exists():
        raise TfpmError(f"cannot read {folder}: no such folder")
    paths = sorted(folder.rglob("*")) if folder.is_dir() else [folder]
    # an alignment counts only where no finished profile of its sequence does
    paths.sort(key=lambda path: ".a3m" in path.suffixes)
    wanted = (path for path in paths if not path.name.startswith(".") and path.is_file())
    return (path for path in wanted if path.suffix not in _LOG_ENDINGS)


def _read(programs: Programs, path: Path) -> Profile | None:
    text = "".join(islice(read_lines(path), _MOST_LINES))
    if not text.strip():
        return None
    if ".a3m" not in path.name.lower():
        return parse_profile(text)
    programs.require(HHSUITE)
    with tempfile.TemporaryDirectory() as scratch:
        alignment = Path(scratch, "alignment.a3m")
        alignment.write_text(text, "utf-8")
        longest = max(map(len, re.split(r"(?m)^>.*$", text)))
        return parse_profile(engines.hhmake(programs, Path(scratch), alignment, longest))


def _lone_profile(programs: Programs, record: Protein, kind: Kind) -> Profile:
    programs.require(BLAST if kind == "pssm" else HHSUITE)
    with tempfile.TemporaryDirectory() as scratch:
        query = engines.write_query(record.sequence, Path(scratch))
        if kind == "pssm":
            return parse_profile(engines.lone_pssm(programs, Path(scratch)))
        return parse_profile(engines.hhmake(programs, Path(scratch), query, len(record.sequence)))
