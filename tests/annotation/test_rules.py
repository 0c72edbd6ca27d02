from hypothesis import given
from hypothesis import strategies as st

from tfpm_core.annotation.rules import Need, Rule, Rules

MYB, RECEIVER, SWIRM = Need(("Myb", "G2-like")), Need(("Receiver",)), Need(("SWIRM",))
RULES = Rules(
    [
        Rule("remodeller", "", (MYB, SWIRM), "no"),
        Rule("Myb/SANT", "MYB", (Need(MYB.any_of, count=2),), "maybe"),
        Rule("Myb/SANT", "ARR-B", (MYB, RECEIVER), "yes"),
        Rule("Myb/SANT", "MYB_related", (MYB,), "maybe"),
    ]
)


def test_the_first_rule_that_is_met_applies():
    assert RULES.apply(["Myb"]).subfamily == "MYB_related"
    assert RULES.apply(["Myb", "G2-like"]).subfamily == "MYB"
    assert RULES.apply(["Receiver", "G2-like"]).subfamily == "ARR-B"
    assert RULES.apply(["Myb", "Myb", "SWIRM"]).call == "no"
    assert RULES.apply(["Receiver", "SWIRM"]) is None


def test_only_domains_that_could_change_the_rule_are_asked_for():
    assert RULES.deciding(["Myb"]) == {"SWIRM", "G2-like", "Receiver"}
    assert RULES.deciding(["Myb", "Myb"]) == {"SWIRM"}
    assert RULES.deciding(["Receiver"]) == set()


@given(st.lists(st.sampled_from(["Myb", "G2-like", "Receiver", "SWIRM"])), st.data())
def test_a_domain_that_is_not_asked_for_changes_nothing(others, data):
    found = ["Myb", *data.draw(st.lists(st.sampled_from(["Myb", "Receiver"])))]
    unasked = [name for name in others if name not in {*found, *RULES.deciding(found)}]
    assert RULES.apply([*unasked, *found]) == RULES.apply(found)
