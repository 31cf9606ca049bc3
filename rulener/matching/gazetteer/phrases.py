"""Finding the matches that take several tokens."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Protocol

from rulener.language.limits import MATCH_TOKENS
from rulener.matching.automaton.alphabet import Hit
from rulener.matching.document import Analysis
from rulener.matching.features import OPENS
from rulener.text.forms import spaced


class ByToken(Protocol):
    def __getitem__(self, token: int, /) -> int: ...


class PhraseSource(Protocol):
    hits: int

    def facts(self, text: str, touches_next: bool) -> int: ...


def facts_of_run(finders: Iterable[PhraseSource], stretch: str) -> int:
    """What the stretch of text of several tokens is to some indexes and expressions."""
    text, touches_next, facts = spaced(stretch), not stretch[-1].isspace(), 0
    for finder in finders:
        facts |= finder.facts(text, touches_next)
    return facts


def phrases(
    document: Analysis,
    firsts: Iterable[int],
    opens: ByToken,
    continues: ByToken,
    runs: Callable[[int], Mapping[str, int]],
) -> Iterator[Hit]:
    """Grow a run from each of `firsts` for as long as it is the beginning of a match.

    `opens` and `continues` give hit bits; for the bits that are still open, `runs` gives the facts of each stretch.
    """
    text, offsets = document.text, document.offsets
    for first in firsts:
        still_open, after = opens[first], first + 1
        while (still_open := still_open & continues[after]) and after - first < MATCH_TOKENS:
            after += 1
            found = runs(still_open)[text[offsets[first] : offsets[after]]]
            if found & still_open:
                yield first, after, found & still_open
            still_open &= found >> OPENS
