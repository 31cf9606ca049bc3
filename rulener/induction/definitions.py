"""The lists and macros that proposed rules share."""

import re
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from rulener.language.syntax import quote

_QUOTED = re.compile(r'"(?:\\.|[^"\\])*"')
_NAME = re.compile(r"(?<![\w.])@?[^\W\d][\w.]*")


@dataclass(frozen=True)
class WordList:
    name: str
    words: Sequence[str]
    options: str = ""
    """As the rule language has them: `ignore case suffixes @endings`."""
    comment: str = ""
    is_addition: bool = False
    """Whether the words are added to a list of the seed."""
    are_abbreviations: bool = False
    source: str = ""
    """Where the words come from instead: `@other`, or `seen PER`."""
    held_out: Sequence[Sequence[str]] = ()
    """The words that it would have without each fold of a labelled corpus, and last with all."""

    @property
    def key(self) -> str:
        return "@" + self.name

    def without(self, entries: set[str]) -> "WordList":
        """Less those of the entries that it owes to one fold. A common word may be rare within names."""
        unwanted = entries - entries.intersection(*self.held_out)
        return replace(self, words=[word for word in self.words if word not in unwanted])

    @property
    def is_always_written(self) -> bool:
        return self.is_addition or self.are_abbreviations

    @property
    def body(self) -> str:
        return f"{self.source} {self.options}"


@dataclass(frozen=True)
class Let:
    """A macro."""

    name: str
    body: str
    comment: str = ""

    @property
    def key(self) -> str:
        return self.name


Definition = WordList | Let


def unquoted(pattern: str) -> str:
    return _QUOTED.sub("", pattern)


def used_by(patterns: Iterable[str], definitions: Mapping[str, Definition]) -> list[Definition]:
    """The definitions that these patterns need, directly or through others, in their own order."""
    used: set[str] = set()
    waiting = list(patterns)
    while waiting:
        for key in _NAME.findall(unquoted(waiting.pop())):
            if key in definitions and key not in used:
                used.add(key)
                waiting.append(definitions[key].body)
    return [definition for key, definition in definitions.items() if key in used]


def inline_list(name: str, words: Sequence[str]) -> str:
    # A space within an entry must not become a line break.
    entries = ", ".join(quote(word).replace(" ", "\0") for word in words)
    lines = textwrap.wrap(
        f"list {name} = [{entries}]", 106, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
    )
    return "\n".join(lines).replace("\0", " ")
