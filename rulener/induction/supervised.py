"""Learning from labelled text."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

import numpy as np

from rulener.induction import names
from rulener.induction.decisions import Decisions
from rulener.induction.drafting import Drafter
from rulener.induction.instances import NONE, Instances
from rulener.induction.learning import learn_rules
from rulener.induction.names import Names, _can_be_listed, list_rules
from rulener.induction.proposal import ProposedRule, Stage
from rulener.induction.settings import Settings, learnable
from rulener.induction.texts import CorpusText
from rulener.induction.trials import Trials
from rulener.text.forms import spaced

PRECISION = 0.35  # a rule raises F1 if its precision is above half of that F1
_MEMORY_FLOORS = {Stage.MEMORY: 0.65, Stage.ECHO: 0.75}


class Supervised:
    def __init__(self, trials: Trials, drafter: Drafter, settings: Settings, notes: list[str]) -> None:
        self.trials, self.drafter, self.settings, self.notes = trials, drafter, settings, notes
        self.empty, self.texts = trials.empty, trials.texts

    def learn(self) -> list[ProposedRule]:
        drafter, prefix, settings = self.drafter, self.empty.prefix, self.settings
        self.labels = learnable(self.empty.survey.labels, settings, len(self.texts), self.notes, is_labelled=True)
        rules = drafter.listed(names.memory_rules(self.labels, Stage.MEMORY, prefix, 1))
        rules = self._without_weak_memory(rules + self._gold_lists(self.trials.read([])))
        instances = self.trials.read(rules)
        gold = np.where(instances.gold < instances.classes, instances.gold, NONE)
        beliefs, threshold = np.eye(instances.classes, dtype=np.float32)[gold], settings.min_precision or PRECISION
        for rule in learn_rules(instances, beliefs, self.labels, threshold, settings.runs, self.trials.progress):
            rules += drafter.learned(rule, instances.labels[rule.template.label], 1)
        rules += drafter.listed(names.memory_rules(self.labels, Stage.ECHO, prefix, 1))
        return self._without_weak_memory(rules + drafter.unplaced(1))

    def _gold_lists(self, before: Instances) -> list[ProposedRule]:
        every, prefix = gold_names(self.texts, self.labels), self.empty.prefix
        trial = Drafter(Decisions(), prefix, set(self.drafter.taken)).listed(
            names.list_rules(every, prefix, 1, are_gold=True)
        )
        kept = helpful_names(every, before, after := self.trials.read(trial))
        self.trials.rare = names.in_one_document(after, kept) | set(kept).difference(after.names)
        leading = leading_rules(leading_names(self.texts, kept), prefix)
        return self.drafter.listed([*names.list_rules(kept, prefix, 1, are_gold=True), *leading])

    def _without_weak_memory(self, rules: list[ProposedRule]) -> list[ProposedRule]:
        measured = self.trials.on(self.trials.sample).measured(rules)
        return [r for r in measured if r.is_accepted or (r.precision or 0) >= _MEMORY_FLOORS.get(r.stage, 0)]


def gold_names(texts: Iterable[CorpusText], labels: Iterable[str]) -> Names:
    """Every name of a labelled corpus, with its commonest label."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    wanted = set(labels)
    for text in texts:
        for start, end, label in text.gold or ():
            if label in wanted and _can_be_listed(name := spaced(text.text[start:end])):
                counts[name][label] += 1
    return {name: own.most_common(1)[0][0] for name, own in counts.items()}


def leading_names(texts: Iterable[CorpusText], names: Names) -> Names:
    """The words that are a whole name even when a capital follows, as `British` is in `the British Concorde`."""
    votes = Counter[str]()
    for text in texts:
        for start, end, _ in text.gold or ():
            first, _, rest = spaced(text.text[start:end]).partition(" ")
            if rest[:1].isupper():
                votes[first] -= 1
            elif not rest and text.text[end : end + 1] == " " and text.text[end + 1 : end + 2].isupper():
                votes[first] += 1
    # Where a label's names seldom do so, those that did merely stood beside another name.
    leading = Counter(label for name, label in names.items() if votes[name] > 0)
    swallowed = Counter(label for name, label in names.items() if votes[name] < 0)
    labels = {label for label, count in leading.items() if count >= 5 and 2 * count > swallowed[label]}
    return {name: label for name, label in names.items() if votes[name] > 0 and label in labels}


def helpful_names(names: Names, before: Instances, after: Instances) -> Names:
    """Of the names that were listed `after`, those that did more good than harm."""
    was_right = Counter(before.names[name] for name in before.name[(before.label == before.gold) & (before.gold > 0)])
    is_listed = np.array([rule is not None and rule.phase.endswith("induced_names") for rule in after.rules])
    right, wrong = Counter[str](), Counter[str]()
    for row in np.flatnonzero(is_listed[after.rule]).tolist():
        name = after.names[after.name[row]]
        (right if after.label[row] == after.gold[row] else wrong)[name] += 1

    def helps(name: str) -> bool:
        # One that never matched on its own has done no harm.
        return right[name] > max(wrong[name], was_right[name]) or not wrong[name] + was_right[name]

    return {name: label for name, label in names.items() if helps(name)}


def leading_rules(names: Mapping[str, str], prefix: str) -> Iterator[ProposedRule]:
    for rule in list_rules(names, prefix, 1, are_gold=True):
        name = f"{rule.label.lower()}_leading_names"
        pattern = f"{prefix}apart {rule.label}(@{name}) {prefix}name_word"
        yield replace(rule, name=name, pattern=pattern, family=f"leading {rule.family}")
