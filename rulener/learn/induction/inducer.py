"""Induction from start to end."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from rulener.engine import Engine
from rulener.errors import RulenerError
from rulener.inspection.examples import run_examples
from rulener.learn.induction import evidence, names
from rulener.learn.induction.beliefs import from_gold, from_seed
from rulener.learn.induction.decisions import Decisions
from rulener.learn.induction.drafting import Drafter
from rulener.learn.induction.instances import Array, Instances, read_instances
from rulener.learn.induction.learning import Watch, learn_rules
from rulener.learn.induction.proposal import Proposal, ProposedRule, Stage
from rulener.learn.induction.survey import survey
from rulener.learn.induction.texts import Text
from rulener.text.forms import spaced

FEWEST_EXAMPLES = 20
FEWEST_DOCUMENTS = 3
LISTED = 0.85  # the belief from which a name of raw text is proposed
DRIFTED = 0.3
_MEMORY_FLOORS = {Stage.MEMORY: 0.65, Stage.ECHO: 0.75}  # memory repeats each mistake
_SURVEYED = 12_000_000  # characters
_T = TypeVar("_T")


@dataclass(frozen=True)
class Settings:
    rounds: int = 1
    runs: int = 9
    min_precision: float | None = None
    labels: Sequence[str] = ()
    pos: bool = False


def _unwatched(items: Iterable[_T], step: str, total: int) -> Iterable[_T]:
    return items


class Inducer:
    """`learn`, then `finish`; a review goes between. `notes` gathers what the user should know."""

    def __init__(
        self,
        seed: Engine,
        texts: Sequence[Text],
        output: str,
        settings: Settings | None = None,
        decisions: Decisions | None = None,
        watch: Watch = _unwatched,
    ) -> None:
        self.texts, self.settings, self.watch = texts, settings or Settings(), watch
        self.is_labelled = any(text.gold for text in texts)
        self.threshold = self.settings.min_precision or (0.35 if self.is_labelled else 0.5)
        self.notes: list[str] = []
        sample = texts[:: sum(len(text.text) for text in texts) // _SURVEYED + 1]
        self.empty = Proposal(
            seed, output, survey(seed, watch(sample, "Counting words", len(sample))), self.settings.pos
        )
        taken = {*seed.rules.rules, *seed.rules.lists}
        self.drafter = Drafter(decisions or Decisions(), self.empty.prefix, taken)
        self._verdicts: dict[int, dict[str, Array]] = {}
        self._rare: set[str] = set()
        self._latest: tuple[object, Instances] | None = None

    def learn(self) -> list[ProposedRule]:
        rules: list[ProposedRule] = []
        self.labels = self._learnable(self._read(rules))
        with threadpool_limits(1):  # sums then add up in the same order on any number of cores
            for number in range(1, self.settings.rounds + 1):
                new = self._round(rules, number)
                instances = self._read(rules + new)
                rows = np.concatenate([np.zeros(0, int), *(evidence.rows_of(instances, rule) for rule in new)])
                if number > 1 and not len(rows):
                    self.notes.append(f"Stopped at round {number}, which found nothing new.")
                    break
                if number > 1 and (precision := self._beliefs(instances, 1)[rows].mean()) < DRIFTED:
                    reason = f"the evidence from before any round supports only {precision:.0%} of its finds"
                    self.notes.append(f"Left out round {number} and stopped: {reason}.")
                    break
                rules += new
        return rules + [rule for rule in self.drafter.accepted if all(rule.name != other.name for other in rules)]

    def _learnable(self, instances: Instances) -> list[str]:
        known = self.empty.survey.labels
        source = "the corpus marks" if self.is_labelled else "the seed finds"
        if unknown := sorted(set(self.settings.labels) - set(known)):
            raise RulenerError(f"{source} no names labelled {unknown[0]}, only {', '.join(sorted(known)) or 'none'}")
        is_sure = ~instances.is_doubtful
        counts = np.bincount(instances.gold if self.is_labelled else instances.label[is_sure], minlength=len(known) + 1)
        wanted = {label: counts[instances.labels.index(label)] for label in sorted(set(self.settings.labels) or known)}
        labels = [label for label, count in wanted.items() if count >= FEWEST_EXAMPLES]
        few = ", ".join(f"{count} {label}" for label, count in wanted.items() if label not in labels)
        advice = "give more text" + ("" if self.is_labelled else ", or add names that occur in it to the seed's lists")
        if not self.texts:
            raise RulenerError("there is no text to learn from; give files or folders of text")
        if not wanted:
            check = "" if self.is_labelled else "check with `rulener tag` that the seed suits this text, and "
            raise RulenerError(f"{source} no names, so there is nothing to learn from; {check}{advice}")
        if not labels:
            raise RulenerError(
                f"too little to learn from: {source} {few}, and a label needs {FEWEST_EXAMPLES}; {advice}"
            )
        if len(self.texts) < FEWEST_DOCUMENTS:
            raise RulenerError(
                f"too little to learn from: rules are checked on held-out documents, which takes {FEWEST_DOCUMENTS} "
                "different ones; give more text, or --per-sentence if each line stands on its own"
            )
        if few:
            self.notes.append(f"Too few to learn from: {source} {few}, and a label needs {FEWEST_EXAMPLES}; {advice}.")
        return labels

    def _round(self, earlier: list[ProposedRule], number: int) -> list[ProposedRule]:
        drafter, prefix, instances = self.drafter, self.empty.prefix, self._read(earlier)
        rules = drafter.listed(names.memory_rules(self.labels, Stage.MEMORY, prefix, number))
        if self.is_labelled:
            rules += self._gold_lists(instances) if number == 1 else []
            rules = self._without_weak_memory(earlier, rules)
            beliefs = from_gold(instances := self._read(earlier + rules))
        else:
            for _ in self.watch([None], "Weighing the evidence", 1):
                beliefs = from_seed(instances, self.empty)
            rows = np.flatnonzero(instances.is_doubtful)
            self._verdicts[number] = {instances.names[instances.name[row]]: beliefs[row] for row in rows}
            common = set(self.empty.survey.common_words)
            found = names.believed_names(instances, beliefs, max(LISTED, self.threshold))
            found = {
                name: label for name, label in found.items() if label in self.labels and name.lower() not in common
            }
            self._rare |= names.in_one_document(instances, found)
            rules += drafter.listed(names.list_rules(found, prefix, number, are_gold=False))
        for rule in learn_rules(instances, beliefs, self.labels, self.threshold, self.settings.runs, self.watch):
            rules += drafter.learned(rule, instances.labels[rule.template.label], number)
        rules += drafter.listed(names.memory_rules(self.labels, Stage.ECHO, prefix, number))
        return self._without_weak_memory(earlier, rules + drafter.unplaced(number))

    def _gold_lists(self, before: Instances) -> list[ProposedRule]:
        every, prefix = names.gold_names(self.texts, self.labels), self.empty.prefix
        trial = Drafter(Decisions(), prefix, set(self.drafter.taken)).listed(
            names.list_rules(every, prefix, 1, are_gold=True)
        )
        kept = names.helpful_names(every, before, after := self._read(trial))
        self._rare = names.in_one_document(after, kept) | set(kept).difference(after.names)
        leading = names.leading_rules(names.leading_names(self.texts, kept), prefix)
        return self.drafter.listed([*names.list_rules(kept, prefix, 1, are_gold=True), *leading])

    def _without_weak_memory(self, earlier: list[ProposedRule], rules: list[ProposedRule]) -> list[ProposedRule]:
        measured = self.measured(earlier + rules)[len(earlier) :]
        return [one for one in measured if one.is_accepted or one.precision >= _MEMORY_FLOORS.get(one.stage, 0)]

    def useful(self, rules: list[ProposedRule]) -> list[ProposedRule]:
        """The rules that add something and keep the seed's examples true, in order and with their evidence."""
        rules = self.measured(self._within_examples(self.empty.with_rules(rules).rules))
        return [
            rule for rule in rules if rule.support or rule.is_accepted or (rule.stage is Stage.NAMES and rule.words)
        ]

    def finish(self, rules: list[ProposedRule]) -> Proposal:
        """The useful rules, each with an example."""
        instances = self._read(rules := self._within_examples(rules))
        rules = self.useful(rules)
        if not _can_run_examples(engine := self._for_new_text(rules).engine()):
            self.notes.append("There are no examples, as these rules need parts of speech to run.")
            return self.empty.with_rules(rules)
        # A list would take an example's name away from its rule. So unlisted names go first, and others leave the list.
        is_listed = np.array([name in self._rare for name in instances.names])[instances.name]
        merits = {n: self._beliefs(instances, n) - 0.3 * is_listed for n in {rule.round for rule in rules}}
        texts = [evidence.example_text(rule, engine, instances, merits[rule.round], self.texts) for rule in rules]
        found = ((rule, e) for rule, text in zip(rules, texts, strict=True) for e in engine.analyse(text).entities)
        shown = {spaced(entity.text) for rule, entity in found if entity.rule == rule.name} & self._rare
        rules = [_without(rule, shown) for rule in rules]
        engine = self.empty.with_rules(rules).engine()
        marked = (evidence.marked(engine, text) for text in texts)
        return self.empty.with_rules([replace(rule, example=one) for rule, one in zip(rules, marked, strict=True)])

    def _within_examples(self, rules: list[ProposedRule]) -> list[ProposedRule]:
        while True:
            by_name = {rule.name: rule for rule in rules if not rule.is_accepted}
            engine = self.empty.with_rules(rules).engine()
            failures = run_examples(engine).failures if _can_run_examples(engine) else []
            unwanted = [(e, one) for one in failures for e in one.found if (e.start, e.end, e.label) not in one.wanted]
            entity, outcome = next((pair for pair in unwanted if pair[0].rule in by_name), (None, None))
            if entity is None or outcome is None:
                return rules
            culprit, place = by_name[entity.rule], outcome.example.place
            shorter = _without(culprit, {spaced(entity.text)})
            is_entry = shorter.words != culprit.words
            rules = [shorter if rule is culprit else rule for rule in rules if is_entry or rule is not culprit]
            self.notes.append(
                f"Left out {repr(entity.text) if is_entry else culprit.name}: the example at {place.file}:{place.line} "
                f"does not mark [{entity.text}]({entity.label})."
            )

    def measured(self, rules: list[ProposedRule]) -> list[ProposedRule]:
        """The same rules, with what each adds to the corpus."""
        instances = self._read(rules)
        beliefs = {number: self._beliefs(instances, number) for number in {rule.round for rule in rules}}
        return [evidence.with_evidence(rule, instances, beliefs[rule.round], self.texts) for rule in rules]

    def _beliefs(self, instances: Instances, number: int) -> Array:
        """How likely each row's label is right, by what was known when this round began."""
        if self.is_labelled:
            return np.asarray(instances.label == instances.gold, float)
        verdicts = self._verdicts.get(number, self._verdicts[1])
        classes = instances.classes
        table = np.full((len(instances.names), classes + 1), 0.5)
        for row, name in enumerate(instances.names):
            if name in verdicts:
                table[row, :classes] = verdicts[name]
        return np.asarray(table[instances.name, np.minimum(instances.label, classes)])

    def _for_new_text(self, rules: list[ProposedRule]) -> Proposal:
        """Without the names that only one document has, the corpus looks as new text will to the whole lists."""
        return self.empty.with_rules([_without(rule, self._rare) for rule in rules])

    def _read(self, rules: list[ProposedRule]) -> Instances:
        proposal = self._for_new_text(rules)
        key = [(rule.name, rule.pattern, rule.words) for rule in proposal.rules]
        if not self._latest or self._latest[0] != key:
            self._latest = None
            texts = self.watch(self.texts, "Trying the rules" if rules else "Tagging with the seed", len(self.texts))
            self._latest = key, read_instances(proposal, texts)
        return self._latest[1]


def _can_run_examples(engine: Engine) -> bool:
    return not engine.matcher.features.tags or engine.model is not None


def _without(rule: ProposedRule, names: set[str]) -> ProposedRule:
    return (
        replace(rule, words=[word for word in rule.words if word not in names]) if rule.stage is Stage.NAMES else rule
    )
