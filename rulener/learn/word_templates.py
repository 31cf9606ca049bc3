"""The feature templates that need only a word's form. Each is encoded once for a form, when it is first asked for."""

from collections.abc import Callable
from typing import Any

from rulener.cache import Generations
from rulener.learn.features import affix_features, outline, shape_features
from rulener.learn.known_words import KnownWords
from rulener.text.forms import without_case

MOST_KEYS = 50_000
BEFORE, AFTER, SECOND_BEFORE, SECOND_AFTER = range(4)
_SIDES = ("-1:", "+1:", "-2:", "+2:")

Encoder = Callable[[list[str]], Any]


class Word:
    """`beside` has its encoded features as each neighbour of a token, and `kind` those that it shares with others."""

    __slots__ = ("beside", "cases", "folded", "form", "kind", "outline", "own", "spelling")

    def __init__(self, form: str) -> None:
        self.form = form
        self.folded = without_case(form)
        self.outline = outline(form)
        self.beside: list[Any] = [None, None, None, None]
        self.kind: list[Any] | None = None
        self.cases: str | None = None
        self.spelling: Any = None
        self.own: Any = None


class WordTemplates:
    def __init__(self, known: KnownWords, encode: Encoder) -> None:
        self._known, self._encode = known, encode
        self._words: dict[str, Word] = {}
        self._older_words = Generations(MOST_KEYS)
        self._kinds: dict[tuple[str, str, str], list[Any]] = {}
        self._older_kinds = Generations(MOST_KEYS)

    def word(self, form: str) -> Word:
        word = self._words.get(form)
        if word is None:
            word = self._older_words.recalled(form) or Word(form)
            self._older_words.keep(self._words, form, word)
        return word

    def own(self, word: Word, with_identity: bool) -> Any:
        """Its features as the token itself: those of its spelling and, if asked, which word it is."""
        if word.spelling is None:
            features = affix_features(word.form) + shape_features(word.form, word.outline)
            word.spelling = self._encode(features + self._known.own_features(word.form, word.folded, word.outline))
        if not with_identity:
            return word.spelling
        if word.own is None:
            word.own = word.spelling + self._encode(["word=" + word.folded])
        return word.own

    def cases(self, word: Word) -> str:
        if word.cases is None:
            word.cases = self._known.case_features(word.form)
        return word.cases

    def beside(self, form: str, side: int) -> Any:
        word = self.word(form)
        encoded = word.beside[side]
        if encoded is None:
            features = [f"{_SIDES[side]}word={word.folded}"]
            if side < SECOND_BEFORE:
                features.append(f"{_SIDES[side]}suffix={form[-3:]}")
            encoded = word.beside[side] = self._encode(features) + self._of_kind(word, side)
        return encoded

    def _of_kind(self, word: Word, side: int) -> Any:
        if word.kind is None:
            key = word.outline, *self._known.kind_of(word.form, word.folded)
            word.kind = self._kinds.get(key)
            if word.kind is None:
                word.kind = self._older_kinds.recalled(key) or [None, None, None, None]
                self._older_kinds.keep(self._kinds, key, word.kind)
        if word.kind[side] is None:
            known = self._known.neighbour_features(word.form, word.folded) if side < SECOND_BEFORE else []
            word.kind[side] = self._encode([_SIDES[side] + one for one in ("outline=" + word.outline, *known)])
        return word.kind[side]
