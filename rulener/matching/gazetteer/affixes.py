"""The spellings that a text may stand for, under a list's options."""

from collections.abc import Iterable

import regex

from rulener.cache import Cache
from rulener.language.limits import ENTRY_CHARACTERS
from rulener.language.ruleset import Options
from rulener.text.forms import UNSPACED, has_unspaced, is_one_run, spaced, spelling
from rulener.text.tokens import cut

TAIL = 3

_PIECE = regex.compile(rf"[[\p{{L}}\p{{N}}\p{{M}}]--{UNSPACED}]+|.\p{{M}}*", regex.V1)


def _beginnings(affix: str) -> list[str]:
    """The affix up to each place where a token could end, the whole of it last."""
    return [affix[: piece.end()] for piece in _PIECE.finditer(affix)]


class _Endings:
    def __init__(self, changes: Iterable[tuple[str, str]]) -> None:
        self.by_tail: dict[str, list[str]] = {"": [""]}  # has every tail of an ending, so that a search can stop
        for old, new in sorted(set(changes) - {("", "")}):
            for start in range(len(new)):
                self.by_tail.setdefault(new[start:], [])
            self.by_tail[new].append(old)

    def stems(self, text: str) -> list[str]:
        """The text without each ending that it could have, and with what that ending replaced."""
        stems = []
        for start in range(len(text), -1, -1):
            olds = self.by_tail.get(text[start:])
            if olds is None:
                break
            for old in olds:
                if old:
                    stems.append(text[:start] + old)
                elif start and text[start - 1] != " ":
                    stems.append(text[:start])
        return stems


class Affixes:
    """Takes texts in their compared form: whole tokens with single spaces."""

    def __init__(self, options: Options) -> None:
        self.options, self.fold = options, options.fold
        self.has_suffixes, self._any_prefix = bool(options.suffixes), options.any_prefix
        self.has_prefixes = bool(options.prefixes or options.any_prefix)
        self.is_loose = self.has_prefixes or self.has_suffixes or options.fuzzy
        changes = [self.fold(spaced(ending)).rpartition(">")[::2] for ending in options.suffixes]
        self.last_characters = {new[-1:] for _, new in changes}
        self.initials = {new[:1] for _, new in changes}
        self._replaced = tuple(sorted({old for old, _ in changes if old}, key=len, reverse=True))
        self._replaces_letters = all(map(is_one_run, self._replaced))
        self._endings = _Endings(changes)
        begun = [(old, start) for old, new in changes for start in _beginnings(new) if start != new]
        self._begun_endings, self._begun = _Endings(begun), tuple({start for _, start in begun})
        self._prefixes = tuple({self.fold(spaced(prefix)) for prefix in options.prefixes} - {""})
        self.begun_prefixes = {start for prefix in self._prefixes for start in _beginnings(prefix)}
        self.stems_of = Cache(self._stems_of)
        self._ending_characters = {character for _, new in changes for character in new}

    def may_be_affix(self, initial: str) -> bool:
        """Whether a token that starts so could be in an ending, or follow a beginning."""
        return bool(self._prefixes) or self.fold(initial)[:1] in self._ending_characters

    def unchanging(self, word: str) -> str:
        """The start of a word that no ending replaces."""
        for old in self._replaced:
            if word.endswith(old):
                return word[: -len(old)]
        return word

    def spellings(self, text: str, folded: str, lengths: dict[str, list[int]] | None) -> list[str]:
        """The text as it stands, and without each beginning and ending that it could carry.

        `lengths` has those of the list's words, by their last letters; with `prefixes any`, no others are tried.
        """
        return self._spelled(text, folded, self._endings.stems(folded) if self.has_suffixes else [folded], lengths)

    def unfinished(self, text: str, folded: str) -> list[str]:
        """What the text stands for if it has part of an ending, with which the next token goes on."""
        if not (self._begun and folded.endswith(self._begun)):
            return []
        return self._spelled(text, folded, self._begun_endings.stems(folded), None)

    def _stems_of(self, word: str) -> tuple[str, ...]:
        """The first word of all that a token can stand for, with an ending or a part of one."""
        folded = self.fold(word)
        keys = self.spellings(word, folded, None) + self.unfinished(word, folded)
        return tuple([key.partition(" ")[0] for key in keys])

    def without_ending(self, name: str) -> list[str]:
        """The spellings of a name with and without each ending that it could have."""
        folded = self.fold(name)
        if not self.has_suffixes:
            return [spelling(folded)]
        return [spelling(stem) for stem in self._endings.stems(folded) if stem == folded or stem[-1] not in "-'"]

    def _spelled(self, text: str, folded: str, stems: list[str], lengths: dict[str, list[int]] | None) -> list[str]:
        is_word = self._replaces_letters and is_one_run(folded)
        if self.has_prefixes:
            for stem in stems.copy():
                self._add_without_beginnings(text, folded, stem, lengths, stems)
        return stems if is_word else [spelling(stem) for stem in stems]

    def _add_without_beginnings(
        self, text: str, folded: str, stem: str, lengths: dict[str, list[int]] | None, found: list[str]
    ) -> None:
        if self._prefixes and folded.startswith(self._prefixes):
            for prefix in self._prefixes:
                if folded.startswith(prefix) and stem[len(prefix) : len(prefix) + 1].strip():
                    found.append(stem[len(prefix) :])
        if not self._any_prefix:
            return
        first_token = min(len(stem), len(folded) if is_one_run(text) else len(self.fold(cut(text)[0])))
        if lengths is None or has_unspaced(stem):
            found += [stem[start:] for start in range(max(1, first_token - 2 * ENTRY_CHARACTERS), first_token)]
            return
        # An entry's first word ends where one of the text's does, or it is a mark.
        end = 0
        for word in [stem] if is_one_run(stem) else spelling(stem).split():
            end = stem.index(word, end) + len(word)
            for tail in (word[-TAIL:], ""):
                for length in lengths.get(tail, ()):
                    if length <= len(word) and 0 < end - length < first_token:
                        found.append(stem[end - length :])
            if end >= first_token:
                return
