"""`rulener check`"""

from typing import Annotated

import typer

from rulener.cli.options import GivenFunctions, RuleOptions, RulesArgument
from rulener.cli.terminal import address, complain, counted, safe
from rulener.inspection.subject import Subject, stand_ins
from rulener.inspection.warnings import find_warnings
from rulener.language.resolve import Source, resolve
from rulener.language.ruleset import Rule
from rulener.matching import why_unfit


def _speed_note(rule: Rule, reason: str, source: Source) -> str | None:
    """A pack reads every word by design, which is news only to someone who imports it."""
    if rule.pack is None:
        return f"{address(rule.place)}: every word is read, which is slower, as '{rule.name}' {reason}"
    return None if rule in Subject.of(source) else f"every word is read, as the pack '{rule.pack}' can match anywhere"


def run(
    name: RulesArgument = None,
    *,
    rules: RuleOptions,
    given_functions: GivenFunctions = None,
    strict: Annotated[bool, typer.Option("--strict", help="Also fail if there is a warning.")] = False,
) -> None:
    """Report every mistake in a rule set, and what looks like one."""
    source = rules.source(rules.names(name), lists_are_optional=True)
    source.functions = {**stand_ins(given_functions or ()), **source.functions}
    resolved = resolve(source)
    warnings = find_warnings(resolved, source)
    for error in resolved.errors:
        complain("error", error)
    for warning in warnings:
        complain("warning", warning)
    if (
        not resolved.errors
        and (unfit := why_unfit(resolved))
        and (note := _speed_note(unfit.rule, unfit.reason, source))
    ):
        complain("note", note)
    verdict = f"{counted(len(resolved.errors), 'error')}, {counted(len(warnings), 'warning')}"
    if not resolved.errors and not warnings:
        verdict = f"no problems in {counted(len(resolved.rules), 'rule')} and {counted(len(resolved.lists), 'list')}"
    print(safe(f"{source.file}: {verdict}"))
    if resolved.errors or (strict and warnings):
        raise typer.Exit(1)
