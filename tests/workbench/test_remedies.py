"""The changes to the rules that take one click, and the rules that match but lose."""

from pathlib import Path

import pytest

import rulener
from rulener.corpus import Span
from rulener.errors import RulenerError
from rulener.progress import quietly
from rulener.workbench.drafts import Draft, LoadOptions
from rulener.workbench.labels import PageLabels, with_keys
from rulener.workbench.memory import WorkbenchMemory
from rulener.workbench.runner import DraftRunner

NAMES = """\
rule person: PER("Fiona" Cap)
rule opening: ^ MISC("Yesterday" Cap)
phase longer
rule paper: ORG(Cap "Daily")  # a comment
rule town: LOC("Oslo")

# This links them.
phase links
rule seen: what:<_> "in" where:<LOC> -> SEEN
"""
TEXT = "Fiona Apple read the Apple Daily. We like Apple in Oslo. Yesterday Apple fell. Buy Pear or Apple."


def remedy(kind, before, label="", name="", words="Apple", text=TEXT):
    """Saves the change for the words after `before`, and gives the entities."""
    start = text.index(before + words) + len(before)
    runner, draft = DraftRunner(LoadOptions(), quietly), Draft(str(Path("my.rules").resolve()))
    for path, changed in runner.remedy(draft, text, Span(start, start + len(words), label), kind, name).items():
        Path(path).write_text(changed)
    return " ".join(f"{one.text}/{one.label}" for one in rulener.load("my.rules").tag(text))


def test_always_leaves_longer_names_and_a_second_choice_replaces_the_first():
    Path("my.rules").write_text(NAMES)
    found = "Fiona Apple/PER Apple Daily/ORG Apple/{0} Oslo/LOC Yesterday Apple/MISC Apple/{0}"
    assert remedy("always", "like ", "FRUIT") == found.format("FRUIT")
    assert [fact.text for fact in rulener.load("my.rules").tag(TEXT).facts] == ["Apple in Oslo"]
    assert remedy("always", "like ", "ORG") == found.format("ORG")
    assert (
        "FRUIT" not in Path("my.rules").read_text()
        and "# This links them.\nphase links" in Path("my.rules").read_text()
    )
    assert "Pear/ORG" in remedy("always", "Buy ", "ORG", words="Pear")
    assert remedy("always", "like ", "FRUIT").endswith("Pear/ORG Apple/FRUIT")
    assert 'list always_org = ["Pear"]' in Path("my.rules").read_text()


def test_always_mends_a_name_that_is_caught_in_a_wrong_longer_one():
    Path("my.rules").write_text(NAMES)
    assert (
        remedy("always", "Yesterday ", "ORG")
        == "Fiona Apple/PER Apple Daily/ORG Apple/ORG Oslo/LOC Apple/ORG Apple/ORG"
    )
    assert "Apple/ORG" not in remedy("always", "Yesterday ", "FRUIT")


def test_never_here_anywhere_and_back_again():
    Path("my.rules").write_text('rule word: X("Apple") rule person: PER("Fiona" Cap) phase later')
    assert remedy("not here", "like ") == "Fiona Apple/PER Apple/X Apple/X Apple/X"
    assert remedy("never", "or ") == "Fiona Apple/PER"
    assert Path("my.rules").read_text().endswith("phase later\n")
    assert remedy("always", "like ", "ORG") == "Fiona Apple/PER" + " Apple/ORG" * 4
    assert "veto" not in Path("my.rules").read_text()


def test_a_remedy_that_would_not_work_is_refused():
    Path("my.rules").write_text('veto mine: _("Apple")')
    with pytest.raises(RulenerError, match="no simple change"):
        remedy("always", "like ", "ORG")


def test_an_example_is_one_sentence_and_can_say_that_there_is_no_entity():
    remedy("example", "Dr ", words="Pepper", text='Hello. Dr Pepper is "big" in Oslo. Bye.')
    assert Path("my.rules").read_text().endswith('example "Dr Pepper is \\"big\\" in [Oslo](LOC)."\n')
    with pytest.raises(RulenerError, match="brackets"):
        remedy("example", "in ", "LOC", words="Oslo", text="See [this](URL) in Oslo")


def losses(text):
    (found,) = DraftRunner(LoadOptions(), quietly).findings(Draft(str(Path("my.rules").resolve())), [text])
    return [f"{loss.rule} to {loss.rival}" for loss in found.losses]


@pytest.mark.parametrize(
    ("rules", "loss"),
    [
        ('rule a: A("b") rule mine: X("b")', "[b](A) from a"),
        ('rule a priority 3: A("a b") rule mine priority -1: X("b")', "[a b](A) from a"),
        ('rule a: A("b") phase two rule mine: X("b")', "[b](A) from a"),
        ('rule a: A("a b") phase two rule mine: X("b"; n = 1)  # why\n\nrule c: C("c")', "[a b](A) from a"),
        ('rule mine: X("b") phase two rule a priority 2: A("b c")', "[b c](A) from a"),
    ],
)
def test_a_rule_that_loses_is_found_and_can_be_made_to_win(rules, loss):
    Path("my.rules").write_text(rules)
    assert losses("a b c") == [f"mine to {loss}"]
    assert "b/X" in remedy("win", "a ", "X", "mine", "b", "a b c")
    assert not [one for one in losses("a b c") if one.startswith("mine")]


@pytest.mark.parametrize(
    "rules",
    ['rule a: A(Lower+) rule b: A("b")', 'rule a: A("b") phase two rule b: B("a" <A>) rule c: _(<_>; n = 1)'],
)
def test_a_match_within_an_entity_that_is_as_good_or_built_on_it_is_no_loss(rules):
    Path("my.rules").write_text(rules)
    assert losses("a b c") == []


def test_a_label_keeps_its_key_while_others_come_and_go():
    pack = list("ABCDEFGHIJ")
    keys = with_keys([], ["MINE", *pack], ["MINE"])
    assert keys == ["MINE", *"ABCDEFGH"]
    for typed in ("C1", "CIT", "CITY"):
        keys = with_keys(keys, [typed, "MINE", *pack], [typed, "MINE"])
        assert keys == ["MINE", *"ABCDEFG", typed]


def test_the_labels_in_use_differ_in_colour_however_many_a_pack_has():
    labels, of_pack = PageLabels(WorkbenchMemory("./none.json")), [f"PACK_{number}" for number in range(40)]
    for own in (["A"], ["A", "B", "C"]):
        labels.note_rules({"own": own, "others": of_pack, "facts": []})
        labels.note_found(of_pack[: len(own)])
        hues = labels.view(["GOLD"])["hues"]
    assert len({hues[label] for label in [*own, "GOLD", *of_pack[:3]]}) == 7
