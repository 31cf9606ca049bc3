"""Trying a model on held-out text, to choose how far it leans on the rules and on the names that it has seen."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from math import sqrt
from typing import NamedTuple

from rulener.corpus.scoring import Counts
from rulener.learn.examples import TrainingCorpus, TrainingExample
from rulener.learn.fitting import Fit
from rulener.learn.holdout import (
    ENOUGH_NAMES,
    FEW_DOCUMENTS,
    FEWEST_DOCUMENTS,
    KEPT_FINDS,
    NO_NEW_TEXT,
    Contest,
    Entry,
    dictionary,
    origin,
)
from rulener.learn.metadata import packs_of
from rulener.learn.model import Model
from rulener.learn.parameters import CERTAIN, Biases
from rulener.learn.provenance import was_learned_from
from rulener.learn.tags import NAT
from rulener.learn.training_set import TrainingSet
from rulener.progress import Progress

RULES_ALONE = Biases(rules=CERTAIN, outside=CERTAIN)
DICTIONARY_ALONE = Biases(dictionary=CERTAIN, outside=CERTAIN)

_MOST_TOKENS_REFITTED = 400_000
_TOKENS_HELD_OUT_FOR_GOOD = 30_000
_MOST_TOKENS_IN_TRIALS = 150_000
_STEPS = [n * NAT for n in (1, 2, 3, 5)]
_FEW_NAMES = [3000, 1000, 300, 100]  # Below each of these, the pack gets the next step to begin with.
_CLOSE = 0.9  # of the model's F1, from which another way of finding names is worth a trial
_CONTRADICTED = 0.75  # A pack that scores less than this share of the model's F1 may be of no use to it.


class Split(NamedTuple):
    train: list[TrainingExample]
    held_out: list[TrainingExample]


@dataclass
class ModelChoice:
    """The best way found to use the labels, and the scores on held-out text."""

    ignores_pack: bool
    biases: Biases
    model: Counts
    rules: Counts
    dictionary: Counts
    final_fit: Fit | None
    """So little was held out that the trial's weights are the ones to keep."""
    notes: Sequence[str] = ()
    """What the user should know of these scores. They are all zero if no text was new to the rules."""


def expected_biases(corpus: TrainingCorpus) -> Biases:
    """The fewer names there are, the more a model leans on its pack."""
    if corpus.from_rules or not packs_of(corpus.engine.rules):
        return Biases()
    names = _names(corpus.examples)
    return Biases(rules=max((step for step, few in zip(_STEPS, _FEW_NAMES, strict=True) if names < few), default=0))


def choose(corpus: TrainingCorpus, fit: Callable[[TrainingSet], Fit], progress: Progress) -> ModelChoice | None:
    """None if the corpus is too small to hold anything out."""
    is_large = _tokens(corpus.examples) > _MOST_TOKENS_REFITTED
    splits = _splits(corpus, is_large)
    if not splits:
        return None
    held_out = _HeldOut(corpus, splits, progress)
    fits = [fit(TrainingSet(corpus, split.train)) for split in splits]
    has_pack, contest = bool(fits[0].training_set.metadata.packs), held_out.contest
    biases, entry = held_out.best([one.model() for one in fits], expected_biases(corpus), with_pack=has_pack)
    ignores_pack, notes, f1 = False, [], contest.counts(entry).f1
    if len({origin(example.passage) for example in corpus.examples}) < FEWEST_DOCUMENTS:
        notes.append(FEW_DOCUMENTS)
    if has_pack and held_out.rules and not contest.beats(entry, held_out.rules) and not biases.adds_nothing:
        biases = Biases(rules=CERTAIN)
        entry = held_out.entry([one.model() for one in fits], biases)
        if contest.counts(entry).f1 < contest.counts(held_out.rules).f1:
            biases, entry = RULES_ALONE, held_out.rules
        notes.append(KEPT_FINDS)
    elif has_pack and not is_large and contest.counts(held_out.rules).f1 < _CONTRADICTED * f1:
        models = [fit(TrainingSet(corpus, split.train, ignores_pack=True)).model() for split in splits]
        if contest.counts((without := held_out.best(models, Biases(), with_pack=False))[1]).f1 >= f1:
            ignores_pack, (biases, entry) = True, without
    is_seen = was_learned_from(corpus.engine, (example.passage for example in corpus.examples))
    scores = [
        contest.counts(one, lambda passage: not is_seen(passage))
        for one in (entry, held_out.rules, held_out.dictionary)
    ]
    notes += [] if scores[0].gold else [NO_NEW_TEXT]
    return ModelChoice(ignores_pack, biases, scores[0], scores[1], scores[2], fits[0] if is_large else None, notes)


def _tokens(examples: Iterable[TrainingExample]) -> int:
    return sum(len(example.document.forms) for example in examples)


def _names(examples: Iterable[TrainingExample]) -> int:
    return sum(len(example.names) for example in examples)


def _splits(corpus: TrainingCorpus, is_large: bool) -> list[Split]:
    """One fold is held out, or each in turn while there are too few names to go by."""
    splits: list[Split] = []
    for fold in reversed(corpus.folds):
        others = list(chain.from_iterable(other for other in corpus.folds if other is not fold))
        if is_large:
            step = _tokens(fold) // _TOKENS_HELD_OUT_FOR_GOOD + 1
            fold, others = fold[::step], others + [example for at, example in enumerate(fold) if at % step]
        if _names(fold) and _names(others):
            splits.append(Split(others, fold))
            has_enough = sum(_names(split.held_out) for split in splits) >= ENOUGH_NAMES
            if has_enough or len(splits) * _tokens(others) > _MOST_TOKENS_IN_TRIALS:
                break
    return splits


class _HeldOut:
    def __init__(self, corpus: TrainingCorpus, splits: list[Split], progress: Progress) -> None:
        self._matcher, self._splits, self._progress = corpus.engine.matcher, splits, progress
        labels = {label for example in corpus.examples for _, _, label in example.names}
        self.contest = contest = Contest([[one.passage for one in split.held_out] for split in splits], labels)
        self.rules = contest.entry(one.document.entities for split in splits for one in split.held_out)
        self.dictionary = contest.entry_of(dictionary(one.passage for one in split.train) for split in splits)

    def entry(self, models: Sequence[Model], biases: Biases) -> Entry:
        for model in models:
            model.tagger(self._matcher).biases = biases
        pairs = ((model, one) for model, split in zip(models, self._splits, strict=True) for one in split.held_out)
        return self.contest.entry(model.complete(one.document, self._matcher) for model, one in pairs)

    def best(self, models: Sequence[Model], expected: Biases, with_pack: bool) -> tuple[Biases, Entry]:
        """Of the biases that do no worse than the rules or the dictionary, the best.

        Others than the expected ones must gain more than chance would give them: a standard error.
        """
        rules, names = self.contest.counts(self.rules), self.contest.counts(self.dictionary)
        entries: dict[Biases, Entry] = {}
        merit: dict[Biases, tuple[bool, float]] = {}

        def best_with(candidates: Iterable[Biases]) -> Biases:
            for biases in (one for one in candidates if one not in entries):
                self._progress("Scoring on held-out text", len(entries), None)
                entries[biases] = self.entry(models, biases)
                own = self.contest.counts(entries[biases])
                error = sqrt(len(entries[biases] ^ entries[expected])) / (own.found + own.gold)
                merit[biases] = own.f1 >= max(rules.f1, names.f1), own.f1 - error
            return max(merit, key=merit.__getitem__)

        best = best_with([expected, *(Biases(rules=step) for step in reversed(_STEPS) if with_pack), Biases()])
        best = best_with(best._replace(outside=-step) for step in _STEPS[:2])
        if names.correct and names.f1 > _CLOSE * self.contest.counts(entries[best]).f1:
            best = best_with([*(best._replace(dictionary=step) for step in _STEPS[1::2]), DICTIONARY_ALONE])
        if rules.correct and rules.f1 > _CLOSE * self.contest.counts(entries[best]).f1:
            best = best_with([RULES_ALONE])
        return best, entries[best]
