"""From a text to a document: tokens, list hits and sentences, with no Python for an ordinary word."""

import re
from collections import deque
from collections.abc import Iterable
from itertools import accumulate, compress, count, repeat
from typing import Any

from rulener.cache import Cache
from rulener.matching.document import BLANK_LINE, Analysis
from rulener.matching.gazetteer.phrases import phrases
from rulener.matching.lexicon import FIELDS, Lexicon
from rulener.matching.sentences import mark_sentences
from rulener.text.forms import SKIPPED, UNSEEN

_LINE_ENDS = "\n\r\v\f\x85\u2028\u2029"
_LINE_BREAK = re.compile(f"\r\n|[{_LINE_ENDS}]")
_WIDE_GAP = rf"\s[\s{SKIPPED}]*\s"


class Tokenizer:
    def __init__(self, lexicon: Lexicon, abbreviations: int, hard_lines: bool) -> None:
        self.lexicon, self.abbreviations, self._hard_lines = lexicon, abbreviations, hard_lines
        self._gaps = re.compile(f"({_WIDE_GAP}|[{_LINE_ENDS}])" if hard_lines else f"({_WIDE_GAP})")
        self._is_blank_line = Cache[str, bool](lambda gap: len(_LINE_BREAK.findall(gap)) >= 2 - hard_lines, 1000)
        self._blank_line = (lexicon.alphabet.blank, 0, 0, BLANK_LINE, 0)

    def read(self, text: str, with_sentences: bool) -> Analysis:
        lexicon = self.lexicon
        fields, offsets = self._tokens(text)
        document = Analysis(text, fields[3::FIELDS], offsets, fields[0::FIELDS])
        opens = fields[1::FIELDS]
        firsts = compress(count(), opens)
        document.phrases = list(phrases(document, firsts, opens, fields[2::FIELDS], lexicon.runs.__getitem__))
        lexicon.alphabet.mark(document.bare, document.phrases)
        if with_sentences:
            mark_sentences(document, self.abbreviations)
        return document

    def _tokens(self, text: str) -> tuple[list[Any], list[int]]:
        body = text.lstrip(UNSEEN)
        start, body = len(text) - len(body), body.rstrip(UNSEEN)
        # Most texts have single spaces and plain blank lines, and splitting those needs no regular expression.
        if not (self._hard_lines or "  " in body or "\r" in body):
            fields = self._fields(zip(body.split("\n\n"), repeat("\n\n")))
            offsets = list(accumulate(fields[4::FIELDS], initial=start))
            if offsets[-1] == start + len(body) + 2:
                return fields, offsets
        pieces = [*self._gaps.split(body), "\n\n"]
        fields = self._fields(zip(pieces[::2], pieces[1::2], strict=True))
        return fields, list(accumulate(fields[4::FIELDS], initial=start))

    def _fields(self, stretches: Iterable[tuple[str, str]]) -> list[Any]:
        """The fields of the tokens in stretches of text with single spaces, each with the wider gap after it."""
        fields: list[Any] = []
        extend, look_up = fields.extend, self.lexicon.chunks.__getitem__
        for stretch, gap in stretches:
            deque(map(extend, map(look_up, stretch.split())), 0)
            if fields:
                fields[-1] += len(gap) - 1  # A chunk counts on one space after it.
            if self._is_blank_line[gap]:
                extend(self._blank_line)
        return fields
