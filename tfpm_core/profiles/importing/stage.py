"""The `profile --import` stage."""

import os
import zipfile
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from tfpm_core.arguments import FilePath, file_path
from tfpm_core.errors import TfpmError
from tfpm_core.external.programs import HHSUITE, ProgramError, Programs
from tfpm_core.external.scratch import working_folder
from tfpm_core.io.guards import check_outputs
from tfpm_core.io.sources import Proteins, read_proteins
from tfpm_core.io.text import read_lines
from tfpm_core.profiles.archive import Header, check_archive_name, write_archive
from tfpm_core.profiles.engines import SEARCH_OF_ENGINE
from tfpm_core.profiles.engines.hhblits import hmm_of_alignment
from tfpm_core.profiles.engines.search import check_profile
from tfpm_core.profiles.formats import parse_profile
from tfpm_core.profiles.formats.alignment import Alignment, is_alignment, parse_alignment
from tfpm_core.profiles.importing.depth import note_on_depth
from tfpm_core.profiles.importing.matching import Imported, Matcher
from tfpm_core.profiles.profile import ENGINE_OF_KIND
from tfpm_core.records.choices import ProfileKind
from tfpm_core.records.protein import Protein

EMPTY_FILE = "no profile in its file; the fallback is the profile of the sequence alone"

# The ASN.1 PSSM of the longest protein has fewer, and a stray database is not read to its end.
_MOST_LINES = 5_000_000
# A search's log is often empty, and would then pass for a search with no hit.
_LOG_ENDINGS = (".log", ".err", ".stderr", ".stdout")
_HMM_ENDINGS = (".hhm", ".a3m", ".a2m", ".afa")
_MISSING_RECORDS_NAMED = 3


def import_profiles(proteins: Proteins, output: FilePath, *, folder: FilePath) -> list[Protein]:
    """Archive existing profiles, which are matched to the records by their sequences.

    Args:
        proteins: A FASTA file, or sequences in any form that `predict` takes.
        output: The archive.
        folder: Holds ASCII or ASN.1 PSSMs, or else `.hhm` files and alignments (A3M or aligned
            FASTA), which give HMMs. An empty file named by a record's number or id stands for a
            search with no hit. Files that match no record are passed over.

    Returns:
        Every record. One whose profile rests on few or near-identical homologs has a note.

    Raises:
        TfpmError: A record has no whole profile, the folder mixes PSSMs and HMMs, or the output
            would replace an input.
    """
    output = check_archive_name(output)
    folder = file_path("--import", folder)
    files = _files_in(Path(folder))
    # An earlier run may have left its archive among the files.
    if zipfile.is_zipfile(output):
        files = _without(files, output)
    check_outputs([proteins, *files], [output])
    # The proteins' own FASTA may lie in the folder too, and is not meant as an alignment.
    if os.path.isdir(folder):
        files = _without(files, proteins)
    records = list(read_proteins(proteins))

    # The kind is corrected once the files have shown it.
    header = Header("pssm", "import")
    with Programs() as programs, write_archive(output, header) as archive:
        importer = _Importer(programs, Matcher(records, archive))
        importer.read_profiles(files)
        if len(importer.matcher.kinds) > 1:
            raise TfpmError(f"{folder} mixes PSSMs and HMM profiles; import one kind at a time")
        importer.read_alignments()
        header.kind = importer.kind()
        importer.fill_in_searches_without_a_hit()
        _refuse_missing(importer.matcher, folder)
    return [header.annotate(record) for record in records]


class _Importer:
    """Offers files to a matcher, the best sources first: profiles, alignments, then empty files."""

    def __init__(self, programs: Programs, matcher: Matcher) -> None:
        self.matcher = matcher
        self._programs = programs
        self._alignment_files: list[Path] = []
        self._empty_files: list[Path] = []

    def read_profiles(self, files: Sequence[Path]) -> None:
        for path in files:
            try:
                text = _text_of(path)
                if not text or text.isspace():
                    self._empty_files.append(path)
                elif is_alignment(text):
                    self._alignment_files.append(path)
                else:
                    self.matcher.offer(path, _judged(text))
            except TfpmError as error:
                self.matcher.set_aside(path, str(error))
        self.matcher.accept_near_matches()

    def read_alignments(self) -> None:
        # A protein's own alignment has it first, and is better than one that merely includes it.
        for first_row_only in (True, False):
            for path in self._alignment_files:
                if not self.matcher.waiting:
                    return
                try:
                    alignment = parse_alignment(_text_of(path))
                except TfpmError as error:
                    self.matcher.set_aside(path, str(error))
                else:
                    self._use_alignment(path, alignment, first_row_only)

    def kind(self) -> ProfileKind:
        """Return the kind of the profiles or, where every file was empty, of their endings."""
        if self.matcher.kinds:
            (kind,) = self.matcher.kinds
            return kind
        return "hmm" if any(map(_is_named_for_an_hmm, self._empty_files)) else "pssm"

    def fill_in_searches_without_a_hit(self) -> None:
        search_type = SEARCH_OF_ENGINE[ENGINE_OF_KIND[self.kind()]]
        for record in self.matcher.without_a_hit(self._empty_files):
            self._programs.require(search_type.suite)
            with working_folder() as scratch:
                text = search_type.of_sequence_alone(self._programs, record.sequence, scratch)
            self.matcher.give(record.sequence, Imported(parse_profile(text), EMPTY_FILE))

    def _use_alignment(self, path: Path, alignment: Alignment, first_row_only: bool) -> None:
        queries = alignment.queries()
        # A search with no hit leaves an A3M of one row, but such a FASTA is just the query.
        if len(alignment.rows) == 1 and not _is_named_for_an_hmm(path):
            return
        if not any(self.matcher.knows(query) for query in queries):
            self.matcher.set_aside(path, "the alignment is of other sequences")
        for row, query in enumerate(queries[:1] if first_row_only else queries):
            sequences = self.matcher.waiting_for(query)
            if not sequences:
                continue
            if "pssm" in self.matcher.kinds:
                self.matcher.set_aside(path, "an alignment gives an HMM, and the others are PSSMs")
                return
            self._programs.require(HHSUITE)
            try:
                imported = self._hmm_of(alignment, row, query)
            except ProgramError as error:
                self.matcher.set_aside(path, str(error))
                return
            self.matcher.kinds.add("hmm")
            for sequence in sequences:
                self.matcher.give(sequence, imported)

    def _hmm_of(self, alignment: Alignment, row: int, query: str) -> Imported:
        with working_folder() as scratch:
            text = hmm_of_alignment(self._programs, alignment.as_a3m(row), query, scratch)
            check_profile(text, query, HHSUITE)
        return _judged(text)


def _judged(text: str) -> Imported:
    profile = parse_profile(text)
    return Imported(profile, note_on_depth(profile, text))


def _is_named_for_an_hmm(path: Path) -> bool:
    return any(ending.lower() in _HMM_ENDINGS for ending in path.suffixes)


def _text_of(path: Path) -> str:
    return "".join(islice(read_lines(path), _MOST_LINES))


def _files_in(folder: Path) -> list[Path]:
    """List the files at any depth, apart from logs and what is hidden. A lone file lists itself."""
    if not folder.exists():
        raise TfpmError(f"cannot read {folder}: no such folder")
    if not folder.is_dir():
        return [folder]
    files = []
    for parent, subfolders, names in os.walk(folder):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        files += [Path(parent, name) for name in sorted(names) if not name.startswith(".")]
    return [path for path in files if path.suffix not in _LOG_ENDINGS and path.is_file()]


def _without(files: list[Path], unwanted: object) -> list[Path]:
    if not isinstance(unwanted, str | os.PathLike) or not os.path.isfile(unwanted):
        return files
    status = os.stat(unwanted)
    return [path for path in files if not os.path.samestat(path.stat(), status)]


def _refuse_missing(matcher: Matcher, folder: FilePath) -> None:
    missing = list(matcher.waiting.values())
    if not missing:
        return
    reasons = [matcher.why_missing(record) for record in missing[:_MISSING_RECORDS_NAMED]]
    if len(missing) > len(reasons):
        reasons.append(f"and {len(missing) - len(reasons)} more")
    raise TfpmError(f"{folder} has no whole profile of {'; '.join(reasons)}")
