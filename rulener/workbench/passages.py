"""Parts of a collection, or of one long text, that are quick to tag."""

import re
from collections.abc import Iterable, Mapping

from rulener.corpus import Document

LONG_TEXT = 20_000  # characters
_MARGIN = 3_000
_BATCH_CHARACTERS, _BATCH_DOCUMENTS = 100_000, 1_000
_BREAKS = [re.compile(pattern) for pattern in (r"\n\s*\n", r"\n", r"\s")]


def passage_around(text: str, start: int, end: int) -> tuple[int, int]:
    """All of a short text. Of a long one, this stretch and some more, cut at paragraphs if it has any."""
    if len(text) <= LONG_TEXT:
        return 0, len(text)
    return _break_near(text, start - _MARGIN, start), _break_near(text, end + _MARGIN, end + 2 * _MARGIN)


def _break_near(text: str, start: int, end: int) -> int:
    if not 0 < start < len(text):
        return max(0, min(start, len(text)))
    return next((found.end() for pattern in _BREAKS if (found := pattern.search(text, start, end))), start)


def first_batch(numbers: Iterable[int], documents: Mapping[int, Document]) -> list[int]:
    """As many of these documents as take a moment."""
    batch, size = list[int](), 0
    for number in numbers:
        size += len(documents[number].text)
        if batch and (size > _BATCH_CHARACTERS or len(batch) == _BATCH_DOCUMENTS):
            break
        batch.append(number)
    return batch
