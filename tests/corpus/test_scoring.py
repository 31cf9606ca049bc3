import random
from collections import namedtuple

import pytest

from rulener.corpus import Document, Span
from rulener.corpus.evaluation import Evaluation
from rulener.corpus.mistakes import Excerpt
from rulener.corpus.scoring import Counts, Scores

Found = namedtuple("Found", "start end label rule")
TEXT = "Anna Smit en Luc zagen Gent, Luik, Den Haag en Acme op maandag."


def at(name, label, rule="r"):
    return Found(TEXT.index(name), TEXT.index(name) + len(name), label, rule)


GOLD = [("Anna Smit", "PER"), ("Luc", "PER"), ("Gent", "LOC"), ("Luik", "LOC"), ("Den Haag", "LOC")]
DOCUMENT = Document("d", TEXT, [Span(*at(*name)[:3]) for name in GOLD])
FOUND = [at("Anna", "PER"), at("Luc", "PER", "good"), at("Luik", "PER"), at("Haag", "PER"), at("Acme", "LOC")]


def test_scores_agree_with_seqeval(read):
    metrics = pytest.importorskip("seqeval.metrics")
    choose = random.Random(1).choice
    tags = ["O", "O", "O", "B-PER", "I-PER", "B-LOC", "I-LOC", "E-LOC", "S-PER"]
    gold = [[choose(tags) for _ in range(12)] for _ in range(200)]
    found = [[choose([tag, tag, choose(tags)]) for tag in sentence] for sentence in gold]
    wanted, given = (
        read("a.conll", "\n".join("".join(f"w {tag}\n" for tag in sentence) for sentence in side))[0].entities
        for side in (gold, found)
    )
    scores = Scores()
    scores.add(wanted, given)
    report = metrics.classification_report(gold, found, output_dict=True)
    for label, counts in (scores.labels | {"micro avg": scores.overall}).items():
        theirs = [report[label][measure] for measure in ("precision", "recall", "f1-score", "support")]
        assert [counts.precision, counts.recall, counts.f1, counts.gold] == pytest.approx(theirs)


def test_only_labels_that_the_gold_uses_anywhere_are_scored():
    scores = Scores()
    scores.add([], [Span(0, 1, "PER"), Span(2, 3, "DATE")])
    scores.add([Span(0, 1, "PER")], [Span(0, 1, "PER")])
    assert (scores.overall, scores.unscored) == (Counts(correct=1, found=2, gold=1), {"DATE": 1})
    assert scores.overall.error_rate == 0.5


def test_token_level_scores_give_credit_for_part_of_a_name():
    scores = Scores()
    scores.add_words([[(0, 4), (5, 9), (10, 12)]], [Span(0, 9, "PER")], [Span(0, 4, "PER")])
    assert scores.overall == Counts(correct=1, found=1, gold=2)


def test_mistakes_by_kind_and_rule():
    evaluation = Evaluation(keep_mistakes=True)
    evaluation.add(DOCUMENT, [*FOUND, at("maandag", "DATE", "day")])
    kinds = [(mistake.kind, mistake.shown.excerpt.text) for mistake in evaluation.mistakes]
    assert kinds == [("span", "Anna"), ("missed", "Gent"), ("label", "Luik"), ("both", "Haag"), ("spurious", "Acme")]
    assert evaluation.rules == {"r": Counts(0, 4), "good": Counts(1, 1)}


def test_what_a_change_gained_and_lost():
    evaluation, old = Evaluation(), [at("Anna", "PER"), at("Gent", "LOC"), at("Acme", "LOC")]
    evaluation.add(DOCUMENT, FOUND[:3])
    evaluation.add_comparison(DOCUMENT, old, FOUND[:3])
    changes = {effect: [mention.excerpt.text for mention in found] for effect, found in evaluation.changes.items()}
    assert changes == {"gained": ["Luc"], "lost": ["Gent"], "new mistakes": ["Luik"], "mistakes gone": ["Acme"]}


def test_an_excerpt_keeps_to_whole_words_of_its_paragraph():
    text = "Eerder.\n\nIn\nGent woont een oude man"
    assert Excerpt.of(text, 12, 16, width=13) == Excerpt("In ", "Gent", " woont een…")
