"""A model is never worse than the rules or a dictionary, and loses no name that cuts through a token."""

import warnings
from random import Random

import pytest

import rulener
from rulener.corpus import Document, InputWarning, Span
from rulener.learn.examples import prepare
from rulener.learn.learners import Learner
from rulener.learn.training import train, train_on
from rulener.learn.trimming import Trimmer
from tests.learn.town_news import NEW, NEW_NAMES, documents, marked_news, names


def words(count, letters="bdgklmnprstaeiou", length=6):
    random = Random(0)
    return ["".join(random.choices(letters, k=length)) for _ in range(count)]


def tagged(marked, text):
    return names(rulener.compile("", model=train(rulener.compile(""), documents(marked))).tag(text))


def test_with_few_labels_the_packs_finds_stay(with_pack):
    pack = 'rule person: "mayor" PER(Cap Cap) rule firm: ORG(Cap "Holdings") rule town: "in" LOC(Cap)'
    plain = [f"Today {word.title()} was on the radio." for word in words(20)]
    model, choice = train_on(prepare(with_pack(pack=pack), documents(plain + marked_news(2))), Learner.CRF)
    assert choice.model.f1 >= choice.rules.f1 > 0
    assert names(with_pack(model=model, pack=pack).tag(NEW)) == NEW_NAMES


def test_one_sentence_leaves_the_pack_as_good_as_it_was(with_pack):
    model, choice = train_on(prepare(with_pack(), documents(["Then [Bo](LOC) met [Al](ORG) and Cy."])), Learner.CRF)
    assert choice is None
    assert set(NEW_NAMES[1:]) <= set(names(with_pack(model=model).tag(NEW)))


def test_a_pack_that_the_labels_contradict_is_dropped_with_its_vetoes(with_pack):
    pack = 'rule wrong: LOC(Cap) "Holdings" rule also_wrong: ORG("Monday") veto no_mayors: "mayor" _(Cap Cap)'
    model, choice = train_on(prepare(with_pack(pack=pack), documents(marked_news(30))), Learner.CRF)
    assert choice.ignores_pack
    assert names(with_pack(model=model, pack=pack).tag(NEW)) == NEW_NAMES
    own_veto = 'import xx veto mine: PER("Quilla Wexmor")'
    assert names(with_pack(own_veto, model, pack).tag(NEW)) == NEW_NAMES[1:]


def test_names_that_only_memory_can_tell_are_found_as_a_dictionary_would():
    random, every = Random(0), words(24)
    rows = [random.sample(every, 8) for _ in range(40)]
    marked = [" ".join(f"[{word}](TERM)" if word in every[:8] else word for word in row) for row in rows]
    _, choice = train_on(prepare(rulener.compile(""), documents(marked)), Learner.TREE, select=1)
    assert choice.model.f1 == choice.dictionary.f1 == 1


def test_a_large_corpus_is_fitted_once(monkeypatch):
    monkeypatch.setattr("rulener.learn.validation._MOST_TOKENS_REFITTED", 100)
    monkeypatch.setattr("rulener.learn.validation._TOKENS_HELD_OUT_FOR_GOOD", 150)
    model, choice = train_on(prepare(rulener.compile(""), documents(marked_news())), Learner.CRF)
    assert 54 <= len(choice.final_fit.training_set.examples) < 60
    assert names(rulener.compile("", model=model).tag(NEW)) == NEW_NAMES


def test_names_that_end_at_a_hyphen_are_learned():
    marked = [f"a [{a}](DRUG)-induced rash after [{b}](DRUG)-[{a}](DRUG) use" for a, b in zip(*[iter(words(40))] * 2)]  # noqa: B905
    assert tagged(marked, "a foo-induced rash after bar-baz use") == [("foo", "DRUG"), ("bar", "DRUG"), ("baz", "DRUG")]


def test_names_without_their_endings_and_particles_are_learned():
    stems = words(40, "אגדוזחטכנסעפ")
    marked = [f"הוא גר ב[{a}](LOC) ופגש [{b}](PER)ים היום" for a, b in zip(stems[:20], stems[20:], strict=True)]
    assert tagged(marked, "הוא גר בקרשת ופגש צקרים היום") == [("קרשת", "LOC"), ("צקר", "PER")]


def test_one_stray_label_inside_a_word_trims_no_other_word():
    trimmer = Trimmer.learn([], [("Rotterdam", 1), ("Paris", 0)])
    assert trimmer.trimmed("Amsterdam", (0, 9), (0, 9)) == (0, 9)
    assert trimmer.trimmed("Rotterdam", (0, 9), (0, 9)) == (0, 8)


def test_names_in_a_script_without_spaces_are_learned():
    towns = words(31, "山川田林石水火木金土日月", 2)
    marked = [f"他住在[{town}市](LOC)已经{n}年。" for n, town in enumerate(towns[:30])]
    assert tagged(marked, f"他住在{towns[30]}市已经5年。") == [(towns[30] + "市", "LOC")]


def test_names_that_cannot_be_learned_are_reported():
    nested = Document(1, "The Vell Bank", [Span(4, 13, "ORG"), Span(4, 8, "LOC")], file="a.jsonl", line=3)
    with pytest.warns(InputWarning, match=r"a\.jsonl:3: names that overlap .*\(1 in all\), such as 'Vell'"):
        prepare(rulener.compile(""), [nested])
    with warnings.catch_warnings(action="error"):
        prepare(rulener.compile(""), documents(marked_news(3)))


def test_two_of_the_users_finds_in_one_token_both_stay(model):
    engine = rulener.compile('list club = ["Ajax", "Twente"] pieces rule club: CLUB(@club)', model=model)
    assert names(engine.tag("Ajax-Twente")) == [("Ajax", "CLUB"), ("Twente", "CLUB")]
