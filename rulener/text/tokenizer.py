"""From a text to its tokens. Only a chunk that was never met is cut; a chunk is the text between two spaces."""

from bisect import bisect_left, bisect_right
from typing import Any

import regex

from rulener.cache import Cache, Generations
from rulener.text.forms import BROKEN_WORD, HYPHENS, LINE_BREAKS, UNSEEN, compared, is_one_run, is_plain_word, readings
from rulener.text.tokens import BLANK, GLUED, LETTERS, STOP_MARK, cut_chunk, shape, word_shape

BLANK_LINE = ""
CACHED_CHUNKS = 150_000

_ASCII_MARKS = '.,:;!?)"'
_STOP_MARKS = frozenset(".!?…。！？؟।")
_CHUNK = regex.compile(rf"(?:[^\s\x1c-\x1f{HYPHENS}]++|{BROKEN_WORD.pattern}|[{HYPHENS}])++")


class Token:
    """Equal tokens are one object, wherever they stand."""

    __slots__ = ("flags", "form")

    def __init__(self, form: str, flags: int) -> None:
        self.form = form
        self.flags = flags


class Tokens:
    """The tokens of a text, the last one blank. `offsets` has where each starts, and then the length of the text."""

    __slots__ = ("_form_set", "line_starts", "offsets", "text", "tokens")

    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens: list[Any] = []
        self.offsets: list[int] = []
        self.line_starts: list[int] = []
        self._form_set: set[str] | None = None

    def forms(self) -> list[str]:
        return [token.form for token in self.tokens]

    def form_set(self) -> set[str]:
        if self._form_set is None:
            self._form_set = {token.form for token in self.tokens}
            self._form_set.discard(BLANK_LINE)
        return self._form_set

    def span(self, first: int, after: int) -> tuple[int, int]:
        """The character offsets of a run of tokens."""
        text, start, end = self.text, self.offsets[first], self.offsets[after]
        if end > start and text[end - 1] == " ":
            end -= 1
        if end > start and not text[end - 1].isalnum():
            end = start + len(text[start:end].rstrip(UNSEEN))
        return start, end

    def tokens_at(self, start: int, end: int) -> tuple[int, int]:
        """The run of tokens that a span of characters touches."""
        size = len(self.tokens)
        first = max(0, bisect_right(self.offsets, start) - 1)
        while first < size and (self._is_blank(first) or self._ends_by(first, start)):
            first += 1
        after = min(bisect_left(self.offsets, end), size)
        while after > first and self._is_blank(after - 1):
            after -= 1
        return first, max(first, after)

    def _ends_by(self, at: int, offset: int) -> bool:
        return self.offsets[at] < offset and self.span(at, at + 1)[1] <= offset

    def _is_blank(self, at: int) -> bool:
        token = self.tokens[at]
        return not token.form


class Tokenizer:
    """A subclass can make tokens that know more."""

    __slots__ = ("_glued", "_wall", "blank", "chunks", "generations")

    def __init__(self, hard_lines: bool = False) -> None:
        self._wall = 1 if hard_lines else 2
        self.blank = Token(BLANK_LINE, BLANK)
        # A chunk has a token, or else a tuple with the offset and the token for each of its tokens.
        self.chunks: dict[str, Any] = {}
        self.generations = Generations(CACHED_CHUNKS)
        self._glued: Cache[str, Token] = Cache(self._new_glued, CACHED_CHUNKS // 3)

    def new_token(self, form: str, flags: int, hyphenated: list[str] | None) -> Token:
        """`hyphenated` are the other readings of a word that is broken at a line's end."""
        return Token(form, flags)

    def token(self, form: str, is_glued: bool) -> Token:
        if is_glued:
            return self._glued[form]
        found = self._chunk(form)
        return found if isinstance(found, Token) else self._new(form, 0, None)

    def tokenize(self, text: str, stretches: list[int] | None = None) -> Tokens:
        """With `stretches`, which are starts and ends in turn, only those are read. Each then ends in a blank."""
        result = Tokens(text)
        edges = stretches or [0, len(text) if stretches is None else 0]
        for at in range(0, len(edges), 2):
            self._add_stretch(result, edges[at], edges[at + 1])
        result.offsets.append(edges[-1])
        return result

    def _add_stretch(self, result: Tokens, start: int, stop: int) -> None:
        text, tokens, offsets = result.text, result.tokens, result.offsets
        end, breaks = start, self._wall if tokens else 0
        for line in text[start:stop].splitlines(True):
            body, at = line.rstrip(), end
            end += len(line)
            if body and body[-1] in HYPHENS and self._wall > 1 and BROKEN_WORD.match(text, at + len(body) - 1):
                continue
            count = len(tokens)
            if start < at:
                self._add_chunks([text[start:end]], start, tokens, offsets)
            elif body:
                self._add_chunks(body.split(" "), start, tokens, offsets)
            if len(tokens) > count:
                if breaks or not count:
                    result.line_starts.append(count)
                breaks = 0
            start = end
            if line[-1] in LINE_BREAKS:
                breaks += 1
                if breaks == self._wall and tokens:
                    tokens.append(self.blank)
                    offsets.append(end)
        if not tokens or tokens[-1] is not self.blank:
            tokens.append(self.blank)
            offsets.append(end)

    def _add_chunks(self, chunks: list[str], offset: int, tokens: list[Token], offsets: list[int]) -> None:
        known = self.chunks
        for chunk in chunks:
            found = known.get(chunk)
            if found is None:
                found = self._learn(chunk)
            if type(found) is not tuple:
                tokens.append(found)
                offsets.append(offset)
            else:
                several, at = found, 0
                while at < len(several):
                    start = several[at]
                    offsets.append(offset + start)
                    tokens.append(several[at + 1])
                    at += 2
            offset += len(chunk) + 1

    def _chunk(self, chunk: str) -> Any:
        found = self.chunks.get(chunk)
        return self._learn(chunk) if found is None else found

    def _learn(self, chunk: str) -> Any:
        found = self.generations.recalled(chunk)
        if found is None:
            found = self._cut(chunk)
        self.generations.keep(self.chunks, chunk, found)
        return found

    def _new(self, form: str, flags: int, hyphenated: list[str] | None) -> Token:
        if len(form) == 1 and form in _STOP_MARKS:
            flags |= STOP_MARK
        return self.new_token(
            form, flags | (word_shape(form) | LETTERS if is_plain_word(form) else shape(form)), hyphenated
        )

    def _new_glued(self, form: str) -> Token:
        return self._new(form, GLUED, None)

    def _cut(self, chunk: str) -> Any:
        if is_plain_word(chunk):
            return self.new_token(chunk, word_shape(chunk) | LETTERS, None)
        if chunk and chunk[-1] in _ASCII_MARKS:
            word = chunk[:-1]
            if is_one_run(word):  # After a word on its own, this is by far the most common.
                return 0, self._chunk(word), len(word), self._glued[chunk[-1:]]
        elif is_one_run(chunk):
            return self._new(compared(chunk), 0, None)
        found: list[Any] = []
        if not chunk.isprintable() and not _CHUNK.fullmatch(chunk):  # It has other white space, or broken words.
            tokens: list[Token] = []
            offsets: list[int] = []
            for part in _CHUNK.finditer(chunk):
                self._add_chunks([part[0]], part.start(), tokens, offsets)
            for pair in zip(offsets, tokens, strict=True):
                found += pair
            return tuple(found)
        forms, starts = cut_chunk(chunk)
        if len(forms) == 1 and forms[0] == chunk:
            return self._new(chunk, 0, None)
        may_be_broken = not chunk.isprintable()
        starts.append(len(chunk))
        look_up = self._glued.get
        for at in range(len(forms)):
            form = forms[at]
            hyphenated = readings(chunk[starts[at] : starts[at + 1]])[1:] if may_be_broken else None
            token = self._new(form, GLUED if at else 0, hyphenated) if hyphenated else look_up(form) if at else None
            found.append(starts[at])
            found.append(self.token(form, at > 0) if token is None else token)
        return tuple(found)
