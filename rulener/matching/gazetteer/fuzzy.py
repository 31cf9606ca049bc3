"""Finding the words that are one edit away from a given one."""

from array import array
from collections.abc import Collection, Iterable

from rulener.cache import Cache
from rulener.language.limits import ENTRY_CHARACTERS

_LONG = 8
_MASK = (1 << 30) - 1
_FACTOR = 0x2F0B4C47  # odd, with its bits well mixed
_BUCKETS_A_WORD = 4
SHORTEST_FUZZY_ENTRY = 6


def is_one_edit(a: str, b: str) -> bool:
    """Whether one letter was inserted, dropped, replaced (not just in case) or swapped with its neighbour."""
    if len(a) < len(b):
        a, b = b, a
    extra, start, end = len(a) - len(b), 0, len(b)
    if extra > 1:
        return False
    while start < end and a[start] == b[start]:
        start += 1
    while start < end and a[end - 1 + extra] == b[end - 1]:
        end -= 1
    if extra:
        return start == end and a[start].isalpha()
    if end - start == 1:
        return a[start].isalpha() and b[start].isalpha() and a[start:end].casefold() != b[start:end].casefold()
    return end - start == 2 and a[start] == b[end - 1] and b[start] == a[end - 1] and a[start:end].isalpha()


def _hash(code: int, word: str, start: int, end: int) -> int:
    """Goes on with a hash over a part of a word. Cutting the part out for `hash` would take five times as long."""
    for at in range(start, end):
        code = (code + ord(word[at])) * _FACTOR >> 7 & _MASK
    return code


def _pair(left: str, right: str) -> int:
    return _hash(_hash(1, left, 0, len(left)) ^ 1, right, 0, len(right))


def _without_a_letter(word: str) -> list[int]:
    keys, code = [], 0
    for at in range(len(word)):
        keys.append(_hash(code, word, at + 1, len(word)))
        code = _hash(code, word, at, at + 1)
    keys.append(code)
    return keys


def _without_a_third(word: str, length: int) -> list[int]:
    """What is left of a word of `length` letters without each of its thirds, read from both ends of `word`."""
    head, border, end, kind = length // 3, 2 * length // 3, len(word), length << 12
    return [
        _hash(kind, word, end + head - length, end),
        _hash(_hash(kind + 1024, word, 0, head), word, end + border - length, end),
        _hash(kind + 2048, word, 0, border),
    ]


def _keys(word: str) -> list[int]:
    """Two thirds of a word take less room than all its ways to lose a letter, but say too little of a short one."""
    return _without_a_letter(word) if len(word) < _LONG else _without_a_third(word, len(word))


def _probes(word: str) -> list[int]:
    """Keys of which one is shared with every word that is one edit away."""
    length = len(word)
    keys = _without_a_letter(word) if length <= _LONG else []
    for other_length in range(max(_LONG, length - 1), length + 2):
        keys += _without_a_third(word, other_length)
    if length >= _LONG:  # Only a swap across their border changes two thirds.
        head, border, kind = length // 3, 2 * length // 3, (length << 12) + 2048
        code = _hash(_hash(_hash(kind, word, 0, head - 1), word, head, head + 1), word, head - 1, head)
        keys.append(_hash(code, word, head + 1, border))
        keys.append(_hash(_hash(kind, word, 0, border - 1), word, border, border + 1))
    return keys


class TypoIndex:
    """A hash table from keys to words, in flat arrays.

    Most keys are not in it, so it stands behind a Bloom filter, which is small enough for the processor's cache.
    """

    def __init__(self) -> None:
        self._words: list[str] = []
        self._known: set[str] = set()
        self._buckets = array("i", [-1])  # each bucket's last link
        self._links = array("i")  # for each link, its key, its word, and the bucket's link before it
        self._pairs = array("i")  # the key of each pair of words that stand next to each other
        self._filter = bytearray(1)  # has the keys of both
        self._near = Cache(self._words_near)

    def add(self, spellings: Collection[str]) -> None:
        words_done, pairs_done = len(self._words), len(self._pairs)
        for spelling in spellings:
            words = spelling.split()
            for at, word in enumerate(words):
                if at:
                    self._pairs.append(_pair(words[at - 1], word))
                if word not in self._known:
                    self._known.add(word)
                    self._words.append(word)
        if len(self._buckets) < (wanted := _BUCKETS_A_WORD * len(self._words) + len(self._pairs)):
            self._buckets = array("i", [-1]) * (1 << wanted.bit_length())
            self._filter = bytearray(len(self._buckets))
            self._links, words_done, pairs_done = array("i"), 0, 0
        buckets, links, mask = self._buckets, self._links, len(self._buckets) - 1
        for number in range(words_done, len(self._words)):
            for key in _keys(self._words[number]):
                self._note(key)
                links.extend((key, number, buckets[key & mask]))
                buckets[key & mask] = len(links) - 3
        for key in self._pairs[pairs_done:]:
            self._note(key)

    def _note(self, key: int) -> None:
        self._filter[key & len(self._filter) - 1] |= _bits(key)

    def _may_have(self, key: int) -> bool:
        return self._filter[key & len(self._filter) - 1] & _bits(key) == _bits(key)

    def of(self, spelling: str) -> Iterable[str]:
        """Spellings that are one edit away: every one that was added or begins one that was, and perhaps more."""
        if " " not in spelling:
            return self._words_near(spelling)
        words = spelling.split()
        unknown = [at for at, word in enumerate(words) if word not in self._known]
        found: list[str] = []
        for at in () if len(unknown) > 1 else unknown or range(len(words)):
            near = self._near[words[at]]
            for other in near:
                if self._may_have(_pair(words[at - 1], other) if at else _pair(other, words[1])):
                    found.append(" ".join([*words[:at], other, *words[at + 1 :]]))
        return found

    def _words_near(self, word: str) -> tuple[str, ...]:
        if not 0 < len(word) <= 4 * ENTRY_CHARACTERS:
            return ()
        near: list[str] = []
        for key in _probes(word):
            link = self._buckets[key & len(self._filter) - 1] if self._may_have(key) else -1
            while link >= 0:
                if self._links[link] == key and is_one_edit(word, other := self._words[self._links[link + 1]]):
                    near.append(other)
                link = self._links[link + 2]
        return tuple(set(near) if len(near) > 1 else near)


def _bits(key: int) -> int:
    """Two bits of a byte, by the part of a key that does not choose the byte."""
    return 1 << (key >> 27) | 1 << (key >> 24 & 7)
