"""The names that users build on in the Dutch pack, and the rules that its page shows."""

import re
from pathlib import Path

import pytest

import rulener
from rulener.inspection.examples import run_examples

PAGE = Path(__file__).parents[1] / "docs/packs/nl.md"
SAMPLES = re.findall(r"```\n(import nl\b.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)


@pytest.fixture(scope="module")
def pack():
    return rulener.load("nl")


def test_a_full_name_has_its_rule_and_parts(pack):
    [person] = pack.tag("Volgens Luc van den Bossche klopt dat.")
    assert (person.rule, person.parts) == ("nl.full_name", {"first": "Luc", "last": "van den Bossche"})


def test_a_compound_names_what_it_is_built_on(pack):
    [compound] = pack.tag("De VEV-voorzitter zwijgt.")
    assert (compound.label, compound.parts) == ("MISC", {"name": "VEV"})


@pytest.mark.parametrize("source", [sample for sample in SAMPLES if "example" in sample], ids=["context", "compound"])
def test_the_examples_on_the_page_pass(source):
    results = run_examples(rulener.compile(source))
    assert results.outcomes
    assert [outcome.differences for outcome in results.failures] == []


def test_the_page_leaves_out_guesses_only(pack):
    [source] = [sample for sample in SAMPLES if "without" in sample]
    text = "In Gent heeft niemand Tarvo Okkerzeel gezien."
    assert [entity.text for entity in pack.tag(text)] == ["Gent", "Tarvo Okkerzeel"]
    assert [entity.text for entity in rulener.compile(source).tag(text)] == ["Gent"]
