"""What is legal in a rule set but probably not meant."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import combinations, islice
from typing import Literal

from rulener.coreference.vocabulary import LISTS_FOR_NAMES_ALONE
from rulener.errors import Place
from rulener.inspection.subject import Subject, is_shared_by_packs
from rulener.language import regexes, syntax
from rulener.language.functions.basic import number
from rulener.language.mistakes import did_you_mean
from rulener.language.resolve import Source
from rulener.language.ruleset import Macro, NameList, RuleSet, expression_name
from rulener.text.forms import folding, spellings

_ENTRIES_SHOWN = 10


@dataclass(frozen=True)
class RuleWarning:
    kind: Literal["unused", "empty", "shared entries", "never matches", "no value"]
    reason: str
    place: Place

    def __str__(self) -> str:
        return self.place.describe(self.reason)


def find_warnings(rules: RuleSet, source: Source) -> list[RuleWarning]:
    """For the rule set that `source` resolved to, in the order written."""
    subject = Subject.of(source)
    found = [*_shared_entries(rules, subject), *_never_matching(rules, subject)]
    if not rules.errors:  # A broken statement may be the one that uses a name, or fills a list.
        found += [*_unused(rules, subject), *_empty(rules, subject), *_without_value(rules, subject)]
    return sorted(found, key=lambda warning: (warning.place.file, warning.place.line, warning.place.column))


def _unused(rules: RuleSet, subject: Subject) -> Iterator[RuleWarning]:
    used = {(reference.kind, reference.name) for reference in rules.references}
    defined: list[NameList | Macro] = [*rules.lists.values(), *rules.macros.values()]
    for item in defined:
        kind = "list" if isinstance(item, NameList) else "macro"
        if kind == "list" and item.name.rpartition(".")[2] in LISTS_FOR_NAMES_ALONE:
            continue
        is_library = is_shared_by_packs(item) or (item.pack is None and "." in item.name)  # imported `as` a name
        if item in subject and (kind, item.name) not in used and not is_library:
            yield RuleWarning("unused", f"the {kind} '{item.name}' is unused", item.place)


def _empty(rules: RuleSet, subject: Subject) -> Iterator[RuleWarning]:
    for names in rules.lists.values():
        if names in subject and names.files and not names.names and not names.memories:
            yield RuleWarning("empty", f"the list '{names.name}' has no entries", names.place)


def _never_matching(rules: RuleSet, subject: Subject) -> Iterator[RuleWarning]:
    nodes = syntax.walk(*(rule.pattern for rule in rules.rules.values() if rule in subject))
    for node in {node.place: node for node in nodes if isinstance(node, syntax.Expression)}.values():
        if mark := regexes.mark_that_splits(node):
            reason = f"this never matches, as '{mark}' is a token of its own there; write /{node.source}/t"
            yield RuleWarning("never matches", reason, node.place)


def _without_value(rules: RuleSet, subject: Subject) -> Iterator[RuleWarning]:
    """Expressions that load, but can never be worked out."""
    known = rules.value_names | {"by_user"}
    own = [rule for rule in rules.rules.values() if rule.has_clauses and rule in subject]
    nodes = [(node, rule) for rule in own for node in syntax.walk(rule.pattern) if isinstance(node, syntax.Label)]
    for label, rule in {node.place: (node, rule) for node, rule in nodes}.values():
        parts = [node for node in syntax.walk(label.body) if isinstance(node, syntax.Part)]
        inside = {part.name for part in parts}
        parts += [
            node for node in syntax.walk(rule.pattern) if isinstance(node, syntax.Part) and node.name not in inside
        ]
        texts = {"text", *(part.name for part in parts)}
        for node in syntax.walk(*(clause.expression for clause in label.clauses)):
            if isinstance(node, syntax.Operation) and (text := _text_used_as_number(node, texts)):
                reason = f"'{text.name}' is text, and is used as a number here; write number({text.name})"
                yield RuleWarning("no value", reason, text.place)
            elif isinstance(node, syntax.Call) and node.name == "number":
                yield from islice(_unreadable_cells(node, parts, rules), 1)
            elif isinstance(node, syntax.Field) and node.name not in known:
                tests = syntax.walk(*(part for part in parts if part.name == node.part.name))
                if not rules.given_labels and not any(isinstance(test, syntax.ListRef) for test in tests):
                    yield _never_set(node.name, known, node.place)
            elif (
                isinstance(node, syntax.Previous) and node.value and node.value not in known and not rules.given_labels
            ):
                yield _never_set(node.value, known, node.place)


def _never_set(name: str, known: set[str], place: Place) -> RuleWarning:
    return RuleWarning("no value", f"no rule gives an entity the value '{name}'{did_you_mean(name, known)}", place)


def _unreadable_cells(call: syntax.Call, parts: list[syntax.Part], rules: RuleSet) -> Iterator[RuleWarning]:
    """A table may have been saved with the other decimal mark."""
    field, *marks = call.items or [call]
    mark = getattr(marks[0], "value", None) if marks else "."
    if not isinstance(field, syntax.Field) or mark not in (".", ","):
        return
    tests = syntax.walk(*(part for part in parts if part.name == field.part.name))
    for names in (rules.lists[test.name] for test in tests if isinstance(test, syntax.ListRef)):
        for position, name in enumerate(names.names):
            cell = names.cells(position).get(expression_name(field.name))
            if isinstance(cell, str) and cell.strip() and number(cell, mark) is None:
                where = f"{syntax.quote(cell[:40])}, in the row of {syntax.quote(name)} in '{names.name}'"
                advice = '; for a decimal comma, write number(x, ",")' * (mark == "." and "," in cell)
                yield RuleWarning("no value", f"number( ) cannot read {where}{advice}", field.place)


def _text_used_as_number(node: syntax.Operation, texts: set[str]) -> syntax.Variable | None:
    if node.operators[0] in ("and", "or", "not"):
        return None
    has_number = any(isinstance(item, syntax.Constant) and not isinstance(item.value, str) for item in node.items)
    variables = (item for item in node.items if isinstance(item, syntax.Variable) and item.name in texts)
    return next(variables, None) if has_number or {"-", "*", "/"}.intersection(node.operators) else None


def _shared_entries(rules: RuleSet, subject: Subject) -> Iterator[RuleWarning]:
    labels: defaultdict[str, set[str]] = defaultdict(set)
    for rule in rules.rules.values():
        for name, label in () if rule.is_veto or rule.fact else lists_in_labels(rule.pattern):
            labels[name].add(label)

    @cache
    def entries(names: NameList, ignore_case: bool, ignore_accents: bool) -> dict[str, str]:
        return dict(zip(spellings(names.names, folding(ignore_case, ignore_accents)), names.names, strict=True))

    candidates = [names for name, names in rules.lists.items() if name in labels and names in subject]
    for one, other in combinations(candidates, 2):
        if not labels[one.name].isdisjoint(labels[other.name]):
            continue
        a, b = one.options, other.options
        fold = (a.ignore_case or b.ignore_case, a.ignore_accents or b.ignore_accents)
        spelt = entries(other, *fold)
        if shared := sorted(spelt[key] for key in entries(one, *fold).keys() & spelt.keys()):
            both = " and ".join(f"'{n.name}' ({', '.join(sorted(labels[n.name]))})" for n in (one, other))
            shown = ", ".join(map(syntax.quote, shared[:_ENTRIES_SHOWN]))
            more = f" and {len(shared) - _ENTRIES_SHOWN:,} more" if shared[_ENTRIES_SHOWN:] else ""
            yield RuleWarning("shared entries", f"on both the lists {both}: {shown}{more}", other.place)


def lists_in_labels(node: syntax.Node, label: str | None = None) -> Iterator[tuple[str, str]]:
    """Each list whose entries can become part of an entity, with the label.

    Within `[ ]` a list only filters. Beside other items in a label with values it holds units or months, not names.
    """
    if isinstance(node, syntax.ListRef) and label:
        yield node.name, label
    elif isinstance(node, syntax.Label) and node.clauses:
        body = node.body.body if isinstance(node.body, syntax.Part) else node.body
        if isinstance(body, syntax.ListRef):
            yield body.name, node.name
    elif not isinstance(node, syntax.Look | syntax.OneToken):
        for child in syntax.children(node):
            yield from lists_in_labels(child, node.name if isinstance(node, syntax.Label) else label)
