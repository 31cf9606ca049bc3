"""From a corpus to a model."""

from collections.abc import Iterable
from importlib import import_module
from itertools import chain
from typing import NamedTuple

from rulener.corpus import Document
from rulener.engine import Engine
from rulener.errors import InputError, RulenerError
from rulener.extras import needs_extra
from rulener.learn.examples import TrainingCorpus, prepare
from rulener.learn.fitting import fit
from rulener.learn.learners import DEFAULT_SELECTION, Learner
from rulener.learn.model import Model
from rulener.learn.parameters import CERTAIN, Biases
from rulener.learn.pos import PosCounts
from rulener.learn.training_set import TrainingSet
from rulener.learn.validation import ModelChoice, choose, expected_biases
from rulener.progress import Progress, quietly


class Trained(NamedTuple):
    model: Model
    choice: ModelChoice | None
    """None for raw text, and for a corpus that is too small to hold anything out."""


def require_extra() -> None:
    with needs_extra("learn"):
        import_module("sklearn")


def count_pos(engine: Engine, texts: Iterable[Document]) -> PosCounts:
    counts, file = PosCounts(), None
    for text in texts:
        file = text.file
        if text.pos and text.word_spans:
            words = zip(chain.from_iterable(text.word_spans), chain.from_iterable(text.pos), strict=True)
            counts.add(engine.matcher.read(text.text), ((start, end, tag) for (start, end), tag in words))
    if not counts.tags:
        reason = "no parts of speech to learn from; give CoNLL-U, or columns of word, part of speech and label"
        raise InputError(reason, file) if file else RulenerError(reason)
    return counts


def train_on(
    corpus: TrainingCorpus, learner: Learner, select: int = DEFAULT_SELECTION, progress: Progress = quietly
) -> Trained:
    """Try the model on held-out text, and then train it on all."""
    choice = None if corpus.from_rules else choose(corpus, lambda some: fit(some, learner, select, progress), progress)
    if choice is None:
        biases = Biases(rules=CERTAIN if expected_biases(corpus).rules else 0)
        return Trained(fit(TrainingSet(corpus, corpus.examples), learner, select, progress).model(biases), None)
    final = choice.final_fit or fit(
        TrainingSet(corpus, corpus.examples, choice.ignores_pack), learner, select, progress
    )
    return Trained(final.model(choice.biases), choice)


def train(
    engine: Engine,
    texts: Iterable[Document],
    learner: Learner = Learner.CRF,
    pos_texts: Iterable[Document] | None = None,
    select: int = DEFAULT_SELECTION,
) -> Model:
    """All the steps, without progress."""
    pos = None if pos_texts is None else count_pos(engine, pos_texts)
    return train_on(prepare(engine, texts, pos), learner, select).model
