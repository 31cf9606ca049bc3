"""Trying rules out on a labelled corpus: each fold is tagged with the lists that the other folds give."""

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from rulener.engine import Engine
from rulener.entity import Entity
from rulener.induction import evidence
from rulener.induction.definitions import WordList
from rulener.induction.instances import FOLDS, NONE, Array, Instances, Numbers
from rulener.induction.labelled.held_out import Versions
from rulener.induction.proposal import Proposal, ProposedRule
from rulener.induction.texts import CorpusText
from rulener.induction.trials import Trials
from rulener.language.ruleset import Rule
from rulener.progress import Progress, tracked
from rulener.text.forms import spaced

_DOUBT = 4  # a rule was chosen for doing well here, so it starts out with this many matches, half of them right


class LabelledTrials(Trials):
    """`held_out` has the versions of each rule's list, by the rule's key."""

    is_labelled = True

    def __init__(self, empty: Proposal, texts: Sequence[CorpusText], progress: Progress) -> None:
        super().__init__(empty, texts, progress)
        self.held_out: dict[str, Versions] = {}

    def measured(self, rules: list[ProposedRule]) -> list[ProposedRule]:
        instances = self.read(rules)
        is_right, measured = self.soft_labels(instances, 1), []
        for rule in rules:
            rows = evidence.rows_of(instances, rule)
            # The matches of one document are alike, and say less of other documents than their number suggests.
            weights = np.bincount(instances.text[rows])[instances.text[rows]] ** -0.7
            right, total = weights @ is_right[rows] + _DOUBT / 2, weights.sum() + _DOUBT
            precision = float(right / total) if len(rows) else None
            measured.append(replace(evidence.with_evidence(rule, instances, is_right, self.texts), precision=precision))
        return measured

    def soft_labels(self, instances: Instances, number: int) -> Array:
        """A veto is right where the entity that it took away was wrong."""
        is_vetoed = np.array([bool(rule and rule.is_veto) for rule in instances.rules])[instances.rule]
        return np.asarray((instances.label == instances.gold) ^ is_vetoed, float)

    def _instances(self, rules: list[ProposedRule]) -> Instances:
        names, makers, labels, cells = Numbers(""), Numbers[Rule | None](None), Numbers(""), array("i")
        gold = [{span[:2]: span.label for span in text.gold or ()} for text in self.texts]
        for number, one, rule in self._tried(rules):
            place, marked = (number, one.start, one.end), labels[gold[number].get((one.start, one.end), "")]
            cells.extend((*place, NONE, names[spaced(one.text)], makers[rule], labels[one.label], marked))
        text, start, end, length, name, maker, label, truth = np.array(cells, np.int32).reshape(-1, 8).T
        tokens = np.zeros((len(text), 0), np.int32)  # nothing is learned from these rows
        tables = list(names), list(makers), list(labels)
        return Instances(text, start, end, length, name, maker, label, truth, tokens, *tables, lambda _: (), 0)

    def _tried(self, rules: list[ProposedRule]) -> Iterator[tuple[int, Entity, Rule | None]]:
        """Each entity with its text's number and its rule, or with the veto that took it away."""
        fold, engine, unguarded = FOLDS, None, None
        by_name: dict[str, Rule] = {}
        for number, text in enumerate(tracked(self.texts, "Trying the rules", len(self.texts), self.progress)):
            if text.fold != fold or not engine:
                engine, others = self._engine(rules, fold := text.fold), [rule for rule in rules if not rule.is_veto]
                unguarded = self._engine(others, fold) if len(others) < len(rules) else None
                by_name = engine.rules.rules | by_name
            document = engine.analyse(text.text, pos=text.pos)
            for one in document.entities:
                yield number, one, by_name.get(one.rule)
            for one in unguarded.analyse(text.text, pos=text.pos).entities if unguarded else ():
                if veto := document.vetoed_by(*document.tokens_at(one.start, one.end), one.label):
                    yield number, one, by_name[veto.name]

    def _engine(self, rules: list[ProposedRule], fold: int) -> Engine:
        def words(own: Sequence[str], versions: Sequence[Sequence[str]]) -> list[str]:
            """Review may have taken words out of the last version, or kept some from an earlier run."""
            dropped, added = set(versions[-1]).difference(own), set(own).difference(versions[-1])
            return sorted(added.union(versions[fold]) - dropped)

        definitions = {
            key: replace(one, words=one.held_out[fold]) if isinstance(one, WordList) and one.held_out else one
            for key, one in self.empty.definitions.items()
        }
        rules = [
            replace(rule, words=words(rule.words, self.held_out[rule.key])) if rule.key in self.held_out else rule
            for rule in rules
        ]
        return replace(self.empty, definitions=definitions).with_rules(rules).engine()
