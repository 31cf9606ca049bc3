"""The text of each file as all tabs have it, saved or not. A write names the version that it was made from."""

import os
from collections.abc import Mapping

from rulener.errors import RulenerError
from rulener.workbench.disk import ChangedOnDiskError, version_of_text
from rulener.workbench.memory import UnsavedText, WorkbenchMemory
from rulener.workbench.rule_files import RuleFiles
from rulener.workbench.views import Json


class Buffers:
    def __init__(self, files: RuleFiles, memory: WorkbenchMemory) -> None:
        self._files, self._memory = files, memory
        self._discarded: dict[str, str] = {}

    def view(self, path: str) -> Json:
        file, unsaved = self._files.open(path), self._unsaved(path)
        if unsaved and unsaved.text == file["text"]:  # Another program has saved the same.
            unsaved = self._keep(path, None)
        text, saved_version = unsaved.text if unsaved else file["text"], version_of_text(file["text"])
        return file | {
            "text": text,
            "version": version_of_text(text),
            "saved": file["text"],
            "savedVersion": saved_version,
            "hasConflict": bool(unsaved and file["exists"] and unsaved.edited_from != saved_version),
            "discarded": self._discarded.get(path),
        }

    def versions(self) -> dict[str, str]:
        """Of the files that have unsaved text."""
        return {path: version_of_text(one.text) for path in self._files.watched if (one := self._unsaved(path))}

    def edit(self, path: str, version: str, text: str) -> bool:
        """False if the file has another version by now."""
        view, unsaved = self.view(path), self._unsaved(path)
        if not view["editable"]:
            raise RulenerError(f"{path} cannot be changed from here")
        if view["version"] == version:
            edited_from = unsaved.edited_from if unsaved else view["savedVersion"]
            self._keep(path, None if text == view["saved"] else UnsavedText(text=text, edited_from=edited_from))
        return bool(view["version"] == version)

    def discard(self, path: str, version: str) -> None:
        """The text can be had back until the file is next saved."""
        self._discarded[path] = self._as_seen(path, version)["text"]
        self._keep(path, None)

    def overrule_disk(self, path: str, saved_version: str) -> None:
        """The user has seen this version on disk, and lets the unsaved text replace it."""
        if unsaved := self._unsaved(path):
            self._keep(path, UnsavedText(text=unsaved.text, edited_from=saved_version))

    def save(self, versions: Mapping[str, str]) -> None:
        """All of these files, or none."""
        on_disk = {path: self._files.open(path) for path in versions}
        views = {path: self._as_seen(path, version) for path, version in versions.items()}
        if conflict := next((path for path, view in views.items() if view["hasConflict"]), None):
            raise ChangedOnDiskError(conflict)
        self._files.save([on_disk[path] | {"text": view["text"]} for path, view in views.items()])
        for path in versions:
            self._keep(path, None)
            self._discarded.pop(path, None)

    def _as_seen(self, path: str, version: str) -> Json:
        if (view := self.view(path))["version"] != version:
            raise RulenerError(f"{os.path.basename(path)} has just been changed elsewhere; look at it, and try again")
        return view

    def _unsaved(self, path: str) -> UnsavedText | None:
        return self._memory.read().unsaved.get(self._name(path))

    def _keep(self, path: str, text: UnsavedText | None) -> UnsavedText | None:
        if text:
            self._memory.read().unsaved[self._name(path)] = text
        else:
            self._memory.read().unsaved.pop(self._name(path), None)
        self._memory.write()
        return text

    def _name(self, path: str) -> str:
        """Relative where it can be, so that the folder can be moved."""
        return path.removeprefix(f"{self._memory.folder}/")
