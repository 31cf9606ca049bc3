"""Running drafts on text. All of this happens in a `StoppableProcess`."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from rulener.corpus import Span
from rulener.corpus.labels import labels_of
from rulener.engine import Engine
from rulener.errors import Place, RuleError
from rulener.inspection.examples import run_examples
from rulener.inspection.search import Search
from rulener.inspection.warnings import find_warnings, lists_in_labels
from rulener.language.files import Files
from rulener.progress import Progress
from rulener.text.values import written_values
from rulener.workbench import questions
from rulener.workbench.drafts import Draft, LoadOptions
from rulener.workbench.edits import example_of
from rulener.workbench.views import Json, label_view, mark_view, place_view

_ENGINES_KEPT = 2  # the rules as edited, and as saved


class FoundSpan(NamedTuple):
    start: int
    end: int
    label: str
    rule: str
    is_fact: bool


class DraftRunner:
    def __init__(self, options: LoadOptions, progress: Progress) -> None:
        self._options = options
        self._engines: dict[Draft, Engine] = {}
        self._files = Files()  # of the latest draft, also if it did not load
        self._search = lru_cache(1)(lambda draft, pattern: Search(pattern, options.source(draft), options.load))

    def check(self, draft: Draft, text: str, shift: int) -> Json:
        """What is wrong with a draft, and its marks in a text. One that cannot be run has no `marks`."""
        try:
            engine = self._engine(draft)
            marks, outcomes = self.marks(draft, text, shift), run_examples(engine).outcomes
        except RuleError as error:
            problems = [_problem("error", one.reason, one.place) for one in error.errors]
            return {"problems": problems, "files": [*self._files.texts]}
        failed = [one for one in outcomes if not one.passed]
        problems = [_problem("example", "; ".join(one.differences), one.example.place) for one in failed]
        problems += [_problem("warning", one.reason, one.place) for one in find_warnings(engine.rules, engine.source)]
        return {
            "problems": problems,
            "files": [*self._files.texts],
            "marks": marks,
            "examples": len(outcomes),
            "labels": list(map(label_view, sorted(labels_of(engine)))),
            "lists": [*_lists(engine)],
        }

    def _engine(self, draft: Draft) -> Engine:
        if draft not in self._engines:
            source = self._options.source(draft)
            self._files = source.files
            self._engines[draft] = self._options.load(source)
        self._engines[draft] = engine = self._engines.pop(draft)
        if len(self._engines) > _ENGINES_KEPT:
            del self._engines[next(iter(self._engines))]
        self._files = engine.source.files
        return engine

    def marks(self, draft: Draft, text: str, shift: int) -> list[Json]:
        found = self._engine(draft).tag(text)
        return [mark_view(one, shift) for one in (*found, *found.facts)]

    def spans(self, draft: Draft, texts: Sequence[str]) -> list[list[FoundSpan]]:
        return [
            [
                FoundSpan(one.start, one.end, one.label, one.rule, is_fact)
                for is_fact, some in ((False, found), (True, found.facts))
                for one in some
            ]
            for found in map(self._engine(draft).tag, texts)
        ]

    def matches(self, draft: Draft, pattern: str, texts: Sequence[str]) -> list[list[tuple[int, int, str]]]:
        search = self._search(draft, pattern)
        return [[(start, end, written_values(values)) for start, end, values in search.matches(one)] for one in texts]

    def answer(self, draft: Draft, text: str, span: Span, shown: list[Span]) -> Json:
        return questions.answer(self._engine(draft), text, span, shown)

    def example(self, draft: Draft, text: str, span: Span) -> str:
        return example_of(self._engine(draft), text, span)


def _problem(kind: str, message: str, place: Place) -> Json:
    return {"kind": kind, "message": message, "place": place_view(place)}


def _lists(engine: Engine) -> Iterator[Json]:
    """The lists that a name can be added to, each with a label that it leads to."""
    own = (rule for rule in engine.rules.rules.values() if rule.pack is None and not (rule.is_veto or rule.fact))
    labels = {name: label for rule in own for name, label in lists_in_labels(rule.pattern)}
    for name, names in engine.rules.lists.items():
        if not names.memories:
            yield {"name": name, "isOwn": names.pack is None, **label_view(labels.get(name, ""))}
