"""Gold that comes as offsets: checking that they fit the text, and reading those that count in other units."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from rulener.corpus.documents import Span, rule_label
from rulener.corpus.sources import InputFile

_ENOUGH_TO_JUDGE = 200  # entities


class Mark(NamedTuple):
    """An entity as its file has it."""

    start: int
    end: int
    label: str
    text: str | None = None
    line: int | None = None


def utf16_width(character: str) -> int:
    return 2 if character > "\uffff" else 1


# How tools count, as the offset at which the text starts and the width of each character.
_UNITS: dict[str, tuple[int, Callable[[str], int]]] = {
    "UTF-16 units": (0, utf16_width),
    "bytes": (0, lambda character: len(character.encode(errors="surrogatepass"))),
    "a line end as one character": (0, lambda character: character != "\r"),
    "a line end as two characters": (0, lambda character: 2 if character == "\n" else 1),
    "the byte-order mark": (1, lambda _: 1),
}


class OffsetChecker:
    """For the documents of one file. Call `finish` after the last."""

    def __init__(self, source: InputFile) -> None:
        self._source = source
        self._units_met: list[str] = []
        self._count = self._cut_count = 0
        self._first_cut: tuple[str, int | None] = ("", None)

    def spans(self, text: str, marks: Sequence[Mark], where: str = "") -> list[Span]:
        """One span for each mark. `where` names a record that has no line."""
        if not all(_fits(text, mark) for mark in marks):
            marks = self._recounted(text, marks) or marks
            for mark in marks:
                self._check(text, mark, where)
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
        for unit, recounted in self._readings(text, marks):
            if all(_fits(text, mark) for mark in recounted):
                if unit not in self._units_met:
                    self._units_met.append(unit)
                    if all(mark.text is None for mark in marks):
                        self._source.warn(f"the offsets count {unit}, and are read so", marks[0].line)
                return recounted
        return None

    def _readings(self, text: str, marks: Sequence[Mark]) -> Iterator[tuple[str, list[Mark]]]:
        has_mark = self._source.path.lower().endswith(".ann")  # only there is the text a file of its own
        for unit in dict.fromkeys([*self._units_met, *_UNITS]):
            first, width = _UNITS[unit]
            if has_mark or not first:
                index = positions(text, width, first)
                yield (
                    unit,
                    [mark._replace(start=index.get(mark.start, -1), end=index.get(mark.end, -1)) for mark in marks],
                )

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
    pair = text[offset - 1 : offset + 1] if offset else ""
    return (
        len(pair) == 2
        and (pair[0].islower() or pair[0].isupper())
        and (pair[1].islower() or pair.isupper())
        and pair.isalpha()
    )
