"""The names that users build on in the Dutch pack."""

import pytest

import rulener
from rulener.inspection.examples import run_examples

IN_A_PHASE_OF_THE_PACK = """
import nl
list nl.place += ["Zonderdorp"]

phase nl.context
rule beekeeper: "imker" PER(Cap last:nl.surname)
  example "Dat is imker [Wodan de Zwerm](PER) uit [Zonderdorp](LOC)."
"""
WITHIN_A_COMPOUND = """
import nl
rule organisation_in_compound: ORG(@nl.company) ~ "-" ~ Lower
  example "De [VEV](ORG)-voorzitter zwijgt."
"""


@pytest.fixture(scope="module")
def pack():
    return rulener.load("nl")


def test_a_full_name_has_its_rule_and_parts(pack):
    [person] = pack.tag("Volgens Luc van den Bossche klopt dat.")
    assert (person.rule, person.parts) == ("nl.full_name", {"first": "Luc", "last": "van den Bossche"})


def test_a_compound_names_what_it_is_built_on(pack):
    [compound] = pack.tag("De VEV-voorzitter zwijgt.")
    assert (compound.label, compound.parts) == ("MISC", {"name": "VEV"})


@pytest.mark.parametrize("source", [IN_A_PHASE_OF_THE_PACK, WITHIN_A_COMPOUND], ids=["context", "compound"])
def test_rules_build_on_its_lists_macros_and_phases(source):
    results = run_examples(rulener.compile(source))
    assert results.outcomes
    assert [outcome.differences for outcome in results.failures] == []


def test_without_guess_leaves_out_guesses_only(pack):
    text = "In Gent heeft niemand Tarvo Okkerzeel gezien."
    assert [entity.text for entity in pack.tag(text)] == ["Gent", "Tarvo Okkerzeel"]
    assert [entity.text for entity in rulener.compile("import nl without guess").tag(text)] == ["Gent"]
