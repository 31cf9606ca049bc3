"""A rule of any shape and conditions, once written, marks just the spans that the learner reckoned with."""

import random
import re

import numpy as np

import rulener
from rulener.corpus.documents import Document, Span
from rulener.induction.labels.gold import mark_gold
from rulener.induction.proposal import Proposal, Stage
from rulener.induction.search.markup import Markup
from rulener.induction.search.pool import SpanPool, TokenFeatures
from rulener.induction.search.rules import Objective, RuleSearch, ScoredRule, Template
from rulener.induction.search.shapes import MEMORIES, shapes
from rulener.induction.search.word_classes import WordClasses
from rulener.induction.settings import Settings
from rulener.induction.table import TokenTable
from rulener.induction.writing.patterns import RuleWriter
from rulener.progress import quietly

SEED = """
list town = ["Gent", "Den Haag"]
list title = ["baas", "eerste minister"]
rule town: LOC(@town) | @title PER("Ko")
let term = "taken"
rule new: NEW("never")
"""
NAMES = ["Anna Smit", "Jan van Dam", "Straße", "KLM", "Piet van Gent", "Smit van Dam", "Ébène"]
OTHERS = [
    "Gent",
    "Den Haag",
    "baas Ko",
    "Gent",
    "De",
    "de",
    "van",
    "eerste minister",
    "12",
    ". Het",
    ", de baas",
    "\n\n",
    *',"(',
]


def jumble(chance):
    text, gold = "", []
    for _ in range(260):
        word = "".join(chance.choices("abcdeo", k=5))
        piece = chance.choice([*NAMES, *OTHERS, *OTHERS, word, word.title(), word.title(), f"KLM-{word}", "oud-Gent"])
        gold += [Span(len(text), len(text) + len(piece), "PER")] * (piece in NAMES)
        text += piece + " "
    return Document(0, text, gold)


def test_any_rule_is_written_exactly(tmp_path):
    (tmp_path / "seed.rules").write_text(SEED)
    chance, seed = random.Random(3), rulener.load(tmp_path / "seed.rules")
    table = TokenTable(seed, [[jumble(chance) for _ in range(size)] for size in (3, 1, 1, 1, 1)], False, quietly)
    mark_gold(table, Settings(), [])
    proposal, new = Proposal(seed, "proposed.rules"), table.labels.index("NEW")
    classes = WordClasses(table, None, lambda name: f"my_{name}", proposal.macro)
    proposal.define(*classes.definitions)
    features = TokenFeatures(classes, Markup.of(table, table.seed_finds))
    every = [shape for shape in shapes(classes, [table.labels.index("PER")], False) if shape[0].kind not in MEMORIES]
    tried = 0
    for pool in [SpanPool(features, shape) for shape in every] * 5:
        if not len(rows := np.flatnonzero(pool.fold == 0)):
            continue
        holds, conditions = pool.conditions(rows, rows >= 0)
        row, slot = chance.choice(range(len(rows))), chance.choice([None, *pool.slots])
        columns = [chance.choice(np.flatnonzero(holds[row] == (chance.random() < 0.7))) for _ in range(2)]
        chosen = tuple(sorted({conditions[at]._replace(is_negated=not holds[row, at]) for at in columns}))
        words = np.setdiff1d(pool.values(slot or pool.slots[0], rows), [0])[::2]
        if not (pool.is_sound(chosen, slot) and len(words)):
            continue
        rule = ScoredRule(Template(pool.shape, new, chosen, slot), 0, 0, words, np.ones((6, len(words)), bool))
        rows = RuleSearch(pool, new, rows, Objective(0.5, 1, 0)).marked(rule, chosen, rows)
        wanted = Markup.by_rule(table, pool.spans.take(rows), new, 0).settled().spans
        written = RuleWriter(rule, classes, proposal.macro).written(Stage.CONTEXT, set())
        assert "(?" not in written.pattern
        assert not re.search(r"[@<\[]|  |\w_\w", re.sub("“.*?”|an entry of \\w+", "x", written.sentence)), (
            written.sentence
        )
        found = table.finds(proposal.with_rules([written]).without_fold(0).engine())
        got = table.spans_at(*found.take(found.label == new)[:2])
        got = got.take(table.fold[got.first] == 0)
        assert set(zip(*got[:2], strict=True)) == set(zip(*wanted[:2], strict=True)), written.pattern
        tried += 1
    assert tried > 60
