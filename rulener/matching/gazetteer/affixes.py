"""The spellings that a text may stand for, under a list's options."""

from collections.abc import Iterable

import regex

from rulener.cache import Cache
from rulener.language.limits import ENTRY_CHARACTERS
from rulener.language.ruleset import Options
from rulener.text.forms import UNSPACED, fold_number, has_unspaced, is_one_run, spaced, spelling
from rulener.text.tokens import cut

TAIL = 3
WordLengths = dict[str, dict[int, str]]
"""The initials of the first words of a list, by their last letters ("" for a short word) and then their length."""

_PIECE = regex.compile(rf"[[\p{{L}}\p{{N}}\p{{M}}]--{UNSPACED}]+|.\p{{M}}*", regex.V1)


def _beginnings(affix: str) -> list[str]:
    """The affix up to each place where a token could end, the whole of it last."""
    return [affix[: piece.end()] for piece in _PIECE.finditer(affix)]


class _Endings:
    """A trie of endings, read from their last character. `replaced` has what the one that starts here replaces."""

    __slots__ = ("before", "replaced")

    def __init__(self, changes: Iterable[tuple[str, str]] = ()) -> None:
        self.before: dict[str, _Endings] = {}
        self.replaced: list[str] = []
        for old, new in sorted(changes):
            self._node(new).replaced.append(old)

    def _node(self, ending: str) -> "_Endings":
        node = self
        for character in reversed(ending):
            node = node.before.get(character) or node.before.setdefault(character, _Endings())
        return node

    def stems(self, text: str) -> list[str]:
        """The text without each ending that it could have, and with what that ending replaced."""
        stems, start = [], len(text)
        node: _Endings | None = self
        while node is not None:
            for old in node.replaced:
                if old:
                    stems.append(text[:start] + old)
                elif start and text[start - 1] != " ":
                    stems.append(text[:start])
            start -= 1
            node = node.before.get(text[start]) if start >= 0 else None
        return stems


class Affixes:
    """Takes texts in their compared form: whole tokens with single spaces."""

    def __init__(self, options: Options) -> None:
        self.options, self.fold = options, options.fold
        self.fold_number = fold_number(options.ignore_case, options.ignore_accents)
        self.has_suffixes, self._any_prefix = bool(options.suffixes), options.any_prefix
        self.has_prefixes = bool(options.prefixes or options.any_prefix)
        self.is_loose = self.has_prefixes or self.has_suffixes or options.fuzzy
        changes = [self.fold(spaced(ending)).rpartition(">")[::2] for ending in options.suffixes]
        self.last_characters = {new[-1:] for _, new in changes}
        self._initials: dict[str, set[str]] = {}  # of the endings, by what they replace
        for old, new in changes:
            self._initials.setdefault(old, set()).update(new[:1])
        self._replaced = tuple(filter(None, self._initials))
        self._replaces_letters = all(map(is_one_run, self._replaced))
        self._endings = _Endings({*changes, ("", "")})
        begun = [(old, start) for old, new in changes for start in _beginnings(new) if start != new]
        self._begun_endings = _Endings({*begun, ("", "")})
        self._prefixes = tuple({self.fold(spaced(prefix)) for prefix in options.prefixes} - {""})
        self.begun_prefixes = {start for prefix in self._prefixes for start in _beginnings(prefix)}
        self.stems_of = Cache(self._stems_of)
        self._ending_characters = {character for _, new in changes for character in new}

    def may_be_affix(self, initial: str) -> bool:
        """Whether a token that starts so could be in an ending, or follow a beginning."""
        return bool(self._prefixes) or self.fold(initial)[:1] in self._ending_characters

    def starts_of(self, word: str) -> list[str]:
        """Whatever ending a word gets, it starts with one of these."""
        if not word.endswith(self._replaced):
            return [word]
        starts = [word[: -len(old)] for old in self._replaced if word.endswith(old) and old != word]
        return [word, *starts, *self._initials.get(word, ())]

    def all_spellings(self, text: str) -> list[str]:
        return self.spellings(text, self.fold(text), is_one_run(text), None)

    def spellings(self, text: str, folded: str, is_word: bool, lengths: WordLengths | None) -> list[str]:
        """The text as it stands, and without each beginning and ending that it could carry.

        `is_word` says that it is one run of letters and digits. With `prefixes any`, only the `lengths` are tried.
        """
        stems = self._endings.stems(folded) if self.has_suffixes else [folded]
        return self._spelled(text, folded, is_word, stems, lengths)

    def unfinished(self, text: str, folded: str, is_word: bool) -> list[str]:
        """What the text stands for if it has part of an ending, with which the next token goes on."""
        if not (folded and folded[-1] in self._begun_endings.before):
            return []
        stems = self._begun_endings.stems(folded)
        return self._spelled(text, folded, is_word, stems, None) if stems != [folded] else []

    def _stems_of(self, word: str) -> tuple[str, ...]:
        """The first word of all that a token can stand for, with an ending or a part of one."""
        keys = self.all_spellings(word) + self.unfinished(word, self.fold(word), False)
        return tuple([key.partition(" ")[0] for key in keys])

    def without_ending(self, name: str) -> list[str]:
        """The spellings of a name with and without each ending that it could have."""
        folded = self.fold(name)
        if not self.has_suffixes:
            return [spelling(folded)]
        return [spelling(stem) for stem in self._endings.stems(folded) if stem == folded or stem[-1] not in "-'"]

    def _spelled(
        self, text: str, folded: str, is_word: bool, stems: list[str], lengths: WordLengths | None
    ) -> list[str]:
        is_word = is_word and self._replaces_letters
        count = len(stems)
        if self._prefixes and folded.startswith(self._prefixes):
            for at in range(count):
                self._add_without_prefixes(folded, stems[at], stems)
        if self._any_prefix and count:
            first = text if is_word else text.partition(" ")[0]
            first_token = len(folded) if is_word else len(self.fold(first if is_one_run(first) else cut(first)[0]))
            for at in range(count):
                stem = stems[at]
                _add_last_parts(stem, min(first_token, len(stem)), is_word, lengths, stems)
        return stems if is_word else [spelling(stem) for stem in stems]

    def _add_without_prefixes(self, folded: str, stem: str, found: list[str]) -> None:
        for prefix in self._prefixes:
            if folded.startswith(prefix) and stem[len(prefix) : len(prefix) + 1].strip():
                found.append(stem[len(prefix) :])


def _add_last_parts(stem: str, first_token: int, is_word: bool, lengths: WordLengths | None, found: list[str]) -> None:
    """The stem from each place inside its first token where an entry could start."""
    if lengths is None or (not is_word and has_unspaced(stem)):
        found += [stem[start:] for start in range(max(1, first_token - 2 * ENTRY_CHARACTERS), first_token)]
        return
    # An entry's first word ends where one of the text's does, or it is a mark.
    end = 0
    for word in [stem] if is_word else spelling(stem.partition(" ")[0]).split():
        end = len(stem) if is_word else stem.index(word, end) + len(word)
        for known in (lengths.get(word[-TAIL:]), lengths.get("")):
            if known is not None:
                for length, initials in known.items():
                    if length <= len(word) and 0 < end - length < first_token and stem[end - length] in initials:
                        found.append(stem[end - length :])
        if end >= first_token:
            return
