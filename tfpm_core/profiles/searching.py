"""The `profile` stage: one search for each distinct sequence, into an archive."""

import logging
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from tfpm_core.arguments import FilePath
from tfpm_core.errors import TfpmError
from tfpm_core.external.programs import BLAST, HHSUITE, MMSEQS, ProgramError, Programs
from tfpm_core.external.threads import thread_count, with_progress
from tfpm_core.io.outputs import is_stream, text_output
from tfpm_core.io.sources import Proteins, read_proteins
from tfpm_core.profiles.archive import Header, key_of, write_archive
from tfpm_core.profiles.checkpoint import Checkpoint
from tfpm_core.profiles.database import PART_OF_ENGINE, open_database
from tfpm_core.profiles.engines import DEFAULT_ROUNDS, Search
from tfpm_core.profiles.formats import parse_profile
from tfpm_core.records.choices import Engine
from tfpm_core.records.protein import Protein

# MMseqs2 indexes the database anew for each batch; a killed run repeats at most one
_BATCH = 2000

log = logging.getLogger(__name__)


def build_profiles(
    proteins: Proteins,
    output: FilePath,
    *,
    database: FilePath,
    engine: Engine = "psiblast",
    fast: bool = False,
    rounds: int | None = None,
    evalue: float = 0.001,
    timeout: float = 3600,
    export: FilePath | None = None,
    threads: int | None = None,
    progress: bool = False,
) -> list[Protein]:
    """Search each protein against `database`, and write the profiles as an archive.

    A rerun with the same output repeats no finished search. `export` names a folder for the
    program's own files. Returns the records, with notes on those that found nothing or failed.
    """
    threads = thread_count(threads)
    rounds = DEFAULT_ROUNDS[engine] if rounds is None else rounds
    _check_settings(engine, rounds, evalue, timeout, output)
    records = list(read_proteins(proteins))
    sequences = list(dict.fromkeys(record.sequence for record in records if not record.skipped))
    with tempfile.TemporaryDirectory(prefix="tfpm-") as scratch, Programs() as programs:
        suites = [BLAST if engine == "psiblast" else HHSUITE, *([MMSEQS] if fast else [])]
        versions = [programs.require(suite) for suite in suites]
        part = "mmseqs" if fast else PART_OF_ENGINE[engine]
        opened = open_database(programs, database, part, Path(scratch), threads)
        search = Search(programs, engine, opened, rounds, evalue, timeout)
        settings = {"rounds": rounds, "evalue": evalue, "fast": fast, "programs": versions}
        header = Header(
            "pssm" if engine == "psiblast" else "hmm", engine, settings, opened.description
        )
        if export:
            Path(export).mkdir(parents=True, exist_ok=True)

        with write_archive(output, header) as archive, Checkpoint(output, header) as checkpoint:
            waiting = [sequence for sequence in sequences if not checkpoint.load(sequence)]
            if done := len(sequences) - len(waiting):
                log.info("resuming: %d of %d searches are already done", done, len(sequences))
            outcomes = _run_searches(search, waiting, fast, checkpoint, Path(scratch), threads)
            for sequence, failure in with_progress(outcomes, "searches", progress, len(waiting)):
                if failure:
                    header.failures[key_of(sequence)] = failure
            if sequences and len(header.failures) == len(sequences):
                raise TfpmError(f"every search failed: {next(iter(header.failures.values()))}")
            for sequence in sequences:
                if saved := checkpoint.load(sequence):
                    archive.add(sequence, parse_profile(saved[0]), saved[1])
            if export:
                _export(
                    records, checkpoint, Path(export), "pssm" if engine == "psiblast" else "hhm"
                )
    if header.failures:
        log.warning("run the same command again to retry only the searches that failed")
    else:
        checkpoint.discard()
    return [header.annotate(record) for record in records]


def _check_settings(
    engine: Engine, rounds: int, evalue: float, timeout: float, output: FilePath
) -> None:
    fewest, most = (2, 20) if engine == "psiblast" else (1, 8)
    if not fewest <= rounds <= most:
        raise TfpmError(f"{engine} makes a profile in {fewest} to {most} rounds, not {rounds}")
    if not (evalue > 0 and timeout > 0):
        raise TfpmError("--evalue and --timeout must be above 0")
    if is_stream(output):
        raise TfpmError("a profile archive needs a file name, not a pipe or a device")


def _run_searches(
    search: Search,
    sequences: Sequence[str],
    fast: bool,
    checkpoint: Checkpoint,
    scratch: Path,
    threads: int,
) -> Iterator[tuple[str, str]]:
    """Yield each sequence as its search ends, with the reason if it failed."""

    def run_one(sequence: str, shortlist: Path | None) -> tuple[str, str]:
        with tempfile.TemporaryDirectory(dir=scratch) as folder:
            try:
                text, note = search.profile(sequence, Path(folder), shortlist)
                if not parse_profile(text).is_of(sequence):
                    raise ProgramError(f"{search.engine} wrote a profile of another sequence")
            except TfpmError as error:
                return sequence, str(error)
        checkpoint.save(sequence, text, note)
        return sequence, ""

    with ThreadPoolExecutor(threads) as pool:
        try:
            for start in range(0, len(sequences), _BATCH):
                batch = sequences[start : start + _BATCH]
                with tempfile.TemporaryDirectory(dir=scratch, ignore_cleanup_errors=True) as folder:
                    shortlists: Sequence[Path | None] = (
                        search.shortlists(batch, Path(folder), threads)
                        if fast
                        else [None] * len(batch)
                    )
                    jobs = [
                        pool.submit(run_one, *job) for job in zip(batch, shortlists, strict=True)
                    ]
                    for job in as_completed(jobs):
                        yield job.result()
        except BaseException:
            pool.shutdown(wait=False, cancel_futures=True)
            search.programs.stop()
            raise


def _export(records: Sequence[Protein], checkpoint: Checkpoint, folder: Path, ending: str) -> None:
    for record in records:
        if not record.skipped and (saved := checkpoint.load(record.sequence)):
            with text_output(folder / f"{record.number}.{ending}") as handle:
                handle.write(saved[0])
