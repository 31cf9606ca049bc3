"""Finding the matches that take several tokens."""

from collections.abc import Callable, Iterable, Iterator
from typing import Protocol

from rulener.language.limits import MATCH_TOKENS
from rulener.matching.document import Document
from rulener.matching.features import OPENS
from rulener.matching.symbols import Hit


class ByToken(Protocol):
    def __getitem__(self, token: int, /) -> int: ...


def phrases(
    document: Document, firsts: Iterable[int], opens: ByToken, continues: ByToken, facts: Callable[[str, int], int]
) -> Iterator[Hit]:
    """Grow a run from each of `firsts` for as long as it is the beginning of a match.

    `opens` and `continues` give hit bits; `facts` takes a run's stretch of text and the hit bits that are still open.
    """
    text, offsets = document.text, document.offsets
    for first in firsts:
        still_open, after = opens[first], first + 1
        while (still_open := still_open & continues[after]) and after - first < MATCH_TOKENS:
            after += 1
            found = facts(text[offsets[first] : offsets[after]], still_open)
            if found & still_open:
                yield first, after, found & still_open
            still_open &= found >> OPENS
