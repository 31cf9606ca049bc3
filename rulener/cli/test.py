"""`rulener test`"""

from typing import Annotated

import typer

from rulener.cli.options import RuleOptions, RulesArgument
from rulener.cli.terminal import address, counted, paint, safe
from rulener.inspection.examples import run_examples


def run(
    name: RulesArgument = None,
    *,
    rules: RuleOptions,
    strict: Annotated[bool, typer.Option("--strict", help="Also fail if no example exercises some rule.")] = False,
) -> None:
    """Run the examples in a rule set."""
    results = run_examples(rules.load(rules.source(rules.names(name), lists_are_optional=True)))
    for outcome in results.failures:
        print(paint(f"{address(outcome.example.place)}: the example fails", bold=True))
        if outcome.got == outcome.example.marked:
            print(safe(_on_one_line(f"    {outcome.got}")))
        else:
            print(paint(_on_one_line(f"  - {outcome.example.marked}"), "red"))
            print(paint(_on_one_line(f"  + {outcome.got}"), "green"))
        print(*(safe(_on_one_line(f"    {line}")) for line in outcome.differences), "", sep="\n")
    for rule in results.unexercised:
        kind = "veto" if rule.is_veto else "rule"
        print(paint(f"{address(rule.place)}: no example exercises the {kind} '{rule.name}'", "yellow"))
    total, failed = len(results.outcomes), len(results.failures)
    summary = f"{total - failed:,} of {counted(total, 'example')} passed" if total else "There are no examples"
    print(paint(summary, "red" if failed else "green", bold=True))
    if failed or (strict and results.unexercised):
        raise typer.Exit(1)


def _on_one_line(text: str) -> str:
    return text.replace("\n", "\\n")
