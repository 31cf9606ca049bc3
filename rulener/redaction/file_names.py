"""File names and messages that give nothing away.

A name has no context for the rules to go by, so only what is known to be harmless stays in it.
"""

import os
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import PurePath

import regex

from rulener.documents.detection import KNOWN_SUFFIXES, suffix_of
from rulener.documents.sources import InputWarning
from rulener.errors import InputError, RuleError
from rulener.extras import MissingExtraError
from rulener.redaction.finding import SOME_NAME
from rulener.redaction.spreading import NameWords
from rulener.redaction.words import LONGEST_WORD, camel_case_parts, key_of

_STAND_IN = "redacted"
_SHORTEST_NUMBER = 7  # figures, as in a local phone number; a colour has six
_PIECE = regex.compile(r"[\p{L}\p{M}]+|\d+")
_STAND_INS = re.compile(rf"{_STAND_IN}(?:[\W_]*{_STAND_IN})+")


def split_suffix(name: str) -> tuple[str, str]:
    """Only a suffix that is known counts as one: `notes.brandt` has none."""
    packed = ".gz" * name.lower().endswith(".gz")
    suffix = suffix_of(name) if suffix_of(name) in KNOWN_SUFFIXES else ""
    return name[: len(name) - len(suffix + packed)], suffix + packed


class FileNames:
    def __init__(self, name_words: NameWords) -> None:
        self._name_words = name_words
        self._given: dict[tuple[str, ...], str] = {}
        self._uses: dict[str, int] = {}
        self._stand_ins: dict[str, str] = {}

    def safe(self, name: str) -> str:
        """`Brandt letter 2` gives `redacted letter 2`."""
        figures = "".join(filter(str.isdecimal, name))
        keeps_figures = len(figures) < 4 or (bool(re.search(r"(?<!\d)20[0-4]\d(?!\d)", name)) and len(figures) == 4)

        def shown(piece: regex.Match[str]) -> str:
            is_safe = keeps_figures if piece[0].isdecimal() else all(map(self._is_plain, camel_case_parts(piece[0])))
            return piece[0] if is_safe else _STAND_IN

        return _STAND_INS.sub(_STAND_IN, _PIECE.sub(shown, name)) or _STAND_IN

    def safe_with_suffix(self, name: str) -> str:
        stem, suffix = split_suffix(name)
        return self.safe(stem) + suffix

    def identifier(self, name: str) -> str:
        """A CSS class or a bookmark, in which only hidden people and long numbers go. Equal names stay equal."""

        def shown(piece: regex.Match[str]) -> str:
            is_long_number = piece[0].isdecimal() and len(piece[0]) >= _SHORTEST_NUMBER
            if not is_long_number and not any(map(self._has_a_name, camel_case_parts(piece[0]))):
                return piece[0]
            return self._stand_ins.setdefault(piece[0], f"{_STAND_IN}{len(self._stand_ins) + 1}")

        return _PIECE.sub(shown, name)

    def _has_a_name(self, word: str) -> bool:
        """Also at either end of it, as in `abrandt`."""
        key, everywhere, dictionary = key_of(word), self._name_words.everywhere, self._name_words.dictionary
        if key in everywhere and everywhere[key].label != SOME_NAME:
            return True
        ends = (end for size in range(1, min(len(key), LONGEST_WORD) + 1) for end in (key[:size], key[-size:]))
        return dictionary.is_unusual(key) and any(end in everywhere and dictionary.is_unusual(end) for end in ends)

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


@contextmanager
def without_content(names: FileNames, files: Sequence[str] = ()) -> Iterator[None]:
    """Errors and warnings leave the block without the name of any input, and with nothing that is quoted from one.

    `files` are the inputs in their order, by which a message can tell them apart.
    """

    def shown(path: str) -> str:
        name = os.path.basename(path.rstrip("/"))
        safe = path if path == "<stdin>" else names.safe_with_suffix(name)
        is_unclear = safe != name and len(files) > 1 and path in files
        return f"{safe} (input {files.index(path) + 1} of {len(files)})" if is_unclear else safe

    def plain(error: InputError) -> InputError:
        return error.changed(reason=error.reason_without_content, file=shown(error.file), columns=[])

    caught: list[warnings.WarningMessage] = []
    try:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", InputWarning)
            yield
    except InputError as error:
        raise plain(error) from None
    except MissingExtraError as error:
        raise MissingExtraError(error.reason, error.file and shown(error.file)) from None
    except RuleError as error:
        raise RuleError(error.reason_without_content, error.place) from None
    except OSError as error:
        raise InputError(str(error.strerror), shown(str(error.filename))) if error.filename else error from None
    finally:
        # Libraries warn of what they find in a file, and may quote it.
        ours = [one.message.args[0] for one in caught if isinstance(one.message, InputWarning)]
        for message in dict.fromkeys(str(plain(one) if isinstance(one, InputError) else one) for one in ours):
            warnings.warn(message, InputWarning, stacklevel=3)
