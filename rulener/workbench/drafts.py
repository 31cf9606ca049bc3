"""The rules as they stand in the page, saved or not."""

import pickle
import posixpath
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache

from rulener.engine import Engine
from rulener.errors import Place
from rulener.language import limits
from rulener.language.files import Files
from rulener.language.lists import GivenLists
from rulener.language.resolve import Source
from rulener.language.reuse import keep_for_next_load
from rulener.language.ruleset import Functions
from rulener.loading import engine_for

_unpickled = cache(pickle.loads)


@dataclass(frozen=True)
class Draft:
    """Equal drafts give equal results. `texts` stand in for the disk; `stamps` change when a file on it does."""

    root: str
    texts: tuple[tuple[str, str], ...] = ()
    stamps: tuple[str, ...] = ()

    def with_texts(self, texts: Mapping[str, str]) -> "Draft":
        return replace(self, texts=tuple(sorted({**dict(self.texts), **texts}.items())))

    def files(self) -> Files:
        return Files(dict(self.texts))


@dataclass(frozen=True, eq=False)
class LoadOptions:
    """What the command line adds to every draft."""

    lists: GivenLists | None = None
    given_labels: tuple[str, ...] = ()
    today: str | None = None
    hard_lines: bool = False
    model: str | None = None
    threshold: float | None = None
    pickled_functions: bytes = b""
    """With their code, as other processes cannot import them."""

    @property
    def functions(self) -> Functions:
        return _unpickled(self.pickled_functions) if self.pickled_functions else {}

    def source(self, draft: Draft) -> Source:
        root, files = draft.root, draft.files()
        text = files.read(root, posixpath.basename(root), Place(root, 1, 1), limits.RULE_FILE_BYTES)
        source = Source(text, root, posixpath.dirname(root), self.lists, self.given_labels, files, today=self.today)
        source.functions = self.functions
        return source

    def load(self, source: Source) -> Engine:
        engine = engine_for(source, self.hard_lines, self.model, self.threshold)
        keep_for_next_load()
        return engine
