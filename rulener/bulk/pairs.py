"""Who occurs with whom in a collection."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from math import comb
from typing import NamedTuple

from rulener.bulk.name_index import NameRow
from rulener.errors import RulenerError

MOST_PAIRS = 20_000_000  # counted in each document; about 3 GB of memory if all differ


class NamePair(NamedTuple):
    one: NameRow
    other: NameRow
    documents: int
    paragraphs: int
    example_document: str | int


def pairs_among(rows: Sequence[NameRow]) -> Iterator[NamePair]:
    """Those that share the most documents first. The rows must have `every_mention`."""
    in_document, in_paragraph = defaultdict[int, set[int]](set), defaultdict[tuple[int, int], set[int]](set)
    ids = {}
    for number, row in enumerate(rows):
        for mention in row.every_mention:
            ids[mention.number] = mention.document
            in_document[mention.number].add(number)
            in_paragraph[mention.number, mention.paragraph].add(number)
    if sum(comb(len(names), 2) for names in in_document.values()) > MOST_PAIRS:
        raise RulenerError(f"there are more than {MOST_PAIRS:,} pairs of names; choose fewer with --top or --labels")
    documents, paragraphs = Counter[tuple[int, int]](), Counter[tuple[int, int]]()
    first: dict[tuple[int, int], int] = {}
    for document in sorted(in_document, reverse=True):
        documents.update(pairs := list(combinations(sorted(in_document[document]), 2)))
        first |= dict.fromkeys(pairs, document)
    for names in in_paragraph.values():
        paragraphs.update(combinations(sorted(names), 2))
    for pair in sorted(documents, key=lambda pair: (-documents[pair], -paragraphs[pair], pair)):
        yield NamePair(rows[pair[0]], rows[pair[1]], documents[pair], paragraphs[pair], ids[first[pair]])
