"""Finding the words that are one edit away from a given one."""

from array import array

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


def _bits(key: int) -> int:
    """Two bits of a byte, by the part of a key that does not choose the byte."""
    return 1 << (key >> 27) | 1 << (key >> 24 & 7)


class TypoIndex:
    """A hash table from keys to words, in flat arrays. A word here may be several, with spaces between.

    Most keys are not in it, so it stands behind a Bloom filter, which is small enough for the processor's cache.
    """

    def __init__(self) -> None:
        self.add([])

    def add(self, words: list[str]) -> None:
        """Make it the index of these words."""
        size = 1 << (_BUCKETS_A_WORD * len(words)).bit_length()
        self._words = words
        self._buckets = buckets = array("i", [-1]) * size  # each bucket's last link
        self._links = links = array("i")  # for each link, its key, its word, and the bucket's link before it
        self._filter = bytearray(size)
        for number, word in enumerate(words):
            for key in _keys(word):
                bucket = key & size - 1
                self._filter[bucket] |= _bits(key)
                links.extend((key, number, buckets[bucket]))
                buckets[bucket] = len(links) - 3

    def _candidates(self, word: str) -> list[int]:
        """The numbers of the words that share a key with this one."""
        numbers: list[int] = []
        for key in _probes(word) if 0 < len(word) <= 4 * ENTRY_CHARACTERS else []:
            bucket = key & len(self._filter) - 1
            link = self._buckets[bucket] if self._filter[bucket] & _bits(key) == _bits(key) else -1
            while link >= 0:
                if self._links[link] == key:
                    numbers.append(self._links[link + 1])
                link = self._links[link + 2]
        return numbers

    def of(self, word: str) -> set[str]:
        """The words that are one edit away."""
        return {other for number in self._candidates(word) if is_one_edit(word, other := self._words[number])}

    def with_facts_of(self, word: str, facts: int, by_number: list[int]) -> int:
        """`facts`, and those of the words that are one edit away. Most would add nothing, and are not compared."""
        for number in self._candidates(word):
            more = facts | by_number[number]
            if more != facts and is_one_edit(word, self._words[number]):
                facts = more
        return facts
