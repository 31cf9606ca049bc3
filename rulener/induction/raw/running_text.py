"""A corpus as one long row of tokens, with what the rules found in it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from rulener.engine import Engine
from rulener.induction.instances import is_doubtful
from rulener.induction.texts import CorpusText
from rulener.matching import FULL_STOP, GLUED, SENTENCE_START
from rulener.text.forms import without_case
from rulener.text.tokens import CAP, LOWER, SHAPES, UPPER, WORD

PERSON = "PER"  # the label that the packs give people
_KEPT = FULL_STOP | GLUED | SENTENCE_START | SHAPES["Any"] | CAP | LOWER | UPPER
_MARGIN = 4  # blank tokens at both ends, so that every token has neighbours


class FoundName(NamedTuple):
    first: int
    after: int
    label: str
    is_sure: bool


class RunningText:
    """The lists are parallel. A blank line, and the end of each text, is a token with no form."""

    def __init__(self, engine: Engine, texts: Iterable[CorpusText]) -> None:
        self.forms: list[str] = [""] * _MARGIN
        self.shapes: list[int] = [0] * _MARGIN
        self.texts: list[int] = [0] * _MARGIN
        self.mentions: list[FoundName] = []
        for number, text in enumerate(texts):
            document, start = engine.analyse(text.text, pos=text.pos, with_sentences=True), len(self.forms)
            self.forms += document.forms
            self.shapes += [bits & _KEPT for bits in document.features]
            self.texts += [number] * len(document.forms)
            for one in document.in_order():
                is_sure = not is_doubtful(one.rule)
                self.mentions.append(FoundName(start + one.first, start + one.after, one.entity.label, is_sure))
        self.forms += [""] * _MARGIN
        self.shapes += [0] * _MARGIN
        folded = {form: without_case(form) for form in set(self.forms)}
        self.words = [folded[form] for form in self.forms]
        self.mention_at: list[FoundName | None] = [None] * len(self.forms)
        for mention in self.mentions:
            self.mention_at[mention.first : mention.after] = [mention] * (mention.after - mention.first)

    def text_of(self, first: int, after: int) -> str:
        gaps = ("" if token == first or self.touches_previous(token) else " " for token in range(first, after))
        return "".join(gap + form for gap, form in zip(gaps, self.forms[first:after], strict=True))

    def is_capitalised(self, token: int) -> bool:
        return bool(self.shapes[token] & CAP)

    def is_lower_case(self, token: int) -> bool:
        return bool(self.shapes[token] & LOWER)

    def is_word(self, token: int) -> bool:
        return bool(self.shapes[token] & WORD)

    def touches_previous(self, token: int) -> bool:
        return bool(self.shapes[token] & GLUED)

    def is_opening(self, token: int) -> bool:
        """Whether any word would have a capital here."""
        return bool(self.shapes[token] & SENTENCE_START) or self.forms[token - 1] in ('"', ":", "«", "»", ".")

    def capitals(self) -> Iterator[int]:
        """The tokens whose capital says something: those inside a sentence that are not all in capitals."""
        return (at for at, bits in enumerate(self.shapes) if bits & (CAP | UPPER) == CAP and not self.is_opening(at))

    @cached_property
    def counts(self) -> Counter[str]:
        """Of the words, in any case."""
        return Counter(self.words)
