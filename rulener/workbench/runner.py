"""Running drafts on text. All of this happens in a `StoppableProcess`."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal

from rulener.corpus import Span
from rulener.corpus.labels import labels_of
from rulener.engine import Engine
from rulener.errors import Place, RuleError, RulenerError
from rulener.inspection.examples import run_examples
from rulener.inspection.search import Search
from rulener.inspection.warnings import find_warnings, lists_in_labels
from rulener.language import syntax
from rulener.language.files import Files
from rulener.progress import Progress
from rulener.text.tokens import SHAPES
from rulener.text.values import written_values
from rulener.workbench import questions
from rulener.workbench.drafts import Draft, LoadOptions
from rulener.workbench.edits import RuleEditor
from rulener.workbench.findings import Findings, found_spans
from rulener.workbench.losses import LossFinder, marks_entities
from rulener.workbench.remedies import Remedies
from rulener.workbench.views import Json, mark_view, place_view

Remedy = Literal["list", "always", "never", "not here", "win", "example"]
_ENGINES_KEPT = 3  # the rules as edited, as saved, and as they were before a remedy
_PATTERN_SIGNS = re.compile(rf'["<\[|]|\w\(|\(\?|(?<!\S)[@/]|\b({"|".join(SHAPES)})[+*?{{]')  # which no name has


class DraftRunner:
    def __init__(self, options: LoadOptions, progress: Progress) -> None:
        self._options = options
        self._engines: dict[Draft, Engine] = {}
        self._files = Files()  # of the latest draft, also if it did not load
        self._search = lru_cache(1)(self._new_search)
        self._loss_finder = lru_cache(_ENGINES_KEPT)(LossFinder)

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
        own = [rule for rule in engine.rules.rules.values() if rule.pack is None]
        return {
            "problems": problems,
            "files": [*self._files.texts],
            "marks": marks,
            "examples": len(outcomes),
            "labels": self.labels(draft),
            "lists": [*_lists(engine)],
            "places": {rule.name: place_view(rule.place) for rule in own},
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

    def labels(self, draft: Draft) -> Json:
        """The user's own come in the order in which they are written."""
        engine = self._engine(draft)
        rules = sorted((rule for rule in engine.rules.rules.values() if rule.pack is None), key=lambda one: one.order)
        known = labels_of(engine) - {syntax.ANY_LABEL}
        own = dict.fromkeys(label for rule in filter(marks_entities, rules) for label in sorted(rule.labels & known))
        return {"own": [*own], "others": sorted(known - own.keys()), "facts": engine.rules.fact_parts}

    def marks(self, draft: Draft, text: str, shift: int) -> list[Json]:
        found = self._engine(draft).tag(text)
        return [mark_view(one, shift) for one in (*found, *found.facts)]

    def findings(self, draft: Draft, texts: Sequence[str]) -> list[Findings]:
        engine, results = self._engine(draft), []
        for text in texts:
            found = engine.tag(text)
            results.append(Findings([*found_spans(found)], *self._loss_finder(engine).losses(text, found)))
        return results

    def matches(self, draft: Draft, typed: str, texts: Sequence[str]) -> tuple[list[list[tuple[int, int, str]]], bool]:
        """Those in each text, and whether what was typed was taken for plain words."""
        search, is_plain = self._search(draft, typed)
        return [[(s, e, written_values(values)) for s, e, values in search.matches(one)] for one in texts], is_plain

    def _new_search(self, draft: Draft, typed: str) -> tuple[Search, bool]:
        try:
            return Search(typed, self._options.source(draft), self._options.load), False
        except RulenerError:
            if not typed.strip() or _PATTERN_SIGNS.search(typed):
                raise
        return Search(f"{syntax.quote(typed.strip())}i", self._options.source(draft), self._options.load), True

    def answer(self, draft: Draft, text: str, span: Span, shown: list[Span]) -> Json:
        return questions.answer(self._engine(draft), text, span, shown)

    def remedy(self, draft: Draft, text: str, span: Span, kind: Remedy, name: str) -> dict[str, str]:
        """The files that it changes. `name` is that of the list to add to, or of the rule that is to win."""
        engine = self._engine(draft)
        remedies, editor = Remedies(engine, text, span), RuleEditor(engine.source)
        if kind == "list":
            editor.add_entry(name, text[span.start : span.end])
        elif kind == "example":
            editor.append(remedies.example())
        else:
            ways = {"always": remedies.always(), "never": remedies.never(), "not here": remedies.not_here()}
            return remedies.first_that_works(
                ways.get(kind) or remedies.winning(name), lambda changed: self._engine(draft.with_texts(changed))
            )
        return editor.changed


def _problem(kind: str, message: str, place: Place) -> Json:
    return {"kind": kind, "message": message, "place": place_view(place)}


def _lists(engine: Engine) -> Iterator[Json]:
    """The lists that a name can be added to, each with a label that it leads to."""
    own = (rule for rule in engine.rules.rules.values() if rule.pack is None and marks_entities(rule))
    labels = {name: label for rule in own for name, label in lists_in_labels(rule.pattern)}
    for name, names in engine.rules.lists.items():
        if not names.memories:
            yield {"name": name, "isOwn": names.pack is None, "label": labels.get(name, "")}
