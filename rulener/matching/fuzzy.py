"""Finding the words that are one slip away from a given one."""

from collections.abc import Iterable
from itertools import takewhile
from operator import eq

from rulener.memo import Memo

SHORTEST_FUZZY_ENTRY = 6


def is_one_slip(a: str, b: str) -> bool:
    """Whether one letter was inserted, dropped, replaced (not just in case) or swapped with its neighbour."""
    same = sum(takewhile(bool, map(eq, a, b)))
    a, b = a[same:], b[same:]
    if len(a) != len(b):
        longer, shorter = (a, b) if len(a) > len(b) else (b, a)
        return longer[1:] == shorter and longer[0].isalpha()
    if a[1:] == b[1:]:
        return (a[:1] + b[:1]).isalpha() and a[0].casefold() != b[0].casefold()
    return a[:2] == b[1::-1] and a[2:] == b[2:] and a[:2].isalpha()


def _keys(word: str, length: int) -> tuple[str, str, str]:
    """What is left of a word of `length` letters without each of its thirds, read from both ends of `word`."""
    head, tail, mark = length // 3, length - 2 * length // 3, chr(length)
    end = len(word)
    return (
        f"<{mark}{word[end - length + head :] if end >= length - head else ''}",
        f"={mark}{word[:head]}{word[end - tail :] if end >= tail else ''}",
        f">{mark}{word[: length - tail]}",
    )


def probes(word: str) -> list[str]:
    """Keys of which one is shared with every word that is one slip away.

    A slip leaves two thirds of a word as they are, unless it swaps letters across their border.
    """
    length = len(word)
    if length > 5_000:
        return []
    keys = [*_keys(word, length), *_keys(word, length + 1), *_keys(word, length - 1)] if length else []
    for border in (length // 3, 2 * length // 3):
        if border:
            unswapped = f"{word[: border - 1]}{word[border]}{word[border - 1]}{word[border + 1 : 2 * length // 3 + 1]}"
            keys.append(f">{chr(length)}{unswapped[: 2 * length // 3]}")
    return keys


class NearWords:
    def __init__(self) -> None:
        self.by_key: dict[str, list[str]] = {}
        self._words: set[str] = set()
        self.near = Memo(self._near, 50_000)

    def add(self, words: Iterable[str]) -> None:
        new = set(words) - self._words
        self._words |= new
        for word in sorted(new):
            if len(word) <= 5_000:
                for key in _keys(word, len(word)):
                    self.by_key.setdefault(key, []).append(word)

    def _near(self, word: str) -> list[str]:
        buckets = filter(None, map(self.by_key.get, probes(word)))
        candidates = dict.fromkeys(other for bucket in buckets for other in bucket)
        return [other for other in candidates if is_one_slip(word, other)]
