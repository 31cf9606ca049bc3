"""The engine that programs use."""

from collections.abc import Generator, Iterable, Sequence
from datetime import date
from itertools import repeat
from typing import TYPE_CHECKING, Any, Protocol

from rulener.collector import CollectorPaused
from rulener.coreference.document import link_mentions
from rulener.coreference.names import NameReader
from rulener.coreference.vocabulary import PackWords
from rulener.entity import Entities, Entity, in_order
from rulener.errors import RuleError
from rulener.language.resolve import Source, resolve
from rulener.matching import Analysis, Matcher, PhaseTrace, TaggedSpan
from rulener.text.words import iob2_tags, running_text

if TYPE_CHECKING:
    from concurrent.futures import Executor

_LONG_TEXT = 1000


class Fallback(Protocol):
    """A statistical model that runs after the rules. It must be picklable and safe to share between threads."""

    def pos_tags(self, document: Analysis) -> list[str | None] | None:
        """A part of speech for each token, or None if the model has no tagger."""

    def complete(self, document: Analysis, matcher: Matcher) -> list[Entity]:
        """The final entities, by start, of a document that the rules have been through."""


def _spans(given: Iterable[TaggedSpan | Entity], text: str, argument: str) -> list[TaggedSpan]:
    spans = [(one.start, one.end, one.label) if isinstance(one, Entity) else one for one in given]
    for span in spans:
        if isinstance(span, str) or len(span) != 3:
            raise TypeError(f"{argument}= takes (start, end, tag) spans of the text, not {span!r}")
        if not 0 <= span[0] <= span[1] <= len(text):
            raise ValueError(f"{span!r} in {argument}= does not lie in the text, which has {len(text)} characters")
    return spans


def _iso_day(today: date | str) -> str:
    try:
        return date.isoformat(date.fromisoformat(today) if isinstance(today, str) else today)
    except (TypeError, ValueError) as error:
        raise type(error)(f"today= takes a date, or a day written as 2031-03-01, not {today!r}") from None


class Engine:
    """Finds entities by a rule set. Get one from `rulener.load` or `rulener.compile`."""

    def __init__(self, source: Source, hard_lines: bool = False, model: Fallback | None = None) -> None:
        self.source, self.hard_lines, self.model = source, hard_lines, model
        with CollectorPaused():
            self.rules = resolve(source)
            if errors := self.rules.errors:
                raise RuleError(errors[0].reason, errors[0].place, errors[1:])
            source.files.frozen = True
            self.matcher = Matcher(self.rules, hard_lines)
        self.name_reader = NameReader(PackWords(self.rules))

    def tag(
        self,
        text: str,
        *,
        pos: Iterable[TaggedSpan] | None = None,
        entities: Iterable[TaggedSpan | Entity] = (),
        today: date | str | None = None,
    ) -> Entities:
        """The entities in one document, by start. The list has the document's `facts` too.

        `pos` and `entities` are `(start, end, tag)` spans from another tool, for the rules to build on.
        `today` is the day that the rules' expressions count from.
        """
        if isinstance(text, str) and len(text) > _LONG_TEXT:
            with CollectorPaused():
                return self._tag(text, pos, entities, today)
        return self._tag(text, pos, entities, today)

    def _tag(
        self,
        text: str,
        pos: Iterable[TaggedSpan] | None,
        entities: Iterable[TaggedSpan | Entity],
        today: date | str | None,
    ) -> Entities:
        has_only_rules = self.model is None and pos is None and not entities and isinstance(text, str)
        stretches = self.matcher.prefilter.stretches(text) if has_only_rules else None
        if stretches == [] and today is None:
            found = Entities()
            found._text = text
            return found
        document = self.analyse(text, pos=pos, entities=entities, today=today, stretches=stretches)
        found = Entities(self.model.complete(document, self.matcher) if self.model else document.entities)
        found._text = text
        if document.facts:
            found._facts = in_order(document.facts)
        link_mentions(found, text, self.name_reader)
        return found

    def tag_many(
        self,
        texts: Iterable[str],
        workers: int | None = None,
        *,
        executor: "Executor | None" = None,
        today: date | str | None = None,
    ) -> Generator[Entities, None, None]:
        """The entities of each text: lazily, in order, and in bounded memory.

        `workers` above 1 starts that many processes, which end with the iterator. An `executor` is used instead, and
        left open; `workers` then says how many tasks it runs at once.
        """
        if isinstance(texts, str | bytes):
            raise TypeError("tag_many takes an iterable of texts; for one text, use tag")
        if workers is not None and (not hasattr(workers, "__index__") or workers < 1):
            raise ValueError(f"workers must be a whole number, 1 or more, not {workers!r}")
        day = None if today is None else _iso_day(today)
        if executor is None and workers in (None, 1):
            return (self.tag(text, today=day) for text in texts)
        from rulener.parallel.batches import pool_for  # imported late, to keep start-up short
        from rulener.parallel.texts import tag_texts

        return tag_texts(self, iter(texts), pool_for(self, workers, executor), day)

    def tag_words(
        self, sentences: Iterable[Sequence[str]], pos: Iterable[Sequence[str]] | None = None
    ) -> list[list[str]]:
        """IOB2 tags, one list a sentence, for one document that is already cut into words."""
        sentences = [words if isinstance(words, str) else list(words) for words in sentences]
        if any(isinstance(words, str) or not all(map(isinstance, words, repeat(str))) for words in sentences):
            raise TypeError("tag_words takes a list of sentences, each a list of words that are strings")
        text, spans = running_text(sentences)
        tagged = None
        if pos is not None:
            pos = list(map(list, pos))
            if list(map(len, pos)) != list(map(len, sentences)):
                raise ValueError("pos must have one tag for each word")
            tagged = [(*span, tag) for pair in zip(spans, pos, strict=True) for span, tag in zip(*pair, strict=True)]
        return iob2_tags(spans, self.tag(text, pos=tagged))

    def analyse(
        self,
        text: str,
        *,
        pos: Iterable[TaggedSpan] | None = None,
        entities: Iterable[TaggedSpan | Entity] = (),
        today: date | str | None = None,
        traces: list[PhaseTrace] | None = None,
        with_sentences: bool = False,
        stretches: list[int] | None = None,
    ) -> Analysis:
        """The document after the rules and before the model. For rulener's own tools: its shape may change."""
        if not isinstance(text, str):
            raise TypeError(f"the text must be a str, not {type(text).__name__}")
        matcher = self.matcher
        day = self.source.today if today is None else _iso_day(today)
        document = matcher.read(text, with_sentences or self.model is not None, day, stretches)
        if pos is not None:
            tags: list[str | None] = [None] * len(document.forms)
            for start, end, tag in _spans(pos, text, "pos"):
                first, after = document.tokens_at(start, end)
                tags[first:after] = [earlier or tag for earlier in tags[first:after]]
            matcher.add_pos(document, tags)
        elif self.model and (guessed := self.model.pos_tags(document)) is not None:
            matcher.add_pos(document, guessed)
        if given := entities and list(entities):
            matcher.add_entities(document, self._declared(_spans(given, text, "entities")))
            values = {(one.start, one.end, one.label): one.values for one in given if isinstance(one, Entity)}
            for entity in document.entities if values else ():
                entity.values.update(values.get((entity.start, entity.end, entity.label), ()))
        matcher.run(document, traces)
        return document

    def _declared(self, entities: list[TaggedSpan]) -> list[TaggedSpan]:
        if undeclared := sorted({label for _, _, label in entities}.difference(self.rules.given_labels)):
            raise ValueError(f"to pass in entities, load the rules with given_labels={undeclared}")
        return entities

    def __repr__(self) -> str:
        return f"<rulener.Engine {self.source.file}: {len(self.rules.rules)} rules, {len(self.rules.lists)} lists>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Engine, (self.source, self.hard_lines, self.model)
