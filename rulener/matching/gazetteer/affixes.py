"""The spellings that a text may stand for, under a list's options."""

from collections.abc import Iterable, Iterator, Sequence

import regex

from rulener.language.limits import ENTRY_CHARACTERS
from rulener.language.ruleset import Options
from rulener.text.forms import UNSPACED, is_one_run, spaced, spelling
from rulener.text.tokens import cut

_PIECE = regex.compile(rf"[[\p{{L}}\p{{N}}\p{{M}}]--{UNSPACED}]+|.\p{{M}}*", regex.V1)

Cut = tuple[int, str]
"""Where an ending starts, and what it replaced."""


def _beginnings(affix: str) -> Iterator[str]:
    """The affix up to each place where a token could end, the whole of it last."""
    return (affix[: piece.end()] for piece in _PIECE.finditer(affix))


class _Endings:
    def __init__(self, changes: Iterable[tuple[str, str]]) -> None:
        self.by_tail: dict[str, list[str]] = {"": [""]}  # has every tail of an ending, so that a search can stop
        for old, new in sorted(set(changes) - {("", "")}):
            for start in range(len(new)):
                self.by_tail.setdefault(new[start:], [])
            self.by_tail[new].append(old)

    def cuts(self, text: str) -> list[Cut]:
        """Each way to take one ending off, or none."""
        cuts, replaced = [], self.by_tail
        for start in range(len(text), -1, -1):
            olds = replaced.get(text[start:])
            if olds is None:
                break
            for old in olds:
                if old or (start and text[start - 1] != " "):
                    cuts.append((start, old))
        return cuts


class Affixes:
    """Takes texts in their compared form: whole tokens with single spaces."""

    def __init__(self, options: Options) -> None:
        self.options, self.fold = options, options.fold
        self.has_prefixes = bool(options.prefixes or options.any_prefix)
        self.has_affixes = self.has_prefixes or bool(options.suffixes)
        self.is_loose = self.has_affixes or options.fuzzy
        changes = [self.fold(spaced(ending)).rpartition(">")[::2] for ending in options.suffixes]
        self.replacements = {(old, new[:1] * is_one_run(new[:1])) for old, new in changes if old}
        self.longest_replaced = max([len(old) for old, _ in changes], default=0)
        self.last_characters = {new[-1:] for _, new in changes}
        self._endings = _Endings(changes)
        begun = [(old, start) for old, new in changes for start in _beginnings(new) if start != new]
        self._begun_endings, self._begun = _Endings(begun), tuple({start for _, start in begun})
        self.ending_tails = {"", *self._endings.by_tail, *self._begun_endings.by_tail}
        self._prefixes = tuple({self.fold(spaced(prefix)) for prefix in options.prefixes} - {""})
        self.begun_prefixes = {start for prefix in self._prefixes for start in _beginnings(prefix)}
        self._ending_characters = {character for _, new in changes for character in new}

    def may_be_affix(self, initial: str) -> bool:
        """Whether a token that starts so could be in an ending, or follow a beginning."""
        return bool(self._prefixes) or self.fold(initial)[:1] in self._ending_characters

    def spellings(self, text: str) -> list[str]:
        """The text as it stands, and without each beginning and ending that it could carry."""
        return self._stems(text, self._endings) if self.has_affixes else [spelling(self.fold(text))]

    def unfinished(self, text: str) -> list[str]:
        """What the text stands for if it has part of an ending, with which the next token goes on."""
        return self._stems(text, self._begun_endings) if self._begun and self.fold(text).endswith(self._begun) else []

    def without_ending(self, name: str) -> list[str]:
        """The spellings of a name with and without each ending that it could have."""
        folded = self.fold(name)
        if not self.options.suffixes:
            return [spelling(folded)]
        stems = (folded[:end] + old for end, old in self._endings.cuts(folded))
        return [spelling(stem) for stem in stems if stem == folded or stem[-1:] not in "-'"]

    def _stems(self, text: str, endings: _Endings) -> list[str]:
        folded = self.fold(text)
        cuts = endings.cuts(folded) if self.options.suffixes else [(len(folded), "")]
        starts = self._starts(text, folded) if self.has_prefixes else (0,)
        stems = [folded[start:end] + old for end, old in cuts for start in starts if start < end + bool(old)]
        return stems if is_one_run("".join(stems)) else list(map(spelling, stems))

    def _starts(self, text: str, folded: str) -> Sequence[int]:
        """Where an entry could start."""
        starts = [0]
        if folded.startswith(self._prefixes):
            lengths = (len(prefix) for prefix in self._prefixes if folded.startswith(prefix))
            starts += (length for length in lengths if folded[length : length + 1].strip())
        if self.options.any_prefix:
            first_token = len(folded) if is_one_run(text) else len(self.fold(cut(text)[0]))
            starts += range(max(1, first_token - 2 * ENTRY_CHARACTERS), first_token)
        return starts
