"""Gold that comes as offsets: checking that they fit the text, and reading those that count in other units."""

import re
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple

from rulener.corpus.documents import Span, rule_label
from rulener.documents.sources import InputFile

_ENOUGH_TO_JUDGE = 200  # entities
_WITNESSES = 20
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


class Mark(NamedTuple):
    """An entity as its file has it."""

    start: int
    end: int
    label: str
    text: str | None = None
    line: int | None = None


def utf16_width(character: str) -> int:
    return 2 if character > "\uffff" else 1


class _Unit(NamedTuple):
    """A way in which tools count."""

    name: str
    width: Callable[[str], int]
    matters_in: Callable[[str], object]
    first: int = 0

    def read(self, text: str, marks: Sequence[Mark]) -> list[Mark]:
        index = positions(text, self.width, self.first)
        return [mark._replace(start=index.get(mark.start, -1), end=index.get(mark.end, -1)) for mark in marks]


_UNITS = [
    _Unit("UTF-16 units", utf16_width, lambda text: not text.isascii() and _ASTRAL.search(text)),
    _Unit("bytes", lambda character: len(character.encode(errors="surrogatepass")), lambda text: not text.isascii()),
    _Unit("a line end as one character", lambda character: character != "\r", lambda text: "\r\n" in text),
    _Unit("a line end as two characters", lambda character: 1 + (character == "\n"), lambda text: "\n" in text),
]
_AFTER_MARK = _Unit("the byte-order mark", lambda _: 1, bool, first=1)


class OffsetChecker:
    """For the documents of one file. Call `finish` after the last."""

    def __init__(self, source: InputFile, *, text_is_a_file: bool = False) -> None:
        self._source = source
        self._unit: _Unit | None = None
        # For each other unit, documents that would read differently in it, and that fit as they are.
        self._witnesses: dict[_Unit, list[tuple[str, Sequence[Mark]]]] = {
            unit: [] for unit in [*_UNITS, *[_AFTER_MARK] * text_is_a_file]
        }
        self._count = self._cut_count = 0
        self._first_cut: tuple[str, int | None] = ("", None)

    def spans(self, text: str, marks: Sequence[Mark], where: str = "") -> list[Span]:
        """One span for each mark. `where` names a record that has no line."""
        unit = self._unit
        if unit and unit.matters_in(text) and _all_fit(text, recounted := unit.read(text, marks)):
            marks = recounted
        elif not _all_fit(text, marks):
            marks = self._recounted(text, marks) or marks
            for mark in marks:
                self._check(text, mark, where)
        elif marks:
            for unit, witnesses in self._witnesses.items():
                if len(witnesses) < _WITNESSES and unit.matters_in(text[: max(mark.end for mark in marks)]):
                    witnesses.append((text, marks))
        judged = self._count >= _ENOUGH_TO_JUDGE
        self._count += len(marks)
        if not judged and self._count >= _ENOUGH_TO_JUDGE:
            self._refuse_if_mostly_cut()
        return [Span(mark.start, mark.end, rule_label(mark.label)) for mark in marks]

    def finish(self) -> None:
        self._refuse_if_mostly_cut()
        if self._cut_count:
            example, line = self._first_cut
            self._source.warn(f"{example}; check the offsets ({self._cut_count:,} of {self._count:,} do so)", line)

    def _refuse_if_mostly_cut(self) -> None:
        if self._cut_count > max(1, self._count / 2):
            example, line = self._first_cut
            reason = f"the offsets do not fit the text: {example}, as do {self._cut_count:,} of {self._count:,}"
            advice = 'they count characters from 0, without the end; if they are right, give each entity its "text"'
            raise self._source.error(f"{reason}; {advice}", line)

    def _recounted(self, text: str, marks: Sequence[Mark]) -> list[Mark] | None:
        """The marks in another unit: if their own texts prove it, or all are whole words in it and the file agrees."""
        is_proven = any(mark.text is not None for mark in marks)
        for unit, witnesses in self._witnesses.items():
            if not unit.matters_in(text) or not _all_fit(text, recounted := unit.read(text, marks)):
                continue
            if not is_proven:
                against = sum(not _all_fit(other, unit.read(other, own)) for other, own in witnesses)
                if self._unit or 5 * against > len(witnesses) or not all(_is_whole(text, one) for one in recounted):
                    continue
                self._source.warn(f"the offsets count {unit.name}, and are read so", marks[0].line)
            self._unit = unit
            return recounted
        return None

    def _check(self, text: str, mark: Mark, where: str) -> None:
        start, end = mark.start, mark.end
        if not 0 <= start < end <= len(text):
            reason = f"the entity from {start} to {end} is not within the text, which has {len(text)} characters"
            raise self._source.error(f"{where}{reason}; check the offsets", mark.line)
        if _fits(text, mark):
            return
        if mark.text is not None:
            reason = f"the entity {mark.text[:60]!r} is not at {start} to {end}, which is {text[start:end][:60]!r}"
            raise self._source.error(f"{where}{reason}; offsets count code points", mark.line)
        if not self._cut_count:
            shown = f"{text[max(0, start - 10) : start]}[{text[start:end][:60]}]{text[end : end + 10]}"
            self._first_cut = f"{where}the entity from {start} to {end} cuts a word, in {shown!r}", mark.line
        self._cut_count += 1


def positions(text: str, width: Callable[[str], int], first: int = 0) -> dict[int, int]:
    """The index in `text` of each offset that counts in another unit."""
    return {offset: index for index, offset in enumerate(accumulate(map(width, text), initial=first))}


def _all_fit(text: str, marks: Sequence[Mark]) -> bool:
    return all(_fits(text, mark) for mark in marks)


def _is_whole(text: str, mark: Mark) -> bool:
    """Whether it starts and ends where words do."""
    marked = text[mark.start : mark.end]
    around = text[max(0, mark.start - 1) : mark.start] + text[mark.end : mark.end + 1]
    return marked == marked.strip() and not any(map(str.isalnum, around))


def _fits(text: str, mark: Mark) -> bool:
    if not 0 <= mark.start < mark.end <= len(text):
        return False
    if mark.text is None:
        return not (_cuts_word(text, mark.start) or _cuts_word(text, mark.end))
    marked = text[mark.start : mark.end]
    # Label Studio writes a line break as a backslash and an n.
    spellings = (mark.text, mark.text.replace("\\n", "\n"))
    return marked == mark.text or any(marked.split() == spelling.split() for spelling in spellings)


def _cuts_word(text: str, offset: int) -> bool:
    """Only scripts with case tell: in the others, a name and its particle are often written as one."""
    before, after = text[offset - 1 : offset], text[offset : offset + 1]
    return (after.islower() and (before.islower() or before.isupper())) or (before.isupper() and after.isupper())
