"""Scoring what was learned on labelled text that the learner never saw, and a dictionary to compare it with."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

import regex

from rulener.corpus.documents import Document, Span
from rulener.corpus.scoring import Scores
from rulener.engine import Engine
from rulener.language.limits import ENTRY_CHARACTERS
from rulener.language.resolve import Source
from rulener.text.words import Labelled

Finder = Callable[[Document], Iterable[Labelled]]

FOLDS = 5
LONGEST_PASSAGE = 20_000  # characters
MOST_HELD_OUT = 300_000
_RUNS_IN_A_FOLD = 8
_SHORTEST_CUT = 300
_BREAKS = [
    regex.compile(f"(?r){gap}")
    for gap in (r"\n\s*\n", r"\n", r"\p{Sentence_Terminal}\s", r"\p{Sentence_Terminal}", r"\s")
]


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
            text=text[start:end],
            entities=None if document.entities is None else names,
            word_spans=[[(first - start, after - start) for first, after in words[own]]] if words else None,
            pos=[tags[own]] if tags else None,
        )
        start = end


def folds(documents: Sequence[Document], count: int = FOLDS) -> list[list[Document]]:
    """Parts of about equal size. Neighbours mostly stay together, as they often come from one article."""
    size = sum(len(document.text) for document in documents)
    run = size // (count * _RUNS_IN_A_FOLD) + 1
    has_few = len(documents) < 2 * count
    parts: list[list[Document]] = [[] for _ in range(count)]
    sizes, part, room = [0] * count, 0, 0
    for passage in passages(
        documents, min(LONGEST_PASSAGE, max(_SHORTEST_CUT, 2 * run)) if has_few else LONGEST_PASSAGE
    ):
        if room <= 0:
            part, room = sizes.index(min(sizes)), run
        parts[part].append(passage)
        sizes[part] += len(passage.text)
        room -= len(passage.text)
    return parts


def finder(engine: Engine) -> Finder:
    return lambda document: engine.tag(document.text)


def dictionary(documents: Iterable[Document]) -> Finder:
    """Finds the names of these documents again, the longest first, each with its commonest label."""
    labels: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for document in documents:
        for start, end, label in document.entities or ():
            if end - start <= ENTRY_CHARACTERS and (name := " ".join(document.text[start:end].split())):
                labels[name][label] += 1
    entries = [{"name": name, "label": counts.most_common(1)[0][0]} for name, counts in labels.items()]
    engine = Engine(Source("list known = given rule known: NAME(@known)", lists={"known": entries}))
    return lambda document: [Span(e.start, e.end, e.entries[0]["label"]) for e in engine.tag(document.text)]


def score(find: Finder, documents: Iterable[Document]) -> Scores:
    scores = Scores()
    for document in documents:
        scores.add(document.entities or (), find(document))
    return scores
