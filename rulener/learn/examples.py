"""A corpus as training keeps it: in folds, with the rules' finds, and with its names in tokens."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple

from rulener.corpus import Document, InputWarning, Span
from rulener.engine import Engine
from rulener.errors import InputError, RulenerError
from rulener.extras import needs_extra
from rulener.learn.holdout import folds
from rulener.learn.parameters import Tokenisation
from rulener.learn.pos import PosCounts
from rulener.learn.tags import MOST_LABELS, TokenSpan
from rulener.matching import Analysis
from rulener.progress import Progress, quietly, tracked

MOST_LABELLED = 20_000_000  # characters
MOST_RAW = 10_000_000
_LEAST_AT_SEAMS = 0.01  # With this share of names ending at a seam inside a token, a model works on pieces.
_LEAST_FOR_CLASSES = 20_000  # tokens


class TrainingExample(NamedTuple):
    passage: Document
    document: Analysis
    names: list[TokenSpan]
    spans: list[Span]
    """The same names in characters, where they may take less than their tokens."""


@dataclass
class TrainingCorpus:
    engine: Engine
    folds: list[list[TrainingExample]]
    documents: int
    from_rules: bool
    """The names are the rules' own finds."""
    unlabelled: list[Analysis]
    """The text that only adds to what is known of words."""
    classes: Mapping[str, str]
    tokens: Tokenisation
    pos: PosCounts | None

    @property
    def examples(self) -> list[TrainingExample]:
        return list(chain.from_iterable(self.folds))


def prepare(
    engine: Engine, texts: Iterable[Document], pos: PosCounts | None = None, progress: Progress = quietly
) -> TrainingCorpus:
    """Learn from the texts that have labels, and count the words of the others. If none has, learn from the rules."""
    labelled, raw = _within_limits(texts)
    # Words seen once are guessed, so that the tags are as often wrong as they will be on new text.
    tagger, matcher = pos.tagger(at_least=2) if pos else None, engine.matcher
    parts = folds(labelled or raw)
    passages = list(chain.from_iterable(parts))
    documents = []
    for passage in tracked(passages, "Running the rules", len(passages), progress):
        documents.append(document := matcher.read(passage.text, with_sentences=True))
        if tagger:
            matcher.add_pos(document, tagger.pos_tags(document))
        matcher.run(document)
    if not labelled:
        found = ([Span(e.start, e.end, e.label) for e in document.entities] for document in documents)
        passages = [replace(passage, entities=spans) for passage, spans in zip(passages, found, strict=True)]
    tokens = _tokenisation(passages, documents)
    examples = map(_example, passages, map(tokens.of, documents))
    by_fold = [[next(examples) for _ in part] for part in parts]
    unlabelled = [tokens.of(matcher.read(text.text, with_sentences=True)) for text in raw] if labelled else []
    corpus = TrainingCorpus(engine, by_fold, len(labelled or raw), not labelled, unlabelled, {}, tokens, pos)
    _check(corpus)
    every = [document.forms for document in (*(example.document for example in corpus.examples), *unlabelled)]
    if sum(map(len, every)) >= _LEAST_FOR_CLASSES:
        progress("Finding word classes", 0, None)
        with needs_extra("learn"):
            from rulener.learn.word_classes import word_classes
        corpus.classes = word_classes(every)
    return corpus


def _within_limits(texts: Iterable[Document]) -> tuple[list[Document], list[Document]]:
    labelled, raw = list[Document](), []
    labelled_size = raw_size = 0
    for text in texts:
        if text.entities is None:
            if raw_size < MOST_RAW:
                raw.append(Document(text.id, text.text[: MOST_RAW - raw_size]))
            raw_size += len(text.text)
        elif (labelled_size := labelled_size + len(text.text)) > MOST_LABELLED:
            reason = f"a model learns from at most {MOST_LABELLED:,} characters of labelled text; give fewer files"
            raise InputError(reason, text.file, text.line)
        else:
            labelled += replace(text, word_spans=None, pos=None).annotated_parts()
    if raw_size > MOST_RAW:
        warnings.warn(f"raw text after the first {MOST_RAW:,} characters is not used", InputWarning, 2)
    return labelled, raw


def _tokenisation(passages: list[Document], documents: list[Analysis]) -> Tokenisation:
    names = at_seams = 0
    for passage, document in zip(passages, documents, strict=True):
        names += len(spans := passage.entities or [])
        if inside_tokens := [span for span in spans if not _fits(span, document)]:
            pieces = document.in_pieces()
            at_seams += sum(_fits(span, pieces) for span in inside_tokens)
    return Tokenisation.PIECES if at_seams > names * _LEAST_AT_SEAMS else Tokenisation.WORDS


def _fits(span: Span, document: Analysis) -> bool:
    return document.span(*document.tokens_at(span.start, span.end)) == span[:2]


def _example(passage: Document, document: Analysis) -> TrainingExample:
    """Of names that share a token, the first and longest stays. A blank line ends a name."""
    names: list[TokenSpan] = []
    spans = []
    for span in sorted(passage.entities or (), key=lambda span: (span.start, -span.end)):
        first, after = document.tokens_at(span.start, span.end)
        if first < after and (not names or names[-1][1] <= first):
            names.append((first, next((t for t in range(first, after) if not document.forms[t]), after), span.label))
            spans.append(span)
    return TrainingExample(passage, document, names, spans)


def _check(corpus: TrainingCorpus) -> None:
    examples = corpus.examples
    labels = {label for example in examples for _, _, label in example.names}
    if not any(any(example.document.forms) for example in examples):
        raise RulenerError("the corpus is empty, so there is nothing to learn from")
    if len(labels) > MOST_LABELS:
        raise RulenerError(f"a model has at most {MOST_LABELS} labels, and this corpus has {len(labels):,}")
    if not labels and not corpus.from_rules:
        raise RulenerError("no name is labelled in the corpus; to learn from what the rules tag, add --ignore-labels")
    if not labels and corpus.engine.rules.labels:
        raise RulenerError("the corpus has no labels and the rules find nothing in it: there is nothing to learn from")
    if not labels:
        raise RulenerError("the corpus has no labels; give a labelled corpus, or rules to learn from, such as -r nl")
    lost = [(one.passage, span) for one in examples for span in set(one.passage.entities or ()) - set(one.spans)]
    if lost and not corpus.from_rules:
        passage, (start, end, _) = min(lost, key=lambda pair: (pair[0].file, pair[0].line or 0, pair[1]))
        where = ":".join(str(part) for part in (passage.file, passage.line) if part)
        reason = f"names that overlap another or share a word with one are not learned ({len(lost):,} in all)"
        warnings.warn(f"{where and where + ': '}{reason}, such as {passage.text[start:end]!r:.60}", InputWarning, 2)
