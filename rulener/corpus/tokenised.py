"""The words of a document, for formats and scores that count in words."""

from collections.abc import Iterable
from functools import cache

from rulener.corpus.documents import Document
from rulener.engine import Engine
from rulener.language.resolve import Source
from rulener.matching import Analysis
from rulener.text.words import Labelled


@cache
def _engine_without_rules() -> Engine:
    return Engine(Source(""))


def sentences_of(document: Document, entities: Iterable[Labelled] = ()) -> list[list[tuple[int, int]]]:
    """The corpus's own words, or else the engine's tokens, in sentences that cut none of `entities`."""
    if document.word_spans is not None:
        return document.word_spans
    return sentences_in(_engine_without_rules().analyse(document.text, with_sentences=True), entities)


def sentences_in(tokens: Analysis, entities: Iterable[Labelled] = ()) -> list[list[tuple[int, int]]]:
    """The span of each token of a text that was analysed `with_sentences`."""
    runs = (tokens.tokens_at(entity.start, entity.end) for entity in entities)
    continues_entity = {token for first, after in runs for token in range(first + 1, after)}
    sentences: list[list[tuple[int, int]]] = [[]]
    after_stop = False
    for token, form in enumerate(tokens.forms):
        is_stop = tokens.is_full_stop(token)
        if (not form or (after_stop and not is_stop)) and token not in continues_entity:
            sentences.append([])
        if form:
            sentences[-1].append(tokens.span(token, token + 1))
        after_stop = is_stop
    return [sentence for sentence in sentences if sentence]
