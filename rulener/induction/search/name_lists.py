"""A list of each label's names, with the entries and the options that do more good than harm on new text."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from rulener.engine import Engine
from rulener.induction.inflection import Inflection, changes
from rulener.induction.search.markup import Markup
from rulener.induction.table import Array, Finds, Numbers, TokenTable, Versions, versions, without_each_fold
from rulener.language.limits import MATCH_TOKENS
from rulener.language.resolve import Source
from rulener.learn.holdout import FOLDS
from rulener.text.forms import folding

_OPTION_GAIN = 2  # names; one may be chance
_LONGEST = 3 * MATCH_TOKENS  # characters


@dataclass(frozen=True)
class Listing:
    names: Versions
    ignores_case: bool = False
    in_pieces: bool = False
    endings: Inflection | None = None

    @property
    def options(self) -> str:
        endings = self.endings.option if self.endings else ""
        return " ".join(filter(None, ["ignore case" * self.ignores_case, "pieces" * self.in_pieces, endings]))


def can_be_entry(name: str) -> bool:
    return 0 < len(name) <= _LONGEST and name.isprintable()


def listed_finds(table: TokenTable, listings: dict[int, Listing]) -> Finds:
    """What the lists of these labels find, in the folds that they were made without."""
    endings = {own.endings.name: own.endings.endings for own in listings.values() if own.endings}
    text = "".join(f"list {name} = given\n" for name in endings) + "".join(
        f"list names_{x} = given {own.options} rule names_{x}: {table.labels[x]}(@names_{x})\n"
        for x, own in listings.items()
    )

    def engine_for(fold: int) -> Engine:
        lists = {f"names_{x}": own.names[fold] for x, own in listings.items()}
        return Engine(Source(text, lists=endings | lists), table.seed.hard_lines)

    is_same = all(own.names[0] is own.names[-1] for own in listings.values())
    return table.finds(engine_for(0) if is_same else engine_for, "Trying lists")


def occurrences(table: TokenTable, names: list[str], *, ignores_case: bool = False, in_pieces: bool = False) -> Finds:
    return listed_finds(table, {int(table.is_scored.argmax()): Listing([names] * (FOLDS + 1), ignores_case, in_pieces)})


class NameLists:
    """`listings` has each label's list, and `finds` what those find in the folds that they were made without.

    A name is listed if more than `threshold` of its matches are right, and the seed does not find it already. It takes
    `fewest` of them.
    """

    def __init__(self, seed: Markup, labels: Sequence[int], threshold: float, fewest: int, endings: str) -> None:
        self.table = table = seed.table
        self.labels, self.seed, self.threshold, self._fewest = labels, seed, threshold, fewest
        rows = np.flatnonzero(table.marked.probability[:, labels].max(axis=1) > threshold)
        names = table.texts(table.marked.start[rows], table.marked.end[rows])
        self._frequency = Counter(filter(can_be_entry, names))
        is_used = table.weight(table.mentions)[rows - 1]
        lasts = {name.rpartition(" ")[2] for name, used in zip(names, is_used, strict=True) if used}
        self.inflection = Inflection(endings, changes(lasts, sorted(lasts)))
        in_pieces = not table.is_whole(table.marked.start[rows], table.marked.end[rows]).all()
        self.listings = self._weeded(ignores_case=False, in_pieces=in_pieces)
        self.finds = Markup.of(table, listed_finds(table, self.listings))
        if any(form != form.lower() for form in table.forms):
            self._try(self._weeded(ignores_case=True, in_pieces=in_pieces), _OPTION_GAIN)
        if in_pieces:
            self._try({label: replace(own, in_pieces=False) for label, own in self.listings.items()}, 0)
        if self.inflection.endings:
            self._try({x: replace(own, endings=self.inflection) for x, own in self.listings.items()}, _OPTION_GAIN)

    def _weeded(self, *, ignores_case: bool, in_pieces: bool) -> dict[int, Listing]:
        """Each name goes to the label that it gains most with, if it gains."""
        fold_case, keys, table = folding(ignores_case, False), Numbers(""), self.table
        spelt = {fold_case(name): name for name in sorted(self._frequency, key=lambda n: (self._frequency[n], n))}
        finds = occurrences(table, list(spelt.values()), ignores_case=ignores_case, in_pieces=in_pieces)
        key = np.array([keys[fold_case(text)] for text in table.texts(finds.start, finds.end)], int)
        spans = table.spans_at(finds.start, finds.end)
        # Within a longer name, a later rule may yet mend it, so there it costs half.
        mention = table.mention[spans.first]
        is_within = (mention > 0) & (mention == table.mention[spans.after - 1]) & (spans.mention == 0)
        cost = self.threshold * np.where(is_within, 0.5, 1) + self.seed.displaced(spans, self.threshold)
        allowed, fold = self.seed.allows(spans), table.fold[spans.first]
        right = np.stack(
            [without_each_fold(key, fold, len(keys), allowed * table.probability(spans, x)) for x in self.labels]
        )
        gain = right.max(axis=0) - without_each_fold(key, fold, len(keys), allowed * cost)
        is_listed = (gain > 1e-4) & (right.max(axis=0) > self._fewest - 1) & [one in spelt for one in keys]
        names, best = [spelt.get(one, "") for one in keys], right.argmax(axis=0)
        return {
            label: Listing(versions(names, is_listed & (best == number)), ignores_case, in_pieces)
            for number, label in enumerate(self.labels)
        }

    def _try(self, others: dict[int, Listing], least: float) -> None:
        """Takes the other listing for each label that gains by it."""
        finds = Markup.of(self.table, listed_finds(self.table, others))
        gains = self._gains(finds) - self._gains(self.finds)
        if better := {label: own for label, own in others.items() if gains[label] >= least}:
            self.listings |= better
            is_all = len(better) == len(others)
            self.finds = finds if is_all else Markup.of(self.table, listed_finds(self.table, self.listings))

    def _gains(self, finds: Markup) -> Array:
        gains = finds.worth(self.threshold) - self.seed.displaced(finds.spans, self.threshold)
        weight = self.seed.allows(finds.spans) & self.table.weight(finds.spans)
        return np.bincount(finds.label, gains * weight, len(self.table.labels))
