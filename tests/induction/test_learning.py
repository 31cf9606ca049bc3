import random
from dataclasses import replace
from pathlib import Path

import rulener
from rulener.corpus.documents import Document, Span
from rulener.induction.texts import gather
from rulener.inspection.examples import run_examples
from rulener.learn.holdout import LONGEST_PASSAGE, passages
from tests.induction import invented
from tests.induction.invented import learn

UNSEEN = invented.documents(20, seed=2)


def test_labels_teach_a_label_that_the_seed_lacks(seed):
    proposal, _ = learn(seed, invented.documents(40))
    assert invented.scores(proposal.engine(), UNSEEN).labels["MISC"].f1 > 0.95


def test_every_rule_has_evidence_and_an_example_that_quotes_the_corpus(seed):
    proposal, _ = learn(seed, documents := invented.documents(40))
    results = run_examples(proposal.engine())
    assert len(results.outcomes) == len(proposal.rules) > 3
    assert not results.failures
    assert all(any(outcome.text in one.text for one in documents) for outcome in results.outcomes)
    assert all(rule.support and rule.matches and 0.5 < rule.precision < 1 for rule in proposal.rules)


def test_labels_correct_the_seed_where_a_context_says_so(seed):
    sentences = [*invented.SENTENCES, *["The club [{town}](ORG) won."] * 2]
    towns = iter(invented.NAMES["LOC"][::2])
    documents = [
        invented.documents(
            1, number, [one.replace("{town}", next(towns)) if "{town}" in one else one for one in sentences]
        )[0]
        for number in range(60)
    ]
    proposal, _ = learn(seed, documents)
    town = next(towns)
    found = proposal.engine().tag(f"The club {town} won. They sailed to {town} and stayed.")
    assert [entity.label for entity in found] == ["ORG", "LOC"]


def test_names_without_capitals(folder):
    documents = [replace(one, text=one.text.lower()) for one in invented.documents(40)]
    Path("empty.rules").touch()
    proposal, _ = learn(rulener.load("empty.rules"), documents)
    [found] = proposal.engine().tag("we met professor quixley last week.")
    assert (found.text, found.label) == ("quixley", "PER")


def test_only_the_labels_asked_for(seed):
    proposal, _ = learn(seed, invented.documents(40), labels=["LOC"])
    assert {rule.label for rule in proposal.rules} == {"LOC"}


def test_parts_of_speech_only_when_asked(seed):
    def tagged(number):
        chance = random.Random(number)
        words = [(chance.choice(invented.NAMES["PER"][1::2]), chance.choice(["NAME", "OTHER"])) for _ in range(20)]
        spans = [[(8 * at, 8 * at + 6)] for at in range(20)]
        gold = [Span(*span, "PER") for [span], (_, tag) in zip(spans, words, strict=True) if tag == "NAME"]
        return Document(number, "\n\n".join(word for word, _ in words), gold, spans, [[tag] for _, tag in words])

    documents = list(map(tagged, range(10)))
    assert "pos=" in learn(seed, documents, pos=True)[0].text()
    assert "pos=" not in learn(seed, documents)[0].text()


def test_the_seeds_examples_stay_true(folder):
    Path("seed.rules").write_text(invented.SEED + 'example "We met professor Quixley last week."\n')
    proposal, notes = learn(rulener.load(Path("seed.rules")), invented.documents(40))
    assert not run_examples(proposal.engine()).failures
    assert any("seed.rules:5 does not mark [Quixley](PER)" in note for note in notes)


def test_the_programs_random_numbers_are_left_alone(seed):
    state = random.getstate()
    learn(seed, invented.documents(20))
    assert random.getstate() == state


def test_a_long_document_is_cut_between_its_entities():
    [document] = invented.documents(1)
    text = "".join(f"{number:03} {document.text} " for number in range(100))
    step = len(text) // 100
    gold = [
        Span(s.start + 4 + at, s.end + 4 + at, s.label) for at in range(0, len(text), step) for s in document.entities
    ]
    texts = passages([Document(1, text, gold)])
    assert len(texts) > 2
    assert max(len(one.text) for one in texts) <= LONGEST_PASSAGE
    assert "".join(one.text for one in texts) == text
    assert [one.text[s.start : s.end] for one in texts for s in one.entities] == [text[s.start : s.end] for s in gold]


def test_a_repeated_document_counts_once():
    assert len(gather(invented.documents(3) * 2, raw=True, pos=False)) == 3
