"""Learning from labelled text, and making sure on held-out text that the result is no worse than the alternatives."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from functools import partial
from itertools import accumulate

from rulener.corpus.scoring import Counts, Scores
from rulener.engine import Engine
from rulener.induction.decisions import Decisions
from rulener.induction.drafting import Drafter
from rulener.induction.instances import FOLDS
from rulener.induction.labelled import seed_faults
from rulener.induction.labelled.known_names import mentions
from rulener.induction.labelled.learner import LabelLearner
from rulener.induction.labelled.trials import LabelledTrials
from rulener.induction.proposal import ProposedRule, Stage
from rulener.induction.settings import Settings, learnable
from rulener.induction.texts import CorpusText, dealt, is_label
from rulener.learn import holdout
from rulener.progress import Progress
from rulener.text.forms import ignoring_case
from rulener.text.tokens import cut
from rulener.text.words import Labelled

SEED, DICTIONARY, RESULT = "the rules you gave", "a dictionary of the names", "the learned rules"
_ENOUGH_NAMES = 300  # held out; with fewer, another fold has its turn
_MOST_LEARNED_FROM = 2_000_000  # characters, in that check
_CLEARLY_BETTER = 0.01


class Plan(Enum):
    LEARN = auto()
    LEARN_WITHOUT_PACKS = auto()
    KEEP_THE_SEED = auto()
    LIST_THE_NAMES = auto()


class Supervised:
    """After `learn`, `scores` has the scores on held-out text."""

    def __init__(self, trials: LabelledTrials, drafter: Drafter, settings: Settings, notes: list[str]) -> None:
        self.trials, self.drafter, self.settings, self.notes = trials, drafter, settings, notes
        self.scores: dict[str, Counts] = {}
        gold = Counter(span.label for text in trials.texts for span in text.gold or () if is_label(span.label))
        self.labels = learnable(gold, settings, len(trials.texts), notes, is_labelled=True)
        self._pack_rules = seed_faults.pack_rules_for(trials.empty.seed.rules, self.labels)
        self._splits = self._split()

    def learn(self) -> list[ProposedRule]:
        plan, trials = self._best_plan(), self.trials
        learner = self._follow(plan, trials.texts, self.drafter, trials.progress)
        trials.empty, trials.held_out = learner.proposal, learner.held_out
        trials.rare = self._rare(learner)
        if left_out := learner.proposal.left_out:
            count = f"{len(left_out)} rule{'s' * (len(left_out) > 1)}"
            self.notes.append(f"Left out {count} of the pack, as they do more harm than good on this corpus.")
        if plan is Plan.KEEP_THE_SEED:
            self.notes.append("What was learned did worse than the rules you gave, so it is left out; label more text.")
        if plan is Plan.LIST_THE_NAMES:
            self.notes.append("What was learned did worse than a dictionary, so the names are only listed.")
        if cut_words := learner.unreachable:
            self.notes.append(
                f"{len(cut_words):,} of the names start or end within a word, where no rule can: {cut_words[0]!r}."
            )
        return self._precise(learner.rules, self.settings.min_precision or 0)

    def _precise(self, rules: list[ProposedRule], least: float) -> list[ProposedRule]:
        """Where one rule goes, others get its matches, so they are measured again."""
        while least:
            learned = (rule for rule in self.trials.measured(rules) if rule.stage is not Stage.NAMES)
            if not (weak := {rule.name for rule in learned if not rule.is_accepted and (rule.precision or 1) < least}):
                break
            rules = [rule for rule in rules if rule.name not in weak]
        return rules

    def _split(self) -> list[tuple[list[CorpusText], list[CorpusText]]]:
        """Text to learn from and text to score on."""
        splits, names = [], 0
        for fold in range(FOLDS):
            others = _at_most([text for text in self.trials.texts if text.fold != fold], _MOST_LEARNED_FROM)
            held_out = _at_most([text for text in self.trials.texts if text.fold == fold], holdout.MOST_HELD_OUT)
            if held_out and names < _ENOUGH_NAMES:
                splits.append((dealt(others), held_out))
                names += sum(span.label in self.labels for text in held_out for span in text.gold or ())
        return splits

    def _best_plan(self) -> Plan:
        scores = {plan: self._score(plan) for plan in (Plan.LEARN, Plan.KEEP_THE_SEED)}
        best, dictionary = Plan.LEARN, self._score(None)
        # A pack that does most of the work is worth keeping.
        if self._pack_rules and scores[Plan.KEEP_THE_SEED].f1 < 0.9 * max(scores[best].f1, dictionary.f1):
            scores[Plan.LEARN_WITHOUT_PACKS] = self._score(Plan.LEARN_WITHOUT_PACKS)
            if scores[Plan.LEARN_WITHOUT_PACKS].f1 > scores[best].f1 + _CLEARLY_BETTER:
                best = Plan.LEARN_WITHOUT_PACKS
        if not self.settings.min_precision:  # which asks for something other than F1
            if dictionary.f1 > scores[best].f1:
                scores[Plan.LIST_THE_NAMES] = self._score(Plan.LIST_THE_NAMES)
            others = (plan for plan in (Plan.KEEP_THE_SEED, Plan.LIST_THE_NAMES) if plan in scores)
            best = max([best, *others], key=lambda plan: scores[plan].f1)
        self.scores = {SEED: scores[Plan.KEEP_THE_SEED], DICTIONARY: dictionary, RESULT: scores[best]}
        return best

    def _score(self, plan: Plan | None) -> Counts:
        """Of the plain dictionary, if there is no plan."""
        scores = Scores()
        for number, (texts, held_out) in enumerate(self._splits):

            def progress(stage: str, done: int, total: int | None, number: int = number) -> None:
                self.trials.progress("Trying out on held-out text", number, len(self._splits))

            drafter = Drafter(Decisions(), self.drafter.prefix, set(self.drafter.taken))
            if plan:
                learner = self._follow(plan, texts, drafter, progress)
                proposal = learner.proposal.with_rules(learner.rules)
                find = partial(_tagged, proposal.engine() if proposal.rules else proposal.seed_engine())
            else:
                find = partial(_looked_up, holdout.dictionary(text.document() for text in texts))
            for text in held_out:
                progress("", 0, None)
                scores.add(text.gold or (), find(text))
        return Counts.total([counts for label, counts in scores.labels.items() if label in self.labels])

    def _follow(self, plan: Plan, texts: Sequence[CorpusText], drafter: Drafter, progress: Progress) -> LabelLearner:
        learner = LabelLearner(self.trials.empty, texts, drafter, self.settings, progress)
        if plan is Plan.LIST_THE_NAMES:
            learner.list_names(self.labels, self._pack_rules)
        elif plan is not Plan.KEEP_THE_SEED:
            learner.learn(self.labels, self._pack_rules if plan is Plan.LEARN_WITHOUT_PACKS else ())
        return learner

    def _rare(self, learner: LabelLearner) -> set[str]:
        """The names that only one fold has, and such words of names."""
        folds = defaultdict[str, set[int]](set)
        for name, _, fold in mentions(self.trials.texts):
            for entry in (name, *cut(name)):
                folds[entry].add(fold)
                folds[ignoring_case(entry)].add(fold)
        return {entry for entry, own in folds.items() if len(own) == 1}


def _tagged(engine: Engine, text: CorpusText) -> Iterable[Labelled]:
    return engine.tag(text.text, pos=text.pos)


def _looked_up(dictionary: holdout.Finder, text: CorpusText) -> Iterable[Labelled]:
    return dictionary(text.document())


def _at_most(texts: list[CorpusText], characters: int) -> list[CorpusText]:
    sizes = accumulate(len(text.text) for text in texts)
    return [text for text, size in zip(texts, sizes, strict=True) if size - len(text.text) < characters]
