"""Learning from raw text, round after round."""

import numpy as np

from rulener.induction import evidence, names
from rulener.induction.drafting import Drafter
from rulener.induction.instances import Array, Instances
from rulener.induction.learning import learn_rules
from rulener.induction.proposal import ProposedRule, Stage
from rulener.induction.settings import Settings, learnable
from rulener.induction.soft_labels import from_seed
from rulener.induction.trials import Trials

PRECISION = 0.58
LISTED = 0.85  # the belief from which a name is proposed
DRIFTED = 0.3  # the first round doubted what later ones find, so this is well below the threshold
_MEMORY_FLOORS = {Stage.MEMORY: 0.65, Stage.ECHO: 0.75}  # memory repeats each mistake


class Bootstrapper:
    def __init__(self, trials: Trials, drafter: Drafter, settings: Settings, notes: list[str]) -> None:
        self.trials, self.drafter, self.settings, self.notes = trials, drafter, settings, notes
        self.empty, self.progress = trials.empty, trials.progress
        self.threshold = settings.min_precision or PRECISION

    def learn(self) -> list[ProposedRule]:
        rules: list[ProposedRule] = []
        seen = self.trials.read(rules)
        sure = np.bincount(seen.label[~seen.is_doubtful], minlength=seen.classes)
        mentions = {label: int(sure[seen.labels.index(label)]) for label in self.empty.survey.labels}
        self.labels = learnable(mentions, self.settings, len(self.trials.texts), self.notes, is_labelled=False)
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
        return rules

    def _round(self, earlier: list[ProposedRule], number: int) -> list[ProposedRule]:
        drafter, prefix, instances = self.drafter, self.empty.prefix, self.trials.read(earlier)
        rules = drafter.listed(names.memory_rules(self.labels, Stage.MEMORY, prefix, number))
        self.progress("Weighing the evidence", 0, None)
        beliefs = from_seed(instances, self.empty)
        rules += self._believed_lists(instances, beliefs, earlier, number)
        for rule in learn_rules(instances, beliefs, self.labels, self.threshold, self.settings.runs, self.progress):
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

    def _without_weak_memory(self, earlier: list[ProposedRule], rules: list[ProposedRule]) -> list[ProposedRule]:
        measured = self.trials.on(self.trials.sample).measured(earlier + rules)[len(earlier) :]
        return [r for r in measured if r.is_accepted or (r.precision or 0) >= _MEMORY_FLOORS.get(r.stage, 0)]
