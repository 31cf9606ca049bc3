"""One text on its way through the phases."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import filterfalse
from typing import NamedTuple

from rulener.entity import Entity, Fact
from rulener.language.ruleset import Rule
from rulener.language.syntax import ANY_LABEL
from rulener.matching.automaton.alphabet import Hit, Symbol
from rulener.matching.features import ENTITY_FIRST, ENTITY_LAST, FULL_STOP, GLUED, SENTENCE_END, SENTENCE_START
from rulener.text.forms import SKIPPED, UNSEEN
from rulener.text.tokens import CAP, LOWER

BLANK_LINE = ""
FIRST, INSIDE = 1, 2  # what `cover` has for the tokens of an entity


class EntitySpan(NamedTuple):
    """An entity with its first token, the token after its last, and its rule (None for one that was passed in)."""

    first: int
    after: int
    rule: Rule | None
    entity: Entity


class Analysis:
    """Token lists are parallel. A blank line and the end of the text are tokens too, with the form `BLANK_LINE`.

    A token's stretch of text runs to the next one's offset, so it includes the white space after it.
    """

    __slots__ = (
        "_distinct",
        "_features",
        "_form_set",
        "bare",
        "cover",
        "facts",
        "forms",
        "found",
        "offsets",
        "phrases",
        "pos",
        "symbols",
        "text",
        "today",
        "vetoes",
    )

    def __init__(self, text: str, forms: list[str], offsets: list[int], symbols: list[Symbol]) -> None:
        self.text, self.forms, self.offsets = text, forms, offsets
        self.bare = symbols  # without what entities add
        self.symbols = symbols
        self.phrases: list[Hit] = []  # the matches of several tokens
        self.pos: list[str | None] | None = None
        self.found: dict[int, EntitySpan] = {}
        self.facts: list[Fact] = []
        self.today: str | None = None
        self.cover = bytearray(len(forms))
        self.vetoes: dict[int, dict[str, tuple[int, Rule]]] = {}
        self._features: list[int] | None = None
        self._form_set: set[str] | None = None
        self._distinct: tuple[list[str], list[str]] | None = None

    @property
    def features(self) -> list[int]:
        """For each token, the bits of its shapes, of its place in the sentence, and of the lists that have it."""
        if self._features is None:
            self._features = [symbol.features for symbol in self.bare]
        return self._features

    def is_capitalised(self, token: int) -> bool:
        return bool(self.features[token] & CAP)

    def is_lower_case(self, token: int) -> bool:
        return bool(self.features[token] & LOWER)

    def touches_previous(self, token: int) -> bool:
        return bool(self.features[token] & GLUED)

    def is_full_stop(self, token: int) -> bool:
        return bool(self.features[token] & FULL_STOP)

    def starts_sentence(self, token: int) -> bool:
        return bool(self.features[token] & SENTENCE_START)

    def follows_sentence(self, token: int) -> bool:
        """Whether `$` holds before this token."""
        return bool(self.features[token] & SENTENCE_END)

    def form_set(self) -> set[str]:
        if self._form_set is None:
            self._form_set = set(self.forms)
            self._form_set.discard(BLANK_LINE)
        return self._form_set

    def distinct_forms(self) -> tuple[list[str], list[str]]:
        """Each form once, in any order: those of letters and digits alone, and the others."""
        if self._distinct is None:
            forms = self.form_set()
            self._distinct = list(filter(str.isalnum, forms)), list(filterfalse(str.isalnum, forms))
        return self._distinct

    @property
    def entities(self) -> list[Entity]:
        found = self.found
        return [found[first][3] for first in sorted(found)]

    def span(self, first: int, after: int) -> tuple[int, int]:
        """The character offsets of a run of tokens."""
        start = self.offsets[first]
        stretch = self.text[start : self.offsets[after]].rstrip()
        end = start + len(stretch)
        if stretch.isprintable():  # Then it has no invisible characters.
            return start, end
        return end - len(stretch.lstrip(SKIPPED)), start + len(stretch.rstrip(UNSEEN))

    def tokens_at(self, start: int, end: int) -> tuple[int, int]:
        """The run of tokens that a span of characters touches."""
        first = max(0, bisect_right(self.offsets, start) - 1)
        while first < len(self.forms) and (not self.forms[first] or self.span(first, first + 1)[1] <= start):
            first += 1
        after = min(bisect_left(self.offsets, end), len(self.forms))
        while after > first and not self.forms[after - 1]:
            after -= 1
        return first, max(first, after)

    def covered(self, first: int, after: int) -> Iterator[EntitySpan]:
        """The entities that start in a run of tokens."""
        while (first := self.cover.find(FIRST, first, after)) >= 0:
            yield self.found[first]
            first += 1

    def add(self, found: EntitySpan) -> None:
        """Add an entity, in place of those that it covers."""
        first, after, cover = found[0], found[1], self.cover
        cover[first] = FIRST
        self.found[first] = found
        for inner in range(first + 1, after):
            if cover[inner] == FIRST:
                del self.found[inner]
            cover[inner] = INSIDE

    def show(self, entities: Iterable[tuple[int, int, int]]) -> None:
        """Let later phases see entities: each one's first token, the token after its last, and its features."""
        if self.symbols is self.bare:
            self.symbols = self.bare.copy()
        symbols, bare = self.symbols, self.bare
        for first, after, features in entities:
            if after - first == 1:
                symbols[first] = bare[first][features | ENTITY_FIRST | ENTITY_LAST]
                continue
            symbols[first] = bare[first][features | ENTITY_FIRST]
            for inner in range(first + 1, after - 1):
                symbols[inner] = bare[inner][features]
            symbols[after - 1] = bare[after - 1][features | ENTITY_LAST]

    def veto(self, first: int, after: int, label: str, rule: Rule) -> None:
        for token in range(first, after):
            here = self.vetoes.setdefault(token, {})
            if label not in here or here[label][0] < after:
                here[label] = after, rule

    def vetoed_by(self, first: int, after: int, label: str) -> Rule | None:
        """The veto that forbids an entity with this label on these tokens."""
        if here := self.vetoes.get(first):
            for vetoed in (label, ANY_LABEL):
                if vetoed in here and here[vetoed][0] >= after:
                    return here[vetoed][1]
        return None
