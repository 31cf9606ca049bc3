"""Trying rules out on the corpus."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rulener.induction import evidence
from rulener.induction.instances import Array, Instances
from rulener.induction.proposal import Proposal, ProposedRule
from rulener.induction.raw.candidates import read_instances
from rulener.induction.texts import CorpusText, sample_of
from rulener.progress import Progress, tracked


class Trials:
    """`empty` is the proposal without rules. The latest pass over the corpus is kept, as several steps may need it."""

    is_labelled = False

    def __init__(self, empty: Proposal, texts: Sequence[CorpusText], progress: Progress) -> None:
        self.empty, self.texts, self.progress = empty, texts, progress
        self.sample = sample_of(texts)
        self.rare: set[str] = set()  # the listed names that only one document has
        self.verdicts: dict[int, dict[str, Array]] = {}  # for raw text, what each round believed of each name
        self._latest: tuple[object, Instances] | None = None

    def on(self, texts: Sequence[CorpusText]) -> "Trials":
        """The same trials on a part of the corpus."""
        if len(texts) == len(self.texts):
            return self
        part = Trials(self.empty, texts, self.progress)
        part.rare, part.verdicts = self.rare, self.verdicts
        return part

    def measured(self, rules: list[ProposedRule]) -> list[ProposedRule]:
        """The same rules, with what each adds to the corpus."""
        instances = self.read(rules)
        soft_labels = {number: self.soft_labels(instances, number) for number in {rule.round for rule in rules}}
        rules = [evidence.with_evidence(rule, instances, soft_labels[rule.round], self.texts) for rule in rules]
        # Soft labels rank the rules of raw text well, but as a rule's precision they are often 20 points off.
        return [replace(rule, precision=None) for rule in rules]

    def soft_labels(self, instances: Instances, number: int) -> Array:
        """How likely each row's label is right, by what was known when this round began."""
        verdicts = self.verdicts.get(number, self.verdicts.get(1, {}))
        classes = instances.classes
        table = np.full((len(instances.names), classes + 1), 0.5)
        for row, name in enumerate(instances.names):
            if name in verdicts:
                table[row, :classes] = verdicts[name]
        return np.asarray(table[instances.name, np.minimum(instances.label, classes)])

    def for_new_text(self, rules: list[ProposedRule]) -> Proposal:
        """Without the names that only one document has, the corpus looks as new text will to the whole lists."""
        return self.empty.with_rules(rules).without(self.rare)

    def read(self, rules: list[ProposedRule]) -> Instances:
        proposal = self.empty.with_rules(rules)
        key = proposal.text(is_bare=True), proposal.list_files(), len(self.rare)
        if not self._latest or self._latest[0] != key:
            self._latest = None
            self._latest = key, self._instances(rules)
        return self._latest[1]

    def _instances(self, rules: list[ProposedRule]) -> Instances:
        step = "Trying the rules" if rules else "Tagging with the seed"
        return read_instances(self.for_new_text(rules), tracked(self.texts, step, len(self.texts), self.progress))
