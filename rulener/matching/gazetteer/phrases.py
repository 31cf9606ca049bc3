"""Finding the matches that take several tokens."""

from bisect import bisect_right
from collections.abc import Callable
from typing import Any

from rulener.cache import Cache
from rulener.language.limits import MATCH_TOKENS, RUN_CHARACTERS
from rulener.matching.features import CONTINUES, IRREGULAR, JOINT, MID_WORD, OPENS
from rulener.matching.gazetteer.index import Index
from rulener.matching.lattice import Hit, Lattice
from rulener.matching.regexes import RegexTest
from rulener.text.forms import readings
from rulener.text.tokens import BLANK, GLUED, PUNCT, SEAM

LONG_RUNS_OFFERED = 4


class PhraseFinder:
    """Grows a run of tokens for as long as it is the beginning of a match of one index or expression.

    With `is_fixed`, each token knows which matches it can continue.
    """

    __slots__ = ("_continues", "_facts", "_fold", "_fuzzy", "_is_fixed", "_opens", "_regex", "_runs", "_table", "hits")

    def __init__(self, source: Index | RegexTest, is_fixed: bool) -> None:
        self.hits = source.hits
        self._is_fixed = is_fixed
        self._facts: Callable[[str, bool], int] = source.facts
        self._runs = Cache(self._facts_of_run, 30_000)
        self._regex = source if isinstance(source, RegexTest) else None
        self._table: dict[str, int] | None = None
        self._fold = 0
        self._fuzzy: Cache[str, int] | None = None  # the facts of spellings, with typos
        self._opens, self._continues = self.hits << OPENS, self.hits << CONTINUES
        if isinstance(source, Index) and not (source.affixes.has_prefixes or source.affixes.has_suffixes):
            self._table = source.facts_of
            self._fuzzy = Cache(source.facts_with_typos, 30_000) if source.is_fuzzy else None
            self._fold = source.affixes.fold_number

    def find(self, lattice: Lattice, first: int, after: int, opens: int, found: list[Hit]) -> None:
        """Add the matches that go on from the token, or piece, that `opens` them."""
        token = lattice.tokens[first]
        if self._table is None or token.flags & IRREGULAR:
            self._by_text(lattice, first, after, opens, found)
            return
        # Without affixes, a run's spelling is that of its tokens in a row.
        key = token.key(self._fold)
        while after - first < MATCH_TOKENS:
            token = lattice.tokens[after]
            if token.flags & IRREGULAR:
                self._by_text(lattice, first, after, opens, found)
                return
            word = token.key(self._fold)
            if self._fuzzy is not None and not (word and self._has_an_exact_side(self._table, key, word)):
                return
            key = f"{key} {word}"
            facts = self._table.get(key) if self._fuzzy is None else self._fuzzy[key]
            if not facts:
                return
            after += 1
            hits = facts & opens
            if hits:
                found.append((first, after, hits))
                if facts == hits:
                    return

    def _has_an_exact_side(self, table: dict[str, int], key: str, word: str) -> bool:
        """A typo is in the run so far or in the next word, not in both."""
        facts = table.get(key)
        if facts is not None and facts & self._opens:
            return True
        facts = table.get(word.partition(" ")[0] if " " in word else word)
        return facts is not None and facts & self._continues != 0

    def _by_text(self, lattice: Lattice, first: int, after: int, opens: int, found: list[Hit]) -> None:
        tokens, offsets, count = lattice.tokens, lattice.offsets, 1
        whole = lattice.wholes.get(first) if lattice.wholes else None
        # A run of all its pieces is the token itself, which is tried on its own.
        last = whole.after - 1 if whole is not None and after < whole.after else -1
        while after != last:
            token = tokens[after]
            if token.flags & BLANK:
                return
            if self._is_fixed:
                opens &= token.kind.continues
                if not opens:
                    return
            if not token.flags & SEAM:
                count += 1
                if count > MATCH_TOKENS:
                    if self._regex is not None:
                        self._long_runs(self._regex, lattice, first, after, found)
                    return
            after += 1
            facts = self._runs[lattice.text[offsets[first] : offsets[after]]]
            hits = facts & opens
            if hits and not (self._regex is not None and token.flags & JOINT and token.flags & PUNCT):
                found.append((first, after, hits))
            token = tokens[after]
            if not token.flags & MID_WORD:
                opens &= facts >> OPENS
                if not opens:
                    return

    def _facts_of_run(self, stretch: str) -> int:
        facts, touches_next = 0, not stretch[-1].isspace()
        for text in readings(stretch):
            facts |= self._facts(text, touches_next)
        return facts

    def _long_runs(self, regex: RegexTest, lattice: Lattice, first: int, after: int, found: list[Hit]) -> None:
        """Past `after`, trying every end would take quadratic time. So only the longest few are tried."""
        if lattice.joined is None:
            lattice.joined = _joined(lattice.tokens)
        text, starts, ends = lattice.joined
        start = starts[first]
        window = text[start : start + RUN_CHARACTERS].partition("\n")[0]
        longest = bisect_right(ends, start + regex.longest_match(window))
        for end in range(longest, max(after, longest - LONG_RUNS_OFFERED), -1):
            flags = lattice.tokens[end - 1].flags
            if not (flags & JOINT and flags & PUNCT) and regex.matches(text[start : ends[end - 1]]):
                found.append((first, end, self.hits))


def _joined(tokens: list[Any]) -> tuple[str, list[int], list[int]]:
    """The text as an expression sees it, with a line break for a blank line, and where each token starts and ends."""
    parts, starts, ends, length = [], [], [], 0
    for token in tokens:
        gap = "" if token.flags & (GLUED | BLANK) else " "
        parts.append(gap + (token.form or "\n"))
        starts.append(length + len(gap))
        length += len(parts[-1])
        ends.append(length)
    return "".join(parts), starts, ends
