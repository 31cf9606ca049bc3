"""Induction from start to end."""

from collections.abc import Sequence

from threadpoolctl import threadpool_limits

from rulener.corpus.scoring import Counts
from rulener.engine import Engine
from rulener.induction import pruning
from rulener.induction.corpus_stats import gather_stats
from rulener.induction.decisions import Decisions
from rulener.induction.drafting import Drafter
from rulener.induction.labelled.supervised import Supervised
from rulener.induction.labelled.trials import LabelledTrials
from rulener.induction.proposal import Proposal, ProposedRule
from rulener.induction.raw.bootstrapping import Bootstrapper
from rulener.induction.review import Review
from rulener.induction.settings import Settings
from rulener.induction.texts import CorpusText, dealt, sample_of
from rulener.induction.trials import Trials
from rulener.progress import Progress, quietly, tracked


class Inducer:
    """`learn`, then `finish`; a review goes between.

    `notes` gathers what the user should know. With labels, `scores` has those on held-out text.
    """

    def __init__(
        self,
        seed: Engine,
        texts: Sequence[CorpusText],
        output: str,
        settings: Settings | None = None,
        decisions: Decisions | None = None,
        progress: Progress = quietly,
    ) -> None:
        self.settings, self.decisions = settings or Settings(), decisions or Decisions()
        self.notes: list[str] = []
        self.scores: dict[str, Counts] = {}
        sample = sample_of(texts)
        counted = gather_stats(seed, tracked(sample, "Counting words", len(sample), progress))
        empty = Proposal(seed, output, counted, self.settings.pos)
        stored = (one for key, one in self.decisions.definitions.items() if key not in empty.definitions)
        empty.define(*(one for one in stored if one.name not in (*seed.rules.lists, *seed.rules.macros)))
        self.is_labelled = any(text.gold for text in texts)
        self.trials = (
            LabelledTrials(empty, dealt(texts), progress) if self.is_labelled else Trials(empty, texts, progress)
        )
        self.drafter = Drafter(self.decisions, empty.prefix, {*seed.rules.rules, *seed.rules.lists})

    def learn(self) -> list[ProposedRule]:
        with threadpool_limits(1):  # sums then add up in the same order on any number of cores
            if isinstance(self.trials, LabelledTrials):
                supervised = Supervised(self.trials, self.drafter, self.settings, self.notes)
                rules, self.scores = supervised.learn(), supervised.scores
            else:
                rules = Bootstrapper(self.trials, self.drafter, self.settings, self.notes).learn()
        return rules + [rule for rule in self.drafter.accepted if all(rule.name != other.name for other in rules)]

    def review(self, rules: list[ProposedRule]) -> Review:
        return Review(self.trials, self.decisions, rules, self.notes)

    def finish(self, rules: list[ProposedRule]) -> Proposal:
        return pruning.finish(self.trials, rules, self.notes)
