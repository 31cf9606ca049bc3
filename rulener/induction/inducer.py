"""Induction from start to end."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from threadpoolctl import threadpool_limits

from rulener.corpus.documents import Document
from rulener.corpus.scoring import Counts
from rulener.engine import Engine
from rulener.errors import RulenerError
from rulener.induction import migration
from rulener.induction.decisions import Decisions
from rulener.induction.evidence import CrossValidation
from rulener.induction.labels.gold import mark_gold
from rulener.induction.labels.seed import SeedLabels
from rulener.induction.proposal import Proposal, ProposedRule
from rulener.induction.review import Review
from rulener.induction.search.learner import RuleLearner
from rulener.induction.selection import RESULT, Selection
from rulener.induction.settings import Settings
from rulener.induction.table import TokenTable
from rulener.induction.writing import examples
from rulener.induction.writing.definitions import Let
from rulener.learn import holdout
from rulener.learn.provenance import fingerprints
from rulener.progress import Progress, quietly


class Inducer:
    """`learn`, then `finish`; a review goes between.

    `notes` gathers what the user should know. With labels, `scores` has those on held-out text.
    """

    def __init__(
        self,
        seed: Engine,
        texts: Sequence[Document],
        output: str,
        settings: Settings | None = None,
        decisions: Decisions | None = None,
        progress: Progress = quietly,
    ) -> None:
        if not texts:
            raise RulenerError("there is no text to learn from; give files or folders of text")
        self.texts, self.progress = texts, progress
        self.settings, self.decisions = settings or Settings(), decisions or Decisions()
        self.decisions.inherit(seed)
        self.notes: list[str] = []
        self.scores: dict[str, Counts] = {}
        self.is_labelled = texts[0].entities is not None
        count = len(set(map(holdout.origin, texts)))
        self.source = f"{count:,} {'labelled ' * self.is_labelled}document{'s' * (count > 1)}"
        macros = frozenset(one.name for one in self.decisions.definitions.values() if isinstance(one, Let))
        self._empty = Proposal(seed, output, stored_macros=macros)
        self._selection: Selection | None = None

    def learn(self) -> list[ProposedRule]:
        kept = {name for rule in self.decisions.rejections if rule.is_switch_off for name in rule.words}
        with threadpool_limits(1):  # sums then add up in the same order on any number of cores
            if self.is_labelled:
                table = TokenTable(self._empty.seed, holdout.folds(self.texts), self.settings.pos, self.progress)
                labels = mark_gold(table, self.settings, self.notes)
                self._selection = Selection(table, self._empty, labels, self.settings, kept, self.notes)
                self._learner = self._selection.learner
            else:
                source = SeedLabels(self._empty, self.texts, self.settings, self.progress, self.notes)
                self._learner = RuleLearner(
                    table := source.table, source.empty, source.labels, self.settings, source.threshold
                )
                self._learner.learn(kept=kept)
        migration.fill(self.decisions.definitions, table)
        self._evidence = CrossValidation(table, self.is_labelled)
        self.size = sum(rule.is_in_budget for rule in self._learner.proposal().rules)
        self._review = Review(
            self._useful(self._learner.proposal()), self._learner.budget, self.decisions, self._evidence
        )
        return self._review.rules

    def review(self, rules: list[ProposedRule]) -> Review:
        self._score(self._review.proposal)
        return self._review

    def finish(self, rules: list[ProposedRule]) -> Proposal:
        """The file as it is to be written, with the figures and the examples of just these rules."""
        proposal = examples.within_examples(self._review.proposal.with_rules(rules), self.notes)
        rules = self._evidence.measured(proposal)
        if examples.can_run_examples(engine := proposal.engine()):
            rules = [examples.with_example(rule, engine, self._evidence) for rule in rules]
        else:
            self.notes.append("There are no examples, as these rules need parts of speech to run.")
        self._score(proposal)
        if not (rules or proposal.adds_to_seed):
            self.notes.append(self._why_empty())
        hashes = sorted(set().union(*(fingerprints(one.text) for one in self._evidence.table.passages)))
        return replace(proposal, rules=rules, preface=list(self._preface()), learned_from=hashes)

    def curve(self) -> list[tuple[int, Counts]]:
        """The score on held-out text for each number of rules, before any review."""
        if not (self._selection and self.scores):
            return []
        return sorted((size, self._selection.score(one)) for size, one in self._learner.proposals())

    def _useful(self, proposal: Proposal) -> Proposal:
        """Less what breaks the seed's examples, matches nothing, is too imprecise or was rejected before."""
        least, proposal = self.settings.min_precision or 0, examples.within_examples(proposal, self.notes)
        while True:
            rules = self._evidence.measured(proposal)
            weak = [one for one in rules if one.is_in_budget and not (one.support and (one.precision or 1) >= least)]
            proposal = proposal.with_rules([rule for rule in rules if rule not in weak])
            if not any(rule.support for rule in weak):  # others would now get their matches
                break
        repeats = self.decisions.repeats(proposal, self._evidence)
        return proposal.with_rules([rule for rule in proposal.rules if rule.name not in repeats])

    def _score(self, proposal: Proposal) -> None:
        self.scores = self._selection.scores(proposal) if self._selection else {}

    def _preface(self) -> Iterator[str]:
        yield (
            f"Learned from {self.source}. The figures of a rule are for that text, each part of it tagged by lists "
            "that were made without it. The examples quote it."
        )
        if result := self.scores.get(RESULT):
            shares = (f"{100 * share:.1f}" for share in (result.precision, result.recall, result.f1))
            yield "On {:,} names held out from learning: precision {}, recall {}, F1 {}.".format(result.gold, *shares)

    def _why_empty(self) -> str:
        if self._review.rejected:
            reason = "All that was learned has been rejected in review; undo a rejection, or give more text"
        elif not self.is_labelled:
            reason = "No rule held up on this corpus; give more text" + ", or ask for less precision" * bool(
                self.settings.min_precision
            )
        elif self._selection and self._selection.is_seed_right:
            reason = "The rules you gave already agree with these labels; correct some text that they get wrong"
        else:
            reason = "No correction recurs often enough to learn from; label more documents, or write a rule for it"
        return f"{reason}."
