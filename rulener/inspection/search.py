"""Finding any pattern in text, with a rule set's lists, macros and entities in reach."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from rulener.engine import Engine
from rulener.errors import RuleError, RulenerError
from rulener.inspection.subject import Subject
from rulener.language import syntax
from rulener.language.parser import parse
from rulener.language.resolve import Source
from rulener.matching import PhaseTrace

_FILE = "<pattern>"
_NAME = "pattern_to_find"


class Search:
    """The pattern runs as a veto in a last phase, as a veto matches any tokens and changes no entity."""

    def __init__(self, pattern: str, source: Source, load: Callable[[Source], Engine] = Engine) -> None:
        pattern = " ".join(pattern.splitlines())
        nodes = list(_all_nodes(_parsed(pattern)))
        if pack := Subject.of(source).pack:
            pattern = _qualified(pattern, nodes, pack)
        marks = any(isinstance(node, syntax.Label) for node in nodes)
        self._path = path = source.files.locate(source.folder, _FILE)
        source.files.texts[path] = f"phase {_NAME} veto {_NAME}: " + (f"\n{pattern}" if marks else f"_(\n{pattern}\n)")
        with self._naming_the_pattern():
            self._engine = load(replace(source, text=f'{source.text}\nimport "{_FILE}"'))

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        """The leftmost and longest matches that do not overlap; of a pattern with labels, what those mark."""
        traces: list[PhaseTrace] = []
        with self._naming_the_pattern():
            document = self._engine.analyse(text, traces=traces)
        end = 0
        for first, shortness in sorted((first, -mark.length) for _, first, _, _, mark in traces[-1].vetoes):
            if first >= end:
                end = first - shortness
                yield document.span(first, end)

    @contextmanager
    def _naming_the_pattern(self) -> Iterator[None]:
        try:
            yield
        except RuleError as error:
            raise _in_the_pattern(error) if error.file == self._path else error from None


def _parsed(pattern: str) -> syntax.Node:
    if not pattern.strip():
        raise RulenerError("the pattern is empty")
    statements, errors = parse(f"let {_NAME} =\n{pattern}", _FILE)
    if errors:
        raise _in_the_pattern(errors[0])
    if len(statements) > 1:
        raise _in_the_pattern(RuleError("give a pattern alone, without statements", statements[1].place))
    assert isinstance(statements[0], syntax.MacroStatement)
    return statements[0].pattern


def _all_nodes(node: syntax.Node) -> Iterator[syntax.Node]:
    yield node
    for child in syntax.children(node):
        yield from _all_nodes(child)


def _qualified(pattern: str, nodes: list[syntax.Node], pack: str) -> str:
    """With `-r nl`, `@place` can only mean `@nl.place`."""
    for node in reversed(nodes):
        if isinstance(node, syntax.ListRef | syntax.MacroRef) and "." not in node.name:
            at = node.place.column - isinstance(node, syntax.MacroRef)
            pattern = f"{pattern[:at]}{pack}.{pattern[at:]}"
    return pattern


def _in_the_pattern(error: RuleError) -> RuleError:
    reason = error.reason.replace(f"'{_NAME}'", "the pattern").replace(" on line 2", "")
    reason = re.sub(
        r"no phase before the pattern makes (\S+); put .*", r"no rule makes \1 (-r names the rules)", reason
    )
    if reason.startswith("unknown macro"):
        reason += """; a word goes in double quotes, as in '"word" Cap'"""
    return RuleError(reason, replace(error.place, file=_FILE, line=1))
