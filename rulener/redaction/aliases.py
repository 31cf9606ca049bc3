"""Numbering the people and things that are hidden, and the file that keeps the numbers for later runs."""

import csv
import os
import re
from collections import Counter
from collections.abc import Collection, Iterable
from pathlib import Path

from rulener.coreference.collection import Identities
from rulener.coreference.names import Name, NameReader, Spelling
from rulener.corpus.output import whole_path
from rulener.corpus.writers import spreadsheet_text
from rulener.errors import InputError, RulenerError
from rulener.text.decoding import decode
from rulener.text.tables import read_table

_ALIAS = re.compile(r"\[?([A-Z][A-Z\d_]*) (\d{1,12})\]?")
_FILE = "FILE"
_OWNER_ONLY = 0o600
_HEADER = ["alias", "label", "text"]


class Aliases:
    def __init__(self, reader: NameReader) -> None:
        self.renamed: dict[str, str] = {}
        """The output file of each input file whose name was not safe."""
        self._reader, self._identities = reader, Identities(reader)
        self._aliases: dict[Name, str] = {}
        self._last: Counter[str] = Counter()
        self._spellings: dict[str, dict[Spelling, None]] = {}
        self._rounds: dict[str, int] = {}  # the call of `expect` in which each alias was last given to a new name
        self._round = 0
        self._rows_written = -1

    def expect(self, spellings: Iterable[Spelling]) -> None:
        """All the names of the documents that come next, so that a short one can go with a full one after it."""
        self._identities.add(spellings)
        self._round += 1

    def alias(self, fullest: Spelling, spellings: Collection[Spelling]) -> str:
        """For those mentions in a document that are one person or thing."""
        name = self._own_name(fullest)
        if name.words and name not in self._aliases:
            name = self._identities[fullest]
        alias = self._aliases.get(name)
        if not alias:
            alias = self._aliases[name] = self._inherited(spellings) or self._next(name.label)
            self._rounds[alias] = self._round
        self._spellings.setdefault(alias, {}).update(dict.fromkeys([fullest, *spellings]))
        return alias

    def spellings(self) -> Iterable[Spelling]:
        return (spelling for spellings in self._spellings.values() for spelling in spellings)

    def _own_name(self, spelling: Spelling) -> Name:
        return self._reader.written[spelling].name

    def _fullest(self, alias: str) -> Name:
        return max(map(self._own_name, self._spellings[alias]), key=lambda name: name.fullness)

    def _inherited(self, spellings: Iterable[Spelling]) -> str | None:
        """Who was Ada Brandt in an earlier run keeps her alias when a document also calls her Ada M. Brandt."""
        for name in map(self._own_name, spellings):
            alias = self._aliases.get(name)
            if alias and self._rounds.get(alias, 0) < self._round and self._fullest(alias) == name:
                return alias
        return None

    def _next(self, label: str) -> str:
        self._last[label] += 1
        return f"[{label} {self._last[label]}]"

    def read(self, path: str) -> None:
        """Take up the aliases of earlier runs."""
        text = decode(Path(path).read_bytes(), path)
        if not text.strip():
            return
        table = read_table(text, path, "alias")
        header = [title.casefold() for title in table.header]
        if not set(_HEADER) <= set(header):
            raise InputError(f"this is no map from redact, which has the columns {', '.join(_HEADER)}", path, 1)
        for number, cells in enumerate(table.rows, 1):
            alias, label, text = (cells[header.index(title)].removeprefix("'") for title in _HEADER)
            if label == _FILE:
                self.renamed[text] = alias
            elif found := _ALIAS.fullmatch(alias):
                self._last[found[1]] = max(self._last[found[1]], int(found[2]))
                self._spellings.setdefault(f"[{found[1]} {found[2]}]", {})[label or found[1], text] = None
            else:
                raise InputError(f"row {number} has no alias such as [PER 1]", path)
        self._adopt_stored()

    def _adopt_stored(self) -> None:
        """A spelling keeps its alias. One that stood for several, such as a shared surname, goes by what fits."""
        uses = Counter(self.spellings())
        self._identities.add(uses)
        for alias in self._spellings:
            self._aliases.setdefault(self._fullest(alias), alias)
        for alias, spellings in self._spellings.items():
            for spelling in spellings:
                if uses[spelling] == 1:
                    self._aliases.setdefault(self._own_name(spelling), alias)

    def write(self, path: str) -> None:
        if os.path.exists(path) and not os.path.isfile(path):
            raise RulenerError(f"cannot write {path}: a map must be an ordinary file")
        rows = [(alias, *spelling) for alias, spellings in self._spellings.items() for spelling in spellings]
        rows += ((output, _FILE, source) for source, output in self.renamed.items())
        if os.path.exists(path):
            os.chmod(path, _OWNER_ONLY)  # the new file takes the permissions of the old
            if len(rows) == self._rows_written:
                return
        with whole_path(path) as draft:
            draft.touch(_OWNER_ONLY)
            with draft.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as stream:
                csv.writer(stream).writerows([_HEADER, *(map(_cell, row) for row in rows)])
        self._rows_written = len(rows)


def _cell(text: str) -> str:
    """Reading takes one apostrophe off, so a text that starts with one gets another."""
    return "'" + text if text.startswith("'") else spreadsheet_text(text)
