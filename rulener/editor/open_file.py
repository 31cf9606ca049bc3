"""A file that is open in the editor, parsed and checked as the command line would."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Literal, NamedTuple

from rulener.editor.cursor import Cursor
from rulener.editor.workspace import rule_set_of
from rulener.engine import Engine
from rulener.errors import Place, RuleError
from rulener.inspection.examples import run_examples
from rulener.inspection.subject import Subject, given_lists, stand_ins
from rulener.inspection.warnings import find_warnings
from rulener.language.files import Files
from rulener.language.parser import clause_spans, last_statement
from rulener.language.resolve import resolve
from rulener.language.ruleset import Functions

_MACRO_HEAD = re.compile(r"let\s+\w+\s*\(([^()]*)\)")


class Diagnostic(NamedTuple):
    kind: Literal["error", "warning", "unused", "note"]
    message: str
    place: Place


def _is_stand_in(function: object) -> bool:
    return getattr(function, "__module__", "") == stand_ins.__module__


class OpenFile:
    """`buffers` has the text of each open file, this one included, by its real path."""

    def __init__(
        self,
        path: str,
        buffers: Mapping[str, str],
        folders: Iterable[str] = (),
        given_labels: Iterable[str] = (),
        functions: Functions | None = None,
    ) -> None:
        self.path, self.folder = path, posixpath.dirname(path)
        self.lines = re.split("\r\n|\r|\n", buffers[path].removeprefix("\ufeff"))
        self.source = rule_set_of(path, Files(dict(buffers)), folders)
        self.source.given_labels = tuple(given_labels)
        self.source.functions = functions or {}
        self.rules = resolve(self.source)
        self.pack = Subject.of(self.source).pack

    def cursor(self, line: int, column: int, whole_word: bool = True) -> Cursor:
        above = "".join(f"{text}\n" for text in self.lines[:line])
        source, rule = above + self.lines[line][: None if whole_word else column], None
        for start, end in clause_spans(source).items():
            if end >= len(above):  # Here a slash divides, and must not be read as the start of a regular expression.
                source = source[:start] + source[start:end].replace("/", "*") + source[end:]
            if start <= len(above) + column <= end:
                rule = last_statement(source[:start])
        head = _MACRO_HEAD.match(last_statement(source[: len(above) + column]))
        parameters = tuple(re.findall(r"\w+", head[1])) if head else ()
        return replace(Cursor.at(source[len(above) :], column), rule=rule, parameters=parameters)

    def errors_and_warnings(self) -> list[Diagnostic]:
        problems = [Diagnostic("error", error.reason, error.place) for error in self.rules.errors]
        problems = [problem for problem in problems if problem.place.file == self.path]
        if elsewhere := [error for error in self.rules.errors if error.file != self.path]:
            problems.append(self._error_in_other_file(elsewhere[0], len(elsewhere) - 1))
        for warning in find_warnings(self.rules, self.source):
            if warning.place.file == self.path:
                problems.append(
                    Diagnostic("unused" if warning.kind == "unused" else "warning", warning.reason, warning.place)
                )
        return problems

    def failing_examples(self) -> Iterator[Diagnostic]:
        """Slower than `errors_and_warnings`, as it compiles the rules."""
        own = [example for example in self.rules.examples if example.place.file == self.path]
        if self.rules.errors or not own:
            return
        # An engine freezes its `Files`, so it gets a copy: other requests may still need to read from the disk.
        files = self.source.files
        source = replace(self.source, files=Files(dict(files.texts), dict(files.real_paths)))
        try:
            failures = run_examples(Engine(source)).failures
        except RuleError as error:
            yield Diagnostic("note", f"the examples cannot be run here: {error.reason}", own[0].place)
            return
        absent = ", ".join(sorted(given_lists(self.source))) if failures else ""
        caveat = f"\nthe editor has no entries for the `given` lists: {absent}" * bool(absent)
        if functions := ", ".join(name for name, one in self.source.functions.items() if _is_stand_in(one)):
            caveat += f"\nthe editor cannot run the application's functions: {functions}"
        for outcome in failures:
            if outcome.example.place.file == self.path:
                message = f"the example fails: {'; '.join(outcome.differences)}\ngot: {outcome.got}"
                yield Diagnostic("note" if caveat else "error", message + caveat, outcome.example.place)

    def _error_in_other_file(self, error: RuleError, others: int) -> Diagnostic:
        """Shown at the import of the file at fault if there is one, and else at the top."""
        name = posixpath.basename(error.file)
        number = next((n for n, line in enumerate(self.lines) if "import" in line and name in line), 0)
        message = f"{error.file}:{error.line}: {error.reason}" + f" (and {others} more in other files)" * bool(others)
        return Diagnostic(
            "error", message, Place(self.path, number + 1, 1, self.lines[number], len(self.lines[number]))
        )
