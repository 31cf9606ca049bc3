"""Full stops, and where sentences start and end."""

from itertools import compress, count
from unicodedata import category

from rulener.matching.automaton.alphabet import Symbol
from rulener.matching.document import BLANK_LINE, Analysis
from rulener.matching.features import FULL_STOP, GLUED, SENTENCE_END, SENTENCE_START
from rulener.text.tokens import CAP, PUNCT

_STOPS = frozenset(".!?…")
_STOPS_AND_BLANK_LINES = _STOPS | {BLANK_LINE}


def _is_quote_or(bracket: str, form: str) -> bool:
    # Which way a quote points says nothing: languages differ, and straight ones point nowhere.
    return len(form) == 1 and (form in "\"'‚" or category(form) in (bracket, "Pi", "Pf"))


def _may_stop(token: int, forms: list[str], symbols: list[Symbol], abbreviations: int) -> bool:
    if forms[token] != ".":
        return forms[token] in _STOPS
    features = symbols[token].features
    is_initial = features & GLUED and len(forms[token - 1]) == 1 and symbols[token - 1].features & CAP
    return not (is_initial or features & abbreviations)


def _starts_sentence(token: int, forms: list[str], symbols: list[Symbol]) -> bool:
    if symbols[token].features & GLUED:
        return False
    while symbols[token].features & PUNCT and (_is_quote_or("Ps", forms[token]) or forms[token] in "¿¡"):
        token += 1
    return bool(symbols[token].features & CAP)


def _mark_start(token: int, symbols: list[Symbol]) -> None:
    while symbols[token].features & PUNCT:
        symbols[token] = symbols[token][SENTENCE_START]
        token += 1
    if symbols[token].features & ~SENTENCE_END:
        symbols[token] = symbols[token][SENTENCE_START]


def mark_sentences(document: Analysis, abbreviations: int) -> None:
    """Write the sentence features into the symbols. `abbreviations` are the bits of a token within one."""
    forms, symbols = document.forms, document.bare
    _mark_start(0, symbols)
    after = 0
    for first in compress(count(), map(_STOPS_AND_BLANK_LINES.__contains__, forms)):
        if forms[first] == BLANK_LINE:
            symbols[first] = symbols[first][SENTENCE_END]
            if first + 1 < len(forms):
                _mark_start(first + 1, symbols)
        elif first >= after and _may_stop(first, forms, symbols, abbreviations):
            after = first + 1
            while symbols[after].features & GLUED and (
                _may_stop(after, forms, symbols, abbreviations) or _is_quote_or("Pe", forms[after])
            ):
                after += 1
            if forms[after] != BLANK_LINE:
                if not _starts_sentence(after, forms, symbols):
                    continue
                symbols[after] = symbols[after][SENTENCE_END]
                _mark_start(after, symbols)
            symbols[first] = symbols[first][FULL_STOP | SENTENCE_END]
            for token in range(first + 1, after):
                symbols[token] = symbols[token][FULL_STOP]
