"""What the workbench remembers from one run to the next, in a hidden file beside the rules."""

import json
import os
from pathlib import Path
from typing import Literal

import pydantic

from rulener.corpus.output import whole_file
from rulener.corpus.writers import to_json
from rulener.errors import InputError, RulenerError
from rulener.text.decoding import decode
from rulener.workbench.disk import is_shipped, stamp_of


class UnsavedText(pydantic.BaseModel):
    text: str
    edited_from: str
    """The version of the file that the text was made from."""


class Remembered(pydantic.BaseModel):
    version: Literal[1]
    unsaved: dict[str, UnsavedText] = {}
    """By path, from this file's folder."""
    keys: list[str] = []
    """The labels of the number keys."""


class WorkbenchMemory:
    """The file exists only while it has something to hold. Two runs on the same rules share it."""

    def __init__(self, path: str) -> None:
        self.path, self.folder = path, os.path.dirname(path)
        self.failure = ""
        """Why the latest change lasts only as long as this run."""
        self._stamp, self._remembered = stamp_of(""), Remembered(version=1)
        self.read()

    def read(self) -> Remembered:
        if (stamp := stamp_of(self.path)) != self._stamp:
            self._remembered, self._stamp = self._on_disk() if stamp else Remembered(version=1), stamp
        return self._remembered

    def _on_disk(self) -> Remembered:
        try:
            return Remembered.model_validate(json.loads(decode(Path(self.path).read_bytes(), self.path)))
        except (ValueError, RecursionError):
            reason = "this file of unsaved rules is damaged, or from a later release; move it away to go on without it"
            raise InputError(reason, self.path) from None

    def write(self) -> None:
        """After a change to what `read` gave."""
        try:
            if self._remembered == Remembered(version=1) or is_shipped(self.path):
                Path(self.path).unlink(missing_ok=True)
            else:
                with whole_file(self.path) as stream:
                    stream.write(to_json(self._remembered.model_dump()))
            self._stamp, self.failure = stamp_of(self.path), ""
        except (OSError, RulenerError) as error:
            self.failure = str(error)
