"""`nlp.add_pipe("rulener")`. spaCy imports this module through an entry point."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import replace
from operator import itemgetter
from pathlib import Path
from typing import Any, Self

from spacy.language import Language
from spacy.scorer import get_ner_prf
from spacy.tokens import Doc, Span

import rulener
from rulener.corpus.documents import rule_label
from rulener.corpus.output import whole_path
from rulener.engine import Engine
from rulener.errors import RulenerError
from rulener.integrations.snapshot import from_snapshot, to_snapshot
from rulener.integrations.spacy_tokens import span_at, split_tokens
from rulener.matching import GIVEN_RULE, TaggedSpan

_RULES_FILE = "rules.json"


def _details_of(span: Span) -> dict[str, Any] | None:
    found = span.doc._.rulener or ()
    index = bisect_left(found, span.start_char, key=itemgetter("start"))
    is_there = index < len(found) and found[index]["end"] <= span.end_char and found[index]["label"] == span.label_
    return found[index] if is_there else None


Doc.set_extension("rulener", default=None, force=True)
Span.set_extension("rulener", getter=_details_of, force=True)


@Language.factory(
    "rulener",
    default_config={
        "rules": None,
        "model": None,
        "threshold": None,
        "lists": {},
        "hard_lines": False,
        "use_ents": True,
        "given_labels": [],
        "spans_key": None,
        "split_tokens": False,
    },
    assigns=["doc.ents", "token.ent_type", "token.ent_iob"],
    default_score_weights={"ents_f": 1.0, "ents_p": 0.0, "ents_r": 0.0, "ents_per_type": None},
)
def make_component(
    nlp: Language,
    name: str,
    rules: str | None,
    model: str | None,
    threshold: float | None,
    lists: dict[str, list[Any]],
    hard_lines: bool,
    use_ents: bool,
    given_labels: list[str],
    spans_key: str | None,
    split_tokens: bool,
) -> "Component":
    if not rules and not model:
        raise RulenerError('name the rules to use: nlp.add_pipe("rulener", config={"rules": "nl"}), or a .rules file')
    options = {"lists": lists, "hard_lines": hard_lines, "model": model, "threshold": threshold}
    return Component(nlp, name, rules, options, given_labels, use_ents, spans_key, split_tokens)


class Component:
    """The rules load at first use: `spacy.load` makes the component before it hands over the saved ones."""

    def __init__(
        self,
        nlp: Language,
        name: str,
        rules: str | None,
        options: dict[str, Any],
        given_labels: Iterable[str],
        use_ents: bool,
        spans_key: str | None,
        split_tokens: bool,
    ) -> None:
        self.name, self.use_ents, self.spans_key, self.split_tokens = name, use_ents, spans_key, split_tokens
        self._nlp, self._rules, self._options, self._given_labels = nlp, rules, options, tuple(given_labels)
        self._engine: Engine | None = None

    @property
    def engine(self) -> Engine:
        return self._engine_that_takes(set())

    @property
    def labels(self) -> tuple[str, ...]:
        """Empty until the rules are loaded, as `spacy.load` reads this before it hands over the saved ones."""
        engine = self._engine
        return tuple(sorted(engine.rules.labels.union(getattr(engine.model, "labels", ())))) if engine else ()

    def initialize(self, get_examples: Any = None, *, nlp: Language | None = None) -> None:
        """Load the rules now, so that a mistake in them shows at once."""
        self._engine_that_takes(set())

    def __call__(self, doc: Doc) -> Doc:
        given = [(span.start_char, span.end_char, rule_label(span.label_)) for span in doc.ents if self.use_ents]
        engine = self._engine_that_takes({label for _, _, label in given})
        results = engine.tag(doc.text, pos=_pos_tags(doc, engine), entities=given)
        found = [entity.to_dict() for entity in results if entity.rule != GIVEN_RULE]
        doc._.rulener = found
        if self.split_tokens:
            split_tokens(doc, [(entity["start"], entity["end"]) for entity in found])
        spans = [span_at(doc, e["start"], e["end"], e["label"], span_id=_id_of(e)) for e in found]
        if self.spans_key is None:
            doc.ents = _without_overlaps([*spans, *doc.ents])
        else:
            doc.spans[self.spans_key] = [*doc.spans.get(self.spans_key, ()), *spans]
        return doc

    def score(self, examples: Iterable[Any], **_: Any) -> dict[str, Any]:
        return {} if self.spans_key is not None else get_ner_prf(examples)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return to_snapshot(self.engine)

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = (), file: str = "<bytes>") -> Self:
        self._engine = from_snapshot(data, file, self._options["hard_lines"], self._options["threshold"])
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        data = self.to_bytes()
        Path(path).mkdir(parents=True, exist_ok=True)
        with whole_path(Path(path, _RULES_FILE)) as draft:
            draft.write_bytes(data)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        file = Path(path, _RULES_FILE)
        return self.from_bytes(file.read_bytes(), file=str(file))

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_engine": self.engine}

    def _engine_that_takes(self, labels: set[str]) -> Engine:
        """Rules are compiled for the labels that can be passed in. A label that no component announced adds to them."""
        engine = self._engine
        if engine is None:
            declared = sorted(labels.union(map(rule_label, [*self._given_labels, *self._earlier_labels()])))
            load = rulener.load if self._rules else rulener.compile
            engine = self._engine = load(self._rules or "", given_labels=declared, **self._options)
        elif labels and not labels.issubset(engine.source.given_labels):
            source = replace(engine.source, given_labels=tuple(sorted(labels.union(engine.source.given_labels))))
            engine = self._engine = Engine(source, engine.hard_lines, engine.model)
        return engine

    def _earlier_labels(self) -> list[str]:
        labels: list[str] = []
        for name, component in self._nlp.components if self.use_ents else ():
            if component is self:
                break
            if isinstance(component, Component):
                component.initialize()
            if {"doc.ents", "doc.spans"}.intersection(self._nlp.get_pipe_meta(name).assigns):
                labels += getattr(component, "labels", ())
        return labels


def _pos_tags(doc: Doc, engine: Engine) -> list[TaggedSpan] | None:
    """A token's fine tag if the rules test for that, and otherwise its universal one."""
    tested = engine.matcher.tested_pos
    if not tested or (len(doc) and not doc.has_annotation("POS") and not doc.has_annotation("TAG")):
        return None
    return [(t.idx, t.idx + len(t), t.tag_ if t.tag_ in tested else t.pos_) for t in doc if not t.is_space]


def _id_of(entity: dict[str, Any]) -> str:
    return next((str(row["id"]) for row in entity.get("entries", ()) if row.get("id") not in (None, "")), "")


def _without_overlaps(spans: list[Span]) -> list[Span]:
    """Of spans that share a token, the first stays."""
    taken: set[int] = set()
    kept = []
    for span in spans:
        if taken.isdisjoint(tokens := range(span.start, span.end)):
            taken.update(tokens)
            kept.append(span)
    return kept
