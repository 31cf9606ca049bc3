"""From rule source to a checked rule set."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from rulener.errors import Place, RuleError
from rulener.language import limits, syntax
from rulener.language.expressions import stated_values
from rulener.language.files import Files
from rulener.language.imports import MAIN_PHASE, Importer, Scope, Statement
from rulener.language.lists import GivenLists, Lists
from rulener.language.mistakes import did_you_mean, unknown
from rulener.language.names import Names, Reported
from rulener.language.patterns import Patterns, Resolved
from rulener.language.ruleset import Example, Expected, Functions, Macro, Rule, RuleSet

UNNAMED = "<rules>"
_ALWAYS_TENTATIVE = ("guess", "echo")  # the packs' names for such phases


@dataclass
class Source:
    """All that a rule set is made from. Once resolved, `files` holds every file that was read.

    `lists=None` leaves `given` lists empty, for tools that only look at rules. `today` is the day of
    texts that are tagged without one.
    """

    text: str
    file: str = UNNAMED
    folder: str = "."
    lists: GivenLists | None = None
    given_labels: tuple[str, ...] = ()
    files: Files = field(default_factory=Files)
    functions: Functions = field(default_factory=dict)
    today: str | None = None
    members: tuple["Source", ...] = ()  # the rule sets that were named together, which `text` imports


def resolve(source: Source) -> RuleSet:
    """The rule set, with every mistake in its `errors`, in the order written."""
    importer = Importer(source.files)
    path = source.files.locate(source.folder, posixpath.basename(source.file.replace("\\", "/")))
    importer.include(source.text, source.file, Scope(None, source.folder), path)
    names = Names(importer)
    lists = Lists(importer.statements, names, source.files, source.lists)
    rules = RuleSet({phase: [] for phase in importer.phases_in_order()}, lists.lists, references=names.references)
    rules.given_labels = source.given_labels
    collector = _Collector(rules, names, source.functions, importer.is_complete)
    for statement in importer.statements:
        try:
            collector.add(statement)
        except RuleError as error:
            rules.errors.append(error)
        except Reported:
            pass
    rules.errors += importer.errors + names.errors + lists.errors + collector.patterns.errors
    rules.phases = _with_values_late(rules.phases)
    if collector.has_every_rule:
        rules.errors += collector.unsupplied()
        rules.errors += _leave_out(rules, importer.statements)
    for name in sorted(set(source.lists or ()) - lists.wanted_from_caller) if not rules.errors else ():
        reason = unknown("`given` list", name, lists.wanted_from_caller)
        rules.errors.append(RuleError(f"entries were passed for an {reason}", Place(source.file, 1, 1)))
    files = list(dict.fromkeys([source.file, *(error.file for error in rules.errors)]))
    distinct = {(files.index(error.file), error.line, error.column, error.reason): error for error in rules.errors}
    rules.errors = [distinct[key] for key in sorted(distinct)]
    return rules


def _with_values_late(phases: dict[str, list[Rule]]) -> dict[str, list[Rule]]:
    """A pack's phase that only adds values waits until one of them is used, so that later entities get them too."""
    ordered: dict[str, list[Rule]] = {}
    waiting: dict[str, set[str]] = {}  # each with the values that it adds
    for name, rules in phases.items():
        added = set().union(*waiting.values())
        if added and any(rule.value_names & added or rule.reads_any(added) for rule in rules):
            ordered |= {one: phases[one] for one in waiting}
            waiting.clear()
        if rules and all(rule.pack and not (rule.labels or rule.fact or rule.is_veto) for rule in rules):
            waiting[name] = {value for rule in rules for value in rule.value_names}
        else:
            ordered[name] = rules
    return ordered | {one: phases[one] for one in waiting}


def _leave_out(rules: RuleSet, statements: list[Statement]) -> Iterator[RuleError]:
    """Apply every `without`, and give an error for each name that its pack or file does not have."""
    unwanted: dict[str, str] = {}  # each with the prefix of the rules that it is about
    for statement in statements:
        match node := statement.node:
            case syntax.ImportPack(without=(_, *_)):
                prefix = node.name.partition(".")[0]
                owner = f"the pack {prefix}"
            case syntax.ImportFile(alias=syntax.Named(name=alias), without=(_, *_)):
                prefix, owner = statement.scope.qualify(alias), f"'{node.name}'"
            case _:
                continue
        names = [*rules.phases, *(rule.name for phase in rules.phases.values() for rule in phase)]
        known = {name.removeprefix(f"{prefix}.") for name in names if name.startswith(f"{prefix}.")}
        for one in node.without:
            name = one.name.removeprefix(f"{prefix}.")
            unwanted[f"{prefix}.{name}"] = f"{prefix}."
            if name not in known:
                hint = did_you_mean(name, known)
                yield RuleError(f"{owner} has no phase or rule called '{one.name}'{hint}", one.place)
    for name, phase in rules.phases.items() if unwanted else ():
        phase[:] = [
            rule
            for rule in phase
            if rule.name not in unwanted
            and not (name in unwanted and (rule.pack or rule.name.startswith(unwanted[name])))
        ]


def _entities_needed(pattern: syntax.Node) -> Iterator[syntax.EntityRef]:
    """In a rule, each `_( )` stands for an entity that is there, and must give it a value."""
    for node in syntax.walk(pattern):
        if isinstance(node, syntax.Label) and node.name == syntax.ANY_LABEL:
            if isinstance(node, syntax.FactLabel) or not any(clause.name for clause in node.clauses):
                advice = "a rule needs a label, as in PER( ), or values for it, as in _(<_>; negated = true)"
                raise RuleError(f"_( ) without values is for vetoes; {advice}", node.place)
            yield syntax.EntityRef(node.place, node.name)


class _Collector:
    def __init__(self, rules: RuleSet, names: Names, functions: Functions, has_every_rule: bool) -> None:
        self.rules, self.names, self.has_every_rule = rules, names, has_every_rule
        self.patterns = Patterns(names, rules.lists, functions)
        self.contents: dict[Rule, Resolved] = {}
        self.steps = 0

    def add(self, statement: Statement) -> None:
        node, scope = statement.node, statement.scope
        match node:
            case syntax.MacroStatement():
                name = scope.qualify(node.name)
                resolved = self.patterns.macro(name)
                pattern = resolved.pattern if resolved else node.pattern
                self.rules.macros.setdefault(name, Macro(name, node.place, scope.pack, pattern, node.parameters))
            case syntax.RuleStatement():
                try:
                    self.add_rule(node, statement)
                except (RuleError, Reported):
                    self.has_every_rule = False
                    raise
            case syntax.Broken(keyword="rule" | "phase" | "import"):
                self.has_every_rule = False
            case syntax.PhaseStatement() if statement.phase not in self.rules.phases:
                raise RuleError(unknown("phase", node.name, self.rules.phases), node.place)
            case syntax.PhaseStatement() if node.is_tentative or node.name in _ALWAYS_TENTATIVE:
                self.rules.tentative_phases.add(statement.phase)
            case syntax.ExampleStatement():
                expected = (
                    Expected(one.name, None if one.clauses is None else stated_values(one.clauses))
                    for one in node.expectations
                )
                self.rules.examples.append(Example(node.marked, node.place, scope.prefix, node.today, tuple(expected)))
            case syntax.Abbreviations():
                name = self.names.find("list", node, scope)
                if self.rules.lists[name].memories:
                    raise RuleError("abbreviations need a fixed list, not a `seen` one", node.place)
                self.rules.abbreviations.append(name)

    def add_rule(self, node: syntax.RuleStatement, statement: Statement) -> None:
        resolved = self.patterns.resolve(node.pattern, statement.scope)
        if resolved is None or statement.phase not in self.rules.phases:
            raise Reported
        labels = frozenset(label for label, _ in resolved.supplies)
        if resolved.label is None:
            raise RuleError(f"'{node.name}' has no label: mark the entity, as in PER(Cap)", node.place)
        if syntax.ANY_LABEL in labels and not node.is_veto:
            labels -= {syntax.ANY_LABEL}
            supplies = frozenset(pair for pair in resolved.supplies if pair[0] in labels)
            resolved = replace(
                resolved, supplies=supplies, needs=resolved.needs.union(_entities_needed(resolved.pattern))
            )
        self.rules.errors += [use.unknown(resolved.parts) for use in resolved.context_uses]
        within_limit, self.steps = self.steps <= limits.TOTAL_STEPS, self.steps + resolved.steps
        if within_limit and self.steps > limits.TOTAL_STEPS:
            raise RuleError(f"the rules have more than {limits.TOTAL_STEPS:,} steps in all", node.place)
        name, pack, order = statement.scope.qualify(node.name), statement.scope.pack, len(self.contents)
        fact = node.pattern.name if isinstance(node.pattern, syntax.FactLabel) else None
        rule = Rule(
            name,
            node.place,
            pack,
            statement.phase,
            order,
            resolved.pattern,
            frozenset() if fact else labels,
            node.priority,
            node.is_veto,
            fact,
            resolved.has_clauses,
            resolved.has_conditions,
            frozenset(need.name for need in resolved.needs if isinstance(need, syntax.Previous)),
        )
        self.rules.phases[rule.phase].append(rule)
        self.contents[rule] = resolved

    def unsupplied(self) -> Iterator[RuleError]:
        """An error for each `<LABEL>`, `previous` and `seen` that no earlier phase can supply."""
        supplied: set[tuple[str, str | None]] = {(label, None) for label in self.rules.given_labels}
        for rules in self.rules.phases.values():
            for rule in rules:
                for need in self.contents[rule].needs:
                    yield from self._unmet(need, rule, supplied)
            supplied.update(*(self.contents[rule].supplies for rule in rules if not (rule.is_veto or rule.fact)))

    def _unmet(self, need: syntax.Named, rule: Rule, supplied: set[tuple[str, str | None]]) -> Iterator[RuleError]:
        sources = [syntax.Seen(need.place, need.name, None, partial=False)]
        if isinstance(need, syntax.ListRef):
            sources = [memory.source for memory in self.rules.lists[need.name].memories]
        for source in sources:
            if (source.label, source.part) in supplied or (source.label == syntax.ANY_LABEL and supplied):
                continue
            wanted = ".".join(filter(None, [source.label, source.part]))
            written = f"'@{need.name}' (seen {wanted})" if isinstance(need, syntax.ListRef) else f"<{wanted}>"
            written = f"previous({wanted})" if isinstance(need, syntax.Previous) else written
            known = [".".join(filter(None, pair)) for pair in supplied]
            advice = did_you_mean(wanted, known) or "; put the rule in a later `phase` than the one that does"
            if rule.phase == MAIN_PHASE:
                advice += " (rules before any `phase` run first, before a pack's too)"
            reason = f"'{rule.name}' uses {written}, but no phase before '{rule.phase}' makes {wanted}{advice}"
            yield RuleError(reason, need.place)
