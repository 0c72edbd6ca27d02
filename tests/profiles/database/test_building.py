import json
import os
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest
from conftest import DATA, QUERIES, TFPM
from outside_programs import BLAST_FOLDER, HHSUITE_FOLDER, MAX, SEARCH, header_of, in_own_mounts

from tfpm_core import TfpmError, build_database

FASTA = DATA / "database.fasta"


def test_the_manifest_is_plain_data_in_format_1(tfpm):
    manifest = build_database(FASTA, "db", threads=np.int64(1))
    assert manifest == json.loads(Path("db/tfpm-database.json").read_text())
    stored = json.loads((BLAST_FOLDER / "tfpm-database.json").read_text())
    assert manifest.keys() == stored.keys()
    for field in ("format_version", "parts", "sequences", "residues", "sha256"):
        assert manifest[field] == stored[field]


@pytest.mark.parametrize(
    ("old", "new"), [('"sequences": 34', '"sequences": "many"'), ('"blast"', "7"), ("{", "")]
)
def test_the_manifest_is_validated(tfpm, old, new):
    shutil.copytree(BLAST_FOLDER, "db")
    manifest = Path("db/tfpm-database.json")
    manifest.write_text(manifest.read_text().replace(old, new))
    tfpm(*SEARCH, "--database", "db").refused("tfpm-database.json is damaged")


def test_the_working_folder_is_filled_and_refilled_in_place(tfpm):
    folder = os.stat(".")
    tfpm("database", QUERIES, "-o", ".").succeeded()
    tfpm("database", FASTA, "-o", ".").succeeded()
    assert os.path.samestat(folder, os.stat(os.getcwd()))
    assert sorted(os.listdir()) == sorted(os.listdir(BLAST_FOLDER))
    tfpm(*SEARCH, "--database", ".", "-o", "../p.npz").succeeded()
    assert header_of("../p.npz").database.sequences == 34


def test_a_mount_point(tfpm):
    Path("disk").mkdir()
    build = shlex.join([TFPM, "database", str(FASTA), "-o", "disk"])
    done = in_own_mounts(f"mount -t tmpfs none disk && mkdir disk/lost+found && {build} && ls disk")
    if not done:
        pytest.skip("this system allows no private mount")
    assert set(done.stdout.split()) == {"lost+found", *os.listdir(BLAST_FOLDER)}


def test_only_an_older_database_is_replaced(tfpm):
    shutil.copytree(HHSUITE_FOLDER, "db")
    Path("mine").mkdir()
    shutil.copy(FASTA, "mine/in.fa")
    for fasta, output, cause in (
        ("mine/in.fa", "mine", "it holds in.fa"),
        ("mine/in.fa", "mine/in.fa", "is not a folder"),
        ("db/hhsuite_a3m.ffdata", "db", "is also an input"),
        ("absent.fa", "db", "cannot read absent.fa"),
    ):
        with pytest.raises(TfpmError, match=cause):
            build_database(fasta, output)
    assert Path("mine/in.fa").read_bytes() == FASTA.read_bytes()
    assert sorted(os.listdir("db")) == sorted(os.listdir(HHSUITE_FOLDER))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"engine": "blast"}, "--engine must be one of psiblast, hhblits"),
        ({"name": 3}, "--name must be text"),
        ({"threads": 1.5}, "threads must be a whole number"),
        ({"fasta": [MAX]}, "must be the name of a file"),
        ({"output": None}, "must be the name of a file"),
        ({"fasta": None}, "give either"),
        ({"fasta": None, "download": True}, "--download must be text"),
        ({"fasta": None, "download": "my.fasta"}, "--download needs a URL"),
    ],
)
def test_wrong_arguments_of_database(tfpm, arguments, cause):
    with pytest.raises(TfpmError, match=cause):
        build_database(**{"fasta": FASTA, "output": "db"} | arguments)
    assert not os.listdir()
