import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import pairwise
from random import Random

import pytest

import rulener
from rulener.corpus import Document
from rulener.learn.learners import Learner
from rulener.learn.metadata import ModelWarning
from rulener.learn.storage import ModelError
from rulener.learn.training import train
from tests.learn.town_news import NEW, NEW_NAMES, PACK, documents, marked_news, names


@pytest.mark.parametrize("learner", Learner)
def test_each_learner_finds_names_that_it_has_not_seen(learner):
    model = train(rulener.compile(""), documents(marked_news(25)), learner)
    found = rulener.compile("", model=model).tag(NEW)
    assert names(found) == NEW_NAMES
    assert all(e.rule == "model" and 0.4 <= e.confidence < 1 and NEW[e.start : e.end] == e.text for e in found)


@pytest.mark.parametrize("learner", Learner)
def test_one_sentence_with_one_name_is_enough_to_train_on(learner):
    model = train(rulener.compile(""), documents(["We met [Quilla](PER) today."]), learner)
    assert names(rulener.compile("", model=model).tag("We met Quilla today.")) == [("Quilla", "PER")]


@pytest.mark.parametrize("letters", ["bdgklmnprst", "אבגדהוזחטכל"])
def test_names_need_no_capitals(letters):
    random = Random(0)
    words = ["".join(random.choices(letters, k=6)) for _ in range(81)]
    marked = [f"take [{drug}](DRUG) with {food} daily" for drug, food in zip(words[:40], words[40:80], strict=True)]
    engine = rulener.compile("", model=train(rulener.compile(""), documents(marked)))
    assert names(engine.tag(f"take {words[80]} with water daily")) == [(words[80], "DRUG")]


def test_the_same_corpus_gives_the_same_file(model):
    assert train(rulener.compile(""), documents(marked_news())).to_bytes() == model.to_bytes()


def test_the_users_own_finds_are_neither_moved_nor_stretched(model):
    found = rulener.compile('rule mine: CODE("Wexmor") | ORG("Yothby")', model=model).tag(NEW)
    assert [(e.text, e.label, e.confidence) for e in found if e.rule == "mine"] == [
        ("Wexmor", "CODE", None),
        ("Yothby", "ORG", None),
    ]
    assert names(found)[-1] == ("Xandry Holdings", "ORG")
    assert all(one.end <= other.start for one, other in pairwise(found))


def test_entities_that_were_passed_in_are_final(model):
    start = NEW.index("Yothby")
    found = rulener.compile("", model=model, given_labels=["PER"]).tag(NEW, entities=[(start, start + 6, "PER")])
    assert (found[1].text, found[1].label, found[1].rule) == ("Yothby", "PER", "given")


def test_vetoes_hold_for_the_model(model):
    engine = rulener.compile('veto a: LOC("Yothby") veto b: _("Xandry Holdings") veto c: PER("Quilla")', model=model)
    assert names(engine.tag(NEW)) == NEW_NAMES[:1]


def test_a_higher_threshold_keeps_a_subset(model):
    text = NEW + " They like Zorvex. A Blimmet Hoxley went to Grunt and Vell. Kip Holdings Marsh."
    found = [set(rulener.compile("", model=model, threshold=least).tag(text)) for least in (0, 0.4, 0.9, 1)]
    assert found[0] > found[2] > found[3] == set()
    assert found[0] >= found[1] >= found[2]


@pytest.mark.parametrize("threshold", [-0.1, 80, float("nan")])
def test_a_threshold_is_a_confidence(model, threshold):
    with pytest.raises(rulener.RulenerError, match="from 0 to 1"):
        rulener.compile("", model=model, threshold=threshold)


def test_a_threshold_needs_a_model():
    with pytest.raises(rulener.RulenerError, match="no model"):
        rulener.compile("", threshold=0.5)


@pytest.mark.parametrize("text", ["", " \n\n ", "Quilla", "-", "a-Bo", "\ud800 Bo\0", "Bo " * 2000, "Bo\n\nVan\n\n"])
def test_odd_texts_give_sound_entities(model, text):
    found = rulener.compile("", model=model, threshold=0).tag(text)
    assert all(e.text and e.text == text[e.start : e.end] and "\n\n" not in e.text for e in found)


def test_results_do_not_depend_on_earlier_texts_threads_or_pickling(model):
    texts = [document.text for document in documents(marked_news(20, seed=1))]
    engine = rulener.compile("", model=model, threshold=0.9)

    def tagged(engine, text):
        return [entity.to_dict() for entity in engine.tag(text)]

    alone = [tagged(pickle.loads(pickle.dumps(engine)), text) for text in texts]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(tagged, [engine] * len(texts), texts)) == alone


def test_a_packs_finds_are_confirmed_overruled_or_left(with_pack, on_pack):
    text = NEW + " It cost $5."
    assert ("Monday", "LOC") in names(with_pack().tag(text))
    found = with_pack(model=on_pack).tag(text)
    assert names(found) == [*NEW_NAMES, ("$5", "MONEY")]
    assert [entity.rule for entity in found] == ["model", "xx.place", "xx.firm", "xx.sum"]
    assert found[2].parts == {"stem": "Xandry"}
    assert [entity.confidence is None for entity in found] == [False, False, False, True]


def test_a_model_brings_its_pack_also_through_pickling(with_pack, on_pack):
    engine = pickle.loads(pickle.dumps(with_pack('rule mine: CODE("bridge")', on_pack)))
    assert [entity.rule for entity in engine.tag(NEW)] == ["model", "mine", "xx.place", "xx.firm"]


def test_another_pack_is_refused(with_pack, on_pack):
    with pytest.raises(ModelError, match="trained on top of the pack xx, but the rules use yy"):
        with_pack("import yy", on_pack)


@pytest.mark.filterwarnings("error")
def test_a_pack_with_renamed_and_new_rules_still_serves(with_pack, on_pack):
    upgraded = PACK.replace("rule ", "rule new_") + 'list cue = ["mayor"] rule person: @cue PER(Cap Cap)'
    assert names(with_pack(model=on_pack, pack=upgraded).tag(NEW)) == NEW_NAMES


def test_without_the_rules_that_it_was_trained_with_a_model_says_so_and_copes():
    model = train(rulener.compile(PACK), documents(marked_news()))
    with pytest.warns(ModelWarning, match=r"trained with rules that are not loaded \(firm, place"):
        engine = rulener.compile("", model=model)
    assert names(pickle.loads(pickle.dumps(engine)).tag(NEW)) == NEW_NAMES


def test_raw_text_teaches_what_the_rules_tag():
    marked = marked_news()
    towns = [d.text[start:end] for d in documents(marked) for start, end, label in d.entities if label == "LOC"]
    rules, lists = "list town = given rule town: LOC(@town)", {"town": towns[::2]}
    model = train(rulener.compile(rules, lists=lists), [replace(d, entities=None) for d in documents(marked)])
    found = rulener.compile(rules, lists=lists, model=model).tag("Nobody in Yothby has seen the ferry.")
    assert [(e.text, e.label, e.rule) for e in found] == [("Yothby", "LOC", "model")]


@pytest.mark.parametrize("learner", [Learner.CRF, Learner.SVM])
def test_raw_text_with_one_find_among_missed_names_is_enough(learner):
    assert train(rulener.compile('rule r: LOC("Yothby")'), [Document(1, "in Yothby Vell Bo")], learner).labels == [
        "LOC"
    ]


def test_limits_of_size(monkeypatch):
    monkeypatch.setattr("rulener.learn.examples.MOST_LABELLED", 20)
    monkeypatch.setattr("rulener.learn.examples.MOST_RAW", 10)
    engine = rulener.compile('rule a: LOC("Yothby") rule b: PER("Quilla")')
    with pytest.raises(rulener.RulenerError, match="at most 20 characters"):
        train(engine, documents(marked_news(1)))
    with pytest.warns(UserWarning, match="after the first 10 characters"):
        assert train(engine, [Document(1, "In Yothby lives Quilla."), Document(2, "Quilla")]).labels == ["LOC"]


@pytest.mark.parametrize(
    ("rules", "corpus", "message"),
    [
        ("", [], "the corpus is empty"),
        ("", [Document(1, " ", [])], "the corpus is empty"),
        ("", [Document(1, "Rain fell.", [])], "no name is labelled"),
        ("", [Document(1, "Rain fell.")], "the corpus has no labels; give"),
        ('rule r: LOC("Yothby")', [Document(1, "Rain fell.")], "the rules find nothing"),
        ("", documents(f"[Bo](L{n}) {n}" for n in range(101)), "at most 100 labels"),
    ],
)
def test_a_corpus_that_teaches_nothing_is_refused(rules, corpus, message):
    with pytest.raises(rulener.RulenerError, match=message):
        train(rulener.compile(rules), corpus)
