"""Every shipped pack, with and without its optional rules, keeps the promises in docs/packs."""

import re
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
PACKS = sorted(path.parent.name for path in ROOT.glob("rules/??/pack.rules"))
LANGUAGES = [pack for pack in PACKS if pack != "xx"]
OPTIONAL = [
    path for pack in PACKS for name in ("products", "relative") for path in ROOT.glob(f"rules/{pack}/{name}.rules")
]
RULE_SETS = [*PACKS, *(".".join(path.with_suffix("").parts[-2:]) for path in OPTIONAL), "pii"]

load = cache(rulener.load)


@cache
def examples(name):
    return run_examples(load(name))


def test_the_languages_ship():
    assert {"de", "en", "es", "fr", "hu", "nl", "tl"} <= set(LANGUAGES)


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


@pytest.mark.parametrize("pack", LANGUAGES)
def test_every_language_has_the_lists_that_the_manual_names(pack):
    page = (ROOT / "docs/packs/README.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (`.*?`) \|", page.partition("## Lists")[2].partition("\n## ")[0], re.MULTILINE)
    names = re.findall(r"\w+", " ".join(rows))
    assert len(names) > 20
    assert [name for name in names if not load(pack).rules.lists[f"{pack}.{name}"].names] == []


@pytest.mark.parametrize("pack", LANGUAGES)
def test_every_language_has_the_same_files(pack):
    rules = {"pack", "lists", "amounts", "context", "memory", "guess", "products", "relative"}
    grammars = {"lists", "words", "persons", "organisations", "places", "amounts", "dates"}
    assert rules <= {path.stem for path in ROOT.glob(f"rules/{pack}/*.rules")}
    assert grammars <= {path.stem for path in ROOT.glob(f"grammars/{pack}/*.rules")}


@pytest.mark.parametrize(
    ("change", "text", "names"),
    [
        ('en.dictionary_word += ["tavrin"]', "Hello Tavrin", []),
        ('en.common_word += ["tavrin"]', "Hello Tavrin", []),
        ('en.dictionary_word -= ["teapot"]', "Hello Teapot", ["Teapot"]),
        ('en.familiar_place += ["quenby"]', "quenby is nice", ["quenby"]),
        ('hu.famous_person += ["zelmanov"]', "sokat olvasott zelmanovról", ["zelmanovról"]),
        ('tl.demonym += ["Kalvorano"]', "Kalvorano", ["Kalvorano"]),
    ],
)
def test_a_list_with_two_names_changes_under_either(change, text, names):
    engine = rulener.compile(f"import {change[:2]} list {change}")
    assert [entity.text for entity in engine.tag(text)] == names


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
