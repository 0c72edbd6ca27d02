import os
import random
import subprocess

import pytest
from conftest import DATA, LABELLED, PROTEINS, fasta_of

from tfpm_core.external.threads import Work
from tfpm_core.homology.comparison import align_all_pairs
from tfpm_core.homology.relatives import find_groups
from tfpm_core.io.sources import read_proteins
from tfpm_core.records.residues import AMINO_ACIDS

RECA, GFP, ACTIN = PROTEINS["RecA"], PROTEINS["GFP"], PROTEINS["ACTB"]
TAG = "MGSSHHHHHHSSGLVPRGSHM"


def mutated(sequence, identity):
    draw = random.Random(0)
    return "".join(a if draw.random() < identity else draw.choice(AMINO_ACIDS) for a in sequence)


def groups_of(sequences):
    return find_groups(align_all_pairs(sequences, Work()))


@pytest.mark.parametrize(
    ("first", "second", "relation"),
    [
        (RECA, RECA, "identical"),
        (RECA, RECA[1:], "near_copies"),
        (RECA, TAG + RECA[100:200], "near_copies"),
        (RECA, mutated(RECA, 0.92), "near_copies"),
        (RECA, mutated(RECA, 0.7), "homologs"),
        (RECA, mutated(RECA, 0.3), "homologs"),
        (RECA, RECA[:130] + GFP, "homologs"),
        (RECA, mutated(RECA[:120], 0.5) + GFP, None),
        (RECA, mutated(RECA, 0.1), None),
        (RECA, GFP, None),
        ("Q" * 60 + RECA[:90], GFP[:90] + "Q" * 60, None),
        (TAG + RECA[:100], TAG + ACTIN[:100], None),
    ],
    ids=range(12),
)
def test_the_closest_rule_that_joins_two_proteins(first, second, relation):
    groups = groups_of([first, second])._asdict()
    joining = [name for name, (one, other) in groups.items() if one == other]
    names = list(groups)
    assert joining == (names[names.index(relation) :] if relation else [])


def test_a_chain_of_relatives_is_one_group():
    assert groups_of([RECA, ACTIN, GFP, RECA + GFP]).homologs.tolist() == [0, 1, 0, 0]


def test_no_pair_that_blastp_finds_by_the_rule_is_split(tmp_path):
    proteins = [*LABELLED.proteins, *read_proteins(DATA / "database.fasta")]
    sequences = [protein.sequence for protein in proteins] + list(PROTEINS.values())
    (tmp_path / "all.fa").write_text(fasta_of(enumerate(sequences)))
    script = (
        "makeblastdb -in all.fa -dbtype prot > log && blastp -query all.fa -db all.fa "
        "-evalue 0.001 -outfmt '6 qseqid sseqid pident qcovhsp'"
    )
    environment = os.environ | {"BLAST_USAGE_REPORT": "false"}
    printed = subprocess.check_output(script, shell=True, cwd=tmp_path, env=environment, text=True)
    hits = [line.split() for line in printed.splitlines()]
    pairs = [
        (int(a), int(b)) for a, b, same, cover in hits if float(same) >= 30 and int(cover) >= 50
    ]
    groups = groups_of(sequences).homologs
    assert len(pairs) > 2 * len(sequences)
    assert [(a, b) for a, b in pairs if groups[a] != groups[b]] == []
    assert len(set(groups)) > len(sequences) / 3
