"""The starter pack learns an invented language, in which a name takes an ending after "vu"."""

import random

import pytest

import rulener
from rulener.corpus.documents import Document
from rulener.induction.labels.names import NameLabeller
from rulener.induction.labels.nouns import find_nouns
from tests.induction import invented

PLACES = ["Portugal", "Budapest", "Amsterdam", "Senegal", "Vietnam", "Dublin", "Lissabon", "Nepal"]
PEOPLE = ["Maria Kowalski", "Peter Schmidt", "Anna Rossi", "Carlos Petrov"]
SENTENCES = [
    "Ke zolu {place} tami nuvo.",
    "Tami nuvo vu {place}ssa, ke zolu.",
    "Zolu ke Vojda {person} tami, ke vojda nuvo.",
    "Nuvo ke Banco zi {unknown} tami, ke banco zolu.",
    "Ke tami {person} po {place} nuvo.",
    "Ke zolu {place}ish banco, ke {place}ish vojda.",
    "Ke tami ul. {unknown} zolu, ke ul. 7 nuvo.",
]


@pytest.fixture(scope="module")
def taught():
    chance = random.Random(0)

    def sentence():
        choices = {"place": PLACES, "person": PEOPLE, "unknown": invented.NAMES["LOC"]}
        return chance.choice(SENTENCES).format(**{key: chance.choice(own) for key, own in choices.items()})

    filler = "Ke " + " ".join(invented.SYLLABLES[:44] * 8) + ". "  # the function words
    documents = [Document(number, filler + " ".join(sentence() for _ in range(12))) for number in range(20)]
    proposal, notes = invented.learn(rulener.load("xx"), documents, raw=True)
    return proposal.engine(), notes


def test_the_lists_of_the_starter_are_filled(taught):
    engine, notes = taught
    lists = {name: set(one.names) for name, one in engine.rules.lists.items()}
    assert lists["xx.ending"] == {"ssa"}  # and not the ending of the adjectives
    assert lists["xx.link"] == {"&", "zi"}
    assert "Vojda" in lists["xx.title"]
    assert "ul." in lists["xx.abbreviation"]
    assert {"zolu", "tami"} <= lists["xx.common_word"]
    assert any("endings 1" in note for note in notes)


@pytest.mark.parametrize(
    ("text", "name", "label"),
    [
        ("Tami nuvo vu Belgradssa.", "Belgradssa", "LOC"),
        ("Zolu ke Vojda Quendelik tami.", "Quendelik", "PER"),
        ("Nuvo ke Universidad zi Quorvella tami.", "Universidad zi Quorvella", "ORG"),
    ],
)
def test_what_was_learned_holds_for_names_that_the_corpus_lacks(taught, text, name, label):
    assert [(entity.text, entity.label) for entity in taught[0].tag(text)] == [(name, label)]


@pytest.mark.parametrize("has_capitals", [True, False])
def test_nouns_are_told_from_names_only_where_they_have_capitals(has_capitals):
    chance = random.Random(0)
    verbs = [word.lower() for word in invented.NAMES["PER"][:600]]
    nouns = [(word if has_capitals else word.lower()) + "ung" for word in invented.NAMES["LOC"][:200]]
    known, unknown = invented.NAMES["LOC"][200:400], invented.NAMES["LOC"][400:500]
    sentences = (
        f"Es {chance.choice(verbs)} die {chance.choice(nouns)} in {chance.choice(known * 3 + unknown)} {verb}."
        for verb in verbs * 2
    )
    seed = rulener.compile("list town = given rule town: LOC(@town)", lists={"town": known})
    found = find_nouns(invented.running_text(seed, sentences))
    assert len(set(found.words) & set(nouns)) > 150 if has_capitals else not found.chances
    assert not set(found.words) & set(unknown)
    assert ("ung" in found.endings) == has_capitals


def test_a_weak_guess_is_switched_off(monkeypatch):
    honest = NameLabeller._probability

    def doubting(self, label, is_sure):
        return honest(self, label, is_sure) * is_sure[:, None]

    monkeypatch.setattr(NameLabeller, "_probability", doubting)
    sentence = (
        " po ".join(PLACES)
        + " tami, ke Novak zolu, ke Fischer po, ke Ivanov po, ke Bianchi tami "
        + " po ".join(PEOPLE)
    )
    proposal, _ = invented.learn(
        rulener.load("xx"), [Document(n, f"Ke {n} zolu {sentence}") for n in range(6)], raw=True
    )
    assert "import xx without one_name" in proposal.text()
