"""The spellings that a text may stand for, under a list's options."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import regex

from rulener.language.limits import ENTRY_CHARACTERS
from rulener.language.ruleset import Options
from rulener.text.forms import spaced, spelling
from rulener.text.tokens import cut

_PIECE = regex.compile(r"[\p{L}\p{N}\p{M}]+|.")


class Reading(NamedTuple):
    spellings: list[str]
    unfinished: list[str]  # what the text stands for if the next token goes on with its ending
    begins_prefix: bool


def _beginnings(affix: str) -> Iterator[str]:
    """The affix up to each place where a token could end, the whole of it last."""
    return (affix[: piece.end()] for piece in _PIECE.finditer(affix))


class _Endings:
    def __init__(self, changes: Iterable[tuple[str, str]]) -> None:
        self.replaced: dict[str, list[str]] = {}
        for old, new in sorted(set(changes)):
            self.replaced.setdefault(new, []).append(old)
        self.tails = {new[start:] for new in self.replaced for start in range(len(new))}

    def stems(self, text: str) -> list[str]:
        stems = [text + old for old in self.replaced[""]] if "" in self.replaced else []
        start = len(text) - 1
        while start >= 0 and (tail := text[start:]) in self.tails:
            for old in self.replaced.get(tail, ()):
                if (stem := text[:start] + old) and stem[-1] != " ":
                    stems.append(stem)
            start -= 1
        return stems


class Speller:
    def __init__(self, options: Options) -> None:
        self.options, self.fold = options, options.fold
        self.has_affixes = bool(options.suffixes or options.prefixes or options.any_prefix)
        changes = [self.fold(spaced(ending)).rpartition(">")[::2] for ending in options.suffixes]
        self._endings = _Endings(changes)
        begun = [(old, start) for old, new in changes for start in _beginnings(new) if start != new]
        self._begun_endings = _Endings([("", ""), *begun] if changes else [])
        self._prefixes = {self.fold(spaced(prefix)) for prefix in options.prefixes}
        self._prefix_lengths = sorted({len(prefix) for prefix in self._prefixes} - {0})
        self._begun_prefixes = {start for prefix in self._prefixes for start in _beginnings(prefix)}

    def read(self, text: str, touches_next: bool = False) -> Reading:
        """The readings of a text in its compared form, as whole tokens with single spaces."""
        folded = self.fold(text)
        if not self.has_affixes:
            return Reading([spelling(folded)], [], False)
        bare = [folded, *self._without_prefix(text, folded)] if self._prefixes or self.options.any_prefix else [folded]
        stems, unfinished = bare.copy(), []
        if self.options.suffixes:
            for one in bare:
                stems += self._endings.stems(one)
                if touches_next:
                    unfinished += map(spelling, self._begun_endings.stems(one))
        if not folded.isalnum() or not all(map(str.isalnum, stems)):
            stems = list(map(spelling, stems))
        return Reading(stems, unfinished, touches_next and folded in self._begun_prefixes)

    def without_ending(self, name: str) -> list[str]:
        """The spellings of a name with and without each ending that it could have."""
        folded = self.fold(name)
        return list(map(spelling, [folded, *self._endings.stems(folded)]))

    def _without_prefix(self, text: str, folded: str) -> list[str]:
        starts: Iterable[int] = [n for n in self._prefix_lengths if folded[:n] in self._prefixes]
        if self.options.any_prefix:
            first_token = len(folded) if text.isalnum() else len(self.fold(cut(text)[0]))
            starts = [*starts, *range(max(1, first_token - 2 * ENTRY_CHARACTERS), first_token)]
        return [rest for start in starts if (rest := folded[start:]) and rest[0] != " "]
