"""Which marks end a sentence."""

from collections.abc import Container, Iterable
from unicodedata import category

from rulener.text.tokenizer import Token, Tokens
from rulener.text.tokens import BLANK, CAP, GLUED, LOWER, PUNCT, SEAM, STOP_MARK, WORD
from rulener.text.words import Labelled

_ALWAYS_STOP = frozenset("。！？؟।")
_STOP_BEFORE_CASELESS = frozenset(".!?")


def full_stops(
    text: Tokens, abbreviated: Container[int] = (), marks: Iterable[int] | None = None
) -> list[tuple[int, int]]:
    """The runs of tokens that end a sentence.

    `abbreviated` are the tokens that lie within an abbreviation. If `marks` are given, no other token is tried.
    """
    tokens, stops, after = text.tokens, [], 0
    for first in range(len(tokens)) if marks is None else marks:
        token = tokens[first]
        if token.flags & STOP_MARK and first >= after and _is_stop_mark(tokens, first, abbreviated):
            after = first + 1
            is_certain = token.form in _ALWAYS_STOP
            while _goes_on(text, after, is_certain, abbreviated):
                is_certain = is_certain or tokens[after].form in _ALWAYS_STOP
                after += 1
            if is_certain or _starts_sentence(tokens, after, token.form in _STOP_BEFORE_CASELESS):
                stops.append((first, after))
    return stops


def _is_quote_or(bracket: str, form: str) -> bool:
    # Which way a quote points says nothing: languages differ, and straight ones point nowhere.
    return len(form) == 1 and (form in "\"'‚" or category(form) in (bracket, "Pi", "Pf"))


def _is_stop_mark(tokens: list[Token], at: int, abbreviated: Container[int]) -> bool:
    token = tokens[at]
    if token.form != ".":
        return bool(token.flags & STOP_MARK)
    before = tokens[at - 1]
    is_initial = token.flags & GLUED and before.flags & (CAP | SEAM) == CAP and len(before.form) == 1
    return not (is_initial or at in abbreviated)


def _goes_on(text: Tokens, at: int, is_certain: bool, abbreviated: Container[int]) -> bool:
    """Whether a token belongs to the full stop before it."""
    token = text.tokens[at]
    if not token.flags & GLUED:
        return False
    if is_certain and text.text[text.offsets[at]] in "“‘":  # With no space to go by, the quote's direction must do.
        return False
    return _is_stop_mark(text.tokens, at, abbreviated) or _is_quote_or("Pe", token.form)


def _starts_sentence(tokens: list[Token], at: int, may_be_caseless: bool) -> bool:
    token = tokens[at]
    if token.flags & (BLANK | GLUED):
        return bool(token.flags & BLANK)
    while token.flags & PUNCT and (_is_quote_or("Ps", token.form) or token.form in "¿¡"):
        at += 1
        token = tokens[at]
    is_caseless = token.flags & (WORD | CAP | LOWER) == WORD and token.form[0].isalpha()
    return bool(token.flags & CAP) or (is_caseless and may_be_caseless)


def sentences(text: Tokens, starts: set[int], unbroken: Iterable[Labelled] = ()) -> list[list[tuple[int, int]]]:
    """The span of each token, in sentences that begin at `starts` or a blank line, and cut none of `unbroken`."""
    runs = [text.tokens_at(span.start, span.end) for span in unbroken]
    goes_on = {at for first, after in runs for at in range(first + 1, after)}
    found: list[list[tuple[int, int]]] = [[]]
    for at, token in enumerate(text.tokens):
        if (at in starts or token.flags & BLANK) and at not in goes_on:
            found.append([])
        if not token.flags & BLANK:
            found[-1].append(text.span(at, at + 1))
    return [sentence for sentence in found if sentence]
