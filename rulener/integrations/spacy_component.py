"""`nlp.add_pipe("rulener")`. spaCy imports this module through an entry point."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from spacy.language import Language
from spacy.scorer import get_ner_prf
from spacy.tokens import Doc, Span

import rulener
from rulener.corpus.documents import rule_label
from rulener.corpus.output import whole_path
from rulener.engine import Engine
from rulener.entity import Details, Entity
from rulener.errors import RulenerError
from rulener.integrations.snapshot import from_snapshot, to_snapshot
from rulener.integrations.spacy_details import Record, details_of, key_of, merged
from rulener.integrations.spacy_tokens import span_at, split_tokens
from rulener.matching import GIVEN_RULE, TaggedSpan

_RULES_FILE = "rules.json"
_FACTS = "facts"


@Language.factory(
    "rulener",
    default_config={
        "rules": None,
        "model": None,
        "threshold": None,
        "lists": {},
        "functions": {},
        "today": None,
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
    rules: str | list[str] | None,
    model: str | None,
    threshold: float | None,
    lists: dict[str, list[Any]],
    functions: dict[str, Any],
    today: str | None,
    hard_lines: bool,
    use_ents: bool,
    given_labels: list[str],
    spans_key: str | None,
    split_tokens: bool,
) -> "Component":
    if not rules and not model:
        raise RulenerError('name the rules to use: nlp.add_pipe("rulener", config={"rules": "nl"}), or a .rules file')
    options = {"lists": lists, "functions": functions, "hard_lines": hard_lines, "model": model, "threshold": threshold}
    return Component(nlp, name, rules, options, today, given_labels, use_ents, spans_key, split_tokens)


class Component:
    """The rules load at first use: `spacy.load` makes the component before it hands over the saved ones."""

    def __init__(
        self,
        nlp: Language,
        name: str,
        rules: str | list[str] | None,
        options: dict[str, Any],
        today: str | None,
        given_labels: Iterable[str],
        use_ents: bool,
        spans_key: str | None,
        split_tokens: bool,
    ) -> None:
        self.name, self.use_ents, self.spans_key, self.split_tokens = name, use_ents, spans_key, split_tokens
        self._nlp, self._rules, self._options, self._given_labels = nlp, rules, options, tuple(given_labels)
        self.today = today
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
        before = [details_of(span) for span in doc.ents]
        given = list(map(_as_entity, doc.ents, before)) if self.use_ents else []
        engine = self._engine_that_takes({entity.label for entity in given})
        results = engine.tag(doc.text, pos=_pos_tags(doc, engine), entities=given, today=self.today)
        # A rule may be called `given` too, so the rule's name does not tell which entities were passed in.
        passed_in = dict(zip(given, before, strict=False))
        found = [entity.to_dict(exact=True) for entity in results if entity not in passed_in]
        extended = [_with_values(e, passed_in[e]) for e in results if e in passed_in and e.values]
        if self.split_tokens:
            split_tokens(doc, [(entity["start"], entity["end"]) for entity in found])
        spans = [span_at(doc, e["start"], e["end"], e["label"], span_id=_id_of(e)) for e in found]
        replaced = set()
        if self.spans_key is None:
            doc.ents = _without_overlaps([*spans, *doc.ents])
            standing = {id(details_of(span)) for span in doc.ents}
            replaced = {key_of(record) for record in before if record and id(record) not in standing}
        else:
            doc.spans[self.spans_key] = [*doc.spans.get(self.spans_key, ()), *spans]
        earlier = [*(doc._.rulener or ()), *extended]
        doc._.rulener = merged((record for record in earlier if key_of(record) not in replaced), found)
        if engine.rules.fact_labels:
            _add_facts(doc, [fact.to_dict(exact=True) for fact in results.facts])
        return doc

    def score(self, examples: Iterable[Any], **_: Any) -> dict[str, Any]:
        return {} if self.spans_key is not None else get_ner_prf(examples)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return to_snapshot(self.engine)

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = (), file: str = "<bytes>") -> Self:
        self._engine = from_snapshot(
            data, file, self._options["hard_lines"], self._options["threshold"], self._options["functions"]
        )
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
            options: dict[str, Any] = self._options | {"given_labels": declared}
            engine = rulener.load(self._rules, **options) if self._rules else rulener.compile("", **options)
            self._engine = engine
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


def _as_entity(span: Span, record: Record | None) -> Entity:
    details = Details(values=record.get("values", {}) if record else {})
    return Entity(span.text, rule_label(span.label_), span.start_char, span.end_char, GIVEN_RULE, None, details)


def _with_values(entity: Entity, record: Record | None) -> Record:
    return record | {"values": entity.values} if record else entity.to_dict(exact=True)


def _add_facts(doc: Doc, facts: list[Record]) -> None:
    spans = [span_at(doc, fact["start"], fact["end"], fact["label"]) for fact in facts]
    doc.spans[_FACTS] = [*doc.spans.get(_FACTS, ()), *spans]
    doc._.rulener_facts = sorted([*(doc._.rulener_facts or ()), *facts], key=lambda fact: (fact["start"], fact["end"]))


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
