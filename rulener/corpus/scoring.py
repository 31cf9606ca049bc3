"""Precision, recall and F1 against gold, by exact span and label, over the labels that the gold uses."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from rulener.corpus.documents import Span
from rulener.text.words import Labelled, iob2_tags


@dataclass(slots=True)
class Counts:
    correct: int = 0
    found: int = 0
    gold: int = 0

    @property
    def precision(self) -> float:
        return self.correct / self.found if self.found else 0.0

    @property
    def recall(self) -> float:
        return self.correct / self.gold if self.gold else 0.0

    @property
    def f1(self) -> float:
        return 2 * self.correct / (self.found + self.gold) if self.correct else 0.0

    @property
    def error_rate(self) -> float:
        """Wrong tags over all tags given."""
        return 1 - self.precision if self.found else 0.0

    @classmethod
    def total(cls, parts: Collection["Counts"]) -> "Counts":
        return cls(sum(p.correct for p in parts), sum(p.found for p in parts), sum(p.gold for p in parts))


def spans_of(entities: Iterable[Labelled]) -> set[Span]:
    return {Span(entity.start, entity.end, entity.label) for entity in entities}


class Scores:
    """Add each document's gold and what was found in it, then read `overall` and `labels`."""

    def __init__(self) -> None:
        self._counts: defaultdict[str, Counts] = defaultdict(Counts)

    def add(self, gold: Iterable[Labelled], found: Iterable[Labelled]) -> None:
        wanted = spans_of(gold)
        for span in wanted:
            self._counts[span.label].gold += 1
        for span in spans_of(found):
            counts = self._counts[span.label]
            counts.found += 1
            counts.correct += span in wanted

    def add_words(
        self, word_spans: Sequence[Sequence[tuple[int, int]]], gold: Iterable[Labelled], found: Iterable[Labelled]
    ) -> None:
        """Token-level scoring: each word counts by its label alone."""
        wanted, given = ([tag[2:] for tags in iob2_tags(word_spans, side) for tag in tags] for side in (gold, found))
        for (gold_label, found_label), count in Counter(zip(wanted, given, strict=True)).items():
            if gold_label:
                self._counts[gold_label].gold += count
            if found_label:
                self._counts[found_label].found += count
                self._counts[found_label].correct += count * (found_label == gold_label)

    @property
    def labels(self) -> dict[str, Counts]:
        return {label: counts for label, counts in sorted(self._counts.items()) if counts.gold}

    @property
    def unscored(self) -> dict[str, int]:
        """How often each label was found that the gold never uses."""
        return {label: counts.found for label, counts in sorted(self._counts.items()) if not counts.gold}

    @property
    def overall(self) -> Counts:
        """Micro-averaged."""
        return Counts.total(self.labels.values())
