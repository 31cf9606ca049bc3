"""`rulener explain`"""

from collections.abc import Iterable, Iterator
from typing import Annotated

import typer

from rulener.cli.options import InputOptions, RuleOptions
from rulener.cli.terminal import address, counted, heading, marked, one_line, paint, print_table, safe
from rulener.corpus import InputFormat
from rulener.corpus.mistakes import Excerpt
from rulener.entity import Entity, Fact
from rulener.inspection.causes import likely_causes
from rulener.inspection.explain import CandidateOutcome, Explanation
from rulener.inspection.near_misses import NearMiss, near_misses, occurrences
from rulener.language.ruleset import Rule
from rulener.text.values import written_values

_OCCURRENCES_SHOWN = 3


def run(
    text: Annotated[
        str, typer.Argument(metavar="TEXT", help="The text itself; standard input if there is none.")
    ] = "-",
    *,
    rules: RuleOptions,
    why: Annotated[
        str | None, typer.Option(metavar="SPAN", help="A name that was missed: why, and which rules came nearest?")
    ] = None,
    label: Annotated[str | None, typer.Option("--label", metavar="LABEL", help="With --why: only this label.")] = None,
    nearest: Annotated[int, typer.Option(min=1, metavar="N", help="With --why: how many rules to show.")] = 5,
    encoding: Annotated[str, typer.Option(metavar="NAME", help="Of standard input.")] = "utf-8",
) -> None:
    """Show how the rules came to their result for one text."""
    engine = rules.load()
    if text == "-":
        (document,) = InputOptions(InputFormat.TEXT, encoding=encoding).corpus(None)
        text = document.text
    explanation = Explanation(engine, text)
    if why is None:
        _show_tokens(explanation)
        _show_list_hits(explanation, 0, len(explanation.document.forms))
        _show_entities(explanation)
        return
    spans = occurrences(explanation, why)
    for number, (start, end) in enumerate(spans[:_OCCURRENCES_SHOWN]):
        print(end="\n" * bool(number))
        _show_why(explanation, start, end, label and label.upper(), nearest)
    if others := spans[_OCCURRENCES_SHOWN:]:
        print(f"\nNot shown: {counted(len(others), 'later occurrence')}.")


def _show_tokens(explanation: Explanation) -> None:
    print(paint("Tokens", bold=True), paint("(a sentence to a line)", dim=True))
    text = explanation.document.text
    for sentence in explanation.sentences:
        print("  " + paint(" · ", dim=True).join(safe(text[start:end]) for start, end in sentence))


def _show_list_hits(explanation: Explanation, first: int, after: int) -> None:
    heading("List hits")
    rows = [
        [safe(one_line(explanation.text_of(*run))), safe(" ".join(f"@{name}" for name in names))]
        for run, names in explanation.list_hits.items()
        if run[0] < after and first < run[1]
    ]
    print_table([], rows or [["none"]], "<", "  ")


def _show_entities(explanation: Explanation) -> None:
    heading("Entities")
    for entity in explanation.entities:
        _show_entity(explanation, entity)
    if not explanation.entities:
        print("  none")
    _show_facts(explanation, explanation.facts)
    _show_losers(explanation, explanation.candidates)


def _show_facts(explanation: Explanation, facts: list[Fact]) -> None:
    if facts:
        heading("Facts")
    for fact in facts:
        _show_entity(explanation, fact)


def _show_entity(explanation: Explanation, entity: Entity) -> None:
    print(f"  {marked(entity.text, entity.label)}  {paint(f'{entity.start}-{entity.end}', dim=True)}")
    evidence = dict.fromkeys(_evidence(explanation, entity))
    rows = ([paint(name, dim=True), safe(one_line(value))] for name, value in evidence)
    print_table([], rows, "<", "    ")


def _evidence(explanation: Explanation, entity: Entity) -> Iterator[tuple[str, str]]:
    rule = explanation.rule_of(entity)
    yield "rule", _located(rule) if rule else entity.rule
    yield from explanation.evidence(entity)
    for adder, values in explanation.additions(entity):
        yield "added", f"{written_values(values)}, by {_located(adder)}"


def _located(rule: Rule) -> str:
    priority = f", priority {rule.priority}" if rule.priority else ""
    return f"{rule.name} ({address(rule.place)}), phase {rule.phase}{priority}"


def _show_losers(explanation: Explanation, candidates: Iterable[CandidateOutcome]) -> None:
    if losers := sorted((p for p in candidates if p.loss), key=lambda candidate: candidate.first):
        heading("Candidates that lost")
    for loser in losers:
        print(f"  {marked(explanation.text_of(loser.first, loser.after), loser.label)}  {safe(_located(loser.rule))}")
        print(f"    {safe(one_line(loser.loss))}")


def _show_why(explanation: Explanation, start: int, end: int, label: str | None, nearest: int) -> None:
    document = explanation.document
    excerpt = Excerpt.of(document.text, start, end)
    print(f"{safe(excerpt.before)}{paint(f'[{excerpt.text}]', bold=True)}{safe(excerpt.after)}")
    first, after = document.tokens_at(start, end)
    if first == after or not all(document.forms[first:after]):
        print("An entity is a run of tokens within one paragraph, and this is not.")
        return
    if document.span(first, after) != (start, end):
        print(safe(f'The rules see whole tokens here, so what follows is about "{explanation.text_of(first, after)}".'))
        print("To match a piece of a token, spell out the rest of it, or give its list the option `pieces`.")
        start, end = document.span(first, after)
    touching = [entity for entity in explanation.entities if entity.start < end and start < entity.end]
    is_found = any((e.start, e.end) == (start, end) and label in (None, e.label) for e in touching)
    facts = [fact for fact in explanation.facts if fact.start < end and start < fact.end]
    is_found |= any((fact.start, fact.end) == (start, end) and label in (None, fact.label) for fact in facts)
    misses = [] if is_found else near_misses(explanation, first, after, label)
    if not is_found:
        heading("Why it was missed")
        for cause in likely_causes(explanation, first, after, label, misses):
            print(f"  {safe(one_line(cause))}")
    if touching:
        heading("It was found" if is_found else "Found instead")
    for entity in touching:
        _show_entity(explanation, entity)
    _show_facts(explanation, facts)
    _show_list_hits(explanation, first, after)
    _show_losers(explanation, (candidate for candidate in explanation.candidates if candidate.overlaps(first, after)))
    if not is_found:
        _show_near_misses(misses[:nearest])


def _show_near_misses(misses: list[NearMiss]) -> None:
    heading("Nearest rules")
    for miss in misses:
        print(f"  {paint(miss.label, bold=True)}  {safe(_located(miss.rule))}")
        for reason in miss.reasons:
            print(f"    {safe(one_line(reason))}")
    if not misses:
        print("  no other rule comes near")
