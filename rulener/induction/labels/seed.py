"""Labels for raw text: the seed's finds, and what is spelt and used like them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from rulener.corpus.documents import Document
from rulener.errors import RulenerError
from rulener.induction.labels import language
from rulener.induction.labels.names import NameLabeller
from rulener.induction.labels.nouns import find_nouns
from rulener.induction.labels.running_text import RunningText
from rulener.induction.labels.terms import TermLabeller, are_terms
from rulener.induction.proposal import Proposal
from rulener.induction.settings import FEWEST_EXAMPLES, Settings
from rulener.induction.table import Labels, TokenTable
from rulener.induction.texts import is_label
from rulener.learn import holdout
from rulener.progress import Progress

_MOST_CHARACTERS = 10_000_000  # as for a model; more text adds little, and the table is held in memory
# The precision that a rule needs, by soft labels.
_PRECISION = 0.45  # a little above half of the F1 to be hoped for, as soft labels are often too sure
_PACK_PRECISION = 0.75  # what a full pack leaves untagged is seldom a name


class SeedLabels:
    """`table` has the soft labels, and `labels` are those to learn. `empty` has what needs no search."""

    def __init__(
        self, empty: Proposal, texts: Sequence[Document], settings: Settings, progress: Progress, notes: list[str]
    ) -> None:
        self.empty, passages = replace(empty, definitions={}), holdout.passages(texts)
        if (step := sum(len(one.text) for one in passages) // _MOST_CHARACTERS + 1) > 1:
            notes.append(
                f"Learned from one document in {step}, as more than {_MOST_CHARACTERS:,} characters add little."
            )
        folds, starter = holdout.folds(passages[::step]), language.starter_prefix(empty.seed)
        text = RunningText(TokenTable(empty.seed, folds, settings.pos, progress))
        of_packs = {label for rule in empty.seed.rules.rules.values() if rule.pack for label in rule.labels}
        known = _known_labels(text)
        terms = [label for label in known if label not in of_packs and are_terms(text, label)]
        if not settings.labels and any(known[label] >= FEWEST_EXAMPLES for label in terms):
            # In a text of such terms, what a pack takes for names is mostly something else.
            known = {label: count for label, count in known.items() if label not in of_packs}
        self.labels = _learnable(settings.wanted(known, "the rules you gave find"), notes)
        terms, names = ([one for one in self.labels if (one in terms) == is_term] for is_term in (True, False))
        is_full_pack = starter is None and of_packs.issuperset(self.labels)
        self.threshold = settings.min_precision or (_PACK_PRECISION if is_full_pack else _PRECISION)
        parts = []
        if names or starter is not None:
            progress("Learning the language", 0, None)
            learned = language.learn_language(text, nouns := find_nouns(text))
            if starter is not None:
                self.empty.define(*language.additions(learned, starter))
                notes.append(language.summary(learned))
                text = RunningText(TokenTable(self.empty.engine(), folds, settings.pos, progress))
            if names:
                labeller = NameLabeller(
                    text, learned, nouns.chances, [label for label in _known_labels(text) if label not in terms]
                )
                parts.append(labeller.labels(settings.rounds, self.threshold, notes))
        if terms:
            parts = _without_overlaps(parts, (words := TermLabeller(text, terms, self.threshold)).labels())
            self.empty = replace(self.empty, rules=list(words.rules(self.empty)))
        self.table, labels = text.table, Labels(*map(np.concatenate, zip(*parts, strict=True)))
        self.table.mark(labels, compress(self.table.labels, labels.probability.sum(axis=0).tolist()))


def _known_labels(text: RunningText) -> dict[str, int]:
    """How many sure finds each label of names has. Amounts and dates, which mostly have figures, are no names."""
    table, figures = text.table, np.append(0, text.table.matching(r"\d[\d.,:]*").cumsum())
    found, names = Counter[str](), Counter[str]()
    for first, after, label, is_sure in text.mentions:
        found[label] += is_sure
        names[label] += is_sure and bool(
            table.is_capitalised[first] or (table.is_word[first] and figures[after] == figures[first])
        )
    return {label: found[label] for label in sorted(found) if is_label(label) and 2 * names[label] > found[label]}


def _learnable(known: dict[str, int], notes: list[str]) -> list[str]:
    labels = [label for label, count in known.items() if count >= FEWEST_EXAMPLES]
    few = ", ".join(f"{count} {label}" for label, count in known.items() if label not in labels)
    advice = "give more text, or add names that occur in it to your lists"
    if not known:
        check = "check with `rulener tag` that they suit this text"
        raise RulenerError(
            f"the rules you gave find no names, so there is nothing to learn from; {check}, and {advice}"
        )
    if not labels:
        raise RulenerError(
            f"too little to learn from: the rules you gave find {few}, and a label needs {FEWEST_EXAMPLES}; {advice}"
        )
    if few:
        notes.append(
            f"Too few to learn from: the rules you gave find {few}, and a label needs {FEWEST_EXAMPLES}; {advice}."
        )
    return labels


def _without_overlaps(names: list[Labels], terms: Labels) -> list[Labels]:
    """A term takes the place of the names that it overlaps."""
    ends = np.append(0, terms.end)
    clear = (ends[np.searchsorted(terms.start, one.end)] <= one.start for one in names)
    return [*(Labels(*(column[rows] for column in one)) for one, rows in zip(names, clear, strict=True)), terms]
