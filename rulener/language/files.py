"""The files that a rule set reads, remembered so that it can be rebuilt where they do not exist."""

import os
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from rulener.errors import InputError, Place, RuleError
from rulener.extras import MissingExtraError
from rulener.language.list_files import text_of_file
from rulener.language.mistakes import did_you_mean
from rulener.language.packs import PACK_FILE, PACKS_FOLDER, installed_folder, pack_names


@dataclass
class Files:
    """Texts by real path. What is in `texts` beforehand stands in for the disk; `frozen` shuts the disk out."""

    texts: dict[str, str] = field(default_factory=dict)
    real_paths: dict[str, str] = field(default_factory=dict)
    packs_folder: str = PACKS_FOLDER
    frozen: bool = False

    def locate(self, folder: str, name: str) -> str:
        """The real path of a file that rules in `folder` name."""
        path = f"{folder}/{name}"
        if path not in self.real_paths and not self.frozen:
            with suppress(ValueError):  # a name that no file can have
                self.real_paths[path] = Path(os.path.realpath(os.path.join(folder, name.replace("\\", "/")))).as_posix()
        return self.real_paths.get(path, path)

    def pack_folder(self, pack: str) -> str | None:
        shipped, key = f"{self.packs_folder}/{pack}", f"<pack {pack}>"
        if self.exists(self.locate(self.packs_folder, f"{pack}/{PACK_FILE}.rules")):
            return shipped
        if key not in self.real_paths and not self.frozen and (folder := installed_folder(pack)):
            self.real_paths[key] = folder
        return self.real_paths.get(key)

    def exists(self, path: str) -> bool:
        return path in self.texts or (not self.frozen and os.path.isfile(path))

    def read(self, path: str, name: str, place: Place, most_bytes: int) -> str:
        """The text at a located `path`, which the rules call `name` at `place`."""
        if path in self.texts:
            return self.texts[path]
        if not self.exists(path):
            raise RuleError(self._missing(path, name, place), place)
        try:
            if os.path.getsize(path) > most_bytes:
                raise RuleError(f"'{name}' is larger than {most_bytes // 1_000_000} MB", place)
            self.texts[path] = text_of_file(Path(path).read_bytes(), name)
        except OSError as error:
            raise RuleError(f"cannot read '{name}': {error.strerror}", place) from None
        except (InputError, MissingExtraError) as error:
            raise RuleError(str(error), place) from None
        return self.texts[path]

    def _missing(self, path: str, name: str, place: Place) -> str:
        folder, file = os.path.split(path)
        readable = not self.frozen and os.path.isdir(folder) and os.access(folder, os.R_OK)
        others = [entry.name for entry in os.scandir(folder) if entry.is_file()] if readable else []
        hint = did_you_mean(file, others)
        if not hint and "." not in name and place.source:
            hint = "; a pack's name takes no quotes" if name in pack_names() else '; entries go in brackets: ["a", "b"]'
        return f"cannot find the file '{name}' (looked in {folder}){hint}"
