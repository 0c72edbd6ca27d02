import random
from pathlib import Path

import pytest
from conftest import QUERIES, fasta_of
from outside_programs import BLAST_FOLDER, HHSUITE_FOLDER, MAX, by_hand

from tfpm_core import build_profiles, import_profiles
from tfpm_core.io.sources import read_proteins
from tfpm_core.profiles.archive import ProfileArchive
from tfpm_core.profiles.importing.depth import SHALLOW
from tfpm_core.records.residues import AMINO_ACIDS


@pytest.mark.parametrize(
    ("engine", "database"), [("psiblast", BLAST_FOLDER), ("hhblits", HHSUITE_FOLDER)]
)
def test_profiles_of_a_toy_database_are_noted_after_export_and_import(tfpm, engine, database):
    build_profiles(QUERIES, "a.npz", database=database, engine=engine, export="files")
    records = import_profiles(QUERIES, "b.npz", folder="files")
    assert [record.notes for record in records] == [(SHALLOW,)] * 4
    with ProfileArchive("b.npz") as archive:
        protein, _ = archive.find(next(read_proteins(QUERIES)))
    assert protein.notes == (SHALLOW,)


@pytest.mark.parametrize("file", ["q.pssm", "q.asn", "q.afa"])
@pytest.mark.parametrize(("share_mutated", "notes"), [(0.03, (SHALLOW,)), (0.5, ())])
def test_depth_is_diversity_and_not_the_number_of_homologs(tfpm, file, share_mutated, notes):
    draw = random.Random(0)
    # As in a real family, each position tolerates a few residues of its own.
    tolerated = [draw.sample(AMINO_ACIDS, 3) for _ in MAX]

    def relative():
        return "".join(
            draw.choice(others) if draw.random() < share_mutated else residue
            for residue, others in zip(MAX, tolerated, strict=True)
        )

    Path("q.afa").write_text(fasta_of(enumerate([MAX, *(relative() for _ in range(60))])))
    Path("q.fa").write_text(fasta_of([("MAX", MAX)]))
    by_hand("psiblast -in_msa q.afa -subject q.fa -out_ascii_pssm q.pssm -out_pssm q.asn")
    (record,) = import_profiles("q.fa", "p.npz", folder=file)
    assert record.notes == notes
