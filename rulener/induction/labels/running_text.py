"""The table of a raw corpus, for the steps that walk through it word by word."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from rulener.induction.search.markup import Markup
from rulener.induction.table import TokenTable
from rulener.labels import Kind, kind_of
from rulener.text.tokens import UPPER

_OPENING_MARKS = r"[\"':«».]"


class FoundName(NamedTuple):
    first: int
    after: int
    label: str
    is_sure: bool

    @property
    def is_person(self) -> bool:
        return kind_of(self.label) is Kind.PERSON


class RunningText:
    """`mentions` are the seed's entities. Those of a `tentative` phase are not sure, and so no examples."""

    def __init__(self, table: TokenTable) -> None:
        self.table, rules = table, table.seed.rules
        self.forms: list[str] = np.array(table.forms, object)[table.form].tolist()
        self.words: list[str] = np.array([form.casefold() for form in table.forms], object)[table.form].tolist()
        self.counts = Counter(self.words)
        self.is_opening = table.opens | np.roll(table.matching(_OPENING_MARKS), 1)
        """Where any word would have a capital."""
        self.capitals: list[int] = np.flatnonzero(
            table.is_capitalised & (table.shape & UPPER == 0) & ~self.is_opening
        ).tolist()
        """The tokens whose capital says something: those inside a sentence that are not all in capitals."""
        guesses = [
            name for name, rule in rules.rules.items() if rule.phase in rules.tentative_phases or rule.priority < 0
        ]
        self.found = Markup.of(table, table.seed_finds)
        self.is_sure = ~np.isin(table.seed_finds.rule, guesses)[self.found.rule]
        labels = [table.labels[label] for label in self.found.label.tolist()]
        self.mentions = list(
            map(FoundName, *(one.tolist() for one in self.found.spans[:2]), labels, self.is_sure.tolist())
        )

    def mention_at(self, token: int) -> FoundName | None:
        return self.mentions[row] if (row := self.found.owner[token]) >= 0 else None

    def text_of(self, first: int, after: int) -> str:
        gaps = ("" if token == first or self.table.is_glued[token] else " " for token in range(first, after))
        return "".join(gap + form for gap, form in zip(gaps, self.forms[first:after], strict=True))
