# cython: boundscheck=False, wraparound=False
"""A text in the form that is scanned, and the way back from hits in that form to stretches of the text.

Each character is spelt on its own, and texts that a list could take for the same are spelt the same: accents and
invisible characters are left out, and all but the letters of a word stands between single spaces.
"""

from array import array
from collections.abc import Iterable
from unicodedata import category, normalize

import regex

from rulener.cache import Cache
from rulener.text.forms import BROKEN_WORD, HYPHENS, compared, has_unspaced, ignoring_case, without_accents

_UNBOUNDED = 255  # a reach that goes on to the blank line
_TABLED = 0x3000  # Letters past this take more than a byte.
_SPACE = 32
_UNKNOWN, _SMALL, _CAPITAL, _WHITE, _MARK, _NEWLINE, _OTHER, _OTHER_SMALL, _UNSPACED, _HYPHEN = range(10)
_DIGIT = regex.compile(r"\d")
_ZERO = array("i", [0])


def packed(before: float, after: float) -> int:
    """A reach as the automaton keeps it: a byte for each side, which is 0 only where there is no hit."""
    return int(min(before + 1, _UNBOUNDED)) << 8 | int(min(after + 1, _UNBOUNDED))


def wider(one: int, other: int) -> int:
    return max(one & 0xFF00, other & 0xFF00) | max(one & 0xFF, other & 0xFF)


def folded(character: str, ignore_case: bool) -> str:
    plain = compared(character)
    if ignore_case:  # An iota under a letter is an accent, but folds to a letter. So no iota counts.
        return normalize("NFD", without_accents(ignoring_case(plain))).replace("ι", "")
    return normalize("NFD", without_accents(plain))


def _in_bytes(character: str) -> bytes:
    """Few different bytes make a quick automaton. Characters that share theirs only let more through."""
    code = ord(character)
    if character.isspace():
        return b" "
    if character.isalpha() and not has_unspaced(character):
        return bytes([code if code < 128 else code % 128 + 128])
    if code < 128:
        return b" %c " % code
    return b" 0 " if _DIGIT.match(character) else b" %c%c " % (code // 128 % 128 + 128, code % 128 + 128)


def _hash_of_head(spelt: bytes | bytearray, start: int) -> int:
    """Of a word's first three bytes, of which the second may be the space after it."""
    return spelt[start] << 8 | (spelt[start + 1] * 37 + spelt[start + 2] * (spelt[start + 1] != _SPACE)) & 255


class WordFilter:
    """Knows the words of the skeletons that are scanned for, by their first letters.

    Leaving other words out of a text is several times as quick as taking the automaton through them.
    """

    def __init__(self) -> None:
        self.has_all = False
        self.heads = bytearray(1 << 16)

    def add(self, key: str) -> None:
        spelt, size = key.encode("latin-1") + b"  ", len(key)
        if not key.startswith(" "):  # It could be inside any word.
            self.has_all = True
        for start in range(1, size):
            if spelt[start - 1] != _SPACE:
                continue
            if start + 3 <= size or spelt[size - 1] == _SPACE:
                self.heads[_hash_of_head(spelt, start)] = 1
            else:  # The word is short, and may go on with anything.
                self.heads[spelt[start] << 8 : spelt[start] + 1 << 8] = b"\1" * 256


class Speller:
    """What each character is, and how a skeleton spells it. Without `cuts_unspaced`, only spaces part words."""

    def __init__(self, ignore_case: bool, hard_lines: bool, cuts_unspaced: bool) -> None:
        self.ignore_case = ignore_case
        self.wall = 1 if hard_lines else 2
        self._cuts_unspaced = cuts_unspaced
        self.known = Cache[int, bytes](self._learn)  # its kind, and then its spelling
        # The same for the characters of the kinds before _OTHER, which are spelt with one byte.
        self.kinds, self.codes = bytearray(_TABLED), bytearray(_TABLED)
        self.wanted: WordFilter | None = None  # With it, other words may be left out of a skeleton.

    def _learn(self, code: int) -> bytes:
        character = chr(code)
        spelt = b"".join([_in_bytes(one) for one in folded(character, self.ignore_case)])
        kind = self._kind(character, len(spelt) == 1 and code < _TABLED)
        if kind < _OTHER and code < _TABLED:
            self.codes[code] = spelt[len(spelt) // 2]
            self.kinds[code] = kind
        return bytes([kind]) + spelt

    def _kind(self, character: str, is_tabled: bool) -> int:
        if character.isspace():
            return _NEWLINE if character == "\n" else _WHITE
        if not character.isalpha():
            return _HYPHEN if character in HYPHENS else _MARK if character.isascii() and character != "\\" else _OTHER
        if category(compared(character)[0]) in ("Lu", "Lt"):
            return _CAPITAL if is_tabled else _OTHER
        if self._cuts_unspaced and has_unspaced(character):
            return _UNSPACED
        return _SMALL if is_tabled else _OTHER_SMALL


class Skeleton:
    """Cuts a text of up to `room` characters into units, each of which starts with a small word or a paragraph.

    The tokenizer finds the same tokens in a run of units as in the whole text.
    """

    def __init__(self, room: int) -> None:
        self._spelt = bytearray(3 * room + 4)
        self._starts = _ZERO * (room + 2)  # of each unit, in the text
        self._positions = _ZERO * (room + 2)  # and in the skeleton
        self._is_wall = bytearray(room + 2)
        self._before, self._after = bytearray(room + 2), bytearray(room + 2)  # the two bytes of its widest reach
        self.units = 0
        self._unsure: list[int] = []  # the units with a word that is broken at a line's end, or may follow a `\n`

    def spell(self, text: str, speller: Speller) -> str:
        """The text's skeleton, between spaces."""
        kinds, codes, known, wall, wanted = speller.kinds, speller.codes, speller.known, speller.wall, speller.wanted
        spelt, starts, positions = self._spelt, self._starts, self._positions
        spelt[0] = _SPACE
        size = units = word = 1  # `word` is where the last one starts
        at, previous, newlines, joined_to = -1, _OTHER, 0, 0
        for character in text:
            at += 1
            code = ord(character)
            kind = kinds[code] if code < _TABLED else _UNKNOWN
            if kind == _SMALL and previous == _SMALL:
                spelt[size] = codes[code]
                size += 1
                continue
            other = None
            if kind == _UNKNOWN:
                other = known[code]
                kind = other[0]
            if word < size and kind in (_WHITE, _NEWLINE, _MARK):
                spelt[size] = _SPACE
                size = word = size + 1 if wanted is None or wanted.heads[_hash_of_head(spelt, word)] else word
            if kind in (_WHITE, _NEWLINE):
                newlines = (newlines if previous == _WHITE else 0) + (kind == _NEWLINE)
                previous = _WHITE
                if kind == _NEWLINE and newlines == wall:
                    starts[units], positions[units], self._is_wall[units] = at + 1, size, 1
                    units += 1
                continue
            if previous == _WHITE:
                is_border = kind in (_SMALL, _OTHER_SMALL, _UNSPACED)
            else:
                is_border = kind == _UNSPACED and previous == _UNSPACED
            if is_border and at > joined_to and at > starts[units - 1]:
                starts[units], positions[units] = at, size
                units += 1
            previous = kind
            if other is None and kind == _MARK:
                spelt[size], spelt[size + 1] = codes[code], _SPACE
                size = word = size + 2
                continue
            if other is None:
                spelt[size] = codes[code]
                size += 1
                continue
            if len(other) > 4:
                spelt += other  # for the room
            for index in range(1, len(other)):
                code = other[index]
                if code != _SPACE or spelt[size - 1] != _SPACE:
                    spelt[size] = code
                    size += 1
                    word = size if code == _SPACE else word
            if kind == _HYPHEN and text[at + 1 : at + 2].isspace() and (broken := BROKEN_WORD.match(text, at)):
                joined_to = broken.end()
                self._unsure.append(units - 1)
            elif character == "\\" and text[at + 1 : at + 2] in ("n", "r", "t"):
                self._unsure.append(units - 1)
        if spelt[size - 1] != _SPACE:
            spelt[size] = _SPACE
            size += 1
        self.units, starts[units], positions[units] = units, at + 1, size
        return spelt[:size].decode("latin-1")

    def mark(self, hits: Iterable[tuple[int, int]], widest: int) -> None:
        """The hits are in the last skeleton, in order: where each ends, and its packed reach.

        A word whose edges a skeleton cannot show counts as a hit with the `widest` reach.
        """
        positions, unit = self._positions, 0
        for end, reach in hits:
            while positions[unit + 1] <= end:
                unit += 1
            self._mark(unit, reach)
        for unit in self._unsure:
            self._mark(unit, widest)

    def _mark(self, unit: int, reach: int) -> None:
        self._before[unit] = max(self._before[unit], reach >> 8)
        self._after[unit] = max(self._after[unit], reach & 255)

    def stretches(self) -> list[int]:
        """Where each run of the units within reach of a hit starts and ends."""
        before, after, is_wall = self._before, self._after, self._is_wall
        left = 0
        for unit in range(self.units - 1, -1, -1):
            left = before[unit] = max(left, before[unit])
            left = 0 if is_wall[unit] else left - (0 < left < _UNBOUNDED)
        edges, left, was_wanted = [], 0, False
        for unit in range(self.units + 1):
            left = max(0 if is_wall[unit] or unit == self.units else left, after[unit])
            is_wanted = left > 0 or before[unit] > 0
            if is_wanted != was_wanted:
                edges.append(self._starts[unit])
                was_wanted = is_wanted
            left -= 0 < left < _UNBOUNDED
        return edges
