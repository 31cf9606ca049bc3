"""Induction from start to end."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from rulener.engine import Engine
from rulener.errors import RulenerError
from rulener.induction import evidence, names, pruning
from rulener.induction.corpus_stats import survey
from rulener.induction.decisions import Decisions
from rulener.induction.drafting import Drafter
from rulener.induction.instances import Array, Instances
from rulener.induction.learning import Watch, learn_rules
from rulener.induction.proposal import Proposal, ProposedRule, Stage
from rulener.induction.soft_labels import from_gold, from_seed
from rulener.induction.texts import CorpusText
from rulener.induction.trials import Trials

LABELLED_PRECISION = 0.35  # a rule raises F1 if its precision is above half of that F1
RAW_PRECISION = 0.58
FEWEST_EXAMPLES = 20
FEWEST_DOCUMENTS = 3
LISTED = 0.85  # the belief from which a name of raw text is proposed
DRIFTED = 0.3  # the first round doubted what later ones find, so this is well below the threshold
_MEMORY_FLOORS = {Stage.MEMORY: 0.65, Stage.ECHO: 0.75}  # memory repeats each mistake
_SAMPLED = 8_000_000  # characters, for counting words and for choosing what memory to keep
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
        texts: Sequence[CorpusText],
        output: str,
        settings: Settings | None = None,
        decisions: Decisions | None = None,
        watch: Watch = _unwatched,
    ) -> None:
        self.texts, self.settings, self.watch = texts, settings or Settings(), watch
        self.notes: list[str] = []
        self._sample = sample = texts[:: sum(len(text.text) for text in texts) // _SAMPLED + 1]
        self.empty = Proposal(
            seed, output, survey(seed, watch(sample, "Counting words", len(sample))), self.settings.pos
        )
        self.trials = Trials(self.empty, texts, watch)
        self.is_labelled = self.trials.is_labelled
        self.threshold = self.settings.min_precision or (LABELLED_PRECISION if self.is_labelled else RAW_PRECISION)
        taken = {*seed.rules.rules, *seed.rules.lists}
        self.drafter = Drafter(decisions or Decisions(), self.empty.prefix, taken)

    def learn(self) -> list[ProposedRule]:
        rules: list[ProposedRule] = []
        self.labels = self._learnable(self.trials.read(rules))
        with threadpool_limits(1):  # sums then add up in the same order on any number of cores
            for number in range(1, self.settings.rounds + 1):
                new = self._round(rules, number)
                instances = self.trials.read(rules + new)
                rows = np.concatenate([np.zeros(0, int), *(evidence.rows_of(instances, rule) for rule in new)])
                if number > 1 and not len(rows):
                    self.notes.append(f"Stopped at round {number}, which found nothing new.")
                    break
                if number > 1 and (precision := self.trials.beliefs(instances, 1)[rows].mean()) < DRIFTED:
                    reason = f"the evidence from before any round supports only {precision:.0%} of its finds"
                    self.notes.append(f"Left out round {number} and stopped: {reason}.")
                    break
                rules += new
        return rules + [rule for rule in self.drafter.accepted if all(rule.name != other.name for other in rules)]

    def finish(self, rules: list[ProposedRule]) -> Proposal:
        return pruning.finish(self.trials, rules, self.notes)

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
        drafter, prefix, instances = self.drafter, self.empty.prefix, self.trials.read(earlier)
        rules = drafter.listed(names.memory_rules(self.labels, Stage.MEMORY, prefix, number))
        if self.is_labelled:
            rules += self._gold_lists(instances) if number == 1 else []
            rules = self._without_weak_memory(earlier, rules)
            beliefs = from_gold(instances := self.trials.read(earlier + rules))
        else:
            for _ in self.watch([None], "Weighing the evidence", 1):
                beliefs = from_seed(instances, self.empty)
            rules += self._believed_lists(instances, beliefs, earlier, number)
        for rule in learn_rules(instances, beliefs, self.labels, self.threshold, self.settings.runs, self.watch):
            rules += drafter.learned(rule, instances.labels[rule.template.label], number)
        rules += drafter.listed(names.memory_rules(self.labels, Stage.ECHO, prefix, number))
        return self._without_weak_memory(earlier, rules + drafter.unplaced(number))

    def _believed_lists(
        self, instances: Instances, beliefs: Array, earlier: list[ProposedRule], number: int
    ) -> list[ProposedRule]:
        rows = np.flatnonzero(instances.is_doubtful)
        rows = rows[np.unique(instances.name[rows], return_index=True)[1]]
        self.trials.verdicts[number] = {instances.names[instances.name[row]]: beliefs[row] for row in rows}
        unwanted = {word.capitalize() for word in self.empty.survey.common_words}
        unwanted.update(*(rule.words for rule in earlier if rule.stage is Stage.NAMES))
        believed = names.believed_names(instances, beliefs, max(LISTED, self.threshold))
        found = {name: label for name, label in believed.items() if label in self.labels and name not in unwanted}
        self.trials.rare |= names.in_one_document(instances, found)
        return self.drafter.listed(names.list_rules(found, self.empty.prefix, number, are_gold=False))

    def _gold_lists(self, before: Instances) -> list[ProposedRule]:
        every, prefix = names.gold_names(self.texts, self.labels), self.empty.prefix
        trial = Drafter(Decisions(), prefix, set(self.drafter.taken)).listed(
            names.list_rules(every, prefix, 1, are_gold=True)
        )
        kept = names.helpful_names(every, before, after := self.trials.read(trial))
        self.trials.rare = names.in_one_document(after, kept) | set(kept).difference(after.names)
        leading = names.leading_rules(names.leading_names(self.texts, kept), prefix)
        return self.drafter.listed([*names.list_rules(kept, prefix, 1, are_gold=True), *leading])

    def _without_weak_memory(self, earlier: list[ProposedRule], rules: list[ProposedRule]) -> list[ProposedRule]:
        measured = self.trials.on(self._sample).measured(earlier + rules)[len(earlier) :]
        return [one for one in measured if one.is_accepted or one.precision >= _MEMORY_FLOORS.get(one.stage, 0)]
