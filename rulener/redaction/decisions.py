"""What a person has decided: the lists that always win, and the decisions of a review.

A review's decisions are stored as JSON Lines. The first line has the format's version, and the file only ever grows.
"""

import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import StrEnum
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from rulener.coreference.vocabulary import words_of
from rulener.errors import InputError
from rulener.redaction.private import open_private
from rulener.text.decoding import decode
from rulener.text.forms import spaced

_HEADER = {"format": "rulener redaction decisions", "version": 1}


class Action(StrEnum):
    KEEP = "keep"
    HIDE = "hide"
    JOIN = "join"
    """The term gets the alias of `other`."""
    SPLIT = "split"
    """The term gets an alias of its own."""
    READ = "read"
    """The document has been read."""


class DocumentId(NamedTuple):
    """The digest finds a document that was moved, and the name one that was edited."""

    name: str
    digest: str

    @classmethod
    def of(cls, name: str, texts: Iterable[str]) -> "DocumentId":
        return cls(name, sha256("\0".join(texts).encode(errors="surrogatepass")).hexdigest()[:32])


class Decision(NamedTuple):
    action: Action
    term: str = ""
    label: str = ""
    other: str = ""
    document: str = ""
    """With `digest`, the one document for which it holds. Without them, it holds everywhere."""
    digest: str = ""

    def holds_in(self, document: DocumentId) -> bool:
        """In a document that has changed, what was hidden stays so, but what was kept may now be someone's name."""
        is_same = self.digest in ("", document.digest)
        return is_same or (self.action is Action.HIDE and self.document == document.name)


def term_key(text: str) -> str:
    """Spellings that differ only in case, accents and punctuation are one term."""
    return " ".join(words_of(spaced(text))) or text


class RedactionDecisions:
    """Of two about one term, the later one holds."""

    def __init__(self, path: str | None = None) -> None:
        self.path = path
        self.standing: list[Decision] = []
        self._by_term: dict[str, list[Decision]] = {}
        self._splits: dict[str, list[Decision]] = {}
        if path and os.path.exists(path):
            for decision, is_undone in _read(path):
                self._apply(decision, is_undone)

    def __bool__(self) -> bool:
        return bool(self.standing)

    def add(self, decision: Decision, *, is_undone: bool = False) -> None:
        """It is on the disk when this returns."""
        record = {name: value for name, value in decision._asdict().items() if value}
        self._write(record | {"undone": True} if is_undone else record)
        self._apply(decision, is_undone)

    def start(self) -> None:
        """Makes the file, so that a folder that takes none shows before the work is done."""
        self._write()

    def _write(self, *records: Mapping[str, object]) -> None:
        if self.path:
            with open_private(self.path) as file:
                size = file.seek(0, os.SEEK_END)
                file.seek(max(0, size - 1))
                opening = json.dumps(_HEADER) + "\n" if not size else "\n" * (file.read() != b"\n")
                file.write("".join([opening, *(json.dumps(record) + "\n" for record in records)]).encode())
                file.flush()
                os.fsync(file.fileno())

    def _apply(self, decision: Decision, is_undone: bool) -> None:
        key = term_key(decision.term)
        for decisions in (self.standing, self._by_term.setdefault(key, [])):
            if not is_undone:
                decisions.append(decision)
            elif decision in decisions:
                del decisions[len(decisions) - 1 - decisions[::-1].index(decision)]
        if decision.action is Action.SPLIT and decision not in self._splits.setdefault(key, []):
            self._splits[key].append(decision)

    def latest(self, text: str, document: DocumentId, *actions: Action) -> Decision | None:
        own = reversed(self._by_term.get(term_key(text), ()))
        return next((one for one in own if one.action in actions and one.holds_in(document)), None)

    def number_of(self, split: Decision) -> int:
        """Which of the term's splits this is, from 1. It is the same in every run, so that an alias is too."""
        return self._splits[term_key(split.term)].index(split) + 1


def _read(path: str) -> Iterator[tuple[Decision, bool]]:
    lines = [(n, line) for n, line in enumerate(decode(Path(path).read_bytes(), path).split("\n"), 1) if line.strip()]
    for number, line in lines:
        try:
            record = json.loads(line)
            if number == lines[0][0]:
                if record["format"] == _HEADER["format"] and record["version"] != _HEADER["version"]:
                    raise InputError("a later release of rulener wrote these decisions; upgrade it", path, number)
                if record != _HEADER:
                    raise ValueError
                continue
            is_undone = record.pop("undone", False) is True
            if not all(isinstance(value, str) for value in record.values()):
                raise ValueError
            decision = Decision(**record | {"action": Action(record["action"])})
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            raise InputError("this line is no decision from redact --review", path, number) from None
        yield decision, is_undone


def listed_terms(source: "str | os.PathLike[str] | Iterable[str]") -> Sequence[str]:
    """The terms themselves, or a file with one a line. A spreadsheet's quotes and empty cells are no part of them."""
    if not isinstance(source, str | os.PathLike):
        return list(source)
    path = os.fspath(source)
    lines = (line.strip().rstrip(",;").strip('"') for line in decode(Path(path).read_bytes(), path).splitlines())
    return [line for line in lines if line and not line.startswith("# ")]
