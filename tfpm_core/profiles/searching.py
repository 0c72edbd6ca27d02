"""The `profile` stage: one search for each distinct sequence, into an archive."""

import logging
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from typing import NamedTuple, get_args

from tfpm_core.arguments import (
    FilePath,
    file_path,
    one_of,
    positive_number,
    true_or_false,
    whole_number,
)
from tfpm_core.errors import TfpmError
from tfpm_core.external.memory import memory_budget
from tfpm_core.external.mmseqs import Entry
from tfpm_core.external.programs import MMSEQS, ProgramError, Programs
from tfpm_core.external.scratch import needing_room, scratch_folder, working_folder
from tfpm_core.external.threads import thread_count, with_progress
from tfpm_core.io.guards import check_outputs
from tfpm_core.io.sources import Proteins, read_proteins
from tfpm_core.profiles.archive import Header, check_archive_name, key_of, write_archive
from tfpm_core.profiles.checkpoint import Checkpoint, check_resume_folder
from tfpm_core.profiles.database.finding import find_database
from tfpm_core.profiles.database.manifest import PART_OF_ENGINE
from tfpm_core.profiles.engines import SEARCH_OF_ENGINE
from tfpm_core.profiles.engines.search import Search, SearchOptions
from tfpm_core.profiles.exporting import Export
from tfpm_core.profiles.failures import Failures
from tfpm_core.profiles.formats import parse_profile
from tfpm_core.profiles.profile import KIND_OF_ENGINE
from tfpm_core.records.choices import Engine
from tfpm_core.records.protein import Protein
from tfpm_core.records.provenance import SearchSettings

# MMseqs2 indexes the database anew for each batch, and a killed run loses at most one's shortlists.
_SEQUENCES_IN_A_BATCH = 2000
# A larger limit means nothing to any of the programs, and JSON could not record an infinite one.
_EVALUE_LIMIT = 1e12

log = logging.getLogger(__name__)


class _Outcome(NamedTuple):
    """How one search ended. A search that succeeded is in the checkpoint, and has no `failure`."""

    sequence: str
    failure: str | None = None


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
    memory: int | None = None,
    progress: bool = False,
) -> list[Protein]:
    """Search each protein against a database, and write the profiles as an archive.

    Identical sequences are searched once. A rerun with the same output repeats no finished search.

    Args:
        proteins: A FASTA file, or sequences in any form that `predict` takes.
        output: The archive. Finished searches are kept in `OUTPUT.resume` until it is complete.
        database: A folder from `build_database`, a BLAST or HH-suite prefix, or a FASTA.
        engine: `psiblast` makes PSSMs, and `hhblits` makes HMMs.
        fast: Whether MMseqs2 finds the homologs.
        rounds: The default is 3 for psiblast and 4 for hhblits.
        evalue: The limit for a hit.
        timeout: The seconds that one search may take.
        export: A folder for each profile in its program's own format.
        threads: The default is every core that the process may use.
        memory: The megabytes that MMseqs2 may use. The default is the job's limit, or else 4,000.
        progress: Whether to draw a progress bar on a terminal.

    Returns:
        Every record. One with no hit has a note, and one whose search failed is marked as skipped.

    Raises:
        TfpmError: An argument or the database is wrong, an output would replace an input, a disk
            is full, or more than 1 search in 20 failed.
    """
    output = check_archive_name(output)
    database = file_path("--database", database)
    export = None if export is None else file_path("--export", export)
    engine = one_of("--engine", engine, get_args(Engine))
    search_type = SEARCH_OF_ENGINE[engine]
    options = SearchOptions(
        fast=true_or_false("fast", fast),
        rounds=_checked_rounds(rounds, engine),
        evalue=positive_number("--evalue", evalue, below=_EVALUE_LIMIT),
        timeout=positive_number("--timeout", timeout),
        threads=thread_count(threads),
        memory=memory_budget(memory),
    )
    progress = true_or_false("progress", progress)
    check_outputs([proteins, database], [output])
    check_resume_folder(output)
    records = list(read_proteins(proteins))
    kind = KIND_OF_ENGINE[engine]
    exported = None if export is None else Export(export, kind, records)

    with scratch_folder() as scratch, Programs() as programs:
        suites = [search_type.suite, MMSEQS] if fast else [search_type.suite]
        versions = tuple(programs.require(suite) for suite in suites)
        found = find_database(programs, database, "mmseqs" if fast else PART_OF_ENGINE[engine])
        check_outputs(found.files, [output])
        if exported:
            exported.check([proteins, *found.files], output)
        with needing_room(scratch):
            search = search_type(programs, found.prepare(scratch), options)

        settings = SearchSettings(options.rounds, options.evalue, options.fast, versions)
        header = Header(kind, engine, settings, search.database.facts)
        with Checkpoint(output, header.provenance) as checkpoint:
            header.failures = _search_the_rest(search, records, checkpoint, progress)
            _write_results(output, header, records, checkpoint, exported)
            if header.failures:
                log.warning("run the same command again to retry only the searches that failed")
            else:
                checkpoint.discard()
    return [header.annotate(record) for record in records]


def _checked_rounds(rounds: int | None, engine: Engine) -> int:
    limits = SEARCH_OF_ENGINE[engine].rounds
    if rounds is None:
        return limits.default
    return whole_number(f"--rounds of {engine}", rounds, limits.fewest, limits.most)


def _distinct_sequences(records: Sequence[Protein]) -> list[str]:
    return list(dict.fromkeys(record.sequence for record in records if not record.skipped))


def _search_the_rest(
    search: Search, records: Sequence[Protein], checkpoint: Checkpoint, progress: bool
) -> dict[str, str]:
    """Run the searches that the checkpoint lacks. Return why each failure failed, by its key."""
    sequences = _distinct_sequences(records)
    waiting = [sequence for sequence in sequences if not checkpoint.load(sequence)]
    if done := len(sequences) - len(waiting):
        log.info("resuming: %d of %d searches are already done", done, len(sequences))
    failures = Failures(records)
    with closing(_run_searches(search, waiting, checkpoint)) as outcomes:
        for outcome in with_progress(outcomes, "searches", progress, len(waiting)):
            if outcome.failure:
                failures.add(outcome.sequence, outcome.failure)
    return {key_of(sequence): cause for sequence, cause in failures.causes.items()}


def _run_searches(
    search: Search, sequences: Sequence[str], checkpoint: Checkpoint
) -> Generator[_Outcome, None, None]:
    """Yield each outcome as its search ends. Closing the generator ends those that still run."""
    with ThreadPoolExecutor(search.options.threads) as pool:
        for start in range(0, len(sequences), _SEQUENCES_IN_A_BATCH):
            batch = sequences[start : start + _SEQUENCES_IN_A_BATCH]
            with scratch_folder() as folder:
                try:
                    with needing_room(folder):
                        shortlists = search.shortlists(batch, folder)
                    jobs = [
                        pool.submit(_run_search, search, sequence, shortlist, checkpoint)
                        for sequence, shortlist in zip(batch, shortlists, strict=True)
                    ]
                    for job in as_completed(jobs):
                        yield job.result()
                except BaseException:
                    pool.shutdown(wait=False, cancel_futures=True)
                    search.programs.stop()
                    raise


def _run_search(
    search: Search, sequence: str, shortlist: Entry | None, checkpoint: Checkpoint
) -> _Outcome:
    try:
        with working_folder() as folder:
            result = search.run(sequence, shortlist, folder)
    except ProgramError as error:
        return _Outcome(sequence, failure=str(error))
    with needing_room(checkpoint.folder, output=checkpoint.folder):
        checkpoint.save(sequence, result)
    return _Outcome(sequence)


def _write_results(
    output: FilePath,
    header: Header,
    records: Sequence[Protein],
    checkpoint: Checkpoint,
    exported: Export | None,
) -> None:
    with write_archive(output, header) as archive:
        for sequence in _distinct_sequences(records):
            if key_of(sequence) in header.failures:
                continue
            result = checkpoint.load(sequence)
            if not result:
                raise TfpmError(f"a search is missing from {checkpoint.folder}; run again")
            archive.add(sequence, parse_profile(result.text), result.note)
        if exported:
            exported.write(checkpoint)
