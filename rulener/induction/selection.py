"""Choosing on held-out documents what to make of labels, so that the result is never worse than the seed."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from rulener.corpus.documents import Document
from rulener.corpus.scoring import Counts
from rulener.engine import Engine
from rulener.induction.proposal import Proposal
from rulener.induction.search.learner import RuleLearner
from rulener.induction.search.seed_faults import pack_rules_for
from rulener.induction.settings import Settings
from rulener.induction.table import TokenTable
from rulener.induction.texts import pos_of
from rulener.learn import holdout
from rulener.learn.provenance import was_learned_from
from rulener.text.words import Labelled

SEED, DICTIONARY, RESULT = "the rules you gave", "a dictionary of the names", "the learned rules"
_CLOSE = 0.9  # of the best F1; a pack that reaches this does most of the work, and is worth keeping


class Trial(NamedTuple):
    """What a way of learning finds in the held-out folds, and its learner for the first of them."""

    learner: RuleLearner
    entry: holdout.Entry


class Selection:
    """`learner` has the rules to write. They were chosen without one fold, and only their lists take that in too."""

    def __init__(
        self,
        table: TokenTable,
        empty: Proposal,
        labels: Sequence[str],
        settings: Settings,
        kept: Collection[str],
        notes: list[str],
    ) -> None:
        self._table, self._new_learner = table, partial(RuleLearner, table, empty, labels, settings, None)
        by_fold = [
            [one for one, own in zip(table.passages, table.folds, strict=True) if own == n]
            for n in range(holdout.FOLDS)
        ]
        names = [sum(span.label in labels for one in own for span in one.entities or ()) for own in by_fold]
        # The smallest fold that has names goes first, as that leaves the most to learn from.
        order = sorted(
            (n for n, own in enumerate(by_fold) if own),
            key=lambda n: (not names[n], sum(len(one.text) for one in by_fold[n])),
        )
        self._folds = [n for at, n in enumerate(order) if sum(names[one] for one in order[:at]) < holdout.ENOUGH_NAMES]
        scored = settings.labels or [
            label for label, is_scored in zip(table.labels, table.is_scored, strict=True) if is_scored
        ]
        self._contest = contest = holdout.Contest([by_fold[n] for n in self._folds], scored)
        others = ([one for m, own in enumerate(by_fold) if m != n for one in own] for n in self._folds)
        self._seed = contest.entry_of([partial(_tagged, empty.seed)] * len(self._folds))
        self._dictionary = contest.entry_of(map(holdout.dictionary, others))
        is_seen, first = was_learned_from(empty.seed, table.passages), set(map(id, by_fold[self._folds[0]]))
        self._is_shown: Callable[[Document], bool] = lambda passage: id(passage) in first and not is_seen(passage)
        self.is_seed_right = contest.counts(self._seed).f1 == 1
        is_few = len(set(map(holdout.origin, table.passages))) < holdout.FEWEST_DOCUMENTS
        if not any(map(self._is_shown, table.passages)):
            notes.append(holdout.NO_NEW_TEXT)
        elif is_few:
            notes.append(holdout.FEW_DOCUMENTS)
        has_seed = any(table.labels[label] in scored for label in set(table.seed_finds.label.tolist()))
        best = (
            None if is_few and has_seed else self._best(pack_rules_for(empty.seed.rules, labels), kept, settings, notes)
        )
        if not best or (has_seed and not settings.min_precision and not self._beats_the_seed(best)):
            best = self._trial(RuleLearner.correct)
            if not is_few and self._f1(best.entry) < self._f1(self._seed):
                best = Trial(self._new_learner(), self._seed)
            notes += [] if self.is_seed_right else [holdout.KEPT_FINDS]
        self.learner, table.held_out = best.learner, self._folds[0]

    def _best(self, pack_rules: set[str], kept: Collection[str], settings: Settings, notes: list[str]) -> Trial:
        best = self._trial(partial(RuleLearner.learn, kept=kept))
        if pack_rules and self._f1(self._seed) < _CLOSE * max(self._f1(best.entry), self._f1(self._dictionary)):
            other = self._trial(partial(RuleLearner.learn, switched_off=pack_rules, kept=kept))
            best = other if self._contest.beats(other.entry, best.entry) else best
        # A least precision asks for something other than F1.
        if not settings.min_precision and self._f1(self._dictionary) > self._f1(best.entry):
            other = self._trial(partial(RuleLearner.list_names, switched_off=pack_rules.difference(kept)))
            if self._f1(other.entry) > self._f1(best.entry):
                notes.append("What was learned did worse than a dictionary, so the names are only listed.")
                return other
        return best

    def _beats_the_seed(self, trial: Trial) -> bool:
        own, seed = (self._contest.counts(entry, self._is_shown).f1 for entry in (trial.entry, self._seed))
        return own >= seed and self._contest.beats(trial.entry, self._seed)

    def _trial(self, plan: Callable[[RuleLearner], None]) -> Trial:
        learners, finders = [], []
        for fold in self._folds:
            self._table.held_out = fold
            plan(learner := self._new_learner())
            learners.append(learner)
            finders.append(partial(_tagged, learner.proposal().without_fold(fold).engine()))
        return Trial(learners[0], self._contest.entry_of(finders))

    def _f1(self, entry: holdout.Entry) -> float:
        return self._contest.counts(entry).f1

    def score(self, proposal: Proposal) -> Counts:
        """On the fold that its rules were chosen without, less what the seed was learned from."""
        find = partial(_tagged, proposal.without_fold(self._folds[0]).engine())
        return self._contest.counts(
            self._contest.entry_of([find, *[lambda _: ()] * len(self._folds[1:])]), self._is_shown
        )

    def scores(self, proposal: Proposal) -> dict[str, Counts]:
        """Nothing if no names could be held out."""
        seed, dictionary = (self._contest.counts(entry, self._is_shown) for entry in (self._seed, self._dictionary))
        return {SEED: seed, DICTIONARY: dictionary, RESULT: self.score(proposal)} if seed.gold else {}


def _tagged(engine: Engine, passage: Document) -> Iterable[Labelled]:
    return engine.analyse(passage.text, pos=pos_of(passage)).entities
