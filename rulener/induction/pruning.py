"""The last steps: leaving out what adds nothing or breaks the seed's examples, and giving each rule an example."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from rulener.engine import Engine
from rulener.entity import Entity
from rulener.induction import evidence
from rulener.induction.proposal import Proposal, ProposedRule, Stage
from rulener.induction.trials import Trials
from rulener.inspection.examples import Outcome, run_examples
from rulener.text.forms import ignoring_case, spaced


def useful(trials: Trials, rules: list[ProposedRule], notes: list[str]) -> list[ProposedRule]:
    """The rules that add something and keep the seed's examples true, in order and with their evidence."""
    return _adding_something(trials, _within_examples(trials, trials.empty.with_rules(rules).rules, notes))


def _adding_something(trials: Trials, rules: list[ProposedRule]) -> list[ProposedRule]:
    rules = trials.measured(rules)
    return [rule for rule in rules if rule.support or rule.is_accepted or (rule.stage is Stage.NAMES and rule.words)]


def finish(trials: Trials, rules: list[ProposedRule], notes: list[str]) -> Proposal:
    """The useful rules, each with an example."""
    instances = trials.read(rules := _within_examples(trials, trials.empty.with_rules(rules).rules, notes))
    whole = trials.empty.with_rules(_adding_something(trials, trials.empty.with_rules(rules).rules))
    if not _can_run_examples(engine := trials.for_new_text(rules := whole.rules).engine()):
        notes.append("There are no examples, as these rules need parts of speech to run.")
        return whole
    # A list would take an example's name away from its rule. So unlisted names go first, and others leave the list.
    is_listed = np.array([name in trials.rare for name in instances.names])[instances.name]
    merits = {n: trials.soft_labels(instances, n) - 0.3 * is_listed for n in {rule.round for rule in rules}}
    texts = [evidence.example_text(rule, engine, instances, merits[rule.round], trials.texts) for rule in rules]
    in_the_way: set[str] = set()
    while True:
        engine = (proposal := whole.without(in_the_way)).engine()
        failing = [
            engine.analyse(text)
            for rule, text in zip(rules, texts, strict=True)
            if not evidence.shows(engine, text, rule)
        ]
        names = {name for one in failing for entity in one.entities for name in _names(entity)}
        words = {word for one in failing for form in one.forms for word in (form, ignoring_case(form))}
        if not (more := names & trials.rare - in_the_way or words & trials.rare - in_the_way):
            break
        in_the_way |= more
    marked = (evidence.marked(engine, text) for text in texts)
    return proposal.with_rules([replace(rule, example=one) for rule, one in zip(proposal.rules, marked, strict=True)])


def _names(entity: Entity) -> set[str]:
    return {spaced(entity.text), *(entry["name"] for entry in entity.entries)}


def broken_examples(engine: Engine) -> list[Outcome]:
    return run_examples(engine).failures if has_examples(engine) and _can_run_examples(engine) else []


def has_examples(engine: Engine) -> bool:
    return any(not example.pack for example in engine.rules.examples)


def _within_examples(trials: Trials, rules: list[ProposedRule], notes: list[str]) -> list[ProposedRule]:
    while has_examples(trials.empty.seed):
        by_name = {rule.name: rule for rule in rules if not rule.is_accepted}
        engine = trials.empty.with_rules(rules).engine()
        faults = (fault for outcome in broken_examples(engine) for fault in _faults(engine, outcome))
        if not (fault := next((fault for fault in faults if fault[0] in by_name), None)):
            break
        name, entries, reason = fault
        shorter = (culprit := by_name[name]).without(entries)
        dropped = sorted(set(culprit.words) - set(shorter.words))
        rules = [shorter if rule is culprit else rule for rule in rules if dropped or rule is not culprit]
        notes.append(f"Left out {repr(dropped[0]) if dropped else name}: {reason}.")
    return rules


def _faults(engine: Engine, outcome: Outcome) -> Iterator[tuple[str, set[str], str]]:
    """Each rule that spoils an example, the names by which it does, and how."""
    place = f"the example at {outcome.example.place.file}:{outcome.example.place.line}"
    for entity in outcome.found:
        if (entity.start, entity.end, entity.label) not in outcome.wanted:
            yield entity.rule, _names(entity), f"{place} does not mark [{entity.text}]({entity.label})"
    document = engine.analyse(outcome.text)
    for start, end, label in outcome.wanted:
        if veto := document.vetoed_by(*document.tokens_at(start, end), label):
            yield veto.name, set(), f"{place} marks [{outcome.text[start:end]}]({label})"


def _can_run_examples(engine: Engine) -> bool:
    return not engine.matcher.tested_pos or engine.model is not None
