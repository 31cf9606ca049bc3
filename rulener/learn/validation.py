"""Trying a model on held-out text, to choose how far it leans on the rules and on the names that it has seen."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from math import sqrt
from typing import NamedTuple

from rulener.corpus.scoring import Counts
from rulener.learn.examples import TrainingCorpus, TrainingExample
from rulener.learn.fitting import Fit
from rulener.learn.holdout import dictionary
from rulener.learn.metadata import packs_of
from rulener.learn.model import Model
from rulener.learn.parameters import CERTAIN, Biases
from rulener.learn.tags import NAT
from rulener.learn.training_set import TrainingSet
from rulener.progress import Progress
from rulener.text.words import Labelled

RULES_ALONE = Biases(rules=CERTAIN, outside=CERTAIN)
DICTIONARY_ALONE = Biases(dictionary=CERTAIN, outside=CERTAIN)

_ENOUGH_NAMES = 400
_MOST_TOKENS_REFITTED = 400_000
_TOKENS_HELD_OUT_FOR_GOOD = 30_000
_MOST_TOKENS_IN_TRIALS = 150_000
_STEPS = [n * NAT for n in (1, 2, 3, 5)]
_FEW_NAMES = [3000, 1000, 300, 100]  # Below each of these, the pack gets the next step to begin with.
_CONTRADICTED = 0.75  # A pack that scores less than this share of the model's F1 may be of no use to it.

_Found = set[tuple[int, int, int, str]]
"""For each entity, the number of its passage, its start, its end and its label."""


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
    metadata = fits[0].training_set.metadata
    biases, counts = held_out.best(
        [one.model() for one in fits], expected_biases(corpus), with_pack=bool(metadata.packs)
    )
    ignores_pack = False
    if metadata.packs and not is_large and held_out.rules.f1 < _CONTRADICTED * counts.f1:
        models = [fit(TrainingSet(corpus, split.train, ignores_pack=True)).model() for split in splits]
        if (without := held_out.best(models, Biases(), with_pack=False))[1].f1 >= counts.f1:
            ignores_pack, (biases, counts) = True, without
    return ModelChoice(ignores_pack, biases, counts, held_out.rules, held_out.dictionary, fits[0] if is_large else None)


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
            has_enough = sum(_names(split.held_out) for split in splits) >= _ENOUGH_NAMES
            if has_enough or len(splits) * _tokens(others) > _MOST_TOKENS_IN_TRIALS:
                break
    return splits


class _HeldOut:
    def __init__(self, corpus: TrainingCorpus, splits: list[Split], progress: Progress) -> None:
        self._matcher, self._splits, self._progress = corpus.engine.matcher, splits, progress
        self._labels = {label for example in corpus.examples for _, _, label in example.names}
        self._gold = self._found(lambda _, example: example.passage.entities or ())
        dictionaries = [dictionary(example.passage for example in split.train) for split in splits]
        self.rules = self._counts(self._found(lambda _, example: example.document.entities))
        self.dictionary = self._counts(self._found(lambda at, example: dictionaries[at](example.passage)))

    def _found(self, find: Callable[[int, TrainingExample], Iterable[Labelled]]) -> _Found:
        examples = ((at, example) for at, split in enumerate(self._splits) for example in split.held_out)
        return {
            (number, entity.start, entity.end, entity.label)
            for number, (at, example) in enumerate(examples)
            for entity in find(at, example)
            if entity.label in self._labels
        }

    def _counts(self, found: _Found) -> Counts:
        return Counts(len(found & self._gold), len(found), len(self._gold))

    def best(self, models: Sequence[Model], expected: Biases, with_pack: bool) -> tuple[Biases, Counts]:
        """Of the biases that do no worse than the rules or the dictionary, the best.

        Others than the expected ones must gain more than chance would give them: a standard error.
        """
        counts: dict[Biases, Counts] = {}
        found_with: dict[Biases, _Found] = {}
        merit: dict[Biases, tuple[bool, float]] = {}

        def best_with(candidates: Iterable[Biases]) -> Biases:
            for biases in (one for one in candidates if one not in counts):
                self._progress("Scoring on held-out text", len(counts), None)
                for model in models:
                    model.tagger(self._matcher).biases = biases
                found = self._found(lambda at, example: models[at].complete(example.document, self._matcher))
                counts[biases] = own = self._counts(found)
                found_with[biases] = found
                error = sqrt(len(found ^ found_with[expected])) / (own.found + own.gold)
                merit[biases] = own.f1 >= max(self.rules.f1, self.dictionary.f1), own.f1 - error
            return max(merit, key=merit.__getitem__)

        best = best_with([expected, *(Biases(rules=step) for step in reversed(_STEPS) if with_pack), Biases()])
        best = best_with(best._replace(outside=-step) for step in _STEPS[:2])
        if self.dictionary.correct and self.dictionary.f1 > 0.9 * counts[best].f1:
            best = best_with([*(best._replace(dictionary=step) for step in _STEPS[1::2]), DICTIONARY_ALONE])
        if self.rules.correct and self.rules.f1 > 0.9 * counts[best].f1:
            best = best_with([RULES_ALONE])
        return best, counts[best]
