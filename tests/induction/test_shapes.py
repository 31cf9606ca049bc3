"""A rule of any shape and conditions, once written, marks just the spans that the learner reckoned with."""

import random
from collections import Counter
from dataclasses import replace

import numpy as np

import rulener
from rulener.corpus.documents import Span
from rulener.induction.corpus_stats import CorpusStats
from rulener.induction.definitions import WordList
from rulener.induction.labelled import patterns
from rulener.induction.labelled.error_driven import Step
from rulener.induction.labelled.markup import Markup
from rulener.induction.labelled.pool import SpanPool, TokenTests
from rulener.induction.labelled.search import RuleTemplate, ScoredRule
from rulener.induction.labelled.shapes import Shapes
from rulener.induction.labelled.token_table import TokenTable
from rulener.induction.labelled.word_classes import WordClasses
from rulener.induction.proposal import Proposal, ProposedRule, Stage
from rulener.induction.texts import CorpusText
from rulener.progress import quietly

SEED = """
list town = ["Gent", "Den Haag"]
list title = ["baas", "eerste minister"]
rule town: LOC(@town) | @title PER("Ko")
"""
NAMES = ["Anna Smit", "Jan van Dam", "Straße", "KLM", "Piet van Gent", "Smit van Dam", "Ébène"]
OTHERS = ["Gent", "Den Haag", "baas Ko", "Gent", "De", "de", "van", "eerste minister", "12", ". Het", "\n\n", *',"(']


def jumble(chance, fold):
    text, gold = "", []
    for _ in range(260):
        word = "".join(chance.choices("abcdeo", k=5))
        piece = chance.choice([*NAMES, *OTHERS, *OTHERS, word, word.title(), word.title(), f"KLM-{word}", "oud-Gent"])
        gold += [Span(len(text), len(text) + len(piece), "PER")] * (piece in NAMES)
        text += piece + " "
    return CorpusText(text, gold, None, fold)


def test_any_rule_is_written_exactly(tmp_path):
    (tmp_path / "seed.rules").write_text(SEED)
    chance, seed = random.Random(3), rulener.load(tmp_path / "seed.rules")
    table = TokenTable(seed, [jumble(chance, fold) for fold in (0, 1, 2, 3, 4, 0, 0)], False, quietly)
    classes, before = (
        WordClasses(table, [1], None, lambda name: f"my_{name}", lambda *_: ()),
        Markup.of(table, table.seed_finds),
    )
    proposal = Proposal(seed, "proposed.rules", CorpusStats(Counter(), [], [], [], False, True))
    proposal.define(*(replace(x, words=x.held_out[0]) if isinstance(x, WordList) else x for x in classes.definitions))
    (features := TokenTests(classes)).see(before)
    pools = [SpanPool(features, shape) for shape in Shapes(classes, before).all([1], with_memory=False)]
    tried = 0
    for pool in pools * 2:
        if not len(rows := np.flatnonzero(pool.fold == 0)):
            continue
        holds, conditions = pool.table(rows, rows >= 0)
        row = chance.randrange(len(rows))
        columns = [chance.choice(np.flatnonzero(holds[row] == (chance.random() < 0.6))) for _ in range(3)]
        chosen = tuple({conditions[at]._replace(is_negated=not holds[row, at]) for at in columns})
        rows = rows[np.all([pool.holds(one, rows) for one in chosen], axis=0)]
        wanted = Markup.by_rule(table, pool.spans.take(rows), 1, 0).settled().spans
        pattern = patterns.pattern(Step(pool, 1, ScoredRule(RuleTemplate(chosen), 0, 0)), "NEW", "")
        found = table.finds_of(proposal.with_rules([ProposedRule("probe", "NEW", Stage.CONTEXT, pattern)]).engine())
        got = found.spans.take((found.label == table.labels["NEW"]) & (table.fold[found.spans.first] == 0))
        assert set(zip(*got[:2], strict=True)) == set(zip(*wanted[:2], strict=True)), pattern
        tried += 1
    assert tried > 60
