"""The rule and list files that the page may open and save."""

import codecs
import os
import posixpath
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import filterfalse
from pathlib import Path
from typing import Any

from rulener.errors import RulenerError
from rulener.language import limits
from rulener.language.files import Files
from rulener.loading import source_of
from rulener.text.decoding import decode
from rulener.text.workbooks import WORKBOOK_SUFFIXES
from rulener.workbench.disk import check_writable, content_of, is_shipped, stamp_of, version_of, write_over
from rulener.workbench.drafts import Draft

STARTER = Path(__file__).with_name("starter")
_LEARNED_FILES = r"-learned(-\d+)?(\.rules$|\.decisions\.json$|-lists/)"
_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


def first_file(names: Sequence[str]) -> tuple[str, str]:
    """The file to work in, given the names after -r, and its text for as long as it does not exist."""
    if len(names) < 2 and (name := next(iter(names), "my.rules")).lower().endswith(".rules"):
        if not Path(name).parent.is_dir():
            raise RulenerError(f"there is no folder {Path(name).parent} for {name}")
        return name, (STARTER / "starter.rules").read_text("utf-8")
    source = source_of(names)
    if len(names) == 1 and source.files.texts:
        return names[0], ""
    stems = "-".join(Path(name).name.removesuffix(".rules") for name in names)
    return (
        f"my-{stems}.rules",
        f'{source.text}\n\n# Your own rules go here, such as\n# rule order: ORDER("order"i Number)\n',
    )


def learned_file(first: str, number: int) -> str:
    return f"{_stem(first)}-learned{f'-{number}' * (number > 1)}.rules"


def corrections_file(first: str) -> str:
    """Learned rules share it with the rules that they were learned on."""
    return f"{_stem(first)}.corrections.jsonl"


def memory_file(first: str) -> str:
    folder, name = posixpath.split(_stem(first))
    return f"{folder}/.{name}.workbench.json"


def is_learned(first: str, path: str) -> bool:
    """Whether a file is one that the Learn tab writes."""
    return bool(re.match(re.escape(_stem(first)) + _LEARNED_FILES, Files().locate(".", path)))


def _stem(path: str) -> str:
    return re.sub(r"-learned(-\d+)?$", "", os.path.splitext(path)[0])


def is_editable(path: str) -> bool:
    is_small = not os.path.isfile(path) or os.path.getsize(path) <= limits.RULE_FILE_BYTES
    return is_small and not is_shipped(path) and not path.lower().endswith(WORKBOOK_SUFFIXES)


class RuleFiles:
    """`root` is the file that is loaded. It is `first` until the user takes up learned rules, which import that."""

    def __init__(self, first: str, first_text: str) -> None:
        self.first = self.root = self.saved_root = Files().locate(".", first)
        self._first_text = first_text
        self._known, self.watched = {self.first}, [self.first]

    def note(self, paths: Iterable[str]) -> None:
        """Only files that the rules have named can be opened or saved."""
        new = [path for path in paths if path not in self._known]
        self._known.update(new)
        self.watched += filterfalse(is_shipped, new)

    def own(self, paths: Iterable[str]) -> list[str]:
        """Those that are not part of a pack."""
        return [path for path in paths if path in self.watched]

    def draft(self, edits: Mapping[str, str]) -> Draft:
        for path in edits:
            self._check_known(path)
        new = {} if os.path.exists(self.first) else {self.first: self._first_text}
        return Draft(self.root, stamps=tuple(map(stamp_of, self.watched))).with_texts({**new, **edits})

    def saved_draft(self) -> Draft:
        return replace(self.draft({}), root=self.saved_root)

    def open(self, path: str) -> dict[str, Any]:
        self._check_known(path)
        if not is_editable(path) and not is_shipped(path):
            raise RulenerError(f"{os.path.basename(path)} is a workbook or too large; open it in another program")
        content = content_of(path)
        text = self._first_text * (path == self.first) if content is None else decode(content, path)
        return {
            "path": path,
            "text": re.sub("\r\n?", "\n", text),
            "version": version_of(content),
            "exists": content is not None,
            "editable": is_editable(path),
        }

    def save(self, files: Sequence[Mapping[str, str]]) -> None:
        """Each file comes with the version that it was edited from. If one has changed on disk, none is written."""
        for file in files:
            self._check_known(file["path"])
            check_writable(file["path"], file["version"])
            if not is_editable(file["path"]):
                raise RulenerError(f"{file['path']} cannot be saved from here")
        for file in files:
            write_over(file["path"], file["version"], _encoded_like(content_of(file["path"]) or b"", file["text"]))
        self.saved_root = self.root

    def _check_known(self, path: str) -> None:
        if path not in self._known:
            raise RulenerError(f"{path} is not one of the files of these rules")


def _encoded_like(old: bytes, text: str) -> bytes:
    """A file keeps its byte-order mark and its kind of line end."""
    mark = next(filter(old.startswith, _MARKS), b"")
    encoding = _MARKS.get(mark, "utf-8")
    line_end = re.search("\r\n|\r|\n", old.decode(encoding, "ignore"))
    return mark + text.replace("\n", line_end[0] if line_end else "\n").encode(encoding, "replace")
