"""Every shipped pack, with and without its optional rules, keeps the promises in docs/packs."""

from functools import cache
from pathlib import Path

import pytest

import rulener
from rulener.corpus import Span
from rulener.corpus.scoring import Scores
from rulener.inspection.examples import run_examples
from rulener.inspection.warnings import find_warnings
from tests.marking import MARK

ROOT = Path(__file__).parents[1]
PACKS = sorted(path.parent.name for path in ROOT.glob("rules/*/pack.rules") if path.parent.name != "pii")
OPTIONAL = [
    path for pack in PACKS for name in ("products", "relative") for path in ROOT.glob(f"rules/{pack}/{name}.rules")
]
RULE_SETS = [*PACKS, *(".".join(path.with_suffix("").parts[-2:]) for path in OPTIONAL), "pii"]

load = cache(rulener.load)


@cache
def examples(name):
    return run_examples(load(name))


def test_the_four_languages_ship():
    assert {"en", "hu", "nl", "tl"} <= set(PACKS)


@pytest.mark.parametrize("name", RULE_SETS)
def test_examples_pass(name):
    assert examples(name).outcomes
    assert {outcome.example.marked: outcome.differences for outcome in examples(name).failures} == {}


@pytest.mark.parametrize("name", RULE_SETS)
def test_an_example_exercises_every_rule(name):
    assert [rule.name for rule in examples(name).unexercised] == []


@pytest.mark.parametrize("name", RULE_SETS)
def test_no_warnings(name):
    engine = load(name)
    assert [str(warning) for warning in find_warnings(engine.rules, engine.source)] == []


@pytest.mark.parametrize("pack", PACKS)
def test_labels(pack):
    labels = {"PER", "ORG", "LOC", "MISC", "DATE", "TIME", "MONEY", "PERCENT", "NUMBER"}
    assert set(load(pack).rules.labels) == labels
    assert set(load(f"{pack}.products").rules.labels) == labels | {"PRODUCT"}


@pytest.mark.parametrize("pack", PACKS)
def test_lists_that_every_pack_has(pack):
    lists = load(pack).rules.lists
    for name in ("first_name", "surname", "place", "company", "title"):
        assert lists[f"{pack}.{name}"].names


def test_every_list_file_says_what_it_is():
    files = list(ROOT.glob("gazetteers/*/*.txt"))
    assert files
    assert [file for file in files if not file.read_text(encoding="utf-8").startswith("# ")] == []


def marked_spans(sample):
    markup = 0
    for mark in MARK.finditer(sample):
        start = mark.start() - markup
        yield Span(start, start + len(mark[1]), mark[2])
        markup += len(mark[0]) - len(mark[1])


@pytest.mark.parametrize("path", sorted(ROOT.glob("tests/samples/*/*.txt")), ids=lambda p: f"{p.parent.name}-{p.stem}")
def test_f1_on_a_sample(path):
    sample = path.read_text(encoding="utf-8")
    scores = Scores()
    scores.add(marked_spans(sample), load(path.parent.name).tag(MARK.sub(r"\1", sample)))
    assert scores.overall.f1 >= 0.9


def test_a_name_that_is_taken_off_a_list_is_not_found_by_that_list():
    engine = rulener.compile('import en list en.company -= ["Netflix"] list en.first_name -= ["Susan"]')
    assert [entity.text for entity in engine.tag("Netflix, Susan and me")] == []


def test_a_line_full_of_capitalised_words_gives_no_long_name():
    row = "Quenby Orvella Bank Tarnby Airport Festival Maria Okafor " * 20
    assert max(len(entity.text.split()) for entity in load("en").tag(row)) <= 16
