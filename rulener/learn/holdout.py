"""Scoring what was learned on labelled text that the learner never saw, and a dictionary to compare it with."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby
from math import hypot

import regex

from rulener.corpus.documents import Document, Span
from rulener.corpus.scoring import Counts, Scores
from rulener.engine import Engine
from rulener.language.limits import ENTRY_CHARACTERS
from rulener.language.resolve import Source
from rulener.text.words import Labelled

Finder = Callable[[Document], Iterable[Labelled]]
Entry = set[tuple[int, int, int, str]]
"""What one way of finding names found: for each, the number of its passage, its start, its end and its label."""

FOLDS = 5
ENOUGH_NAMES = 400  # held out, for an F1 to within about two points; with fewer, another fold has its turn
LONGEST_PASSAGE = 20_000  # characters
_STANDARD_ERRORS = 1.5  # one-sided, chance passes this once in fifteen times
FEWEST_DOCUMENTS = int(_STANDARD_ERRORS**2) + 1  # that can pass it
_LONGEST_DOCUMENT = 250_000  # characters, or 100 pages; a longer text is taken for a collection
_RUNS_IN_A_FOLD = 8
_SHORTEST_CUT = 300
_BREAKS = [
    regex.compile(f"(?r){gap}")
    for gap in (r"\n\s*\n", r"\n", r"\p{Sentence_Terminal}\s", r"\p{Sentence_Terminal}", r"\s")
]

FEW_DOCUMENTS = (
    f"With fewer than {FEWEST_DOCUMENTS} documents, only parts of them can be held out, so expect less on others. If "
    "the text is a collection, give each of its documents a file or a record of its own."
)
KEPT_FINDS = (
    "The documents are too few, or the gain too small, to tell that learning beats the rules you gave, so what those "
    "find is kept. Label more documents."
)
NO_NEW_TEXT = (
    "There are no held-out scores, as the rules you gave were learned from this text. Score them on other text."
)


def passages(documents: Iterable[Document], longest: int = LONGEST_PASSAGE) -> list[Document]:
    """The documents, with long ones cut between sentences. Repeats are merged, as one would vouch for another."""
    distinct: dict[str, Document] = {}
    for document in documents:
        for passage in [document] if len(document.text) <= longest else _cut(document, longest):
            if passage.text.strip():
                first = distinct.setdefault(passage.text, passage)
                if passage.entities and passage.entities != first.entities:
                    distinct[first.text] = replace(first, entities=sorted({*(first.entities or ()), *passage.entities}))
    return list(distinct.values())


def _cut(document: Document, longest: int) -> Iterator[Document]:
    text, gold, start = document.text, sorted(document.entities or ()), 0
    words = list(chain.from_iterable(document.word_spans or ()))
    tags = list(chain.from_iterable(document.pos or ()))
    while start < len(text):
        end = len(text)
        if end - start > longest:
            gaps = (gap.search(text, start + longest // 4, start + longest // 2) for gap in _BREAKS)
            end = next((gap.end() for gap in gaps if gap), start + longest // 2)
        names, at = [], bisect_left(gold, (start,))
        while at < len(gold) and gold[at].start < end:
            names.append(Span(gold[at].start - start, gold[at].end - start, gold[at].label))
            end, at = max(end, gold[at].end), at + 1
        own = slice(bisect_left(words, (start,)), bisect_left(words, (end,)))
        yield replace(
            document,
            id=f"{document.id} at {start}" if len(text) > _LONGEST_DOCUMENT else document.id,
            text=text[start:end],
            entities=None if document.entities is None else names,
            word_spans=[[(first - start, after - start) for first, after in words[own]]] if words else None,
            pos=[tags[own]] if tags else None,
        )
        start = end


def origin(passage: Document) -> Hashable:
    """What the passages of one document share."""
    return passage.file, passage.line, passage.id


def folds(documents: Sequence[Document], count: int = FOLDS) -> list[list[Document]]:
    """Parts of about equal size, of whole documents if there are enough. Neighbours often share a topic, so they mostly
    stay together too."""
    run = sum(len(document.text) for document in documents) // (count * _RUNS_IN_A_FOLD) + 1
    groups = [list(group) for _, group in groupby(passages(documents), origin)]
    if len(groups) < FEWEST_DOCUMENTS:
        groups = [[passage] for passage in passages(documents, min(LONGEST_PASSAGE, max(_SHORTEST_CUT, 2 * run)))]
    parts: list[list[Document]] = [[] for _ in range(count)]
    sizes, part, room = [0] * count, 0, 0
    for number, group in enumerate(groups):
        if room <= 0 or len(groups) - number <= sizes.count(0):
            part, room = sizes.index(min(sizes)), run
        parts[part] += group
        sizes[part] += (size := sum(len(passage.text) for passage in group))
        room -= size
    return parts


def finder(engine: Engine) -> Finder:
    return lambda document: engine.tag(document.text)


def dictionary(documents: Iterable[Document]) -> Finder:
    """Finds the names of these documents again, the longest first, each with its commonest label.

    A name that is mostly left unmarked there does not count: one stray label on a common word would spoil it.
    """
    documents = list(documents)
    labels: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for document in documents:
        for start, end, label in document.entities or ():
            if end - start <= ENTRY_CHARACTERS and (name := " ".join(document.text[start:end].split())):
                labels[name][label] += 1
    entries = [{"name": name, "label": counts.most_common(1)[0][0]} for name, counts in labels.items()]
    engine = Engine(Source("list known = given rule known: NAME(@known)", lists={"known": entries}))
    uses = Counter(entity.entries[0]["name"] for document in documents for entity in engine.tag(document.text))
    stray = {name for name, counts in labels.items() if 2 * counts.total() < uses[name]}

    def find(document: Document) -> list[Span]:
        found = ((entity, entity.entries[0]) for entity in engine.tag(document.text))
        return [Span(entity.start, entity.end, entry["label"]) for entity, entry in found if entry["name"] not in stray]

    return find


def score(find: Finder, documents: Iterable[Document]) -> Scores:
    scores = Scores()
    for document in documents:
        scores.add(document.entities or (), find(document))
    return scores


def is_clear_gain(gains: Sequence[float]) -> bool:
    """Whether gains that are independent of each other add up to more than chance gives. Two alone never do."""
    return sum(gains) > _STANDARD_ERRORS * hypot(*gains)


class Contest:
    """Compares ways of finding names with these labels, on the same held-out passages."""

    def __init__(self, held_out: Sequence[Sequence[Document]], labels: Collection[str]) -> None:
        """Each part of `held_out` was kept from a learner of its own."""
        self._parts, self._labels = held_out, labels
        self._passages = list(chain.from_iterable(held_out))
        self._gold = self.entry(passage.entities or () for passage in self._passages)

    def entry(self, finds: Iterable[Iterable[Labelled]]) -> Entry:
        """From what was found in each passage."""
        found = ((number, one.start, one.end, one.label) for number, own in enumerate(finds) for one in own)
        return {one for one in found if one[-1] in self._labels}

    def entry_of(self, finders: Iterable[Finder]) -> Entry:
        """From a finder for each part."""
        return self.entry(find(passage) for find, part in zip(finders, self._parts, strict=True) for passage in part)

    def counts(self, entry: Entry, is_wanted: Callable[[Document], bool] | None = None) -> Counts:
        wanted = [not is_wanted or is_wanted(passage) for passage in self._passages]
        found, gold = ({one for one in own if wanted[one[0]]} for own in (entry, self._gold))
        return Counts(len(found & gold), len(found), len(gold))

    def beats(self, entry: Entry, other: Entry) -> bool:
        """Whether it is clearly better. The names of one document are alike, so each document counts as one sign."""
        threshold = max(self.counts(entry).f1, self.counts(other).f1) / 2  # what a wrong find costs F1
        gains = defaultdict[Hashable, float](float)
        for one in sorted(entry ^ other):
            gains[origin(self._passages[one[0]])] += ((one in self._gold) - threshold) * (1 if one in entry else -1)
        return is_clear_gain(list(gains.values()))
