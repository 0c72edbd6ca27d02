import csv
import io
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from tfpm_core import Labelled
from tfpm_core.cli import main
from tfpm_core.io.sources import read_proteins

ROOT = Path(__file__).parent.parent
DATA = ROOT / "test-data"
STORED = DATA / "stored"
TFPM = str(Path(sys.executable).with_name("tfpm"))
QUERIES = DATA / "queries.fasta"
PROTEINS = {protein.id: protein.sequence for protein in read_proteins(DATA / "proteins.fasta")}
TABLE = (DATA / "labelled.fasta", "--labels", DATA / "labels.tsv")
TEST_SET = ("--positive", DATA / "test_positive.fasta", "--negative", DATA / "test_negative.fasta")
LABELLED = Labelled.from_table(TABLE[0], TABLE[2])
PSSMS = STORED / "labelled_pssms.npz"
# These spare an SVM its search of the alphabets and gaps.
FIXED = ("--alphabet", 8, "--gap", 0)

settings.register_profile("quick", derandomize=True, max_examples=80, deadline=None, database=None)
settings.load_profile("quick")


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text), delimiter="\t", quoting=csv.QUOTE_NONE))


def fasta_of(records):
    return "".join(f">{name}\n{sequence}\n" for name, sequence in records)


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def rows(self):
        assert self.status == 0, self.err
        return rows_of(self.out)

    def succeeded(self):
        assert self.status == 0, self.err
        return self

    def refused(self, cause):
        last = self.err.splitlines()[-1]
        assert (self.status, self.out) == (1, "")
        assert last.startswith("tfpm: error: ")
        assert cause in last


@pytest.fixture
def tfpm(capfd, tmp_path, monkeypatch):
    """Run the command in this process, in an empty folder named with a blank and an accent."""
    folder = tmp_path / "my données"
    folder.mkdir()
    monkeypatch.chdir(folder)

    def run(*words):
        status = main([str(word) for word in words])
        return Outcome(status, *capfd.readouterr())

    return run


def measures(outcome):
    """Return the values that `tfpm evaluate` printed, by name."""
    return {row["measure"]: float(row["value"]) if row["value"] else None for row in outcome.rows}


@pytest.fixture
def launcher(tmp_path, monkeypatch):
    from outside_programs import Launcher

    return Launcher(tmp_path / "bin", monkeypatch)


@pytest.fixture(scope="session")
def own(tmp_path_factory):
    """A folder with what PSI-BLAST and HHblits write when a user runs them on MAX."""
    from outside_programs import HHSUITE_FOLDER, MAX, by_hand

    folder = tmp_path_factory.mktemp("own")
    (folder / "q.fa").write_text(f">MAX\n{MAX}\n")
    for command in (
        f"makeblastdb -dbtype prot -in - -title db -out db < '{DATA}/database.fasta'",
        "psiblast -query q.fa -db db -num_iterations 3 -evalue 0.001 "
        "-out_ascii_pssm q.pssm -out_pssm q.asn",
        f"hhblits -i q.fa -d '{HHSUITE_FOLDER}/hhsuite' -n 4 -e 0.001 -cpu 1 "
        "-ohhm q.hhm -oa3m q.a3m",
    ):
        by_hand(command, folder)
    return folder
