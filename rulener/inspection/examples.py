"""Running a rule set's `example` lines."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from rulener.corpus.documents import Span
from rulener.corpus.formats.inline import unmarked
from rulener.corpus.scoring import spans_of
from rulener.corpus.writers import inline
from rulener.engine import Engine
from rulener.entity import Entity, Fact, in_order
from rulener.inspection.subject import Subject
from rulener.language.ruleset import Example, Rule
from rulener.matching import PhaseTrace
from rulener.text.values import written_values


@dataclass(frozen=True)
class Outcome:
    example: Example
    text: str
    wanted: list[Span]
    found: list[Entity]
    facts: Sequence[Fact] = ()

    @property
    def passed(self) -> bool:
        return spans_of(self.found) == set(self.wanted) and not any(self._unmet_expectations())

    @property
    def got(self) -> str:
        """The text marked as the rules mark it."""
        return inline(self.text, self.found)

    @property
    def differences(self) -> list[str]:
        found, wanted = spans_of(self.found), set(self.wanted)
        missed = [(s.start, f"missed [{self.text[s.start : s.end]}]({s.label})") for s in wanted - found]
        extra = (e for e in self.found if (e.start, e.end, e.label) not in wanted)
        unwanted = [(e.start, f"unwanted [{e.text}]({e.label}), from {e.rule}") for e in extra]
        return [line for _, line in sorted(missed + unwanted)] + [*self._unmet_expectations()]

    def _unmet_expectations(self) -> Iterator[str]:
        """For each label after a `->`, the example lists all its entities or facts, in order."""
        for label in dict.fromkeys(one.label for one in self.example.expected):
            stated = [one.values for one in self.example.expected if one.label == label and one.values is not None]
            found = [one for one in (*self.found, *self.facts) if one.label == label]
            for values, one in zip_longest(stated, found):
                wanted = f"-> {label}({written_values(values)})" if values else f"-> {label}"
                if one is None:
                    yield f"missed {wanted}"
                elif values is None or not _has_just(one, values):
                    has = one.summary() if isinstance(one, Fact) else written_values(one.values)
                    got = f"[{one.text}]({label}) with {has or 'no values'}, from {one.rule}"
                    yield f"no -> line for {got}" if values is None else f"wanted {wanted}, but got {got}"


def _has_just(found: Entity, stated: dict[str, Any]) -> bool:
    """Every value must be stated. The text and the parts may be."""
    known = {"text": found.text} | found.parts | found.values
    return found.values.keys() <= stated.keys() and all(
        known.get(name) == value and isinstance(known[name], bool) == isinstance(value, bool)
        for name, value in stated.items()
    )


@dataclass(frozen=True)
class ExampleRun:
    outcomes: list[Outcome]
    unexercised: list[Rule]
    """The rules that made no entity, fact or value in any example, and the vetoes that stopped none."""

    @property
    def failures(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if not outcome.passed]


def run_examples(engine: Engine) -> ExampleRun:
    """An imported pack's examples are left out: the user's rules may well be there to change what it finds."""
    subject = Subject.of(engine.source)
    outcomes, exercised = [], set[object]()
    for example in engine.rules.examples:
        if example in subject:
            text, wanted = unmarked(example.marked)
            traces: list[PhaseTrace] = []
            document = engine.analyse(text, today=example.today, traces=traces)
            outcomes.append(Outcome(example, text, wanted, document.entities, in_order(document.facts)))
            exercised.update(engine.rules.rules[fact.rule] for fact in document.facts)
            for trace in traces:
                exercised.update(mark.rule for _, mark, _ in trace.added)
                exercised.update(candidate.capture.rule for candidate in trace.accepted)
                exercised.update(culprit for _, (reason, culprit) in trace.losers if reason == "vetoed")
    rules = sorted(engine.rules.rules.values(), key=lambda rule: rule.order)
    return ExampleRun(outcomes, [rule for rule in rules if rule in subject and rule not in exercised])
