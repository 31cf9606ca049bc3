"""Finding the words that are one edit away from a given one."""

from array import array
from collections.abc import Collection, Iterable

from rulener.cache import Cache
from rulener.language.limits import ENTRY_CHARACTERS

_LONG = 8
_MASK = (1 << 30) - 1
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


def _hash(text: str, kind: int) -> int:
    code = hash(text)
    return (code & _MASK) + kind & _MASK


def _pair(left: str, right: str) -> int:
    return _hash(left, _hash(right, 0) >> 1)


def _without_a_letter(word: str) -> list[int]:
    keys = [_hash(word[:at] + word[at + 1 :], 0) for at in range(len(word))]
    keys.append(_hash(word, 0))
    return keys


def _without_a_third(word: str, length: int) -> list[int]:
    """What is left of a word of `length` letters without each of its thirds, read from both ends of `word`."""
    head, border = length // 3, 2 * length // 3
    middle = word[:head] + word[border - length :]
    return [
        _hash(word[head - length :], 3 * length),
        _hash(middle, 3 * length + 1),
        _hash(word[:border], 3 * length + 2),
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
        head, border = length // 3, 2 * length // 3
        keys.append(_hash(f"{word[: head - 1]}{word[head]}{word[head - 1]}{word[head + 1 : border]}", 3 * length + 2))
        keys.append(_hash(word[: border - 1] + word[border], 3 * length + 2))
    return keys


class TypoIndex:
    """A hash table from keys to words, in flat arrays. It keeps no keys: the words of a bucket are compared anyway."""

    def __init__(self) -> None:
        self._words: list[str] = []
        self._known: set[str] = set()
        self._buckets = array("i", [-1])  # each bucket's last link
        self._links = array("i")  # for each link, its word and the bucket's link before it
        self._neighbours = set[int]()  # the hash of each pair of words that stand next to each other
        self._ends: set[str] = set()  # the first and the last letters of each word
        self._near = Cache(self._words_near)

    def add(self, spellings: Collection[str]) -> None:
        start = len(self._words)
        for spelling in spellings:
            words = spelling.split()
            for at, word in enumerate(words):
                if at:
                    self._neighbours.add(_pair(words[at - 1], word))
                if word not in self._known:
                    self._known.add(word)
                    self._words.append(word)
                    self._ends.add(word[:2])
                    self._ends.add(word[-2:] + " ")
        if len(self._buckets) < _BUCKETS_A_WORD * len(self._words):
            self._buckets = array("i", [-1]) * (1 << (2 * _BUCKETS_A_WORD * len(self._words)).bit_length())
            self._links, start = array("i"), 0
        buckets, links, mask = self._buckets, self._links, len(self._buckets) - 1
        for number in range(start, len(self._words)):
            for key in _keys(self._words[number]):
                bucket = key & mask
                links.append(number)
                links.append(buckets[bucket])
                buckets[bucket] = len(links) - 2

    def of(self, spelling: str) -> Iterable[str]:
        """Spellings that are one edit away: every one that was added or begins one that was, and perhaps more."""
        if " " not in spelling:
            return self._near[spelling]
        words, found = spelling.split(), []
        for at, word in enumerate(words):
            near = self._near[word]
            for other in near:
                if (_pair(words[at - 1], other) if at else _pair(other, words[1])) in self._neighbours:
                    found.append(" ".join([*words[:at], other, *words[at + 1 :]]))
        return found

    def _words_near(self, word: str) -> tuple[str, ...]:
        if not 0 < len(word) <= 4 * ENTRY_CHARACTERS:
            return ()
        if len(word) > 4 and word[:2] not in self._ends and word[-2:] + " " not in self._ends:
            return ()  # One edit leaves one end of such a word as it is.
        buckets, links, mask, near = self._buckets, self._links, len(self._buckets) - 1, set()
        for key in _probes(word):
            link = buckets[key & mask]
            while link >= 0:
                if is_one_edit(word, other := self._words[links[link]]):
                    near.add(other)
                link = links[link + 1]
        return tuple(near)
