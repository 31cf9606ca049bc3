"""The last steps: leaving out what adds nothing or breaks the seed's examples, and giving each rule an example."""

from dataclasses import replace

import numpy as np

from rulener.engine import Engine
from rulener.induction import evidence
from rulener.induction.proposal import Proposal, ProposedRule, Stage
from rulener.induction.trials import Trials
from rulener.inspection.examples import run_examples
from rulener.text.forms import spaced


def useful(trials: Trials, rules: list[ProposedRule], notes: list[str]) -> list[ProposedRule]:
    """The rules that add something and keep the seed's examples true, in order and with their evidence."""
    rules = trials.measured(_within_examples(trials, trials.empty.with_rules(rules).rules, notes))
    return [rule for rule in rules if rule.support or rule.is_accepted or (rule.stage is Stage.NAMES and rule.words)]


def finish(trials: Trials, rules: list[ProposedRule], notes: list[str]) -> Proposal:
    """The useful rules, each with an example."""
    instances = trials.read(rules := _within_examples(trials, rules, notes))
    rules = useful(trials, rules, notes)
    if not _can_run_examples(engine := trials.for_new_text(rules).engine()):
        notes.append("There are no examples, as these rules need parts of speech to run.")
        return trials.empty.with_rules(rules)
    # A list would take an example's name away from its rule. So unlisted names go first, and others leave the list.
    is_listed = np.array([name in trials.rare for name in instances.names])[instances.name]
    merits = {n: trials.beliefs(instances, n) - 0.3 * is_listed for n in {rule.round for rule in rules}}
    texts = [evidence.example_text(rule, engine, instances, merits[rule.round], trials.texts) for rule in rules]
    found = ((rule, e) for rule, text in zip(rules, texts, strict=True) for e in engine.analyse(text).entities)
    in_the_way = {spaced(entity.text) for rule, entity in found if entity.rule == rule.name}
    while True:
        rules = [rule.without(in_the_way & trials.rare) for rule in rules]
        engine = trials.empty.with_rules(rules).engine()
        outcomes = [(rule.name, engine.analyse(text).entities) for rule, text in zip(rules, texts, strict=True)]
        others = {spaced(e.text) for name, own in outcomes if all(e.rule != name for e in own) for e in own}
        if not (others & trials.rare) - in_the_way:
            break
        in_the_way |= others
    marked = (evidence.marked(engine, text) for text in texts)
    return trials.empty.with_rules([replace(rule, example=one) for rule, one in zip(rules, marked, strict=True)])


def _within_examples(trials: Trials, rules: list[ProposedRule], notes: list[str]) -> list[ProposedRule]:
    while True:
        by_name = {rule.name: rule for rule in rules if not rule.is_accepted}
        engine = trials.empty.with_rules(rules).engine()
        failures = run_examples(engine).failures if _can_run_examples(engine) else []
        unwanted = [(e, one) for one in failures for e in one.found if (e.start, e.end, e.label) not in one.wanted]
        entity, outcome = next((pair for pair in unwanted if pair[0].rule in by_name), (None, None))
        if entity is None or outcome is None:
            return rules
        culprit, place = by_name[entity.rule], outcome.example.place
        shorter = culprit.without({spaced(entity.text)})
        is_entry = shorter.words != culprit.words
        rules = [shorter if rule is culprit else rule for rule in rules if is_entry or rule is not culprit]
        notes.append(
            f"Left out {repr(entity.text) if is_entry else culprit.name}: the example at {place.file}:{place.line} "
            f"does not mark [{entity.text}]({entity.label})."
        )


def _can_run_examples(engine: Engine) -> bool:
    return not engine.matcher.tested_pos or engine.model is not None
