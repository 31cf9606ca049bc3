import re

import pytest

import rulener

RULES = """
import en.negation
list problem = ["fever", "cough", "chest pain", "rash", "non-Hodgkin lymphoma", "pain free"] ignore case
rule problem: PROBLEM(@problem)
rule drug: DRUG("aspirin")
"""


@pytest.fixture(scope="module")
def engine():
    return rulener.compile(RULES, given_labels=["PER"])


@pytest.mark.parametrize(
    "marked",
    [
        "Denies [fever](Denies) or [chest pain](Denies), but has a cough.",
        "No [rash](No). Fever persists; [chest pain](ruled out) was ruled out.",
        "We ruled out [chest pain](ruled out). She doesn't take [aspirin](doesn't).",
        "[Fever](absent) and [rash](absent) are absent, and cough is not absent.",
        "A [rash](not seen) was not seen, cough remains.",
        "Fever cannot be ruled out. We cannot exclude rash. Cough has not been ruled out.",
        "No change in the cough. Not only fever. Item no. 5 is rash.",
        "[Fever](no): no\nCough: yes\n[Rash](none) - none\nChest pain: severe",
        "[Fever](No)? No  Cough? Yes",
        "[Fever](no): no  Cough: yes",
        "Cough: no [fever](no) with it",
        "No [fever](No)\nPlan: aspirin",
        "No [rash](No), and she has a cough. No cause for the fever.",
        "No [fever](No), without [rash](without). Non-Hodgkin lymphoma, [fever](free) free and [pain free](free).",
        "Negative for [fever](Negative for), positive for cough.",
    ],
)
def test_what_is_denied_and_by_which_cue(engine, marked):
    mark = re.compile(r"\[(.*?)\]\((.*?)\)")
    text = mark.sub(r"\1", marked)
    found = [one for one in engine.tag(text) if one.label in ("PROBLEM", "DRUG")]
    assert [(one.text, one.values["cue"]) for one in found if one.values["negated"]] == mark.findall(marked)
    assert all(one.values == {"negated": False} for one in found if not one.values["negated"])


def test_only_the_users_entities_get_the_values(engine):
    text = "No fever in Leeds on 3 May 2031, nor in zed."
    found = engine.tag(text, entities=[(text.index("zed"), len(text) - 1, "PER")])
    assert [(one.label, one.values.get("negated")) for one in found] == [
        ("PROBLEM", True),
        ("LOC", None),
        ("DATE", None),
        ("PER", True),
    ]


def test_entities_of_later_phases_get_the_values_before_a_rule_reads_them():
    rules = """
        import en.negation
        phase findings
        rule problem: PROBLEM("fever" | "cough")
    """
    text = "Denies fever, but has a cough."
    assert [one.values["negated"] for one in rulener.compile(rules).tag(text)] == [True, False]
    found = rulener.compile(rules + "phase relations rule has: p:<PROBLEM> -> HAS(if not p.negated)").tag(text)
    assert [fact.text for fact in found.facts] == ["cough"]
    found = rulener.compile(rules + 'phase mine rule doubt: "Denies" _(<PROBLEM>; negated = false)').tag(text)
    assert [one.values["negated"] for one in found] == [False, False]
