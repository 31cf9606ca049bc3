"""From the patterns of one phase to its automaton."""

from collections.abc import Mapping
from itertools import groupby
from typing import Any, NamedTuple

from rulener.language import syntax
from rulener.language.expressions import ProgramLabel
from rulener.language.ruleset import NameList, Rule
from rulener.lazy import cached_property
from rulener.matching import features as bits
from rulener.matching.automaton.nfa import ACCEPT, MAY_END, MAY_START, Nfa, NodeKind
from rulener.matching.automaton.predicates import ALWAYS, NEVER, Predicate, all_of, has, lacks
from rulener.matching.automaton.seams import end_anywhere, starting_with
from rulener.matching.automaton.token_tests import credits, needs_pieces_list, token_condition
from rulener.matching.features import ENTITY_FIRST, ENTITY_LAST, IN_ENTITY, JOINT, Features, Phrase
from rulener.text.tokens import GLUED, is_one_piece

_ANCHORS = {"^": bits.SENTENCE_START, "$": bits.SENTENCE_END, "~": GLUED}
_LINE_ANCHORS = {"LineStart": bits.LINE_START, "LineEnd": bits.LINE_END}
CLOSE = ("close", None)
NOTES = ("entity", "within", "after")  # The events that nothing closes.
_TAKES_ENTITY, _AFTER_TOKEN = ("entity", None), ("after", None)

_Credits = list[tuple[tuple[str, Any], Predicate]]
# The kind and data of a look-around's node, and the set that it joins if it may take the rest of a token.
_LookTest = tuple[NodeKind, tuple[object, ...], set[int] | None]


class Starts(NamedTuple):
    """A rule's first node; one that is reached only where the rule could act; and its first node at a seam."""

    first: int
    trigger: int
    at_seam: int | None


class Context(NamedTuple):
    """How a pattern is matched where it stands."""

    rule: Rule
    blocked_in_label: int = 0  # the rank bits of the entities that keep their tokens
    standing: frozenset[str] = frozenset()  # the labels that an earlier phase makes
    in_label: bool = False
    must_act: bool = False  # leaves out the paths on which a label only stands for an entity that is there
    read_parts: frozenset[str] = frozenset()  # the parts in the context that some label reads
    in_read_part: bool = False

    @property
    def identity(self) -> object:
        """Equal where a pattern builds the same nodes. A rule with clauses has its own, so that its labels are seen."""
        return self[1:], self.rule.is_veto, self.rule.has_clauses and self.rule

    @property
    def takes_notes(self) -> bool:
        """Whether it matters which lists and entities are matched."""
        return self.in_label or self.in_read_part

    @property
    def blocked(self) -> int:
        return self.blocked_in_label if self.in_label else 0


def _most_labels(node: syntax.Node) -> int:
    if isinstance(node, syntax.Label):
        return 1
    counts = list(map(_most_labels, syntax.children(node)))
    if isinstance(node, syntax.Repeat):
        return counts[0] * (node.most or 2)
    return max(counts) if isinstance(node, syntax.Choice) else sum(counts)


def _looks_deep(node: syntax.Node) -> int:
    return isinstance(node, syntax.Look) + max(map(_looks_deep, syntax.children(node)), default=0)


def _takes_no_token(node: syntax.Node) -> bool:
    if isinstance(node, syntax.Anchor | syntax.Look):
        return True
    return isinstance(node, syntax.Group) and all(map(_takes_no_token, node.items))


def _is_one_step(node: syntax.Node) -> bool:
    if isinstance(node, syntax.Choice):
        return all(map(_is_one_step, node.items))
    return not isinstance(node, syntax.Sequence | syntax.Repeat | syntax.Look)


def _is_one_word(node: syntax.Node) -> bool:
    return isinstance(node, syntax.Text) and is_one_piece(node.value)


class Compiler:
    """Builds patterns that run rightwards from a position or, with `behind`, leftwards.

    `shared` take, by their direction, the look-arounds whose answer is the same in every phase.
    """

    def __init__(
        self, features: Features, lists: Mapping[str, NameList], behind: bool, shared: Mapping[bool, "Compiler"]
    ) -> None:
        self.features, self.lists, self.behind, self._shared = features, lists, behind, shared
        self.nfa = Nfa(behind)
        self.blocked_for_list: dict[str, int] = {}  # the entities in which no use of a list can match
        self._end = MAY_START if behind else MAY_END
        self._may_start_inside: set[int] = set()  # the nodes with which a match may start at a seam
        self._may_end_inside: set[int] = set()
        self.acting: set[Rule] = set()  # the rules whose clauses can apply to a standing entity, or read beyond a label
        # The uses of a macro share its nodes. In a choice, neighbouring words make one test, with their hit bits.
        self._choices: dict[int, tuple[syntax.Node, list[tuple[syntax.Node, int]]]] = {}
        self._token_tests: dict[tuple[int, int], tuple[syntax.Node, Predicate, _Credits]] = {}
        # Rules that end alike have the same macros before the same node.
        self._built: dict[tuple[int, int, object], tuple[syntax.Node, int]] = {}
        self._takes_pieces_list = any(names.options.pieces for names in lists.values())
        self._looks: dict[int, tuple[syntax.Node, *_LookTest]] = {}

    @cached_property
    def opposite(self) -> "Compiler":
        """Takes the look-arounds that run the other way; they need a pass of their own."""
        opposite = Compiler(self.features, self.lists, not self.behind, self._shared)
        opposite.blocked_for_list = self.blocked_for_list
        self.nfa.opposite = opposite.nfa
        return opposite

    def rule(self, context: Context) -> Starts:
        pattern = context.rule.pattern
        first = trigger = self.build(pattern, MAY_END, context)
        if context.standing & context.rule.labels and _most_labels(pattern) == 1:
            trigger = self.build(pattern, MAY_END, context._replace(must_act=True))
        self._open_ends()
        at_seam = starting_with(self.nfa, first, self._may_start_inside) if self._may_start_inside else None
        return Starts(first, trigger, at_seam)

    def _open_ends(self) -> None:
        """Only once a pattern is built, as until then its loops lead nowhere."""
        while self._may_end_inside:
            end_anywhere(self.nfa, self._may_end_inside.pop(), self._end)
        if self.nfa.opposite is not None:
            self.opposite._open_ends()
        for shared in self._shared.values():
            shared._open_ends()

    def _takes_pieces(self, node: int) -> int:
        self._may_start_inside.add(node)
        self._may_end_inside.add(node)
        return node

    def build(self, node: syntax.Node, after: int, context: Context) -> int:
        """The first node of `node` followed by `after`."""
        key = id(node), after, context.identity
        known = self._built.get(key)
        if known is None:
            known = self._built[key] = node, self._build(node, after, context)
        return known[1]

    def _build(self, node: syntax.Node, after: int, context: Context) -> int:
        add = self.nfa.add
        match node:
            case syntax.PartScope():
                inside = context._replace(read_parts=context.read_parts | node.parts)
                body = self._sequence(node, add(NodeKind.TAG, CLOSE, (after,)), inside)
                return add(NodeKind.TAG, ("scope", node.parts), (body,))
            case syntax.Sequence():
                return self._sequence(node, after, context)
            case syntax.Choice():
                return self._choice(node, after, context)
            case syntax.Text() | syntax.ListRef() | syntax.Expression(spans_tokens=True):
                return self._phrase(node, after, context)
            case syntax.Repeat():
                self.features.has_sequences = True
                return self._repeat(node, after, context)
            case syntax.Label():
                return self._label(node, after, context)
            case syntax.Part() if context.in_label or node.name in context.read_parts:
                inside = context._replace(in_read_part=not context.in_label)
                body = self.build(node.body, add(NodeKind.TAG, CLOSE, (after,)), inside)
                return add(NodeKind.TAG, ("part", node.name), (body,))
            case syntax.Part():
                return self.build(node.body, after, context)
            case syntax.Gap():
                token = syntax.Shape(node.place, "Any")
                identity = (after, context.blocked)
                return self.nfa.loop(NodeKind.GAP, identity, lambda gap: (after, self.build(token, gap, context)))
            case syntax.Anchor():
                self.features.needs_sentences |= node.name in "^$"
                self.features.needs_lines |= node.name in _LINE_ANCHORS
                return add(NodeKind.ASSERT, (has((_ANCHORS | _LINE_ANCHORS)[node.name]), None), (after,), node)
            case syntax.Look():
                return self._look(node, after, context)
            case syntax.EntityRef():
                first = self._entity(node.name, after, node)
                return add(NodeKind.TAG, _TAKES_ENTITY, (first,)) if context.takes_notes else first
        return self._one_token(node, after, context)

    def _sequence(self, node: syntax.Sequence, after: int, context: Context) -> int:
        self.features.has_sequences = True
        for item in node.items if self.behind else reversed(node.items):
            after = self.build(item, after, context)
        return after

    def _one_token(self, test: syntax.Node, after: int, context: Context) -> int:
        add = self.nfa.add
        condition, credited = self._token_test(test, context)
        credited = credited if context.takes_notes else []
        if any(event != _TAKES_ENTITY for event, _ in credited):
            after = add(NodeKind.TAG, _AFTER_TOKEN, (after,))
        first = add(NodeKind.TOKEN, (condition,), (after,), test)
        if self._takes_pieces_list and needs_pieces_list(test, self.lists):
            self._takes_pieces(first)
        for event, applies in reversed(credited):
            noted = add(NodeKind.TAG, event, (first,))
            if all_of([condition, applies]) != condition:
                look = add(NodeKind.TOKEN, (applies,), (ACCEPT,), test), False, 0
                noted = add(NodeKind.SPLIT, None, (add(NodeKind.LOOK, look, (noted,), test), first))
            first = noted
        return first

    def _token_test(self, test: syntax.Node, context: Context) -> tuple[Predicate, _Credits]:
        key = id(test), context.blocked
        if key not in self._token_tests:
            for node in syntax.walk(test):
                self._note_use(node, context.rule, 0)
            condition = token_condition(test, context.blocked, self.features)
            credited: _Credits = [
                (("within", named.name) if isinstance(named, syntax.ListRef) else _TAKES_ENTITY, applies)
                for named, applies in credits(test, self.features)
            ]
            self._token_tests[key] = test, condition, credited
            self.features.predicates.update([condition, *(applies for _, applies in credited)])
        return self._token_tests[key][1:]

    def _note_use(self, node: syntax.Node, rule: Rule, blocked: int) -> None:
        if isinstance(node, syntax.ListRef):
            self.blocked_for_list[node.name] = self.blocked_for_list.get(node.name, -1) & blocked
        elif isinstance(node, syntax.Expression | syntax.Pos):
            self.features.first_users.setdefault(node, rule)

    def _choice(self, node: syntax.Choice, after: int, context: Context) -> int:
        if id(node) not in self._choices:
            merged: list[tuple[syntax.Node, int]] = []
            for are_words, items in groupby(node.items, _is_one_word):
                if not are_words:
                    merged += [(item, 0) for item in items]
                elif words := tuple(item for item in items if isinstance(item, syntax.Text)):
                    merged.append((syntax.Choice(words[0].place, words), sum(set(map(self.features.phrase, words)))))
            self._choices[id(node)] = node, merged
        firsts = tuple(
            self.nfa.add(NodeKind.TOKEN, (has(hits)._replace(none=context.blocked),), (after,), item)
            if hits
            else self.build(item, after, context)
            for item, hits in self._choices[id(node)][1]
        )
        return firsts[0] if len(firsts) == 1 else self.nfa.add(NodeKind.SPLIT, None, firsts)

    def _repeat(self, node: syntax.Repeat, after: int, context: Context) -> int:
        first = after
        if node.most is None:
            identity = node.body, after, context.identity
            first = self.nfa.loop(NodeKind.SPLIT, identity, lambda loop: (self.build(node.body, loop, context), after))
        for _ in range(node.least, node.most or 0):
            first = self.nfa.add(NodeKind.SPLIT, None, (self.build(node.body, first, context), after))
        for _ in range(node.least):
            first = self.build(node.body, first, context)
        return first

    def _label(self, node: syntax.Label, after: int, context: Context) -> int:
        add, program = self.nfa.add, node.program if isinstance(node, ProgramLabel) else None
        inside = context._replace(
            in_label=bool(program) or not context.rule.is_veto, must_act=False, read_parts=frozenset()
        )
        if program and program.reads_beyond:
            self.acting.add(context.rule)
        closed = add(NodeKind.TAG, CLOSE, (after,))
        choices = [add(NodeKind.TAG, ("label", node.name, program), (self.build(node.body, closed, inside),))]
        existing = syntax.EntityRef(node.place, node.name)
        only_adds = node.name == syntax.ANY_LABEL and bool(context.standing)
        if only_adds:
            choices = []
        elif node.name in context.standing and not context.must_act:
            choices.insert(0, self._entity(node.name, after, existing))
        if only_adds or (node.name in context.standing and program):
            # The clauses apply to a standing entity only if the brackets match its tokens too, as context.
            self.acting.add(context.rule)
            brackets = self._label(node, ACCEPT, Context(context.rule))
            marked = add(
                NodeKind.TAG, ("label", node.name, None, brackets), (self._entity(node.name, closed, existing),)
            )
            choices.insert(0, add(NodeKind.LOOK, (brackets, False, _looks_deep(node.body)), (marked,), node.body))
        return choices[0] if len(choices) == 1 else add(NodeKind.SPLIT, None, tuple(choices))

    def _entity(self, label: str, after: int, source: syntax.Node) -> int:
        def token(after: int, *conditions: Predicate) -> int:
            return self.nfa.add(NodeKind.TOKEN, (all_of([*conditions, lacks(JOINT)]),), (after,), source)

        near, far = (ENTITY_LAST, ENTITY_FIRST) if self.behind else (ENTITY_FIRST, ENTITY_LAST)
        labelled = has(self.features.label(label))
        rest = self.nfa.loop(
            NodeKind.SPLIT,
            ("rest of an entity", after),
            lambda loop: (token(loop, has(IN_ENTITY), lacks(near | far)), token(after, has(far), lacks(near))),
        )
        choices = token(after, labelled, has(near), has(far)), token(rest, labelled, has(near), lacks(far))
        return self.nfa.add(NodeKind.SPLIT, None, choices)

    def _phrase(self, node: Phrase, after: int, context: Context) -> int:
        add, hit, free = self.nfa.add, self.features.phrase(node), lacks(context.blocked)
        self._note_use(node, context.rule, context.blocked)
        noted = node.name if isinstance(node, syntax.ListRef) and context.takes_notes else None
        after = add(NodeKind.TAG, CLOSE, (after,)) if noted else after
        choices = [add(NodeKind.TOKEN, (all_of([has(hit), free]),), (after,), node)]
        if self._may_span_tokens(node):
            choices.insert(0, add(NodeKind.SPAN, (free, hit, isinstance(node, syntax.Expression)), (after,), node))
        for choice in choices if self._takes_pieces_list and needs_pieces_list(node, self.lists) else ():
            self._takes_pieces(choice)
        first = choices[0] if len(choices) == 1 else add(NodeKind.SPLIT, None, tuple(choices))
        return add(NodeKind.TAG, ("list", noted), (first,)) if noted else first

    def _may_span_tokens(self, node: Phrase) -> bool:
        if isinstance(node, syntax.ListRef):
            return self.lists[node.name].may_span_tokens
        return not isinstance(node, syntax.Text) or not (is_one_piece(node.value) or len(node.value) == 1)

    def _is_fixed(self, pattern: syntax.Node) -> bool:
        """Whether a pattern matches the same whatever entities there are."""
        nodes = syntax.walk(pattern)
        remembers = any(isinstance(node, syntax.ListRef) and self.lists[node.name].memories for node in nodes)
        return not (remembers or any(isinstance(node, syntax.EntityRef) for node in nodes))

    def _look(self, node: syntax.Look, after: int, context: Context) -> int:
        if id(node) not in self._looks:
            self._looks[id(node)] = node, *self._look_test(node, Context(context.rule))
        _, kind, data, may_be_inside = self._looks[id(node)]
        look = self.nfa.add(kind, data, (after,), node)
        if may_be_inside is not None:
            may_be_inside.add(look)
        return look

    def _look_test(self, node: syntax.Look, context: Context) -> _LookTest:
        is_empty = _takes_no_token(node.body)
        behind = self.behind if is_empty else node.behind
        may_be_inside = None
        if not (is_empty or node.negative):
            may_be_inside = self._may_end_inside if behind == self.behind else self._may_start_inside
        # A look-around of several steps multiplies the states of the automaton that holds it.
        if self._shared and (behind != self.behind or not _is_one_step(node.body)) and self._is_fixed(node.body):
            other = self._shared[behind]
        else:
            other = self if behind == self.behind else self.opposite
        body = other.build(node.body, ACCEPT if is_empty else other._end, context)
        if other is self:
            return NodeKind.LOOK, (body, node.negative, _looks_deep(node.body)), may_be_inside
        if body not in other.nfa.reports:
            other.nfa.reports[body] = self.features.new_look()
        return NodeKind.ASSERT, (ALWAYS if node.negative else NEVER, other.nfa.reports[body]), may_be_inside
