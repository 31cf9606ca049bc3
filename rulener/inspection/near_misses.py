"""Why a span is no entity: which rules came nearest, and at which token each failed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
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

# Tokens before the span. The time grows with them for each of a pack's many rules, and its cues stand close by.
_PACK_CONTEXT = 8
_CASES = ("Cap", "Upper", "Lower")


@dataclass(frozen=True)
class NearMiss:
    rule: Rule
    label: str
    reasons: list[str]
    lists: list[str]
    """Those that have the span, and whose entries the rule marks."""
    cue: str = ""
    """What it needs beside the span, if that is all that fails."""
    missing_from: str = ""
    """The list that lacks the span, if that is all that fails."""
    excluded_by: str = ""
    """The list that the rule leaves out and the span is on, if that is all that fails."""
    misfit: str = ""
    """What is wrong with a lesser part of the span, if the rest fits."""


def occurrences(explanation: Explanation, name: str) -> list[tuple[int, int]]:
    """Where a name stands, in characters: as whole tokens if it ever does, and as spelt if it ever is."""
    document, pattern = explanation.document, r"\s+".join(map(re.escape, name.split()))
    for flags in (re.NOFLAG, re.IGNORECASE) if pattern else ():
        if spans := [found.span() for found in re.finditer(pattern, document.text, flags)]:
            return [span for span in spans if document.span(*document.tokens_at(*span)) == span] or spans
    raise RulenerError(f"{name!r} is not in the text")


def lists_asked_for(node: syntax.Node, label: str | None, weight: int = 0) -> Iterator[tuple[str, int]]:
    """The lists within this label, or any: with 1 if the pattern wants their entries, and -1 if it leaves them out."""
    if isinstance(node, syntax.ListRef) and weight:
        yield node.name, weight
    elif not isinstance(node, syntax.Look):
        if isinstance(node, syntax.Label):
            weight = int(label in (None, node.name))
        for child in syntax.children(node):
            yield from lists_asked_for(child, label, -weight if isinstance(node, syntax.Not) else weight)


def near_misses(explanation: Explanation, first: int, after: int, label: str | None = None) -> list[NearMiss]:
    """The rules that have no candidate on these tokens, the nearest first.

    Any rule is one test away from any word. So unless a label is asked for, a pack's rule counts only if it is for
    words like these.
    """
    matched = {p.rule for p in explanation.candidates if (p.first, p.after) == (first, after)}
    span = explanation.document.span(first, after)
    matched |= {explanation.engine.rules.rules[f.rule] for f in explanation.facts if (f.start, f.end) == span}
    ranked = []
    for phase, trace in enumerate(explanation.traces):
        own, of_packs = Aligner(trace, first, after, label), Aligner(trace, first, after, label, _PACK_CONTEXT)
        describe = _Reasons(explanation, phase, first, after)
        for rule in trace.phase.starts:
            if rule.is_veto or rule in matched or not (rule.labels or rule.fact):
                continue
            path = (of_packs if rule.pack else own).best(rule)
            if path and ((is_apt := describe.is_apt(path, rule)) or label or rule.pack is None):
                miss = describe.miss(path, rule)
                is_apt |= rule.pack is None and bool(miss.missing_from)
                # A rule that waits for one particular word is a long shot.
                is_narrow = any(isinstance(failure.test, syntax.Text) for failure in path.failures)
                rank = not is_apt, len(path.failures), not miss.lists, is_narrow, -path.support, path.cost
                ranked.append((rank, miss))
    return [miss for _, miss in sorted(ranked, key=lambda pair: pair[0])]


class _Reasons:
    def __init__(self, explanation: Explanation, phase: int, first: int, after: int) -> None:
        self._first, self._after = first, after
        self._explanation, self._trace = explanation, explanation.traces[phase]
        self._earlier_entities = explanation.traces[phase - 1].found if phase else []
        self._macros = {
            one.pattern: name for name, one in explanation.engine.rules.macros.items() if not one.parameters
        }

    def is_apt(self, path: Alignment, rule: Rule) -> bool:
        """Whether the span is of the kind that the rule marks: most of it fits, or only its form is amiss."""
        inside = [failure for failure in path.failures if failure.in_label]
        if rule.fact or not all(failure.first < failure.after for failure in inside):
            return False
        misfits = (failure for failure in inside if not self._is_about_form(failure))
        return 2 * sum(failure.after - failure.first for failure in misfits) <= self._after - self._first

    def _is_about_form(self, failure: Failure) -> bool:
        """Whether capitals or an exclusion are all that fails."""
        return all(
            isinstance(part, syntax.Not) or (isinstance(part, syntax.Shape) and part.name in _CASES)
            for part in self._failed_parts(failure)
        )

    def miss(self, path: Alignment, rule: Rule) -> NearMiss:
        reasons = [self._failure(failure, rule) for failure in path.failures] or [self._longer_match(path, rule)]
        if not rule.fact and (veto := self._trace.vetoed_by(self._first, self._after, path.label, rule)):
            reasons.append(f"and {veto.name} would veto it")
        hits = self._explanation.list_hits.get((self._first, self._after), ())
        lists = [name for name, weight in lists_asked_for(rule.pattern, path.label) if weight > 0 and name in hits]
        miss = NearMiss(rule, path.label, reasons, lists)
        if rule.fact or len(path.failures) != 1:
            return miss
        (failure,) = path.failures
        if not failure.in_label:
            return replace(miss, cue=self._cue(failure, rule))
        match [] if self._blocking_entity(failure.first, failure.after, rule) else self._failed_parts(failure):
            case [syntax.ListRef(name=name)] if (failure.first, failure.after) == (self._first, self._after):
                is_remembered = self._explanation.engine.rules.lists[name].memories  # so nothing can be added to it
                return miss if is_remembered else replace(miss, missing_from=name)
            case [syntax.Not(body=syntax.ListRef(name=name))]:
                return replace(miss, excluded_by=name)
            case [test] if 0 < 2 * (failure.after - failure.first) <= self._after - self._first:
                words = self._quoted(failure.first, failure.after)
                misfit = f"expects {self._named(test)} where {words} stands" if test else f"ends before {words}"
                return replace(miss, misfit=misfit)
        return miss

    def _cue(self, failure: Failure, rule: Rule) -> str:
        """Of a pack's tests only the lists, as the others mean little without their rule."""
        test, side = failure.test, "before" if failure.first < self._after else "after"
        if isinstance(test, syntax.ListRef):
            examples = self._explanation.engine.rules.lists[test.name].names[:1]
            return f"a word of @{test.name}{''.join(f' ({syntax.quote(one)} …)' for one in examples)} {side} it"
        is_plain = isinstance(test, syntax.Text | syntax.Shape | syntax.EntityRef | syntax.Choice | syntax.Expression)
        return f"{self._named(test)} {side} it" if test and is_plain and rule.pack is None else ""

    def _failed_parts(self, failure: Failure) -> list[syntax.Node | None]:
        """Of `[a & b]`, the innermost tests that fail."""
        test, first, after, _ = failure
        both = test.body if isinstance(test, syntax.OneToken) else test
        if first == after or not isinstance(both, syntax.Both):
            return [test]
        form, features = spaced(self._explanation.text_of(first, after)), self._trace.features(first, after)
        failing = (item for item in both.items if not self._explanation.engine.matcher.passes(item, form, features))
        return [part for item in failing for part in self._failed_parts(failure._replace(test=item))] or [test]

    def _longer_match(self, path: Alignment, rule: Rule) -> str:
        """For a rule that could have marked the span."""
        candidates = [*self._trace.accepted, *(candidate for candidate, _ in self._trace.losers)]
        marks = [one for one in candidates if one.capture.rule is rule and one.match_start == path.start]
        if rule.fact:
            return "fits, but a longer match of this rule covers it"
        if marks:
            spans = (f"[{self._explanation.text_of(one.first, one.after)}]({one.capture.label})" for one in marks)
            return f"fits, but a rule takes its longest match, and that marks {' and '.join(spans)}"
        return f"fits, but its longest match keeps an earlier entity, or needs more than {MATCH_TOKENS} tokens"

    def _failure(self, failure: Failure, rule: Rule) -> str:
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
        stop = ", which ends a sentence" if self._trace.features(first, after) & FULL_STOP else ""
        if isinstance(test, syntax.ListRef):
            return f"{where}{stop}: not in @{test.name}"
        part = self._failed_parts(failure)[0] or test
        detail = "" if part is test else f", and {self._named(part)} fails"
        return f"{where}{stop}: expected {self._named(test)}{detail}"

    def _blocking_entity(self, first: int, after: int, rule: Rule) -> EntitySpan | None:
        """The earlier entity that keeps these tokens from the rule."""
        touched = (found for found in self._earlier_entities if found.first < after and first < found.after)
        return next((f for f in touched if not gives_way(rank_of(f.rule) if f.rule else GIVEN_RANK, rule)), None)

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
