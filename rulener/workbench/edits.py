"""Changing the statements of rule files, and leaving all the rest of their text as it is. Nothing is saved."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import TypeVar

from rulener.errors import Place
from rulener.language import limits, syntax
from rulener.language.files import Files
from rulener.language.imports import MAIN_PHASE, Importer, Scope, Statement
from rulener.language.resolve import Source
from rulener.workbench.rule_files import is_editable

_Named = TypeVar("_Named", bound=syntax.Named)
_ENTRY = re.compile(r'(?P<before>(?:[\s,]|#.*)*+)(?P<string>"(?:\\.|[^"\\\n])*+")')
_COMMENTS_AT_THE_END = re.compile(r"(?:\n[^\S\n]*(?:#.*)?)*\Z")


class RuleEditor:
    """`changed` has the new text of each file that the calls so far have changed."""

    def __init__(self, source: Source) -> None:
        self._source = replace(source, files=Files({**source.files.texts}))
        self.root, self.changed = source.file, dict[str, str]()

    def statements(self) -> list[Statement]:
        """The user's own, in their order. A file that is imported `as` a name is someone else's."""
        importer = Importer(self._source.files)
        importer.include(self.text(self.root), self.root, Scope(None, self._source.folder), self.root)
        own = [one for one in importer.statements if one.scope.prefix is None]
        editable = {file for file in {one.node.place.file for one in own} if is_editable(file)}
        return [one for one in own if one.node.place.file in editable]

    def named(self, kind: type[_Named], name: str) -> Iterator[_Named]:
        """The statements of this kind whose name this regular expression matches."""
        nodes = (statement.node for statement in self.statements())
        return (node for node in nodes if isinstance(node, kind) and re.fullmatch(name, node.name))

    def text(self, path: str) -> str:
        return re.sub("\r\n?", "\n", self._source.files.texts[path])

    def substitute(self, path: str, start: int, end: int, new: str) -> None:
        text = self.text(path)
        self.changed[path] = self._source.files.texts[path] = text[:start] + new + text[end:]

    def append(self, lines: str, path: str | None = None, gap: str = "\n") -> None:
        text = self.text(path := path or self.root)
        kept = len(text.rstrip("\n")) if text.strip() else 0
        self.substitute(path, kept, len(text), f"\n{gap}" * bool(kept) + f"{lines}\n")

    def last_phase(self) -> str:
        """The one that a statement at the end of the root file is in."""
        in_root = [one.phase for one in self.statements() if one.node.place.file == self.root]
        return in_root[-1] if in_root else MAIN_PHASE

    def append_in_phase(self, phase: str, lines: str, comment: str = "") -> None:
        """What the user types at the end of the file stays in the phase that it would have been in."""
        last = self.last_phase()
        lines = lines if phase == last else f"phase {phase}\n{lines}\nphase {last}"
        self.append(f"# {comment}\n" * bool(comment) + lines)

    def extent(self, node: syntax.Named) -> tuple[int, int]:
        """Where a statement starts and ends in its file, without the comments below it."""
        path = node.place.file
        starts = [self._start(one.node) for one in self.statements() if one.node.place.file == path]
        start, text = self._start(node), self.text(path)
        end = next((other for other in starts if other > start), len(text))
        return start, start + len(_COMMENTS_AT_THE_END.sub("", text[start:end], 1).rstrip())

    def remove(self, node: syntax.Named) -> None:
        start, end = self.extent(node)
        self.substitute(node.place.file, start, end + self.text(node.place.file).startswith("\n", end), "")

    def add_entry(self, name: str, entry: str) -> None:
        """Adds to a list where the user keeps its entries, or else with `+=`."""
        entry, files = " ".join(entry.split()), self._source.files
        for statement in self.statements():
            node = statement.node
            if not isinstance(node, syntax.ListStatement) or node.name != name or node.operator == "-=":
                continue
            for one in node.sources:
                if isinstance(one, syntax.Inline):
                    end = max((found.end() for found in self._entries(one)), default=self.offset(one.place) + 1)
                    new = "" if entry in one.entries else ", " * bool(one.entries) + syntax.quote(entry)
                    return self.substitute(node.place.file, end, end, new)
                if isinstance(one, syntax.File) and one.column is None and not entry.startswith("#"):
                    path = files.locate(statement.scope.folder, one.name)
                    if path.lower().endswith(".txt") and is_editable(path):
                        files.read(path, one.name, one.place, limits.LIST_FILE_BYTES)
                        return self.append(entry, path, "")
        return self.append(f"list {name} += [{syntax.quote(entry)}]")

    def remove_entry(self, listed: syntax.Inline, entry: str) -> None:
        entries = [*self._entries(listed)]
        at = [syntax.unquote(found["string"]) for found in entries].index(entry)
        start, end = entries[at].span("string")
        if comma := re.match(r"\s*,[^\S\n]*", self.text(listed.place.file)[end:]):
            end += comma.end()
        elif "#" not in entries[at]["before"]:
            start = entries[at].start()
        self.substitute(listed.place.file, start, end, "")

    def set_priority(self, rule: syntax.RuleStatement, priority: int) -> None:
        end = self.offset(rule.place) + len(rule.name)
        old = re.match(r"\s+priority\s*-?\s*\d+", self.text(rule.place.file)[end:])
        self.substitute(rule.place.file, end, end + (old.end() if old else 0), f" priority {priority}")

    def move_to_phase(self, rule: syntax.RuleStatement, phase: str) -> None:
        """The rule stays where it is written."""
        own = next(one.phase for one in self.statements() if one.node.place == rule.place)
        start, end = self.extent(rule)
        self.substitute(rule.place.file, end, end, f"\nphase {own}")
        self.substitute(rule.place.file, start, start, f"phase {phase}\n")

    def offset(self, place: Place) -> int:
        return sum(len(line) + 1 for line in self.text(place.file).split("\n")[: place.line - 1]) + place.column - 1

    def _start(self, node: syntax.Node) -> int:
        """A statement's place is that of the word after its keyword."""
        before = self.text(node.place.file)[: self.offset(node.place)].rstrip()
        return len(before.rstrip("abcdefghijklmnopqrstuvwxyz"))

    def _entries(self, listed: syntax.Inline) -> Iterator[re.Match[str]]:
        text, at = self.text(listed.place.file), self.offset(listed.place) + 1
        while found := _ENTRY.match(text, at):
            yield found
            at = found.end()
