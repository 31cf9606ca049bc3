"""Induction from start to end."""

from collections.abc import Sequence

from threadpoolctl import threadpool_limits

from rulener.engine import Engine
from rulener.induction import pruning
from rulener.induction.bootstrapping import Bootstrapper
from rulener.induction.corpus_stats import survey
from rulener.induction.decisions import Decisions
from rulener.induction.drafting import Drafter
from rulener.induction.proposal import Proposal, ProposedRule
from rulener.induction.settings import Settings
from rulener.induction.supervised import Supervised
from rulener.induction.texts import CorpusText, sample_of
from rulener.induction.trials import Trials
from rulener.progress import Progress, quietly, tracked


class Inducer:
    """`learn`, then `finish`; a review goes between. `notes` gathers what the user should know."""

    def __init__(
        self,
        seed: Engine,
        texts: Sequence[CorpusText],
        output: str,
        settings: Settings | None = None,
        decisions: Decisions | None = None,
        progress: Progress = quietly,
    ) -> None:
        self.settings = settings or Settings()
        self.notes: list[str] = []
        sample = sample_of(texts)
        counted = survey(seed, tracked(sample, "Counting words", len(sample), progress))
        self.empty = Proposal(seed, output, counted, self.settings.pos)
        self.trials = Trials(self.empty, texts, progress)
        self.is_labelled = self.trials.is_labelled
        taken = {*seed.rules.rules, *seed.rules.lists}
        self.drafter = Drafter(decisions or Decisions(), self.empty.prefix, taken)

    def learn(self) -> list[ProposedRule]:
        learner = Supervised if self.is_labelled else Bootstrapper
        with threadpool_limits(1):  # sums then add up in the same order on any number of cores
            rules = learner(self.trials, self.drafter, self.settings, self.notes).learn()
        return rules + [rule for rule in self.drafter.accepted if all(rule.name != other.name for other in rules)]

    def finish(self, rules: list[ProposedRule]) -> Proposal:
        return pruning.finish(self.trials, rules, self.notes)
