"""Where a rule of the user's matches and yet marks nothing."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace
from typing import NamedTuple

from rulener.engine import Engine
from rulener.entity import Entity
from rulener.language import syntax
from rulener.language.ruleset import Rule
from rulener.matching import Matcher, PhaseTrace

ALWAYS = "always"
"""The phase of the rules for names that always get a label. They are meant to lose to longer names."""
_SHADOW = "?"  # before a label, it makes one that no rule can have


class Loss(NamedTuple):
    start: int
    end: int
    label: str
    rule: str
    rival: str
    """What stands there instead."""
    is_vetoed: bool


def marks_entities(rule: Rule) -> bool:
    return not (rule.is_veto or rule.fact) and bool(rule.labels - {syntax.ANY_LABEL})


class LossFinder:
    """A rule has no candidate on the tokens of an earlier entity, so the engine's trace does not show that loss.

    A veto matches any tokens. So each rule gets one with its pattern, for a label that it does no harm to forbid.
    """

    def __init__(self, engine: Engine) -> None:
        self._engine, self._rules = engine, engine.rules.rules
        phases = {name: [*rules, *map(_shadow, filter(_is_own, rules))] for name, rules in engine.rules.phases.items()}
        while phases and not any(map(_is_own, phases[next(reversed(phases))])):
            phases.popitem()
        self._matcher = Matcher(replace(engine.rules, phases=phases), engine.hard_lines) if phases else None

    def losses(self, text: str, entities: Sequence[Entity]) -> tuple[list[Loss], list[str]]:
        """Those, and the rule of each match that stands. `entities` are those that the engine finds in the text."""
        wins: dict[tuple[str, int], str] = {}
        starts, ends, losses = [one.start for one in entities], [one.end for one in entities], dict[Loss, None]()
        for start, end, label, rule, veto in self._matches(text):
            there = entities[bisect_right(ends, start) : bisect_left(starts, end)]
            if meant := next((one for one in there if self._is_meant(one, start, end, label, rule)), None):
                wins[rule.name, meant.start] = rule.name
            else:
                rivals = " and ".join(f"[{one.text}]({one.label}) from {one.rule}" for one in there)
                rival = f"the veto {veto.name}" if veto else rivals or "another match"
                losses[Loss(start, end, label, rule.name, rival, bool(veto))] = None
        return [*losses], [*wins.values()]

    def _is_meant(self, rival: Entity, start: int, end: int, label: str, rule: Rule) -> bool:
        """Whether this entity is what the rule's author wants: its own, one as good, or one that was built on it."""
        covers, winner = rival.start <= start and end <= rival.end, self._rules.get(rival.rule)
        return winner is rule or (covers and (rival.label == label or bool(winner and _takes_in(winner, label))))

    def _matches(self, text: str) -> Iterator[tuple[int, int, str, Rule, Rule | None]]:
        if not (matcher := self._matcher):
            return
        traces: list[PhaseTrace] = []
        document = matcher.read(text, today=self._engine.source.today)
        if matcher.tested_pos and (tags := self._engine.analyse(text).pos):
            matcher.add_pos(document, tags)
        matcher.run(document, traces)
        for trace in traces:
            for one in trace.vetoes:
                label, rule = one.capture.label.removeprefix(_SHADOW), self._rules[one.capture.rule.name]
                if not rule.is_veto and label != syntax.ANY_LABEL:
                    veto = trace.vetoed_by(one.first, one.after, label, rule)
                    yield *document.as_matched().span(one.first, one.after), label, rule, veto


def _is_own(rule: Rule) -> bool:
    """A rule of a pack, or of a file that is imported `as` a name, has a dot in its own."""
    return "." not in rule.name and rule.phase != ALWAYS and marks_entities(rule)


def _takes_in(rule: Rule, label: str) -> bool:
    labels = (node for node in syntax.walk(rule.pattern) if isinstance(node, syntax.Label))
    return any(
        isinstance(node, syntax.EntityRef) and node.name in (label, syntax.ANY_LABEL) for node in syntax.walk(*labels)
    )


def _shadow(rule: Rule) -> Rule:
    labels = frozenset(_SHADOW + label for label in rule.labels)
    return replace(rule, is_veto=True, pattern=_relabelled(rule.pattern), labels=labels)


def _relabelled(node: syntax.Node) -> syntax.Node:
    twin = copy(node)
    if isinstance(node, syntax.Label):
        vars(twin)["name"] = _SHADOW + node.name
    elif isinstance(node, syntax.Group):
        vars(twin)["items"] = tuple(map(_relabelled, node.items))
    elif isinstance(node, syntax.Wrapper):
        vars(twin)["body"] = _relabelled(node.body)
    return twin
