"""Names that begin or end inside a word, as where a corpus leaves out case endings or attached particles."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial

from rulener.cache import Cache
from rulener.lazy import cached_property

_LONGEST_AFFIX = 12


@dataclass(frozen=True)
class Trimmer:
    """How many characters to take off a name, by the longest listed ending of its last word.

    `beginnings` is the same for its first word, spelt backwards. A key that starts with a space is a whole word.
    """

    beginnings: Mapping[str, int]
    endings: Mapping[str, int]

    def __bool__(self) -> bool:
        return bool(self.beginnings or self.endings)

    def trimmed(self, text: str, first_word: tuple[int, int], last_word: tuple[int, int]) -> tuple[int, int]:
        start = first_word[0] + self._first_cuts[text[slice(*first_word)]]
        end = last_word[1] - self._last_cuts[text[slice(*last_word)]]
        return (start, end) if start < min(end, first_word[1]) and last_word[0] < end else (first_word[0], last_word[1])

    @cached_property
    def _first_cuts(self) -> Cache[str, int]:
        return Cache(lambda word: _cut(self.beginnings, word[::-1]))

    @cached_property
    def _last_cuts(self) -> Cache[str, int]:
        return Cache(partial(_cut, self.endings))

    @classmethod
    def learn(cls, first_words: Iterable[tuple[str, int]], last_words: Iterable[tuple[str, int]]) -> "Trimmer":
        """From the first and the last word of each name, each with how many of its characters lay outside it."""
        return cls(_learned([(word[::-1], cut) for word, cut in first_words]), _learned(list(last_words)))


def _endings(word: str) -> list[str]:
    """The longest first."""
    return [" " + word, *(word[-length:] for length in range(min(len(word) - 1, _LONGEST_AFFIX), 0, -1))]


def _cut(cuts: Mapping[str, int], word: str) -> int:
    for ending in _endings(word) if cuts else ():
        if ending in cuts:
            return cuts[ending]
    return 0


def _learned(words: list[tuple[str, int]]) -> dict[str, int]:
    """An ending is listed only where it says something else than the shorter ones do."""
    if not any(cut for _, cut in words):
        return {}
    counts: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for (word, cut), times in Counter(words).items():
        for ending in _endings(word):
            counts[ending][cut] += times if ending[0] == " " else 1
    cuts: dict[str, int] = {}
    for ending in sorted(counts, key=len):
        cut, times = counts[ending].most_common(1)[0]
        is_whole = ending[0] == " "
        otherwise = _cut(cuts, ending[1:] if is_whole else "\0" + ending)
        # One word alone says nothing of others: its label may be a mistake.
        if times > counts[ending][otherwise] and (is_whole or (times > 1 and cut <= len(ending))):
            cuts[ending] = cut
    return cuts
