"""The archives in test-data/stored are in format 1, and must open in every later release."""

import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from conftest import DATA, QUERIES, STORED
from outside_programs import SEARCH, profiles_in

from tfpm_core import TfpmError
from tfpm_core.io.sources import read_proteins
from tfpm_core.profiles.archive import ProfileArchive
from tfpm_core.records.residues import AMINO_ACIDS

ARCHIVE = STORED / "hmms.npz"


def rewrite_archive(change):
    with (
        zipfile.ZipFile(ARCHIVE) as old,
        zipfile.ZipFile("p.npz", "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))


def test_format_1_opens_whole():
    with ProfileArchive(ARCHIVE) as archive:
        found = [archive.find(protein) for protein in read_proteins(QUERIES)]
        provenance = archive.header.provenance
    assert [len(profile.values) for _, profile in found] == [160, 147, 103, 238]
    gfp, profile = found[3]
    assert profile.probabilities()[:, AMINO_ACIDS.index("W")].sum() == pytest.approx(1)
    assert gfp.notes[0].startswith("no homolog found")
    assert (provenance.engine, provenance.settings.rounds) == ("hhblits", 4)
    assert provenance.database.sequences == 34
    assert len(profiles_in(STORED / "labelled_pssms.npz", DATA / "labelled.fasta")) == 60


def test_a_new_archive_has_the_header_of_format_1(tfpm):
    tfpm(*SEARCH).succeeded()
    with np.load("p.npz") as new, np.load(STORED / "labelled_pssms.npz") as old:
        written, stored = (json.loads(arrays["header"].tobytes()) for arrays in (new, old))
    assert written.keys() == stored.keys()
    assert written["format_version"] == 1


@pytest.mark.parametrize(
    "content", [b"", ARCHIVE.read_bytes()[:-90], (STORED / "model.onnx").read_bytes()], ids=range(3)
)
def test_what_is_not_an_archive(tfpm, content):
    Path("p").write_bytes(content)
    tfpm("features", QUERIES, "--profiles", "p").refused("p is not a profile archive")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b'"format_version": 1', b'"format_version": 2', "upgrade tfpm-core"),
        (b'"kind": "hmm"', b'"kind": "dna"', "damaged"),
        (b'"sequences": 34', b'"sequences": []', "damaged"),
        (b"tfpm-core profiles", b"tfpm-core pictures", "is not a profile archive"),
    ],
)
def test_the_header_is_validated(tfpm, old, new, cause):
    rewrite_archive(lambda _, data: data.replace(old, new))
    with pytest.raises(TfpmError, match=cause):
        ProfileArchive("p.npz")


def test_an_absurd_size_is_not_believed(tfpm):
    claim = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        claim, {"descr": "<i2", "fortran_order": False, "shape": (10**11, 20)}
    )
    rewrite_archive(
        lambda name, data: data if name == "header.npy" else claim.getvalue() + bytes(10**7)
    )
    with pytest.raises(TfpmError, match="damaged"):
        profiles_in("p.npz")
