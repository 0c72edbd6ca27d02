"""The catalogue's tables agree with each other, the models and the manual; and its build works."""

import pytest
from conftest import DATA, PROTEINS, ROOT
from pyhmmer.plan7 import Background, Builder

from tfpm_core import load_model
from tfpm_core.annotation.catalogue import catalogue_of
from tfpm_core.annotation.hmms import AMINO, digitise
from tfpm_core.annotation.rules import Rules
from tfpm_core.io.sources import read_proteins
from training.catalogue import page
from training.catalogue.cutoffs import find_rivals
from training.catalogue.guides import Guide
from training.catalogue.members import Picker
from training.catalogue.pool import Candidate
from training.catalogue.searching import Hit, Targets
from training.catalogue.tables import Definition, read_definitions, read_rules
from training.default.corpus import Entry
from training.default.labels import label

RULES = read_rules()
ROLES = {definition.domain: definition.role for definition in read_definitions()}


def test_the_rules_use_only_defined_domains_and_every_companion_and_marker():
    used = {name for rule in RULES for need in rule.needs for name in need.any_of}
    assert used <= set(ROLES)
    assert {name for name, role in ROLES.items() if role != "dna"} <= used


def test_no_rule_is_hidden_by_one_above_it():
    table = Rules(RULES)
    for rule in RULES:
        domains = [need.any_of[0] for need in rule.needs for _ in range(need.count)]
        assert table.apply(domains) == rule


def test_every_family_needs_a_dna_binding_domain():
    for rule in (rule for rule in RULES if rule.call != "no"):
        assert any(all(ROLES[name] == "dna" for name in need.any_of) for need in rule.needs), rule


@pytest.mark.parametrize("model", ["default", ROOT / "benchmarks/held_out.onnx"])
def test_the_models_hold_the_tables_as_they_are_now(model):
    catalogue = catalogue_of(load_model(model))
    assert catalogue.rules == RULES
    assert {(one.name, one.role) for one in catalogue.profiles} <= set(ROLES.items())
    assert load_model(model).card["families"] == catalogue.families()


def test_the_manual_shows_the_bundled_catalogue():
    assert page.PAGE.read_text().endswith(page.MARK + page.tables_of(catalogue_of(load_model())))


def build(tmp_path, members="", without=()):
    sequences = PROTEINS | {one.id: one.sequence for one in read_proteins(DATA / "families.fasta")}
    pool = [Candidate(name, "", sequence, True) for name, sequence in sequences.items()]
    targets = Targets(pool, set(sequences).difference(without), tmp_path)
    seed, _, _ = Builder(AMINO).build(digitise(PROTEINS["HOXB13"][216:273]), Background(AMINO))
    definition = Definition("Homeobox", "dna", "", (), members, 0, 0, "")
    return Picker(targets).build(definition, [Guide(seed, None)])


def test_a_seed_grows_into_a_profile_of_its_family(tmp_path):
    family = build(tmp_path)
    assert family.hmm.M == 57
    assert family.members >= {"HOXB13", "Antp", "PAX6", "POU5F1"}
    # Ceramide synthases are no TFs, but they do have a homeodomain.
    others = {"HAT4_ARATH", "STM_ARATH", "WUS_ARATH", "CERS2_HUMAN"}
    assert family.members <= {"HOXB13", "Antp", "PAX6", "POU5F1", *others}


def test_a_held_out_protein_is_no_member_even_of_a_cached_search(tmp_path):
    assert "HOXB13" in build(tmp_path).members
    assert "HOXB13" not in build(tmp_path, without=["HOXB13"]).members
    assert "HOXB13" not in build(tmp_path, members="not ^HOX").members
    assert build(tmp_path, members="^HOX").members == {"HOXB13"}
    assert build(tmp_path, members="^HOX", without=["HOXB13"]) is None


def test_a_rival_is_a_domain_that_wins_the_same_place():
    def hit(protein, start, bits):
        return Hit(protein, start, start + 50, bits, bits, 0, 0, 0)

    rivals = find_rivals(
        {
            "MarR": [hit(0, 0, 30), hit(1, 0, 22), hit(2, 0, 60)],
            "ROK": [hit(0, 5, 80), hit(1, 5, 70)],
            "Receiver": [hit(2, 100, 90)],
        }
    )
    assert rivals == {"MarR": {"ROK": 30}, "ROK": {}, "Receiver": {}}


@pytest.mark.parametrize(
    ("domains", "lists", "tf", "family"),
    [
        (["POU", "Homeobox"], [], True, "Homeodomain,POU"),
        (["HTH_MarR", "ROK"], [], True, "ROK"),
        (["Myb"], [], None, None),
        (["Myb"], ["lambert_tf"], True, "Myb/SANT"),
        (["Myb", "SWIRM"], [], False, None),
        (["TBP"], ["lambert_tf"], False, None),
    ],
)
def test_training_labels_follow_the_rules(domains, lists, tf, family):
    hits = [(0, name, 100 * at, 100 * at + 60, 50.0, True) for at, name in enumerate(domains)]
    (example,) = label([Entry("M" * 300, lists=lists)], hits, [0])
    assert (example.tf, example.family) == (tf, family)
