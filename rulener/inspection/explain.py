"""What the engine decided about one text, and why, from the trace of a real run."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from rulener.engine import Engine
from rulener.entity import Entity, Fact, in_order
from rulener.language.ruleset import Rule
from rulener.language.syntax import ANY_LABEL
from rulener.matching import Candidate, EntitySpan, FailedCondition, Obstacle, PhaseTrace
from rulener.text.values import written_values


@dataclass
class CandidateOutcome:
    """A span that a rule marked, in tokens."""

    rule: Rule
    label: str
    first: int
    after: int
    match_start: int
    match_end: int
    loss: str | None = None
    """Why it is not among the entities."""

    def overlaps(self, first: int, after: int) -> bool:
        return self.first < after and first < self.after


class Explanation:
    def __init__(self, engine: Engine, text: str) -> None:
        self.engine = engine
        self.traces: list[PhaseTrace] = []
        whole = engine.analyse(text, traces=self.traces, with_sentences=True)
        self.sentences, self.document = whole.sentences(), whole.as_matched()
        self.entities = engine.tag(text) if engine.model else self.document.entities
        self.facts = in_order(self.document.facts)

    def text_of(self, first: int, after: int) -> str:
        start, end = self.document.span(first, after)
        return self.document.text[start:end]

    @cached_property
    def list_hits(self) -> dict[tuple[int, int], list[str]]:
        """The lists that match each run of tokens, in the order of the text. A `seen` list counts once it matched."""
        matcher = self.engine.matcher
        remembered = (hit for trace in self.traces for hit in trace.remembered)
        seen = ((first, after, name) for first, after, bits in remembered for name in matcher.lists_in(bits))
        hits: dict[tuple[int, int], list[str]] = {}
        for first, after, name in sorted({*matcher.list_hits(self.document), *seen}):
            hits.setdefault((first, after), []).append(name)
        return hits

    @cached_property
    def candidates(self) -> list[CandidateOutcome]:
        """Every candidate, by phase, winners first. A span that a rule reached from several starts counts once."""
        distinct: dict[tuple[Rule, str, int, int], CandidateOutcome] = {}
        for number, trace in enumerate(self.traces):
            outcomes = [(candidate, self._why_replaced(candidate, number)) for candidate in trace.accepted]
            outcomes += [(candidate, self._why_it_lost(candidate, obstacle)) for candidate, obstacle in trace.losers]
            for candidate, loss in outcomes:
                mark, start = candidate.capture, candidate.match_start
                key = (mark.rule, mark.label, candidate.first, candidate.after)
                distinct.setdefault(key, CandidateOutcome(*key, start, start + mark.match_length, loss))
            for failed in trace.failed:
                key = (failed.mark.rule, failed.mark.label, failed.first, failed.first + failed.mark.length)
                match = failed.match_start, failed.match_start + failed.mark.match_length
                distinct.setdefault(key, CandidateOutcome(*key, *match, self._why_it_failed(failed)))
        return list(distinct.values())

    def additions(self, entity: Entity) -> list[tuple[Rule, dict[str, Any]]]:
        """The values that rules of later phases added to an entity."""
        return [
            (rule, values)
            for label, rule, values in self._additions.get((entity.start, entity.end), [])
            if label in (entity.label, ANY_LABEL) and not isinstance(entity, Fact)
        ]

    def candidate_of(self, entity: Entity) -> CandidateOutcome | None:
        """None for a model's entity."""
        return self._winners.get((entity.rule, entity.start, entity.end))

    def rule_of(self, entity: Entity) -> Rule | None:
        if isinstance(entity, Fact):
            return self.engine.rules.rules[entity.rule]
        return candidate.rule if (candidate := self.candidate_of(entity)) else None

    def evidence(self, entity: Entity, shift: int = 0) -> Iterator[tuple[str, str]]:
        """What an entity or a fact rests on, as headings with their text. `shift` is added to offsets."""
        if entity.confidence is not None:
            yield "confidence", f"{entity.confidence:.2f}"
        if candidate := self.candidate_of(entity):
            start, end = self.document.span(candidate.match_start, candidate.match_end)
            if (start, end) != (entity.start, entity.end):
                text = self.document.text
                yield "matched", f"{text[start : entity.start]}[{entity.text}]{text[entity.end : end]}"
        if parts := entity.parts:
            yield "parts", ", ".join(f'{name} "{text}"' for name, text in parts.items())
        for row in entity.entries:
            columns = "".join(f", {key}: {value}" for key, value in row.items() if key not in ("list", "name"))
            yield "entry", f'"{row["name"]}" in @{row["list"]}{columns}'
        if earlier := entity.antecedent:
            yield "antecedent", _located(earlier, shift)
        if rule := self.rule_of(entity):
            for label in sorted(rule.previous):
                found = self._previous(label, entity, rule)
                yield "previous", _located(found, shift) if found else f"no {label} before it"
        if isinstance(entity, Fact):
            yield from (("argument", f"{name} [{one.text}]({one.label})") for name, one in entity.arguments.items())
        elif children := entity.children:
            yield "children", ", ".join(f"[{child.text}]({child.label})" for child in children)
        if entity.values:
            yield "values", written_values(entity.values)

    def _previous(self, label: str, entity: Entity, rule: Rule) -> Entity | None:
        """What `previous(LABEL)` gave the rule."""
        phase = [trace.phase.name for trace in self.traces].index(rule.phase)
        earlier = (found.entity for found in reversed(self.traces[phase - 1].found if phase else []))
        return next((one for one in earlier if one.end <= entity.start and label in (one.label, ANY_LABEL)), None)

    @cached_property
    def _additions(self) -> dict[tuple[int, int], list[tuple[str, Rule, dict[str, Any]]]]:
        additions: dict[tuple[int, int], list[tuple[str, Rule, dict[str, Any]]]] = {}
        for first, mark, values in (addition for trace in self.traces for addition in trace.added if addition[2]):
            key = self.document.span(first, first + mark.length)
            additions.setdefault(key, []).append((mark.label, mark.rule, values))
        return additions

    def _why_it_failed(self, failed: FailedCondition) -> str:
        first, parts = failed.first, failed.mark.parts.items()
        texts = ", ".join(f'{name} "{self.text_of(first + start, first + end)}"' for name, (start, end) in parts)
        return f"fails `{failed.condition.written}`" + f", with {texts}" * bool(texts)

    @cached_property
    def _winners(self) -> dict[tuple[str, int, int], CandidateOutcome]:
        return {(p.rule.name, *self.document.span(p.first, p.after)): p for p in self.candidates if p.loss is None}

    @cached_property
    def _final(self) -> set[tuple[str, int, int]]:
        return {(entity.rule, entity.start, entity.end) for entity in self.entities}

    def _described(self, rival: Candidate | EntitySpan) -> str:
        if isinstance(rival, EntitySpan):
            return f"[{rival.entity.text}]({rival.entity.label}) from {rival.entity.rule}"
        return f"[{self.text_of(rival.first, rival.after)}]({rival.capture.label}) from {rival.capture.rule.name}"

    def _why_replaced(self, accepted: Candidate, phase: int) -> str | None:
        """What later took an accepted candidate's place."""
        if (accepted.capture.rule.name, *self.document.span(accepted.first, accepted.after)) in self._final:
            return None
        later = (candidate for trace in self.traces[phase + 1 :] for candidate in trace.accepted)
        rival = next((other for other in later if other.first <= accepted.first < other.after), None)
        return (
            f"replaced in phase {rival.capture.rule.phase} by {self._described(rival)}"
            if rival
            else "overruled by the model"
        )

    def _why_it_lost(self, loser: Candidate, obstacle: Obstacle) -> str:
        reason, culprit = obstacle
        if isinstance(culprit, Rule):
            return f"vetoed by {culprit.name}"
        if not isinstance(culprit, EntitySpan):
            return f"lost to {self._described(culprit)}, which {_why_it_won(culprit, loser)}"
        if reason == "splits an entity":
            return f"covers only part of {self._described(culprit)}"
        return f"a pack never replaces {self._described(culprit)}"


def _located(entity: Entity, shift: int) -> str:
    return f"[{entity.text}]({entity.label}) at {entity.start + shift}-{entity.end + shift}"


def _why_it_won(winner: Candidate, loser: Candidate) -> str:
    won, lost = winner.capture, loser.capture
    same_author = (won.rule.pack is None) == (lost.rule.pack is None)
    # To a user's rules, a pack's have priority 0.
    high, low = (mark.rule.priority if same_author or not mark.rule.pack else 0 for mark in (won, lost))
    if high != low:
        return f"has a higher priority ({high} against {low})" if high > low else "is the user's own"
    if winner.extent != loser.extent:
        return "is longer"
    if winner.first != loser.first:
        return "starts further left"
    if won.rule.order > lost.rule.order:
        return "is spelt without a typo"
    return "is the earlier rule" if won.rule is not lost.rule else "was matched from further left"
