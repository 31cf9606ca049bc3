"""From a corpus to a model."""

import warnings
from collections.abc import Iterable
from dataclasses import asdict
from importlib import import_module
from itertools import chain
from typing import Any

from rulener.corpus import Document as Text
from rulener.corpus import InputWarning
from rulener.engine import Engine
from rulener.errors import InputError, RulenerError
from rulener.extras import needs_extra
from rulener.learn import storage
from rulener.learn.learners import DEFAULT_SELECTION, Learner
from rulener.learn.metadata import Metadata
from rulener.learn.model import METADATA_PART, NAMES_PART, POS_PART, Model
from rulener.learn.pos import PosCounts
from rulener.learn.storage import Parts, to_json
from rulener.learn.tags import MOST_LABELS, TokenSpan
from rulener.learn.training_set import TrainingExample, TrainingSet
from rulener.matching import Analysis
from rulener.progress import Progress, quietly

MOST_LABELLED = 20_000_000  # characters
MOST_RAW = 10_000_000
_LEAST_ODDS = 0.005


def count_pos(engine: Engine, texts: Iterable[Text]) -> PosCounts:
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


def prepare(engine: Engine, texts: Iterable[Text], pos: PosCounts | None = None) -> TrainingSet:
    """Learn from the texts that have labels, and count the words of the others. If none has, learn from the rules."""
    # Words seen once are guessed, so that the tags are as often wrong as they will be on new text.
    tagger = pos.tagger(at_least=2) if pos else None
    labelled: list[TrainingExample] = []
    raw: list[TrainingExample] = []
    labelled_size = raw_size = 0

    def analysed(text: str) -> Analysis:
        document = engine.matcher.read(text, with_sentences=True)
        if tagger:
            engine.matcher.add_pos(document, tagger.pos_tags(document))
        engine.matcher.run(document)
        return document

    for text in texts:
        if text.entities is None:
            if raw_size < MOST_RAW:
                document = analysed(text.text[: MOST_RAW - raw_size])
                raw.append(
                    TrainingExample(document, sorted((*one[:2], one.entity.label) for one in document.found.values()))
                )
            raw_size += len(text.text)
        elif (labelled_size := labelled_size + len(text.text)) > MOST_LABELLED:
            reason = f"a model learns from at most {MOST_LABELLED:,} characters of labelled text; give fewer files"
            raise InputError(reason, text.file, text.line)
        else:
            labelled.append(TrainingExample(document := analysed(text.text), _names(document, text)))
    if raw_size > MOST_RAW:
        warnings.warn(f"raw text after the first {MOST_RAW:,} characters is not used", InputWarning, 2)
    _check(engine, labelled, raw)
    unlabelled = [document for document, _ in raw] if labelled else []
    return TrainingSet(engine, labelled or raw, not labelled, pos is not None, unlabelled)


def _names(document: Analysis, text: Text) -> list[TokenSpan]:
    """The gold in whole tokens. Of names that overlap, the first and longest stays; a blank line ends a name."""
    names: list[TokenSpan] = []
    for start, end, label in sorted(text.entities or (), key=lambda span: (span.start, -span.end)):
        first, after = document.tokens_at(start, end)
        if first < after and (not names or names[-1][1] <= first):
            names.append((first, next((t for t in range(first, after) if not document.forms[t]), after), label))
    return names


def _check(engine: Engine, labelled: list[TrainingExample], raw: list[TrainingExample]) -> None:
    labels = {label for _, names in labelled or raw for _, _, label in names}
    if not any(any(document.forms) for document, _ in labelled + raw):
        raise RulenerError("the corpus is empty, so there is nothing to learn from")
    if len(labels) > MOST_LABELS:
        raise RulenerError(f"a model has at most {MOST_LABELS} labels, and this corpus has {len(labels):,}")
    if labels:
        return
    if labelled:
        raise RulenerError("no name is labelled in the corpus; to learn from what the rules tag, add --ignore-labels")
    if engine.rules.labels:
        raise RulenerError("the corpus has no labels and the rules find nothing in it: there is nothing to learn from")
    raise RulenerError("the corpus has no labels; give a labelled corpus, or rules to learn from, such as -r nl")


def require_extra(learner: Learner) -> None:
    with needs_extra("learn"):
        import_module("pycrfsuite" if learner is Learner.CRF else "sklearn")


def fit(
    training_set: TrainingSet, learner: Learner, select: int = DEFAULT_SELECTION, progress: Progress = quietly
) -> tuple[dict[str, Any], Parts]:
    """The learner's weights: what goes into JSON, and arrays."""
    require_extra(learner)
    if learner is Learner.CRF:
        from rulener.learn.fit_crf import fit_crf

        return fit_crf(training_set, progress), {}
    from rulener.learn.fit_classifiers import FeatureMatrix

    return FeatureMatrix(training_set, select, progress).fit(learner.members)


def assemble(
    training_set: TrainingSet, learner: Learner, fitted: tuple[dict[str, Any], Parts], pos: PosCounts | None
) -> Model:
    weights, arrays = fitted
    odds = min(1.0, max(_LEAST_ODDS, (1 / training_set.coverage - 1) ** 2)) if training_set.from_rules else 1.0
    names = {
        "learner": learner.value,
        "labels": training_set.labels,
        "from_rules": training_set.from_rules,
        # Rules that tag nearly every name-like word mostly have a reason for leaving the others.
        "odds": odds,
        **asdict(training_set.candidates),
        "words": training_set.vocabulary.table(),
        "weights": weights,
    }
    return _model(training_set.metadata, pos, {NAMES_PART: to_json(names), **arrays})


def pos_model(pos: PosCounts) -> Model:
    """A model that only gives parts of speech."""
    return _model(Metadata([], [], [], []), pos, {})


def _model(metadata: Metadata, pos: PosCounts | None, parts: Parts) -> Model:
    tagger = {POS_PART: to_json(pos.tagger().to_plain())} if pos else {}
    return Model(storage.write({METADATA_PART: to_json(asdict(metadata)), **tagger, **parts}))


def train(
    engine: Engine,
    texts: Iterable[Text],
    learner: Learner = Learner.CRF,
    pos_texts: Iterable[Text] | None = None,
    select: int = DEFAULT_SELECTION,
) -> Model:
    """All the steps, without progress."""
    pos = None if pos_texts is None else count_pos(engine, pos_texts)
    training_set = prepare(engine, texts, pos)
    return assemble(training_set, learner, fit(training_set, learner, select), pos)
