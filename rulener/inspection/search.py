"""Finding any pattern in text, with a rule set's lists, macros and entities in reach."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from rulener.engine import Engine
from rulener.entity import in_order
from rulener.errors import RuleError, RulenerError
from rulener.inspection.subject import Subject
from rulener.language import syntax
from rulener.language.parser import parse
from rulener.language.resolve import Source
from rulener.matching import PhaseTrace

_FILE = "<pattern>"
_NAME = "pattern_to_find"


class Search:
    """The pattern runs as a veto in a last phase, as a veto matches any tokens and changes no entity.

    One that ends in `-> LABEL` runs there as a rule.
    """

    def __init__(self, pattern: str, source: Source, load: Callable[[Source], Engine] = Engine) -> None:
        pattern = " ".join(pattern.splitlines())
        nodes = syntax.walk(_parsed(pattern))
        if pack := Subject.of(source).pack:
            pattern = _qualified(pattern, nodes, pack)
        marks = any(isinstance(node, syntax.Label) for node in nodes)
        self._path = path = source.files.locate(source.folder, _FILE)
        head = f"phase {_NAME} {'rule' if isinstance(nodes[0], syntax.FactLabel) else 'veto'} {_NAME}: "
        source.files.texts[path] = head + (f"\n{pattern}" if marks else f"_(\n{pattern}\n)")
        with self._naming_the_pattern():
            self._engine = load(replace(source, text=f'{source.text}\nimport "{_FILE}"'))

    def matches(self, text: str) -> Iterator[tuple[int, int, dict[str, Any]]]:
        """The leftmost and longest matches that do not overlap, with their values.

        Of a pattern with labels, they are what those mark. Of one that makes facts, they are all its facts.
        """
        traces: list[PhaseTrace] = []
        with self._naming_the_pattern():
            document = self._engine.analyse(text, traces=traces).as_matched()
        yield from ((fact.start, fact.end, fact.values) for fact in in_order(document.facts) if fact.rule == _NAME)
        end = 0
        for veto in sorted(traces[-1].vetoes, key=lambda veto: (veto.first, -veto.after)):
            if veto.first >= end:
                end = veto.after
                yield *document.span(veto.first, end), traces[-1].values_of(veto)

    @contextmanager
    def _naming_the_pattern(self) -> Iterator[None]:
        try:
            yield
        except RuleError as error:
            raise _in_the_pattern(error) if error.file == self._path else error from None


def _parsed(pattern: str) -> syntax.Node:
    if not pattern.strip():
        raise RulenerError("the pattern is empty")
    statements, errors = parse(f"rule {_NAME}:\n{pattern}", _FILE)
    if errors:
        raise _in_the_pattern(errors[0])
    if len(statements) > 1:
        raise _in_the_pattern(RuleError("give a pattern alone, without statements", statements[1].place))
    assert isinstance(statements[0], syntax.RuleStatement)
    return statements[0].pattern


def _qualified(pattern: str, nodes: list[syntax.Node], pack: str) -> str:
    """With `-r nl`, `@place` can only mean `@nl.place`."""
    for node in sorted(nodes, key=lambda node: -node.place.column):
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
