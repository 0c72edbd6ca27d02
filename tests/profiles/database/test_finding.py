import os
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import DATA, PROTEINS, QUERIES, fasta_of
from outside_programs import BLAST_FOLDER, HHSUITE_FOLDER, MAX, by_hand, header_of

from tfpm_core.io.sources import read_proteins


def test_database_faults(tfpm):
    def search(database, *options):
        return tfpm("profile", QUERIES, "--database", database, "-o", "p.npz", *options)

    search("nowhere").refused("no database was found")
    search(BLAST_FOLDER, "--engine", "hhblits").refused("was not prepared for hhblits")
    search(BLAST_FOLDER / "blast", "--engine", "hhblits").refused("is not an HH-suite database")
    search(HHSUITE_FOLDER / "hhsuite").refused("is an HH-suite database")
    by_hand(
        "echo '>a\nACGTACGT' | makeblastdb -dbtype nucl -title n -out n -blastdb_version 4", "."
    )
    search("n").refused("nucleotide database")
    shutil.copytree(BLAST_FOLDER, "broken")
    Path("broken/blast.psq").unlink()
    search("broken").refused("blast.psq is missing")
    search("broken/blast").refused("incomplete")
    Path("broken/mine.txt").touch()
    tfpm("database", QUERIES, "-o", "broken").refused("is not just a database")
    manifest = Path("broken/tfpm-database.json")
    manifest.write_text(manifest.read_text().replace('"format_version": 1', '"format_version": 2'))
    search("broken").refused("upgrade tfpm-core")


def searched(tfpm, database, *options):
    """Search MAX, and return the database's facts and whether homologs were found."""
    Path("max.fa").write_text(fasta_of([("MAX", MAX)]))
    tfpm("profile", "max.fa", "--database", database, "-o", "p.npz", *options).succeeded()
    header = header_of("p.npz")
    return header.database.sequences, not header.notes


def refusal(tfpm, database, *options):
    return tfpm("profile", QUERIES, "--database", database, "-o", "p.npz", *options).refused


@pytest.fixture
def volumes(tfpm):
    """Make the toy database as the volumes `nr.00`, `nr.01`... with MAX's family in the first."""
    shutil.copy(DATA / "database.fasta", "all.fa")
    by_hand("makeblastdb -dbtype prot -in all.fa -out nr -max_file_sz 2000B -blastdb_version 4")
    assert Path("nr.01.pin").exists()


@pytest.mark.parametrize("name", ["nr", "nr.pal", "nr.01", "nr.01.pin", "nr.01.psq"])
def test_a_volume_stands_for_its_whole_database(tfpm, volumes, name):
    assert searched(tfpm, name) == (34, True)


def test_volumes_with_fast_and_without_their_alias(tfpm, volumes):
    assert searched(tfpm, "nr.01", "--fast") == (34, True)
    tfpm("profile", QUERIES, "--database", "nr", "-o", "nr.01.psq").refused("is also an input")
    os.unlink("nr.pal")
    refusal(tfpm, "nr.01")("no nr.pal joins them")
    by_hand("makeblastdb -dbtype prot -in all.fa -out release.01 -blastdb_version 4")
    assert searched(tfpm, "release.01") == (34, True)


@pytest.mark.parametrize("change", ["more", "same size", "older date"])
def test_a_fasta_is_searched_as_it_is_now(tfpm, change):
    Path("my.fasta").write_text(fasta_of([("other", PROTEINS["GFP"][: len(MAX)])]))
    by_hand("makeblastdb -dbtype prot -in my.fasta")
    indexed = Path("my.fasta.pin").stat().st_mtime
    records = [("MAX", MAX)] if change == "same size" else [("MAX", MAX), ("JUN", PROTEINS["JUN"])]
    Path("my.fasta").write_text(fasta_of(records))
    date = indexed - 60 if change == "older date" else indexed + 60
    os.utime("my.fasta", (date, date))
    assert searched(tfpm, "my.fasta") == (len(records), True)
    assert searched(tfpm, "my.fasta", "--fast") == (len(records), True)
    assert searched(tfpm, "my.fasta.pin") == (1, False)


def test_a_current_index_is_not_built_again(tfpm, launcher):
    shutil.copy(DATA / "database.fasta", "my.fasta")
    by_hand("makeblastdb -dbtype prot -in my.fasta")
    launcher.install("makeblastdb", "exit 1")
    assert searched(tfpm, "my.fasta") == (34, True)


@pytest.mark.parametrize("how", ["variable", "relative", "ncbirc"])
def test_a_bare_name_is_found_as_psiblast_finds_it(tfpm, own, monkeypatch, how):
    refusal(tfpm, "db")("no database was found")
    if how == "ncbirc":
        Path(".ncbirc").write_text(f"[BLAST]\nBLASTDB={own}\n")
    else:
        folders = f"/nowhere:{own}" if how == "variable" else os.path.relpath(own)
        monkeypatch.setenv("BLASTDB", folders)
    assert searched(tfpm, "db") == (34, True)
    assert searched(tfpm, "db", "--fast") == (34, True)


def test_other_names_for_a_prepared_folder_and_a_fasta(tfpm):
    assert searched(tfpm, BLAST_FOLDER / "tfpm-database.json") == (34, True)
    reading, writing = os.pipe()
    os.write(writing, (DATA / "database.fasta").read_bytes())
    os.close(writing)
    assert searched(tfpm, f"/dev/fd/{reading}") == (34, True)
    os.close(reading)


HHBLITS = ("--engine", "hhblits", "--rounds", 1)
PREFIX = "uniref/UniRef30_2023_02"


@pytest.fixture
def uniref(tfpm):
    Path("uniref").mkdir()
    for path in HHSUITE_FOLDER.glob("hhsuite_*"):
        shutil.copy(path, path.name.replace("hhsuite", PREFIX))


@pytest.mark.parametrize("ending", ["", "_a3m.ffdata", "_cs219.ffindex", "_a3m"])
def test_any_file_stands_for_an_hhsuite_database(tfpm, uniref, ending):
    assert searched(tfpm, PREFIX + ending, *HHBLITS) == (34, True)
    refusal(tfpm, PREFIX + ending)("is an HH-suite database")


@pytest.mark.parametrize("name", ["uniref/UniRef30", "uniref/UniRef30_2023_02_", "uniref"])
def test_part_of_a_prefix_gets_the_whole_one_named(tfpm, uniref, name):
    refusal(tfpm, name, *HHBLITS)(f"give its whole prefix: {PREFIX}")


def test_part_of_a_blast_prefix_gets_the_whole_one_named(tfpm, volumes):
    outcome = tfpm("profile", QUERIES, "--database", ".", "-o", "p.npz")
    assert outcome.err.endswith("give its whole prefix: nr\n")


def test_compressed_alignments(tfpm, uniref):
    # Each entry becomes a consensus and one sequence, which refers to the table of sequences.
    tables = {"a3m": [], "sequence": [], "header": []}
    for protein in read_proteins(DATA / "database.fasta"):
        name, sequence = f"s{protein.number}", protein.sequence
        tables["a3m"].append((name, f">{name}_consensus\n{sequence}\n>{name}\n{sequence}\n"))
        tables["sequence"].append((name, f"{sequence}\n"))
        tables["header"].append((name, f">{name}\n"))
    for table, entries in tables.items():
        data, index = "", ""
        for name, text in sorted(entries):
            index += f"{name}\t{len(data)}\t{len(text) + 1}\n"
            data += f"{text}\0"
        Path(f"{PREFIX}_{table}.ffdata").write_text(data)
        Path(f"{PREFIX}_{table}.ffindex").write_text(index)
    by_hand(
        f"a3m_database_reduce -i {PREFIX}_a3m -o {PREFIX}_ca3m -d {PREFIX}_sequence && "
        f"rm {PREFIX}_a3m.*"
    )
    assert searched(tfpm, PREFIX, *HHBLITS) == (34, True)
    os.unlink(f"{PREFIX}_header.ffindex")
    refusal(tfpm, PREFIX, *HHBLITS)("_header.ffindex is missing")


def test_hmms_alone_and_empty_tables_are_refused_before_hhblits_crashes(tfpm, uniref, own):
    for ending in ("ffdata", "ffindex"):
        Path(f"{PREFIX}_hhm.{ending}").touch()
    refusal(tfpm, PREFIX, *HHBLITS)("_hhm.ffdata is empty")
    by_hand(
        f"rm {PREFIX}_hhm.* && ffindex_apply {PREFIX}_a3m.ffdata {PREFIX}_a3m.ffindex "
        f"-i {PREFIX}_hhm.ffindex -d {PREFIX}_hhm.ffdata -- hhmake -i stdin -o stdout -v 0 && "
        f"rm {PREFIX}_a3m.*"
    )
    with pytest.raises(subprocess.CalledProcessError):
        by_hand(f"hhblits -i '{own}/q.fa' -d {PREFIX} -n 1 -cpu 1 -o report -ohhm q.hhm")
    refusal(tfpm, PREFIX, *HHBLITS)("holds only HMMs")


def test_a_fasta_newer_than_its_hhsuite_database(tfpm, uniref):
    Path(PREFIX).write_text(fasta_of([("MAX", MAX), ("JUN", PROTEINS["JUN"])]))
    os.utime(f"{PREFIX}_a3m.ffdata", (0, 0))
    refusal(tfpm, PREFIX, *HHBLITS)("is newer than the HH-suite database")
    assert searched(tfpm, PREFIX, *HHBLITS, "--fast") == (2, True)
