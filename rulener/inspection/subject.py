"""Telling the user's own rules from those of imported packs, and what an application must pass in."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Protocol

from rulener.errors import Place
from rulener.language import syntax
from rulener.language.imports import Importer, Scope
from rulener.language.resolve import Source
from rulener.language.ruleset import Functions


class Defined(Protocol):
    """A rule, list, macro or example."""

    @property
    def pack(self) -> str | None: ...
    @property
    def place(self) -> Place: ...


@dataclass(frozen=True)
class Subject:
    """The user's own rules and not the packs that they import, unless a pack is itself what was named."""

    pack: str | None = None
    other_files: frozenset[str] = frozenset()

    @classmethod
    def of(cls, source: Source) -> "Subject":
        if source.text != f"import {source.file}":
            return cls()
        pack, _, extra = source.file.partition(".")
        importer = Importer(source.files)
        if extra:
            importer.import_pack(pack, Place(source.file, 1, 1))
        return cls(pack, frozenset(statement.node.place.file for statement in importer.statements))

    def __contains__(self, item: Defined) -> bool:
        return item.pack == self.pack and item.place.file not in self.other_files


def is_shared_by_packs(item: Defined) -> bool:
    return item.pack is not None and PurePosixPath(item.place.file).parent.name == "common"


def given_lists(source: Source) -> set[str]:
    """The names of the lists that the application is to pass."""
    importer = Importer(source.files)
    importer.include(source.text, source.file, Scope(None, source.folder), source.file)
    return {
        statement.scope.qualify(node.name)
        for statement in importer.statements
        if isinstance(node := statement.node, syntax.ListStatement)
        and any(isinstance(one, syntax.Given) for one in node.sources)
    }


def stand_ins(names: Iterable[str]) -> Functions:
    """Functions without a value in place of an application's, so that rules which call them can be checked."""
    return dict.fromkeys(names, lambda *arguments: None)
