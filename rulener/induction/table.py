"""The corpus as columns of numbers, with a row for each token. Labels of either source are kept in it too."""

from array import array
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import compress, groupby
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
import regex
from numpy.typing import NDArray

from rulener.corpus.documents import Document
from rulener.engine import Engine
from rulener.induction.texts import pos_of
from rulener.lazy import cached_property
from rulener.learn.holdout import FOLDS
from rulener.matching import FULL_STOP, GLUED, SENTENCE_END, SENTENCE_START, Analysis
from rulener.progress import Progress, tracked
from rulener.text.forms import ignoring_case, spaced
from rulener.text.tokens import CAP, LOWER, WORD, shape

Array = NDArray[Any]
Versions = Sequence[list[str]]
"""A list without each fold in turn, and last from the whole corpus. So every fold can play the part of new text."""

NONE = 0
MARGIN = 8  # empty rows at both ends, so that looking aside never leaves the table
FUNCTION_WORDS = 40  # about as many as a language has articles, prepositions and conjunctions in everyday use
_UNLISTED = regex.compile(r"$|[…\p{Sentence_Terminal}]")
_PLACES = FULL_STOP, GLUED, SENTENCE_START, SENTENCE_END
_K = TypeVar("_K", bound=Hashable)


class Numbers(dict[_K, int], Generic[_K]):
    """Numbers things in the order in which they are first asked for."""

    def __init__(self, nothing: _K) -> None:
        super().__init__({nothing: NONE})

    def __missing__(self, key: _K) -> int:
        self[key] = len(self)
        return self[key]


def without_each_fold(item: Array, fold: Array, size: int, weights: Array | None = None) -> Array:
    """Sums for each item: a row without each fold in turn, and a last row for the whole corpus."""
    sums = np.bincount(fold.astype(np.int64) * size + item, weights, (FOLDS + 1) * size).reshape(FOLDS + 1, size)
    return np.asarray(sums.sum(axis=0) - sums).round(6)


def versions(words: Sequence[str], is_listed: Array) -> Versions:
    return [list(compress(words, row.tolist())) for row in is_listed]


def can_be_listed(form: str) -> bool:
    """A list would match a full stop too, which other tests do not."""
    return form.isprintable() and not _UNLISTED.match(form)


class Spans(NamedTuple):
    """Runs of tokens: the first, and the one after the last. `mention` is the row of `Labels` for just that span."""

    first: Array
    after: Array
    mention: Array

    def take(self, rows: Array) -> "Spans":
        return Spans(self.first[rows], self.after[rows], self.mention[rows])


class Finds(NamedTuple):
    """Entities in order, by their offsets in `TokenTable.corpus`. `rule` holds the names of their rules."""

    start: Array
    end: Array
    label: Array
    rule: Array

    def take(self, rows: Array) -> "Finds":
        return Finds(*(column[rows] for column in self))


class Labels(NamedTuple):
    """What is to be found: for each mention, the probability of each label. In gold, that is 0 or 1."""

    start: Array
    end: Array
    probability: Array


class TokenTable:
    """Every word and entity of the folds' passages. `mark` gives it its labels."""

    def __init__(self, seed: Engine, folds: Sequence[Sequence[Document]], with_pos: bool, progress: Progress) -> None:
        self.passages, self.seed, self.progress = [one for fold in folds for one in fold], seed, progress
        self.corpus = "".join(one.text for one in self.passages)
        self.offsets = np.cumsum([0, *(len(one.text) for one in self.passages)])
        self.folds = np.repeat(np.arange(len(folds), dtype=np.int8), list(map(len, folds)))
        """Like `offsets`, by passage."""
        marked = {span.label for one in self.passages for span in one.entities or ()}
        self.labels = ["", *sorted(marked | seed.rules.labels)]
        forms, tags, kinds = Numbers(""), Numbers[str | None](None), Numbers(0)
        form, tag, kind, edges, sizes = array("i"), array("i"), array("i"), array("i"), []
        # The lists that the seed's rules use, less those that hang on the document.
        lists = [name for name in seed.matcher.used_lists if not seed.rules.lists[name].memories]
        list_bits, found = seed.matcher.list_bits(lists), []
        wanted = list_bits | sum(_PLACES)
        for number, passage in enumerate(tracked(self.passages, "Tagging with the seed", len(self.folds), progress)):
            document = seed.analyse(passage.text, pos=pos_of(passage), with_sentences=True)
            bits = [features & wanted for features in document.features]
            for first, after, hits in document.phrases:
                for inner in range(first, after) if hits & list_bits else ():
                    bits[inner] |= hits & list_bits
            form.extend(map(forms.__getitem__, document.forms))
            kind.extend(map(kinds.__getitem__, bits))
            tag.extend(map(tags.__getitem__, document.pos) if with_pos and document.pos else [NONE] * len(bits))
            for token in range(len(bits)):
                edges.extend(document.span(token, token + 1))
            sizes.append(len(bits))
            found += self._entities(number, document)
        self.form, self.pos, codes = (np.pad(np.array(column, np.int32), MARGIN) for column in (form, tag, kind))
        self.forms, self.tags, self.seed_finds = list(forms), list(tags), self._as_finds(found)
        self.passage = np.pad(np.repeat(np.arange(len(sizes), dtype=np.int32), sizes), MARGIN, "edge")
        self.fold = self.folds[self.passage]
        self.start, self.end = (np.pad(np.array(edges[at::2]), MARGIN) + self.offsets[self.passage] for at in (0, 1))
        self.start[-MARGIN:] = self.end[-MARGIN:] = len(self.corpus)

        def having(bit: int) -> Array:
            return np.asarray(np.array([bool(bits & bit) for bits in kinds])[codes] & (self.form != NONE))

        is_stop, self.is_glued, self.opens, _ = map(having, _PLACES)
        self.closes = np.array([bool(bits & SENTENCE_END) for bits in kinds])[codes]
        self.word = np.where(is_stop, NONE, self.form)
        """As `form`, but nothing for a full stop, which `Any` does not match."""
        self.seed_lists = {name: having(seed.matcher.list_bits([name])) & ~is_stop for name in lists}
        self.shape = np.array([shape(form) if form else 0 for form in self.forms], np.uint8)[self.word]
        self.is_capitalised, self.is_small, self.is_word = (self.shape & bit > 0 for bit in (CAP, LOWER, WORD))
        self.folded_words, self.folded = self.values(lambda form: ignoring_case(form) * can_be_listed(form))
        self.held_out = -1
        """The fold that has no say in the choice of rules."""
        self.mark(Labels(np.zeros(0, int), np.zeros(0, int), np.zeros((0, len(self.labels)), np.float32)), ())

    def __len__(self) -> int:
        return len(self.form)

    def mark(self, labels: Labels, scored: Iterable[str]) -> None:
        """An entity with one of the labels `scored` is wrong unless it is among these mentions."""
        self.is_scored = np.isin(self.labels, list(scored))
        keys, rows = np.unique(labels.start << 20 | labels.end - labels.start, return_index=True)
        self._keys = np.append(-1, keys)
        self.marked = Labels(*(np.insert(column[rows], NONE, 0, axis=0) for column in labels))
        """Its first row stands for no mention."""
        self.mentions = self.spans_at(self.marked.start[1:], self.marked.end[1:])
        self.mention = self.spread(self.mentions, self.mentions.mention)
        """For each token, the mention that it has a part in."""

    def probability(self, spans: Spans, label: Array | int) -> Array:
        return np.asarray(self.marked.probability[spans.mention, label])

    def names_in(self, spans: Spans) -> Array:
        """How likely each span is to overlap a name."""
        sums = np.append(0, self.marked.probability.sum(axis=1)[self.mention].cumsum(dtype=float))
        return np.asarray((sums[spans.after] - sums[spans.first]).clip(max=1).round(6))

    def weight(self, spans: Spans) -> Array:
        """Whether each span has a say in the choice of rules."""
        return np.asarray(self.fold[spans.first] != self.held_out)

    def spans(self, first: Array, after: Array) -> Spans:
        return Spans(first, after, self._mention_at(self.start[first], self.end[after - 1]))

    def spans_at(self, start: Array, end: Array) -> Spans:
        """By offsets, which may lie within tokens."""
        return Spans(*self.tokens_at(start, end), self._mention_at(start, end))

    def tokens_at(self, start: Array, end: Array) -> tuple[Array, Array]:
        first = np.searchsorted(self.end, start, "right").clip(max=len(self) - MARGIN)
        return first, np.maximum(first + 1, np.searchsorted(self.start, end))

    def _mention_at(self, start: Array, end: Array) -> Array:
        rows = np.searchsorted(self._keys, keys := start << 20 | end - start).clip(max=len(self._keys) - 1)
        return np.asarray(rows * (self._keys[rows] == keys), np.int32)

    def is_whole(self, start: Array, end: Array) -> Array:
        first, after = self.tokens_at(start, end)
        return np.asarray((self.start[first] == start) & (self.end[after - 1] == end))

    def texts(self, start: Array, end: Array) -> list[str]:
        return [spaced(self.corpus[at:to]) for at, to in zip(start.tolist(), end.tolist(), strict=True)]

    def matching(self, expression: str) -> Array:
        return self.having(regex.compile(expression).fullmatch)

    def having(self, test: Callable[[str], object]) -> Array:
        return np.asarray(np.array([bool(form and test(form)) for form in self.forms])[self.word])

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
    def function_words(self) -> list[str]:
        counts = Counter(dict(zip(self.folded_words, np.bincount(self.folded[self.is_small]).tolist(), strict=False)))
        return [word for word, count in counts.most_common() if count and word.isalpha()][:FUNCTION_WORDS]

    @cached_property
    def is_function_word(self) -> Array:
        return np.isin(self.folded, [self.folded_words.index(word) for word in self.function_words])

    @cached_property
    def ends_abbreviation(self) -> Array:
        """For each token, whether it is the dot of a short word that hardly ever stands without one."""
        is_dot = self.is_glued & np.array([form == "." for form in self.forms])[self.form]
        dotted = np.bincount(self.form, np.roll(is_dot, -1) & self.matching(r"\p{L}?\p{Ll}{1,3}"))
        return np.asarray(is_dot & np.roll((dotted >= np.bincount(self.form).clip(min=4) * 0.9)[self.form], 1))

    @cached_property
    def cues(self) -> tuple[list[str], Array]:
        """As `folded_words` and `folded`, but a full stop stands for the abbreviation that it ends, such as `mr.`."""
        column, dots = self.folded.copy(), np.flatnonzero(self.ends_abbreviation & (self.word == NONE))
        words, at = np.unique(self.folded[dots - 1], return_inverse=True)
        column[dots] = len(self.folded_words) + at
        return self.folded_words + [f"{self.folded_words[word]}." for word in words], column

    @cached_property
    def apposition(self) -> Array:
        """For a comma, the token of the noun in the phrase that follows it: see the macro `apposition`."""
        commas = np.flatnonzero(self.matching(","))
        first = after = commas + 1 + self.is_function_word[commas + 1]
        for _ in range(4):
            after = after + (self.is_small & ~self.is_function_word)[after]
        column = np.zeros(len(self), np.int32)
        column[commas] = (after - 1) * np.isin(after - first, (1, 2, 3))
        return column

    def keys(self, first: Array, after: Array) -> Array:
        """A number for each span, which is the same for the same words."""
        sums, inverses = self._rolling_hash
        return np.asarray((sums[after] - sums[first]) * inverses[first])

    @cached_property
    def _rolling_hash(self) -> tuple[Array, Array]:
        base = 0x9E3779B97F4A7C15  # any large odd number
        powers, inverses = (np.full(len(self), one, np.uint64).cumprod() for one in (base, pow(base, -1, 2**64)))
        return np.append(np.uint64(0), (powers * (self.form + 1).astype(np.uint64)).cumsum()), inverses

    def finds(self, engine: Engine | Callable[[int], Engine], step: str = "Trying the rules") -> Finds:
        """What an engine finds, or the engine for each fold."""
        found, numbers = [], tracked(range(len(self.folds)), step, len(self.folds), self.progress)
        for fold, own in groupby(numbers, self.folds.tolist().__getitem__):
            analyse = (engine if isinstance(engine, Engine) else engine(fold)).analyse
            for number in own:
                found += self._entities(number, analyse(self.passages[number].text, pos=pos_of(self.passages[number])))
        return self._as_finds(found)

    def _entities(self, passage: int, document: Analysis) -> list[tuple[int, int, str, str]]:
        at = int(self.offsets[passage])
        return [(at + one.start, at + one.end, one.label, one.rule) for one in document.entities]

    def _as_finds(self, found: list[tuple[int, int, str, str]]) -> Finds:
        start, end, labels, rules = zip(*found, strict=True) if found else [()] * 4
        numbers = {label: number for number, label in enumerate(self.labels)}
        label = [numbers.get(one, NONE) for one in labels]
        return Finds(np.array(start, int), np.array(end, int), np.array(label, int), np.array(rules, object))
