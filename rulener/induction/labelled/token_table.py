"""A labelled corpus as columns of numbers, with a row for each token."""

from array import array
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np
import regex

from rulener.engine import Engine
from rulener.induction.instances import FOLDS, NONE, Array, Numbers
from rulener.induction.texts import CorpusText
from rulener.language.ruleset import Rule
from rulener.matching import FULL_STOP, GLUED, SENTENCE_END, SENTENCE_START, Analysis
from rulener.progress import Progress, tracked
from rulener.text.tokens import shape

MARGIN = 4  # empty rows at both ends, so that looking aside never leaves the table
_UNLISTED = regex.compile(r"$|[…\p{Sentence_Terminal}]")
_PLACES = FULL_STOP, GLUED, SENTENCE_START, SENTENCE_END


def can_be_listed(form: str) -> bool:
    """A list would match a full stop too, which other tests do not."""
    return form.isprintable() and not _UNLISTED.match(form)


class Spans(NamedTuple):
    """Runs of tokens: the first, and the one after the last. `truth` is the gold label of just that span, if any."""

    first: Array
    after: Array
    truth: Array

    def take(self, rows: Array) -> "Spans":
        return Spans(self.first[rows], self.after[rows], self.truth[rows])


class Finds(NamedTuple):
    """Entities, in order. One that is not `is_whole` is a piece of a token."""

    spans: Spans
    label: Array
    is_whole: Array
    texts: list[str]
    rules: list[Rule | None]


class TokenTable:
    """`labels` numbers those of the gold first, from 1, and then those that only the seed has."""

    def __init__(self, seed: Engine, texts: Sequence[CorpusText], with_pos: bool, progress: Progress) -> None:
        self.texts, self.hard_lines, self._progress = texts, seed.hard_lines, progress
        self.labels = Numbers("")
        for label in sorted({span.label for text in texts for span in text.gold or ()}):
            self.labels[label] = len(self.labels)
        self.scored = len(self.labels)
        self.gold_of = [{(start, end): self.labels[label] for start, end, label in text.gold or ()} for text in texts]
        self.unreachable: list[str] = []
        """The names that start or end within a word, and not at a seam."""
        self.starts: list[int] = []
        """The row at which each text starts."""
        forms, tags, kinds = Numbers(""), Numbers[str | None](None), Numbers(0)
        form, tag, kind = (array("i", [NONE] * MARGIN) for _ in range(3))
        # The lists that the seed's rules use, less those that hang on the document.
        lists = [name for name in seed.matcher.used_lists if not seed.rules.lists[name].memories]
        list_bits = seed.matcher.list_bits(lists)
        wanted, gold, found = list_bits | sum(_PLACES), array("i"), _FindsReader(self)
        for number, text in enumerate(tracked(texts, "Tagging with the seed", len(texts), progress)):
            document = seed.analyse(text.text, pos=text.pos, with_sentences=True)
            self.starts.append(at := len(form))
            bits = [features & wanted for features in document.features]
            for first, after, hits in document.phrases:
                for inner in range(first, after) if hits & list_bits else ():
                    bits[inner] |= hits & list_bits
            form.extend(map(forms.__getitem__, document.forms))
            kind.extend(map(kinds.__getitem__, bits))
            tag.extend(map(tags.__getitem__, document.pos) if with_pos and document.pos else [NONE] * len(bits))
            for start, end, label in text.gold or ():
                first, after = document.tokens_at(start, end)
                if first < after:
                    is_whole = document.span(first, after) == (start, end)
                    gold.extend((at + first, at + after, self.labels[label], is_whole))
                    if not is_whole and (cut := document.in_pieces()).span(*cut.tokens_at(start, end)) != (start, end):
                        self.unreachable.append(text.text[start:end])
            found.add(number, document)
        self.form, self.pos, codes = (np.array([*column, *[NONE] * MARGIN], np.int32) for column in (form, tag, kind))
        self.forms, self.tags = list(forms), list(tags)

        def having(bit: int) -> Array:
            return np.asarray(np.array([bool(bits & bit) for bits in kinds])[codes])

        is_stop, self.is_glued, self.opens, self.closes = map(having, _PLACES)
        self.word = np.where(is_stop, NONE, self.form)
        """As `form`, but nothing for a full stop, which `Any` does not match."""
        self.seed_lists = {name: having(seed.matcher.list_bits([name])) & (self.word != NONE) for name in lists}
        self.is_glued &= self.form != NONE
        self.shape = np.array([shape(form) if form else 0 for form in self.forms], np.uint8)[self.word]
        self.seed_finds = found.result()
        self.text = (np.searchsorted(self.starts, np.arange(len(self)), "right") - 1).clip(min=0).astype(np.int32)
        self.fold = np.array([text.fold for text in texts], np.int8)[self.text]
        first, after, label, is_whole = np.array(gold, int).reshape(-1, 4).T
        self.gold, self.gold_is_whole = Spans(first, after, label), is_whole > 0
        self._gold_after, self._gold_label = np.zeros((2, len(self)), np.int32)
        self._gold_after[first], self._gold_label[first] = after * is_whole, label

    def __len__(self) -> int:
        return len(self.form)

    def spans(self, first: Array, after: Array) -> Spans:
        return Spans(first, after, np.where(self._gold_after[first] == after, self._gold_label[first], NONE))

    def matching(self, expression: str) -> Array:
        matches = regex.compile(expression).fullmatch
        return np.asarray(np.array([bool(matches(form)) for form in self.forms])[self.word])

    def values(self, value_of: Callable[[str], str]) -> tuple[list[str], Array]:
        """The values that forms have, and for each token the number of its own. The empty one has 0."""
        values = Numbers("")
        column = np.array([values[value_of(form)] for form in self.forms], np.int32)[self.word]
        return list(values), column

    def spread(self, spans: Spans, values: Array) -> Array:
        """For each token, the value of the span that it lies in, or 0."""
        column, lengths = np.zeros(len(self), values.dtype), spans.after - spans.first
        steps = np.arange(lengths.sum()) - np.repeat(lengths.cumsum() - lengths, lengths)
        column[np.repeat(spans.first, lengths) + steps] = np.repeat(values, lengths)
        return column

    @cached_property
    def name_label(self) -> Array:
        """For each token, the label of the gold name that it is a part of."""
        whole = self.gold.take(self.gold_is_whole)
        return self.spread(whole, whole.truth)

    @cached_property
    def name_number(self) -> Array:
        """For each token, the number of the gold name that it has a part in, from 1."""
        return self.spread(self.gold, np.arange(1, len(self.gold.first) + 1, dtype=np.int32))

    def keys(self, first: Array, after: Array) -> Array:
        """A number for each span, which is the same for the same words."""
        sums, inverses = self._rolling_hash
        return np.asarray((sums[after] - sums[first]) * inverses[first])

    @cached_property
    def _rolling_hash(self) -> tuple[Array, Array]:
        base = 0x9E3779B97F4A7C15
        powers, inverses = (np.full(len(self), one, np.uint64).cumprod() for one in (base, pow(base, -1, 2**64)))
        return np.append(np.uint64(0), (powers * (self.form + 1).astype(np.uint64)).cumsum()), inverses

    def finds(self, engine_for: Callable[[int], Engine], folds: int = FOLDS) -> Finds:
        """What is found in the first so many folds, each by its own engine."""
        reader, texts = _FindsReader(self), [pair for pair in enumerate(self.texts) if pair[1].fold < folds]
        for fold, own in groupby(tracked(texts, "Trying lists", len(texts), self._progress), lambda pair: pair[1].fold):
            engine = engine_for(fold)
            for number, text in own:
                reader.add(number, engine.analyse(text.text, pos=text.pos))
        return reader.result()

    def finds_of(self, engine: Engine) -> Finds:
        return self.finds(lambda _: engine)


class _FindsReader:
    def __init__(self, table: TokenTable) -> None:
        self.table, self.cells, self.texts, self.rules = table, array("i"), list[str](), list[Rule | None]()

    def add(self, number: int, document: Analysis) -> None:
        at, gold, labels = self.table.starts[number], self.table.gold_of[number], self.table.labels
        for found in document.in_order():
            first, after, entity = found.first, found.after, found.entity
            place = entity.start, entity.end
            is_whole = place == document.span(first, after)
            self.cells.extend((at + first, at + after, gold.get(place, NONE), labels[entity.label], is_whole))
            self.texts.append(entity.text)
            self.rules.append(found.rule)

    def result(self) -> Finds:
        first, after, truth, label, is_whole = np.array(self.cells, np.int32).reshape(-1, 5).T
        return Finds(Spans(first, after, truth), label, is_whole > 0, self.texts, self.rules)
