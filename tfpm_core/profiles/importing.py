"""Build an archive from profile files that users already have."""

import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from tfpm_core.errors import TfpmError, some_of
from tfpm_core.fasta import Proteins, read_proteins
from tfpm_core.files import FilePath, read_lines
from tfpm_core.profiles import engines
from tfpm_core.profiles.archive import Header, write_archive
from tfpm_core.profiles.formats import parse_profile
from tfpm_core.profiles.profile import Kind, Profile
from tfpm_core.programs import BLAST, HHSUITE, Programs
from tfpm_core.proteins import Protein
from tfpm_core.residues import AMINO_ACIDS

EMPTY_FILE = "no profile in its file; the fallback is the profile of the sequence alone"
_ANOTHER = "the profile is of another sequence"
_MOST_LINES = 5_000_000
# residues of an unused profile that are kept, to tell which record it was meant for
_COMPARED = 30


class _Records:
    """The distinct sequences that still need a profile, found by content or by file name."""

    def __init__(self, records: list[Protein]) -> None:
        usable = [record for record in records if not record.skipped]
        self.waiting = {record.sequence: record for record in reversed(usable)}
        self.known = set(self.waiting)
        self.by_name = {str(record.number): record for record in usable}
        self.by_name |= {record.id: record for record in usable}
        self.unusual = defaultdict(list)
        for sequence in self.waiting:
            if set(sequence) - set(AMINO_ACIDS):
                self.unusual[len(sequence)].append(sequence)

    def take(self, profile: Profile) -> list[str]:
        candidates = dict.fromkeys([profile.sequence, *self.unusual[len(profile.sequence)]])
        matched = [text for text in candidates if text in self.waiting and profile.is_of(text)]
        return [self.waiting.pop(text).sequence for text in matched]

    def named_by(self, path: Path) -> Protein | None:
        """Find the record whose id or number starts a file's name, the longest if several do."""
        ends = [found.start() for found in re.finditer(r"[._]|$", path.name)]
        names = [path.name[:end] for end in reversed(ends)]
        return next((self.by_name[name] for name in names if name in self.by_name), None)


def import_profiles(proteins: Proteins, output: FilePath, *, folder: FilePath) -> list[Protein]:
    """Archive the PSSM, ASN.1, `.hhm` or A3M files in `folder`, matched to records by sequence.

    An empty file named by a record's number or id stands for a search with no hit.

    Raises:
        TfpmError: a record has no whole profile, or the folder mixes PSSMs and HMMs.
    """
    records = list(read_proteins(proteins))
    index, header = _Records(records), Header("pssm", "import")
    kinds: set[Kind] = set()
    empty: list[Path] = []
    unused: dict[Path, str | tuple[int, str]] = {}
    with Programs() as programs, write_archive(output, header) as archive:
        for path in _files(Path(folder)):
            try:
                profile = _read(programs, path)
            except TfpmError as error:
                unused[path] = str(error)
                continue
            if profile is None:
                empty.append(path)
                continue
            matched = index.take(profile)
            for sequence in matched:
                archive.add(sequence, profile)
            if matched or profile.sequence in index.known:
                kinds.add(profile.kind)
            if not matched:
                unused[path] = len(profile.sequence), profile.sequence[:_COMPARED]
        if len(kinds) > 1:
            raise TfpmError(f"{folder} mixes PSSMs and HMM profiles; import one kind at a time")
        by_ending = any(path.suffix.lower() in (".hhm", ".a3m") for path in empty)
        header.kind = kinds.pop() if kinds else "hmm" if by_ending else "pssm"
        for record in filter(None, map(index.named_by, empty)):
            if index.waiting.pop(record.sequence, None):
                archive.add(
                    record.sequence, _lone_profile(programs, record, header.kind), EMPTY_FILE
                )
        if index.waiting:
            missing = sorted(index.waiting.values())
            reasons = [_why_missing(record, index, unused) for record in missing[:3]]
            more = f"; and {len(missing) - 3} more" if len(missing) > 3 else ""
            raise TfpmError(f"{folder} has no whole profile of {'; '.join(reasons)}{more}")
    return [header.annotate(record) for record in records]


def _files(folder: Path) -> Iterator[Path]:
    if not folder.exists():
        raise TfpmError(f"cannot read {folder}: no such folder")
    paths = sorted(folder.rglob("*")) if folder.is_dir() else [folder]
    # an alignment counts only where no finished profile of its sequence does
    paths.sort(key=lambda path: ".a3m" in path.suffixes)
    return (path for path in paths if path.is_file() and not path.name.startswith("."))


def _read(programs: Programs, path: Path) -> Profile | None:
    text = "".join(islice(read_lines(path), _MOST_LINES))
    if not text.strip():
        return None
    if ".a3m" not in path.name.lower():
        return parse_profile(text)
    programs.require(HHSUITE)
    with tempfile.TemporaryDirectory() as scratch:
        alignment = Path(scratch, "alignment.a3m")
        alignment.write_text(text)
        longest = max(map(len, re.split(r"(?m)^>.*$", text)))
        return parse_profile(engines.hhmake(programs, Path(scratch), alignment, longest))


def _lone_profile(programs: Programs, record: Protein, kind: Kind) -> Profile:
    programs.require(BLAST if kind == "pssm" else HHSUITE)
    with tempfile.TemporaryDirectory() as scratch:
        query = engines.write_query(record.sequence, Path(scratch))
        if kind == "pssm":
            return parse_profile(engines.lone_pssm(programs, Path(scratch)))
        return parse_profile(engines.hhmake(programs, Path(scratch), query, len(record.sequence)))


def _why_missing(
    record: Protein, index: _Records, unused: dict[Path, str | tuple[int, str]]
) -> str:
    """Name the record, and the file that was probably meant for it."""
    name, length = f"{record.id} (record {record.number})", len(record.sequence)
    for path, found in unused.items():
        if isinstance(found, tuple) and record.sequence.startswith(found[1]) and found[0] < length:
            return f"{name}: {path.name} is cut short, with {found[0]} rows for {length} residues"
    suspects = [path for path in unused if index.named_by(path) == record] or list(unused)
    causes = (
        f"{path.name}: {found if isinstance(found := unused[path], str) else _ANOTHER}"
        for path in suspects
    )
    return f"{name}: {some_of(causes, shown=2)}" if suspects else name
