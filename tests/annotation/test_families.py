"""Families and domains, as the textbooks give them and as HMMER itself aligns them."""

import json
import subprocess
from pathlib import Path

import pytest
from conftest import DATA, PROTEINS, fasta_of
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from tfpm_core import load_model, predict
from tfpm_core.annotation.catalogue import catalogue_of
from tfpm_core.annotation.confirming import Confirmer, Proposal
from tfpm_core.annotation.rules import Rules
from tfpm_core.io.sources import read_proteins
from tfpm_core.records.domains import parse_domains

MODEL = load_model()
CATALOGUE = catalogue_of(MODEL)
SEQUENCES = {one.id: one.sequence for one in read_proteins(DATA / "families.fasta")} | PROTEINS
NAMES = {
    "COMK_BACSU": ("ComK", None),
    "CODY_BACSU": ("CodY", None),
    "CTSR_BACSU": ("CtsR", None),
    "NAGC_ECOLI": ("ROK", None),
    "METJ_ECOLI": ("MetJ", None),
    "FLHC_ECOLI": ("FlhC", None),
    "PHD_BPP1": ("Phd", None),
    "RELB_ECOLI": ("RelB", None),
    "HICB_ECOLI": ("HicB", None),
    "RPOE_ECOLI": ("Sigma 70", "ECF"),
    "PHOB_ECOLI": ("OmpR", "response regulator"),
    "RPC2_LAMBD": ("CII", None),
    "NRF1_MOUSE": ("NRF1", None),
    "ZNF10_HUMAN": ("C2H2 ZF", "KRAB"),
    "BCL6_HUMAN": ("C2H2 ZF", "BTB"),
    "HNF1A_HUMAN": ("Homeodomain", "HNF1"),
    "YAB1_ARATH": ("YABBY", "YABBY"),
    "TGT1_ARATH": ("Trihelix", "Trihelix"),
    "NFYB1_ARATH": ("CBF/NF-Y", "NF-YB"),
    "DRE1A_ARATH": ("AP2", "ERF"),
    "RAV1_ARATH": ("AP2", "RAV"),
    "AP2_ARATH": ("AP2", "AP2"),
    "ARFA_ARATH": ("B3", "ARF"),
    "ARR2_ARATH": ("Myb/SANT", "ARR-B"),
    "WER_ARATH": ("Myb/SANT", "MYB"),
    "CCA1_ARATH": ("Myb/SANT", "MYB_related"),
    "KAN1_ARATH": ("Myb/SANT", "G2-like"),
    "HAT4_ARATH": ("Homeodomain", "HD-ZIP"),
    "STM_ARATH": ("Homeodomain", "TALE"),
    "WUS_ARATH": ("Homeodomain", "WOX"),
    "PHE1_ARATH": ("MADS box", "M-type_MADS"),
    "AGAMOUS": ("MADS box", "MIKC_MADS"),
}
NO_TFS = (
    "TBP_METJA TF2B_PYRFU TFE_METJA HMGB2_HUMAN MEDEA_ARATH DNMT1_MOUSE MTEF1_HUMAN RODZ_ECOLI "
    "CERS2_HUMAN ID3_HUMAN HMGB6_ARATH POGK_HUMAN SYFA_SULAC RS25_SULTO RFA2C_ORYSJ"
).split()


@pytest.fixture(scope="module")
def rows():
    return {row.id: row for row in predict(SEQUENCES, MODEL)}


def test_textbook_families(rows):
    assert {name: (rows[name].family, rows[name].subfamily) for name in NAMES} == NAMES


@pytest.mark.parametrize("name", NO_TFS)
def test_proteins_that_only_resemble_tfs_are_not_called(rows, name):
    row = rows[name]
    assert (row.tf_call, row.family, row.region_start, row.methyl_call) == ("no", None, None, None)


def test_no_probability_contradicts_its_call(rows):
    thresholds = MODEL.typed_card.thresholds
    for row in rows.values():
        assert (row.tf_probability >= thresholds["tf"]) == (row.tf_call == "yes")
        assert (row.dbp_probability >= thresholds["dbp"]) == (row.dbp_call == "yes")
        assert row.dbp_probability >= row.tf_probability


def test_the_listed_domains_give_the_family_and_bound_the_region(rows):
    rules = Rules(CATALOGUE.rules)
    for row in (row for row in rows.values() if row.tf_call == "yes"):
        domains = parse_domains(row.domains)
        assert rules.apply(domain.name for domain in domains).family == row.family
        assert row.region_start in [domain.start for domain in domains]
        assert row.region_end in [domain.end for domain in domains]
        assert domains == sorted(domains, key=lambda domain: domain.start)


def test_hmmsearch_finds_the_same_ends_and_evalues(tfpm, rows):
    card = json.loads(tfpm("card", "default", "--hmm", "domains.hmm").succeeded().out)
    size = str(card["catalogue"]["search_space_of_evalues"])
    names = ("HOXB13", "KLF4", "LacI", "NAGC_ECOLI", "RAV1_ARATH", "TBP_METJA")
    Path("in.fa").write_text(fasta_of((name, SEQUENCES[name]) for name in names))
    options = ["--max", "-Z", size, "-o", "report", "--domtblout", "hits"]
    subprocess.run(["hmmsearch", *options, "domains.hmm", "in.fa"], check=True)
    hits = [line.split() for line in Path("hits").read_text().splitlines() if line[0] != "#"]
    evalues = {(hit[0], hit[3], int(hit[17]), int(hit[18])): float(hit[12]) for hit in hits}
    for name in names:
        assert rows[name].domains
        for domain in parse_domains(rows[name].domains):
            assert evalues[name, *domain[:3]] == pytest.approx(domain.evalue, rel=0.1, abs=0)


def test_the_card_lists_what_can_be_named(tfpm):
    families = json.loads(tfpm("card", "default").succeeded().out)["families"]
    for family, subfamily in NAMES.values():
        assert family in families
        assert subfamily in (None, *families[family])
    assert "mTERF protein" not in families
    tfpm("card", "rgdc-svm", "--hmm", "none.hmm").refused("has no domain profiles")


@pytest.mark.parametrize(("name", "family"), [("COMK_BACSU", "ComK"), ("GFP", None)])
def test_a_proposal_alone_names_no_family(name, family):
    everywhere = [Proposal(guess, 1, 300) for guess in ("RFX", "Forkhead", "Sigma 70")]
    rule = Confirmer(CATALOGUE).examine(SEQUENCES[name], everywhere).rule
    assert (rule and rule.family) == family


def test_a_weak_hit_counts_only_where_its_family_was_proposed():
    finger = "YICAYCGKSFTRSSSLKRHMRIH"
    raised = [replace(profile, cutoff=100) for profile in CATALOGUE.profiles]
    confirmer = Confirmer(replace(CATALOGUE, profiles=raised))

    def family(proposal):
        rule = confirmer.examine(PROTEINS["insulin"] + finger, [proposal]).rule
        return rule and rule.family

    assert family(Proposal("C2H2 ZF", 105, 136)) == "C2H2 ZF"
    assert family(Proposal("C2H2 ZF", 1, 40)) is None
    assert family(Proposal("GATA", 105, 136)) is None


@settings(max_examples=20)
@given(st.integers(0, 200), st.integers(0, 200))
def test_a_domains_ends_move_with_it(before, after):
    (alone,) = parse_domains(predict(PROTEINS["LacI"], MODEL)[0].domains)
    flanked = PROTEINS["GFP"][:before] + PROTEINS["LacI"] + PROTEINS["GFP"][:after]
    (found,) = Confirmer(CATALOGUE).examine(flanked, []).domains
    assert (found.name, found.start - before, found.end - before) == alone[:3]
