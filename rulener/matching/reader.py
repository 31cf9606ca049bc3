"""From a text to its lattice: tokens and their pieces, list hits, sentences and lines."""

from rulener.matching.features import (
    FULL_STOP,
    LINE_END,
    LINE_START,
    SENTENCE_END,
    SENTENCE_START,
    SPLITS,
    Features,
)
from rulener.matching.lattice import Edge, Hit, Lattice
from rulener.matching.lexemes import Lexeme
from rulener.matching.lexicon import Lexicon
from rulener.text.sentences import full_stops
from rulener.text.tokenizer import Tokens
from rulener.text.tokens import BLANK, PUNCT, STOP_MARK, may_have_seams, pieces

_LAST_MARK, _BETWEEN_LINES = FULL_STOP | SENTENCE_END, LINE_START | LINE_END


class Reader:
    __slots__ = ("_features", "_needs_lines", "_needs_sentences", "lexicon")

    def __init__(self, lexicon: Lexicon, features: Features) -> None:
        self.lexicon = lexicon
        self._features = features
        self._needs_sentences = features.needs_sentences
        self._needs_lines = features.needs_lines

    def read(self, text: str, with_sentences: bool, stretches: list[int] | None) -> Lattice:
        lattice = Lattice(self.lexicon.tokenize(text, stretches))
        with_sentences |= self._needs_sentences
        notable = _notable(lattice.tokens, SPLITS | STOP_MARK | BLANK if with_sentences else SPLITS)
        if splitting := _flagged(lattice.tokens, notable, SPLITS):
            self._split(lattice, splitting)
            notable = _after_splitting(lattice, notable)
        lattice.bare = lattice.symbols = [token.kind.symbol for token in lattice.tokens]
        for whole in lattice.edges:
            token = whole.token
            lattice.bare.append(token.kind.symbol)
        lattice.cover = bytearray(len(lattice.tokens))
        hits = _phrases(lattice, notable)
        if hits:
            lattice.edges = lattice.with_hits(lattice.bare, hits, self._features)
        if with_sentences:
            self._mark_sentences(lattice, _flagged(lattice.tokens, notable, STOP_MARK | BLANK), hits)
        if self._needs_lines:
            _mark_lines(lattice)
        return lattice

    def in_pieces(self, unsplit: Tokens) -> Tokens:
        """The same text with every token cut at its seams, whether or not a rule looks there."""
        lattice = Lattice(unsplit)
        tokens = enumerate(unsplit.tokens)
        self._split(lattice, [at for at, token in tokens if token.hyphenated or may_have_seams(token.form)])
        return lattice

    def _split(self, lattice: Lattice, splitting: list[int]) -> None:
        unsplit, done = lattice.unsplit, 0
        tokens: list[Lexeme] = []
        offsets: list[int] = []
        for at in splitting:
            token = unsplit.tokens[at]
            parts = self.lexicon.pieces_of(token)
            start, end = unsplit.span(at, at + 1)
            starts = _starts(parts, token, unsplit.text[start:end])
            if len(starts) == len(parts) > 1:
                tokens += unsplit.tokens[done:at]
                offsets += unsplit.offsets[done:at]
                lattice.edges.append(Edge(len(tokens), len(tokens) + len(parts), 0, 0, token))
                tokens += parts
                for offset in starts:
                    offsets.append(start + offset)
                done = at + 1
        lattice.tokens = tokens + unsplit.tokens[done:]
        lattice.offsets = offsets + unsplit.offsets[done:]
        for whole in lattice.edges:
            whole.slot = len(lattice.tokens) + len(lattice.wholes)
            lattice.wholes[whole.first] = whole

    def _mark_sentences(self, lattice: Lattice, marks: list[int], hits: list[Hit]) -> None:
        """`marks` are the blanks, and the tokens that can end a sentence."""
        abbreviated: set[int] = set()
        if self.lexicon.abbreviations:
            for first, after, bits in hits:
                if bits & self.lexicon.abbreviations and not (lattice.is_seam(first) or lattice.is_seam(after)):
                    abbreviated.update(range(first, after))
        _mark_start(lattice, 0)
        for position in _flagged(lattice.tokens, marks, BLANK):
            lattice.add_features(position, SENTENCE_END)
            if position + 1 < len(lattice.tokens):
                _mark_start(lattice, position + 1)
        for first, after in full_stops(lattice, abbreviated, marks):
            lattice.add_features(first, _LAST_MARK)
            for position in range(first + 1, after):
                lattice.add_features(position, FULL_STOP)
            token = lattice.tokens[after]
            if not token.flags & BLANK:
                lattice.add_features(after, SENTENCE_END)
                _mark_start(lattice, after)


def _notable(tokens: list[Lexeme], flags: int) -> list[int]:
    """Where the few tokens stand that have one of these flags, or may start a match that the next goes on with."""
    found = []
    for at, token in enumerate(tokens):
        if token.is_plain:
            continue
        if token.flags & flags:
            found.append(at)
        elif token.kind.opens_any:
            following = tokens[at + 1]
            if token.kind.opens_any & following.kind.continues_any or following.flags & SPLITS:
                found.append(at)
    return found


def _flagged(tokens: list[Lexeme], positions: list[int], flags: int) -> list[int]:
    found = []
    for at in positions:
        token = tokens[at]
        if token.flags & flags:
            found.append(at)
    return found


def _after_splitting(lattice: Lattice, positions: list[int]) -> list[int]:
    """Where tokens now stand. One that was split stands wherever its pieces do."""
    moved: list[int] = []
    extra = passed = 0
    for at in positions:
        whole = lattice.edges[passed] if passed < len(lattice.edges) else None
        if whole is not None and whole.first == at + extra:
            moved += range(whole.first, whole.after)
            extra, passed = whole.after - 1 - at, passed + 1
        else:
            moved.append(at + extra)
    return moved


def _phrases(lattice: Lattice, positions: list[int]) -> list[Hit]:
    """The matches of several tokens or pieces that start at these positions, or with a token that was split."""
    hits: list[Hit] = []
    for first in positions:
        _find_phrases(lattice, lattice.tokens[first], first, first + 1, hits)
    for whole in lattice.edges:
        _find_phrases(lattice, whole.token, whole.first, whole.after, hits)
    return hits


def _find_phrases(lattice: Lattice, token: Lexeme, first: int, after: int, hits: list[Hit]) -> None:
    if not token.kind.opens_any:
        return
    following = lattice.tokens[after]
    if not token.kind.opens_any & following.kind.continues_any:
        return
    for finder, opens in token.kind.finders:
        if opens & following.kind.continues:
            finder.find(lattice, first, after, opens, hits)


def _starts(parts: list[Lexeme], token: Lexeme, written: str) -> list[int]:
    """Where the pieces start in a token as it is written."""
    if written != token.form and written.replace("’", "'") != token.form:
        return pieces(written)[1]
    starts, start = [], 0
    for part in parts:
        starts.append(start)
        start += len(part.form)
    return starts


def _mark_start(lattice: Lattice, position: int) -> None:
    """A sentence starts before its first word, and before each mark that leads up to that."""
    while True:
        token, symbol = lattice.tokens[position], lattice.bare[position]
        if token.flags & BLANK or symbol.flags & SENTENCE_START:
            return
        lattice.add_features(position, SENTENCE_START)
        if not token.flags & PUNCT:
            return
        position += 1


def _mark_lines(lattice: Lattice) -> None:
    tokens, extra, wholes = lattice.tokens, 0, [edge for edge in reversed(lattice.edges) if edge.slot]
    for position in lattice.unsplit.line_starts:
        while wholes and wholes[-1].first < position + extra:
            whole = wholes.pop()
            extra += whole.after - whole.first - 1
        position += extra
        before = tokens[position - 1]  # The text ends in a blank, so this also holds at its start.
        lattice.add_features(position, LINE_START if before.flags & BLANK else _BETWEEN_LINES)
        if before.flags & BLANK and position:
            lattice.add_features(position - 1, LINE_END)
    lattice.add_features(len(tokens) - 1, LINE_END)
