"""Learning from raw text: terms in one go, and capitalised names round after round."""

from collections import Counter
from dataclasses import replace

import numpy as np

from rulener.induction import evidence, macros
from rulener.induction.drafting import Drafter
from rulener.induction.instances import Array, Instances
from rulener.induction.proposal import ProposedRule, Stage
from rulener.induction.raw import language, names
from rulener.induction.raw.learning import learn_rules
from rulener.induction.raw.nouns import find_nouns
from rulener.induction.raw.running_text import PERSON, RunningText
from rulener.induction.raw.soft_labels import from_seed
from rulener.induction.raw.terms import TermLearner, term_labels
from rulener.induction.settings import FEWEST_EXAMPLES, Settings, learnable
from rulener.induction.trials import Trials
from rulener.progress import tracked

PRECISION = 0.55
PACK_PRECISION = 0.75  # what a full pack leaves untagged is seldom a name
STARTER_PRECISION = 0.42  # a starter has no precision of its own to keep up, so this aims at F1 alone
LISTED = 0.2  # how far above the threshold the soft label in a name must be, for it to be proposed
DRIFTED = 0.3  # the first round doubted what later ones find, so this is well below the threshold
_MEMORY_FLOORS = {Stage.MEMORY: 0.52, Stage.ECHO: 0.7}  # an echo repeats guesses
_PERSON_AGAIN = 0.1  # soft labels know nothing of the document, where a surname is nearly always the same person


class Bootstrapper:
    def __init__(self, trials: Trials, drafter: Drafter, settings: Settings, notes: list[str]) -> None:
        self.trials, self.drafter, self.settings, self.notes = trials, drafter, settings, notes
        self.empty, self.progress = trials.empty, trials.progress
        self.starter = language.starter_prefix(self.empty.seed)
        self.of_packs = {label for rule in self.empty.seed.rules.rules.values() if rule.pack for label in rule.labels}

    def learn(self) -> list[ProposedRule]:
        sample = self.trials.sample
        text = RunningText(self.empty.seed, tracked(sample, "Tagging with the seed", len(sample), self.progress))
        terms, self.labels = self._learnable(text)
        usual = PACK_PRECISION if self.of_packs.issuperset(self.labels) else PRECISION
        self.threshold = self.settings.min_precision or (usual if self.starter is None else STARTER_PRECISION)
        if self.labels or self.starter is not None:
            self._learn_language(text)
        rules = TermLearner(text, terms, self.trials, self.drafter, self.settings).learn() if terms else []
        del text
        for number in range(1, self.settings.rounds + 1) if self.labels else ():
            new = self._round(rules, number)
            if number > 1 and (reason := self._reason_to_stop(rules, new, number)):
                self.notes.append(reason)
                break
            rules += new
        return rules

    def _learnable(self, text: RunningText) -> tuple[list[str], list[str]]:
        """The labels of terms, and those of capitalised names."""
        sure = Counter(mention.label for mention in text.mentions if mention.is_sure)
        known = {label: sure[label] for label in self.empty.stats.labels}
        own = {label: count for label, count in known.items() if label not in self.of_packs}
        terms = term_labels(text, own)
        if not self.settings.labels and any(own[label] >= FEWEST_EXAMPLES for label in terms):
            known = own  # in a text of such terms, what a pack takes for names is mostly something else
        labels = learnable(known, self.settings, len(self.trials.texts), self.notes, is_labelled=False)
        return [one for one in labels if one in terms], [one for one in labels if one not in terms]

    def _learn_language(self, text: RunningText) -> None:
        empty = self.empty
        # The corpus statistics counted terms too, which may have made it seem that names have no capitals.
        has_capitals = any(text.is_capitalised(one.first) for one in text.mentions if one.label in self.labels)
        stats = replace(empty.stats, has_capitals=has_capitals)
        self.nouns = find_nouns(text)
        learned = language.learn_language(text, stats, self.nouns)
        not_names = [name for name in ("common_noun", "noun_ending", "title") if getattr(learned, name)]
        empty.define(*macros.for_raw_text(stats, empty.prefix, not_names))
        empty.define(*language.definitions(learned, empty.prefix, self.starter))
        if self.starter is not None:
            self.notes.append(language.summary(learned))

    def _reason_to_stop(self, earlier: list[ProposedRule], new: list[ProposedRule], number: int) -> str | None:
        instances = self.trials.read(earlier + new)
        rows = np.concatenate([np.zeros(0, int), *(evidence.rows_of(instances, rule) for rule in new)])
        if not len(rows):
            return f"Stopped at round {number}, which found nothing new."
        if (precision := self.trials.soft_labels(instances, 1)[rows].mean()) < DRIFTED:
            reason = f"the evidence from before any round supports only {precision:.0%} of its finds"
            return f"Left out round {number} and stopped: {reason}."
        return None

    def _round(self, earlier: list[ProposedRule], number: int) -> list[ProposedRule]:
        drafter, prefix = self.drafter, self.empty.prefix
        instances, soft_labels = self._weighed(earlier)
        if self.starter and (weak := _weak_guesses(instances, soft_labels)):
            self.empty.left_out |= weak
            instances, soft_labels = self._weighed(earlier)
        rules = drafter.listed(names.memory_rules(self.labels, Stage.MEMORY, prefix, number))
        rules += self._believed_lists(instances, soft_labels, earlier, number)
        for rule in learn_rules(instances, soft_labels, self.labels, self.threshold, self.settings.runs, self.progress):
            rules += drafter.learned(rule, instances.labels[rule.template.label], number)
        rules += drafter.listed(names.memory_rules(self.labels, Stage.ECHO, prefix, number))
        return self._without_weak_memory(earlier, rules + drafter.unplaced(number), number)

    def _weighed(self, rules: list[ProposedRule]) -> tuple[Instances, Array]:
        instances = self.trials.read(rules)
        self.progress("Weighing the evidence", 0, None)
        return instances, from_seed(instances, self.empty, self.nouns.chances)

    def _believed_lists(
        self, instances: Instances, soft_labels: Array, earlier: list[ProposedRule], number: int
    ) -> list[ProposedRule]:
        verdicts = zip(instances.names, names.by_name(instances, soft_labels), strict=True)
        self.trials.verdicts.setdefault(number, {}).update((name, one) for name, one in verdicts if one.any())
        unwanted = {word.capitalize() for word in self.empty.stats.common_words}
        unwanted.update(*(rule.words for rule in earlier if rule.stage is Stage.NAMES))
        believed = names.believed_names(instances, soft_labels, min(self.threshold + LISTED, max(self.threshold, 0.88)))
        found = {name: label for name, label in believed.items() if label in self.labels and name not in unwanted}
        self.trials.rare |= names.in_one_document(instances, found)
        return self.drafter.listed(names.list_rules(found, self.empty.prefix, number))

    def _without_weak_memory(
        self, earlier: list[ProposedRule], rules: list[ProposedRule], number: int
    ) -> list[ProposedRule]:
        trials = self.trials.on(self.trials.sample)
        soft_labels = trials.soft_labels(instances := trials.read(earlier + rules), number)

        def holds(rule: ProposedRule) -> bool:
            own = soft_labels[evidence.rows_of(instances, rule)]
            floor = _MEMORY_FLOORS[rule.stage] - _PERSON_AGAIN * (rule.label == PERSON and rule.stage is Stage.MEMORY)
            return bool(own.sum() + 0.5 >= floor * (len(own) + 1))

        return [rule for rule in rules if rule.is_accepted or not rule.is_memory or holds(rule)]


def _weak_guesses(instances: Instances, soft_labels: Array) -> set[str]:
    """The guesses of a pack that do not suit the language, as one that takes German nouns for surnames."""
    weak = set()
    for number, rule in enumerate(instances.rules):
        rows = np.flatnonzero(
            (instances.rule == number) & instances.is_doubtful & (instances.label < instances.classes)
        )
        if (
            rule
            and rule.pack
            and len(rows) >= FEWEST_EXAMPLES
            and soft_labels[rows, instances.label[rows]].mean() < DRIFTED
        ):
            weak.add(rule.name)
    return weak
