"""Running text that a file keeps in pieces, such as Word's runs or a page's text nodes, and the way back to them."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from rulener.documents.fields import Change, Changes, Record, TextField, line_by_line, replaced
from rulener.documents.titles import IsCue, has_cues, titled

Put = Callable[[str], object]
"""Gives a piece of the file a new text."""


class _Piece:
    """`before` and `after` are white space that the piece has in the file, but not in the text."""

    __slots__ = ("after", "before", "is_raised", "put", "text")

    def __init__(self, text: str, put: Put | None = None, is_raised: bool = False, before: str = "") -> None:
        self.text, self.put, self.is_raised, self.before, self.after = text, put, is_raised, before, ""


class Stretch(NamedTuple):
    """Some pieces, from one `Prose.position` to another."""

    start: int
    end: int


class Prose:
    """Paragraphs have a blank line between them, and no white space at their ends."""

    def __init__(self, place: str = "", *, is_shown: bool = True) -> None:
        self.place, self.is_shown = place, is_shown
        self._pieces: list[_Piece] = []
        self._break = ""
        self._settled = 0
        self._apart: list[tuple[Stretch, TextField]] = []

    @property
    def position(self) -> int:
        self._settled = len(self._pieces)
        return self._settled

    def add(self, text: str, put: Put | None = None, *, is_raised: bool = False, collapses: bool = False) -> None:
        """With `collapses`, a space does not count after another."""
        pieces, kept = self._pieces, text
        if self._break or not pieces:
            kept = text.lstrip()
        elif collapses and pieces[-1].text[-1:] == " ":
            kept = text.removeprefix(" ")
        if kept:
            if self._break and pieces:
                pieces.append(_Piece(self._break))
            self._break = ""
            pieces.append(_Piece(kept, put, is_raised, text[: len(text) - len(kept)]))

    def end_line(self) -> None:
        self._end("\n\n" if self._break else "\n")

    def end_paragraph(self) -> None:
        self._end("\n\n")

    def _end(self, line_break: str) -> None:
        pieces = self._pieces
        while not self._break and pieces and pieces[-1].text[-1:].isspace():
            last, kept = pieces[-1], pieces[-1].text.rstrip()
            last.text, last.after = kept, last.text[len(kept) :]
            if not kept and len(pieces) > self._settled:
                pieces.pop()
        self._break = line_break

    def set_apart(self, stretch: Stretch, like: TextField) -> None:
        """Makes a field of its own of these pieces, as they have a title."""
        self._apart.append((stretch, like))

    def add_table(self, rows: list[list[Stretch | None]], is_cue: IsCue) -> None:
        """Gives titles to cells that have been added. `None` stands for a column that another cell spans."""
        texts = [[_joined(self._pieces[slice(*cell)]).strip() if cell else "" for cell in row] for row in rows]
        fields = list(titled(texts, is_cue))
        if has_cues(fields, is_cue):
            for number, (row, own) in enumerate(zip(rows, fields, strict=True), 1):
                for cell, like in zip(row, own, strict=True):
                    if cell and like.text:
                        self.set_apart(cell, like._replace(place=f"row {number} of a table, {like.place}"))

    def fields(self) -> Iterator[tuple[TextField, Callable[[Sequence[Change]], None]]]:
        """Each with the function that carries out its changes."""
        self.end_paragraph()
        # Of a table within a table, the inner cells count.
        apart = [
            *sorted(self._apart, key=lambda one: (one[0].start, -one[0].end)),
            (Stretch(len(self._pieces), 0), None),
        ]
        position, plain = 0, TextField("")
        stretches: list[tuple[int, int, TextField]] = []
        for (own, like), (following, _) in pairwise(apart):
            if like and own.end <= following.start:
                stretches += (position, own.start, plain), (own.start, own.end, like)
                position = own.end
        for start, end, like in [*stretches, (position, len(self._pieces), plain)]:
            pieces = self._pieces[start:end]
            pieces = _with_raised_apart(pieces[1:] if pieces and pieces[0].text in ("\n", "\n\n") else pieces)
            if text := _joined(pieces).rstrip():
                place = ", ".join(filter(None, [self.place, like.place]))
                yield like._replace(text=text, place=place, is_shown=self.is_shown), partial(_change, pieces, text)


class RecordBuilder:
    """The fields of one record, each tied to where it is in the file."""

    def __init__(self) -> None:
        self.fields: list[TextField] = []
        self._changers: list[Callable[[Sequence[Change]], object]] = []

    def add(self, field: TextField, put: Put) -> None:
        """`put` is called only if the field changes."""
        if field.text.strip():
            self.fields.append(field)
            self._changers.append(lambda changes: put(replaced(field.text, changes)))

    def add_unseen(self, text: str, place: str, put: Put, title: str = "") -> None:
        self.add(TextField(text, title, place=place, is_shown=False), put)

    def add_prose(self, prose: Prose) -> None:
        for field, changer in prose.fields():
            self.fields.append(field)
            self._changers.append(changer)

    def extend(self, other: "RecordBuilder", *, is_shown: bool = True) -> None:
        self.fields += other.fields if is_shown else (field._replace(is_shown=False) for field in other.fields)
        self._changers += other._changers

    def add_record(self, record: Record) -> Callable[[], bytes]:
        """The result gives its bytes, once the changes have been made."""
        changes: list[Sequence[Change]] = [()] * len(record.fields)
        self.fields += record.fields
        self._changers += (partial(changes.__setitem__, at) for at in range(len(changes)))
        return lambda: b"".join(record.written(changes))

    def record(self, written: Callable[[], Iterable[bytes]], place: str = "") -> Record:
        def changed(changes: Changes) -> Iterable[bytes]:
            for changer, own in zip(self._changers, changes, strict=True):
                if own:
                    changer(own)
            return written()

        return Record(self.fields, changed, place)


def _joined(pieces: Iterable[_Piece]) -> str:
    return "".join([piece.text for piece in pieces])


def _change(pieces: list[_Piece], text: str, changes: Sequence[Change]) -> None:
    """What is shown goes into the first piece that a change touches, and so takes that piece's formatting."""
    starts = list(accumulate((len(piece.text) for piece in pieces), initial=0))
    cuts: dict[int, list[tuple[int, int, str]]] = {}
    for start, end, shown in line_by_line(text, changes):
        at = bisect_right(starts, start) - 1
        while starts[at] < end:
            if pieces[at].put:
                cuts.setdefault(at, []).append((max(0, start - starts[at]), end - starts[at], shown))
                shown = ""
            at += 1
    for at, own in cuts.items():
        piece = pieces[at]
        kept = [
            piece.text[start:end]
            for start, end in zip([0, *(cut[1] for cut in own)], [*(cut[0] for cut in own), None], strict=True)
        ]
        new = "".join(map(str.__add__, kept, [*(cut[2] for cut in own), ""]))
        if piece.put:
            piece.put(piece.before + new + piece.after)


def _with_raised_apart(pieces: list[_Piece]) -> list[_Piece]:
    """A footnote's mark is set apart from its word, while the ending of `1st` or `Mme` stays attached."""
    if not any(piece.is_raised for piece in pieces):
        return pieces
    groups = [list(group) for _, group in groupby(pieces, lambda piece: piece.is_raised)]
    spaced: list[_Piece] = []
    for group, following in zip(groups, [*groups[1:], []], strict=True):
        before = _joined(spaced[-3:])[-3:]
        follows_a_word = len(before) == 3 and before.isalpha() and before[-1].islower()
        if not group[0].is_raised or (_joined(group).isalpha() and before[-1:].isalnum() and not follows_a_word):
            spaced += group
        else:
            spaced += (
                [_Piece(" ")] * before[-1:].isalnum() + group + [_Piece(" ")] * _joined(following[:1])[:1].isalnum()
            )
    return spaced
