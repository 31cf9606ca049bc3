"""Putting back what aliases stand for."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import NamedTuple

from rulener.coreference.names import Spelling
from rulener.coreference.vocabulary import WORD

# Also as Markdown escapes it, or as a language model may copy it.
_ALIAS = re.compile(r"\\?\[ ?([A-Za-z][A-Za-z\d]*(?:_[A-Za-z][A-Za-z\d]*)*)(?:\s|\\?_|-)(\d{1,12}) ?\\?\]")


class Original(NamedTuple):
    start: int
    end: int
    shown: str


def originals(
    text: str, spellings: Mapping[str, Collection[Spelling]], on_unknown: Callable[[str], None] = lambda _: None
) -> Iterator[Original]:
    """What to put in the place of each alias that has a spelling."""
    for found in _ALIAS.finditer(text):
        alias = f"[{found[1].upper()} {found[2]}]"
        if own := spellings.get(alias):
            yield Original(*found.span(), max((text for _, text in own), key=_fullness))
        elif found[1].isupper():
            on_unknown(alias)


def _fullness(text: str) -> tuple[int, int, bool, bool]:
    """Of equally full ones, the first is taken."""
    words = WORD.findall(text)
    return sum(len(word) > 1 for word in words), len(words), not (text.islower() or text.isupper()), "," not in text
