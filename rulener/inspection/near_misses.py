"""Why a span is no entity: which rules came nearest, and at which token each failed."""

import re
from dataclasses import dataclass
from textwrap import shorten

from rulener.errors import RulenerError
from rulener.inspection.explain import Explanation
from rulener.inspection.writing import written
from rulener.language import syntax
from rulener.language.limits import MATCH_TOKENS
from rulener.language.ruleset import Rule
from rulener.matching import (
    FULL_STOP,
    GIVEN_RANK,
    TOKEN_EDGE,
    Aligner,
    Alignment,
    EntitySpan,
    Failure,
    gives_way,
    rank_of,
)
from rulener.text.forms import spaced


@dataclass(frozen=True)
class NearMiss:
    rule: Rule
    label: str
    reasons: list[str]


def occurrences(explanation: Explanation, name: str) -> list[tuple[int, int]]:
    """Where a name stands, in characters: as whole tokens if it ever does, and as spelt if it ever is."""
    document, pattern = explanation.document, r"\s+".join(map(re.escape, name.split()))
    for flags in (re.NOFLAG, re.IGNORECASE) if pattern else ():
        if spans := [found.span() for found in re.finditer(pattern, document.text, flags)]:
            return [span for span in spans if document.span(*document.tokens_at(*span)) == span] or spans
    raise RulenerError(f"{name!r} is not in the text")


def near_misses(explanation: Explanation, first: int, after: int, label: str | None = None) -> list[NearMiss]:
    """The rules that have no candidate on these tokens, the nearest first."""
    matched = {p.rule for p in explanation.candidates if (p.first, p.after) == (first, after)}
    span = explanation.document.span(first, after)
    matched |= {explanation.engine.rules.rules[f.rule] for f in explanation.facts if (f.start, f.end) == span}
    ranked = []
    for phase, trace in enumerate(explanation.traces):
        aligner = Aligner(trace, first, after, label)
        describe = _Reasons(explanation, phase)
        for rule in trace.phase.starts:
            if not rule.is_veto and rule not in matched and (path := aligner.best(rule)):
                reasons = [describe.failure(failure, rule) for failure in path.failures] or [
                    describe.longer_match(path, rule)
                ]
                if not rule.fact and (veto := trace.vetoed_by(first, after, path.label, rule)):
                    reasons.append(f"and {veto.name} would veto it")
                ranked.append(((len(path.failures), -path.support, path.cost), NearMiss(rule, path.label, reasons)))
    return [miss for _, miss in sorted(ranked, key=lambda pair: pair[0])]


class _Reasons:
    def __init__(self, explanation: Explanation, phase: int) -> None:
        self._explanation, self._trace = explanation, explanation.traces[phase]
        self._earlier_entities = explanation.traces[phase - 1].found if phase else []
        self._macros = {macro.pattern: name for name, macro in explanation.engine.rules.macros.items()}

    def longer_match(self, path: Alignment, rule: Rule) -> str:
        """For a rule that could have marked the span."""
        candidates = [*self._trace.accepted, *(candidate for candidate, _ in self._trace.losers)]
        marks = [one for one in candidates if one.capture.rule is rule and one.match_start == path.start]
        if rule.fact:
            return "fits, but a longer match of this rule covers it"
        if marks:
            spans = (f"[{self._explanation.text_of(one.first, one.after)}]({one.capture.label})" for one in marks)
            return f"fits, but a rule takes its longest match, and that marks {' and '.join(spans)}"
        return f"fits, but its longest match keeps an earlier entity, or needs more than {MATCH_TOKENS} tokens"

    def failure(self, failure: Failure, rule: Rule) -> str:
        test, first, after, in_label = failure
        if test is None:
            return f"the label ends before {self._quoted(first, after)}"
        if test is TOKEN_EDGE:
            return f"the match would stop inside a token, {self._between(first)}: spell out the rest, or use `pieces`"
        if isinstance(test, syntax.Anchor | syntax.Look):
            return f"{self._named(test)} does not hold {self._between(first)}"
        if first == after:
            wanted = "next, inside the label" if in_label else self._between(first)
            return f"needs {self._named(test)} {wanted}"
        where = f"at {self._quoted(first, after)}"
        if (
            in_label
            and not (rule.fact or isinstance(test, syntax.EntityRef))
            and (blocking := self._blocking_entity(first, after, rule))
        ):
            entity = blocking.entity
            return (
                f"{where}: already in [{entity.text}]({entity.label}) from {entity.rule}, whose priority is not lower"
            )
        features = self._trace.features(first, after)
        stop = ", which ends a sentence" if features & FULL_STOP else ""
        if isinstance(test, syntax.ListRef):
            return f"{where}{stop}: not in @{test.name}"
        part = self._failing_part(test, spaced(self._explanation.text_of(first, after)), features)
        detail = "" if part is test else f", and {self._named(part)} fails"
        return f"{where}{stop}: expected {self._named(test)}{detail}"

    def _blocking_entity(self, first: int, after: int, rule: Rule) -> EntitySpan | None:
        """The earlier entity that keeps these tokens from the rule."""
        touched = (found for found in self._earlier_entities if found.first < after and first < found.after)
        return next((f for f in touched if not gives_way(rank_of(f.rule) if f.rule else GIVEN_RANK, rule)), None)

    def _failing_part(self, test: syntax.Node, form: str, features: int) -> syntax.Node:
        """Of `[a & b]`, the innermost test that fails."""
        matcher = self._explanation.engine.matcher
        both = test.body if isinstance(test, syntax.OneToken) else test
        items = both.items if isinstance(both, syntax.Both) else ()
        failing = (item for item in items if not matcher.passes(item, form, features))
        return next((self._failing_part(item, form, features) for item in failing), test)

    def _named(self, test: syntax.Node) -> str:
        name = self._macros.get(test) if syntax.children(test) else None
        return name or shorten(written(test, self._macros), 110, placeholder=" …", break_on_hyphens=False)

    def _quoted(self, first: int, after: int) -> str:
        return f'"{self._explanation.text_of(first, after)}"'

    def _between(self, token: int) -> str:
        forms = self._explanation.document.forms
        sides = [("after", token - 1), ("before", token)]
        named = {side: self._quoted(at, at + 1) for side, at in sides if at >= 0 and forms[at]}
        return f"between {named['after']} and {named['before']}" if len(named) == 2 else " ".join(*named.items())
