"""The lists and macros that proposed rules share."""

import re
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count

_QUOTED = re.compile(r'"(?:\\.|[^"\\])*"')
_NAME = re.compile(r"(?<![\w.])@?[^\W\d][\w.]*")
_STRING_OR_NAME = re.compile(f"{_QUOTED.pattern}|{_NAME.pattern}")
_UNBROKEN = re.compile(rf'{_QUOTED.pattern}|/(?:\\.|[^/\\])+/|\[[^]"]{{,80}}]|, @\w+\)|\b(?:ignore|prefixes|suffixes) ')
WIDTH = 120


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
    """The words that it would have without each fold of the corpus, and last with all."""
    sign: tuple[str, str] | None = None
    """The label that its words are a sign of, and whether they stand `before`, `within` or `after` the name."""

    @property
    def key(self) -> str:
        return "@" + self.name

    def with_versions(self, name: str, held_out: Sequence[Sequence[str]]) -> "WordList":
        return replace(self, name=name, words=held_out[-1], held_out=held_out)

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


def names_in(pattern: str) -> list[str]:
    """Those of its lists, with `@`, and of its macros."""
    return _NAME.findall(unquoted(pattern))


def renamed(pattern: str, new_name: Callable[[str], str]) -> str:
    """With other names for its lists and macros."""
    return _STRING_OR_NAME.sub(lambda found: found[0] if found[0][0] == '"' else new_name(found[0]), pattern)


def used_by(patterns: Iterable[str], definitions: Mapping[str, Definition]) -> list[Definition]:
    """The definitions that these patterns need, directly or through others, in their own order."""
    used: set[str] = set()
    waiting = list(patterns)
    while waiting:
        for key in names_in(waiting.pop()):
            if key in definitions and key not in used:
                used.add(key)
                waiting.append(definitions[key].body)
    return [definition for key, definition in definitions.items() if key in used]


def wrapped(statement: str) -> str:
    """Lines break between the items of a pattern or list, and never within one."""
    kept = _UNBROKEN.sub(lambda found: found[0].replace(" ", "\0"), statement)
    is_short = "\n" in statement or len(statement) <= WIDTH  # a line break is the user's, and may end a comment
    return statement if is_short else _filled(kept, "", "    ").replace("\0", " ")


def comment(text: str) -> str:
    return _filled(text, "# ", "# ")


def _filled(text: str, first: str, others: str) -> str:
    return textwrap.fill(
        text, WIDTH, initial_indent=first, subsequent_indent=others, break_long_words=False, break_on_hyphens=False
    )


def unused(wanted: Sequence[str], taken: set[str]) -> str:
    """The first of these names that is free, or else the first with a number. It is then taken."""
    numbered = (f"{wanted[0]}_{number}" for number in count(2))
    taken.add(name := next(one for one in chain(wanted, numbered) if one not in taken))
    return name
