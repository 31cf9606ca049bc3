"""Cutting a text into figures and the words of a list, whose columns say what each word means."""

import re
from collections.abc import Iterator
from weakref import WeakKeyDictionary

from rulener.language.arithmetic import Number
from rulener.language.functions.basic import number
from rulener.language.ruleset import NameList
from rulener.text.forms import spaced

Meaning = dict[str, Number | str]
"""The filled cells of an entry, by column."""

Word = str | list[Meaning]
"""Figures as they are written, or the entries that make up a word: none if the word is unknown."""

LETTERS = r"[^\W\d_¼-¾⅐-⅞]+"
_LONGEST_ENTRY = 3  # in words


class WordValues:
    def __init__(self, names: NameList) -> None:
        self.fold = names.options.fold
        self.meanings: dict[str, Meaning] = {}
        for position, name in enumerate(names.names):
            cells = {column: str(text).strip() for column, text in names.cells(position).items() if column != "name"}
            meaning: Meaning = {column: _typed(text) for column, text in cells.items() if text}
            if meaning:
                self.meanings.setdefault("".join(re.findall(LETTERS, self.fold(spaced(name)))) or name, meaning)
        changes = (self.fold(ending).rpartition(">") for ending in names.options.suffixes)
        self.endings = {new.removeprefix(old).lstrip("-") for old, _, new in changes}

    def words(self, text: str, figures: str) -> Iterator[Word]:
        """The words of a text, where the regular expression `figures` says what is read as figures."""
        found = list(re.finditer(f"({figures})|{LETTERS}", self.fold(spaced(text))))
        at = 0
        while at < len(found):
            if found[at][1]:
                yield found[at][1]
                at += 1
                continue
            run = [one[0] for one in found[at : at + _LONGEST_ENTRY]]
            while len(run) > 1 and "".join(run) not in self.meanings:
                run.pop()
            yield self._compound("".join(run))
            at += len(run)

    def _compound(self, word: str) -> list[Meaning]:
        """The entries that are written together in a word, before any ending."""
        entries: list[Meaning] = []
        while word and not (entries and word in self.endings and word not in self.meanings):
            length = next((n for n in range(min(len(word), 40), 0, -1) if word[:n] in self.meanings), 0)
            if not length:
                return []
            entries.append(self.meanings[word[:length]])
            word = word[length:]
        return entries


def _typed(text: str) -> Number | str:
    return text if (value := number(text)) is None else value


_VOCABULARIES = WeakKeyDictionary[NameList, WordValues]()


def vocabulary(names: NameList) -> WordValues:
    if names not in _VOCABULARIES:
        _VOCABULARIES[names] = WordValues(names)
    return _VOCABULARIES[names]


def cell(text: str, column: str, names: NameList) -> str | None:
    """That column of the list's entry that is spelt as the text."""
    rows = (names.cells(at) for at, name in enumerate(names.names) if name == text)
    return next((row[column] for row in rows if row.get(column)), None)
