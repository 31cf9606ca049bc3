"""The words of a document, for formats and scores that count in words."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from rulener.corpus.documents import Document
from rulener.text.sentences import full_stops, sentences
from rulener.text.tokenizer import Tokenizer
from rulener.text.words import Labelled

_tokenizer = Tokenizer()
_NOT_SPACE = re.compile(r"\S+")


def sentences_of(document: Document, entities: Iterable[Labelled] = ()) -> list[list[tuple[int, int]]]:
    """The corpus's own words, or else the engine's tokens, in sentences that cut none of `entities`."""
    if document.word_spans is not None:
        return document.word_spans
    tokens = _tokenizer.tokenize(document.text)
    return sentences(tokens, {after for _, after in full_stops(tokens)}, entities)


def words_around(document: Document, entities: Sequence[Labelled]) -> list[list[tuple[int, int]]]:
    """Like `sentences_of`, with words cut where an entity starts or ends inside them, and at any line break."""
    text, edges = document.text, sorted({edge for entity in entities for edge in (entity.start, entity.end)})

    def pieces(start: int, end: int) -> Iterator[tuple[int, int]]:
        inner = edges[bisect_right(edges, start) : bisect_left(edges, end)]
        if inner or not text[start:end].isprintable():
            for first, after in pairwise([start, *inner, end]):
                yield from (piece.span() for piece in _NOT_SPACE.finditer(text, first, after))
        else:
            yield start, end

    return [[piece for span in spans for piece in pieces(*span)] for spans in sentences_of(document, entities)]
