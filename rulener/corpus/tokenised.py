"""The words of a document, for formats and scores that count in words."""

from collections.abc import Iterable

from rulener.corpus.documents import Document
from rulener.text.sentences import full_stops, sentences
from rulener.text.tokenizer import Tokenizer
from rulener.text.words import Labelled

_tokenizer = Tokenizer()


def sentences_of(document: Document, entities: Iterable[Labelled] = ()) -> list[list[tuple[int, int]]]:
    """The corpus's own words, or else the engine's tokens, in sentences that cut none of `entities`."""
    if document.word_spans is not None:
        return document.word_spans
    tokens = _tokenizer.tokenize(document.text)
    return sentences(tokens, {after for _, after in full_stops(tokens)}, entities)
