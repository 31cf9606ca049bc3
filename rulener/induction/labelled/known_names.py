"""A list of each label's names, with the entries and the options that do more good than harm on new text."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from rulener.engine import Engine
from rulener.induction.instances import FOLDS, Array, Numbers
from rulener.induction.labelled.held_out import Versions, versions, without_each_fold
from rulener.induction.labelled.inflection import Inflection
from rulener.induction.labelled.markup import Markup
from rulener.induction.labelled.token_table import Finds
from rulener.induction.texts import CorpusText
from rulener.language.limits import MATCH_TOKENS
from rulener.language.resolve import Source
from rulener.text.forms import folding, spaced

_LEAST_GAIN = 2.0  # of an option, for one label
_ENOUGH_TOKENS = 200_000  # to choose options by
_LONGEST = 3 * MATCH_TOKENS  # characters


def mentions(texts: Sequence[CorpusText]) -> Counter[tuple[str, str, int]]:
    """How often each name that a list can hold has each label in each fold."""
    return Counter(
        (name, label, text.fold)
        for text in texts
        for start, end, label in text.gold or ()
        if 0 < len(name := spaced(text.text[start:end])) <= _LONGEST and name.isprintable()
    )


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


class KnownNames:
    """`listings` has each label's list, and `finds` what those find in the folds that they were made without.

    A name is listed if more than `threshold` of its matches are right, and the seed does not find it already.
    """

    def __init__(self, seed: Markup, labels: Sequence[int], threshold: float, endings: str) -> None:
        self.table, self.labels, self.seed, self.threshold = seed.table, labels, seed, threshold
        known = [key for key in mentions(self.table.texts).items() if self.table.labels[key[0][1]] in labels]
        self._frequency = Counter[str]()
        for (name, _, _), count in known:
            self._frequency[name] += count
        self.inflection = Inflection.of(endings, ((name.split()[-1], label) for (name, label, _), _ in known))
        self._in_pieces = bool((~self.table.gold_is_whole).any())
        self.listings = self._weeded(ignores_case=False)
        self._folds = min(FOLDS, FOLDS * _ENOUGH_TOKENS // len(self.table) + 1)
        self.finds = self._found(self.listings, self._folds)
        if any(form != form.lower() for form in self.table.forms):
            self._try(self._weeded(ignores_case=True))
        if self._in_pieces:
            self._try({label: replace(own, in_pieces=False) for label, own in self.listings.items()}, 0)
        if self.inflection.changes:
            self._try({label: self._inflected(own) for label, own in self.listings.items()})
        if self._folds < FOLDS:
            self.finds = self._found(self.listings)

    def _weeded(self, *, ignores_case: bool) -> dict[int, Listing]:
        """Each name goes to the label that it gains most with, if it gains."""
        fold_case, keys, table = folding(ignores_case, False), Numbers(""), self.table
        spelt = {fold_case(name): name for name in sorted(self._frequency, key=lambda n: (self._frequency[n], n))}
        every = [list(spelt.values())] * (FOLDS + 1)
        finds = self._found({self.labels[0]: Listing(every, ignores_case, self._in_pieces)})
        key, spans = np.array([keys[fold_case(spaced(text))] for text in finds.texts], int), finds.spans
        # Within a longer name, a later rule may yet mend it.
        name = table.name_number[spans.first]
        is_within = (name > 0) & (name == table.name_number[spans.after - 1]) & (spans.truth == 0)
        cost = self.threshold * np.where(is_within, 0.5, 1) + self.seed.displaced(spans, self.threshold)
        allowed, fold = self.seed.allows(spans), table.fold[spans.first]
        right = np.stack([without_each_fold(key, fold, len(keys), allowed & (spans.truth == x)) for x in self.labels])
        gain = right.max(axis=0) - without_each_fold(key, fold, len(keys), allowed * cost)
        is_listed = (gain > 1e-6) & (right.max(axis=0) > 0) & np.array([one in spelt for one in keys])
        names, best = [spelt.get(one, "") for one in keys], right.argmax(axis=0)
        return {
            label: Listing(versions(names, is_listed & (best == number)), ignores_case, self._in_pieces)
            for number, label in enumerate(self.labels)
        }

    def _inflected(self, listing: Listing) -> Listing:
        def plainest(name: str) -> tuple[int, int]:
            return len(name), -self._frequency[name]

        names = [sorted(self.inflection.without_inflected(sorted(own, key=plainest))) for own in listing.names]
        return replace(listing, names=names, endings=self.inflection)

    def _try(self, others: dict[int, Listing], least: float = _LEAST_GAIN) -> None:
        """Takes the other listing for each label that gains by it."""
        finds = self._found(others, self._folds)
        gains = self._gains(finds) - self._gains(self.finds)
        if better := {label: own for label, own in others.items() if gains[label] >= least}:
            self.listings |= better
            self.finds = finds if len(better) == len(others) else self._found(self.listings, self._folds)

    def _gains(self, finds: Finds) -> Array:
        gains = (finds.label == finds.spans.truth) - self.threshold - self.seed.displaced(finds.spans, self.threshold)
        return np.bincount(finds.label, gains * self.seed.allows(finds.spans), len(self.table.labels))

    def _found(self, listings: dict[int, Listing], folds: int = FOLDS) -> Finds:
        titles, endings = list(self.table.labels), self.inflection.name
        text = f"list {endings} = given\n" + "".join(
            f"list names_{x} = given {own.options} rule names_{x}: {titles[x]}(@names_{x})\n"
            for x, own in listings.items()
        )

        def engine_for(fold: int) -> Engine:
            lists = {f"names_{x}": own.names[fold] for x, own in listings.items()}
            return Engine(Source(text, lists={endings: self.inflection.written(), **lists}), self.table.hard_lines)

        if all(own.names[0] is own.names[-1] for own in listings.values()):
            return self.table.finds_of(engine_for(0))
        return self.table.finds(engine_for, folds)
