"""Finding the words that are one slip away from a given one."""

from collections.abc import Collection, Iterable
from functools import partial
from itertools import chain, combinations, pairwise

from rulener.cache import Cache
from rulener.language.limits import ENTRY_CHARACTERS

_LONG = 8
_NONE = frozenset[str]()
SHORTEST_FUZZY_ENTRY = 6


def is_one_slip(a: str, b: str) -> bool:
    """Whether one letter was inserted, dropped, replaced (not just in case) or swapped with its neighbour."""
    same = 0
    for x, y in zip(a, b, strict=False):
        if x != y:
            break
        same += 1
    a, b = a[same:], b[same:]
    if len(a) != len(b):
        longer, shorter = (a, b) if len(a) > len(b) else (b, a)
        return longer[1:] == shorter and longer[0].isalpha()
    if a[1:] == b[1:]:
        return (a[:1] + b[:1]).isalpha() and a[0].casefold() != b[0].casefold()
    return a[:2] == b[1::-1] and a[2:] == b[2:] and a[:2].isalpha()


def _without_a_letter(word: str) -> list[str]:
    return [word, *map("".join, combinations(word, len(word) - 1))]


def _without_a_third(word: str, length: int) -> list[str]:
    """What is left of a word of `length` letters without each of its thirds, read from both ends of `word`."""
    head, border, mark = length // 3, 2 * length // 3, chr(length)
    return [
        f"<{mark}{word[head - length :]}",
        f"={mark}{word[:head]}{word[border - length :]}",
        f">{mark}{word[:border]}",
    ]


def _keys(word: str) -> list[str]:
    """Two thirds of a word take less room than all its ways to lose a letter, but say too little of a short one."""
    return _without_a_letter(word) if len(word) < _LONG else _without_a_third(word, len(word))


def _probes(word: str) -> list[str]:
    """Keys of which one is shared with every word that is one slip away."""
    length = len(word)
    keys = _without_a_letter(word) if length <= _LONG else []
    for other_length in range(max(_LONG, length - 1), length + 2):
        keys += _without_a_third(word, other_length)
    if length >= _LONG:  # Only a swap across their border changes two thirds.
        head, border, mark = length // 3, 2 * length // 3, chr(length)
        keys.append(f">{mark}{word[: head - 1]}{word[head]}{word[head - 1]}{word[head + 1 : border]}")
        keys.append(f">{mark}{word[: border - 1]}{word[border]}")
    return keys


class TypoIndex:
    def __init__(self) -> None:
        self._by_key: dict[str, list[str]] = {}
        self._words: set[str] = set()
        self._before: dict[str, set[str]] = {}
        self._after: dict[str, set[str]] = {}
        self._near = Cache(self._words_near, 50_000)

    def add(self, spellings: Collection[str]) -> None:
        new = set(" ".join(spellings).split()) - self._words
        self._words |= new
        for word in new:
            for key in _keys(word):
                self._by_key.setdefault(key, []).append(word)
        for left, right in (pair for key in spellings if " " in key for pair in pairwise(key.split())):
            self._before.setdefault(right, set()).add(left)
            self._after.setdefault(left, set()).add(right)

    def of(self, spelling: str) -> Iterable[str]:
        """Spellings that are one slip away: every one that was added or begins one that was, and perhaps more."""
        if " " not in spelling:
            return self._near[spelling]
        words, found = spelling.split(), []
        for at, word in enumerate(words):
            fitting = self._after.get(words[at - 1]) if at else self._before.get(words[1])
            for other in fitting.intersection(self._near[word]) if fitting else ():
                found.append(" ".join([*words[:at], other, *words[at + 1 :]]))
        return found

    def _words_near(self, word: str) -> frozenset[str]:
        if not 0 < len(word) <= 4 * ENTRY_CHARACTERS:
            return _NONE
        if not (buckets := list(filter(None, map(self._by_key.get, _probes(word))))):
            return _NONE
        return frozenset(filter(partial(is_one_slip, word), chain.from_iterable(buckets))) or _NONE
