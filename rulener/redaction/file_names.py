"""File names and messages that give nothing away.

A name has no context for the rules to go by, so only what is known to be harmless stays in it.
"""

import os
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import PurePath

import regex

from rulener.corpus.detection import FORMAT_BY_SUFFIX, PROSE_SUFFIXES, suffix_of
from rulener.corpus.sources import InputWarning
from rulener.errors import InputError, RuleError, RulenerError
from rulener.redaction.words import NameWords, camel_case_parts, key_of

_STAND_IN = "redacted"
_SUFFIXES = {*FORMAT_BY_SUFFIX, *PROSE_SUFFIXES, ".tsv", ".markdown", ".log"}
_PIECE = regex.compile(r"[\p{L}\p{M}]+|\d+")
_STAND_INS = re.compile(rf"{_STAND_IN}(?:[\W_]*{_STAND_IN})+")
_QUOTED = re.compile(r"""(?<!\w)['"].*['"](?!\w)""")
_LISTED_FILES = re.compile(r"(?<=files that end in ).*?(?= are | need )")


def split_suffix(name: str) -> tuple[str, str]:
    """Only a suffix that is known counts as one: `notes.brandt` has none."""
    packed = ".gz" * name.lower().endswith(".gz")
    suffix = suffix_of(name) if suffix_of(name) in _SUFFIXES else ""
    return name[: len(name) - len(suffix + packed)], suffix + packed


class FileNames:
    def __init__(self, name_words: NameWords) -> None:
        self._name_words = name_words
        self._given: dict[tuple[str, ...], str] = {}
        self._uses: dict[str, int] = {}

    def safe(self, name: str) -> str:
        """`Brandt letter 2` gives `redacted letter 2`."""
        figures = "".join(filter(str.isdecimal, name))
        keeps_figures = len(figures) < 4 or (bool(re.search(r"(?<!\d)20[0-4]\d(?!\d)", name)) and len(figures) == 4)

        def shown(piece: regex.Match[str]) -> str:
            is_safe = keeps_figures if piece[0].isdecimal() else all(map(self._is_plain, camel_case_parts(piece[0])))
            return piece[0] if is_safe else _STAND_IN

        return _STAND_INS.sub(_STAND_IN, _PIECE.sub(shown, name)) or _STAND_IN

    def _is_plain(self, word: str) -> bool:
        key = key_of(word)
        return key.isascii() and key not in self._name_words.everywhere and self._name_words.dictionary.is_no_name(key)

    def output_path(self, relative: PurePath, suffix: str) -> str:
        """Different inputs get different outputs, also where a disk ignores letter case."""
        path = ""
        for depth, part in enumerate(relative.parts, 1):
            if (key := relative.parts[:depth]) not in self._given or key == relative.parts:
                stem, end = (split_suffix(part)[0], suffix) if key == relative.parts else (part, "")
                self._given[key] = self._unused(f"{path}{self.safe(stem)}", end)
            path = self._given[key] + "/"
        return path.removesuffix("/")

    def _unused(self, stem: str, suffix: str) -> str:
        first = name = stem + suffix
        while name.casefold() in self._uses:
            self._uses[first.casefold()] += 1
            name = f"{stem}-{self._uses[first.casefold()]}{suffix}"
        self._uses[name.casefold()] = 1
        return name


class Discretion:
    """Takes the names of inputs, and all that is quoted from them, out of errors and warnings."""

    def __init__(self, file_names: FileNames, named: Iterable[str]) -> None:
        self._file_names, self._named = file_names, list(named)
        self.files: list[str] = []
        """In the order in which they are read, once that is known."""

    @contextmanager
    def kept(self) -> Iterator[None]:
        caught: list[warnings.WarningMessage] = []
        try:
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always", InputWarning)
                yield
        except InputError as error:
            raise InputError(self._message(error.reason), self._shown(error.file), error.line) from None
        except RuleError as error:
            raise RuleError(self._message(error.reason), error.place) from None
        except RulenerError as error:
            raise RulenerError(self._message(str(error))) from None
        except OSError as error:
            where = f"{self._shown(str(error.filename))}: " if error.filename else ""
            raise error if not where else RulenerError(f"{where}{error.strerror}") from None
        finally:
            for message, category in dict.fromkeys((self._message(str(one.message)), one.category) for one in caught):
                warnings.warn(message, category, stacklevel=3)

    def _shown(self, path: str) -> str:
        if path == "<stdin>":
            return path
        stem, suffix = split_suffix(name := os.path.basename(path.rstrip("/")))
        shown = self._file_names.safe(stem) + suffix
        if shown != name and path in self.files and len(self.files) > 1:
            shown += f" (input {self.files.index(path) + 1} of {len(self.files)})"
        return shown

    def _message(self, text: str) -> str:
        paths = sorted((path for path in {*self._named, *self.files} if path in text), key=len, reverse=True)
        if paths:
            whole_path = rf"(?<![\w./-])(?:{'|'.join(map(re.escape, paths))})(?![\w/])"
            text = re.sub(whole_path, lambda found: self._shown(found[0]), text)
        return _QUOTED.sub("…", _LISTED_FILES.sub(lambda found: self._file_names.safe(found[0]), text))
