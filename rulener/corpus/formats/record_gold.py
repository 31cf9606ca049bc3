"""The gold of a record: entities with offsets, names without, or a tag for each word; and values and facts."""

import json
from collections import Counter
from collections.abc import Mapping
from typing import Any

from rulener.corpus.alignment import located, tagged_runs, whole_words
from rulener.corpus.documents import GoldDetails, GoldFact, Offsets, Span, rule_label, span_around, trimmed
from rulener.corpus.formats.conll_layout import TAG
from rulener.corpus.formats.record_fields import MISSING, field
from rulener.corpus.offsets import Mark, OffsetChecker
from rulener.documents.sources import InputFile, ReadOptions
from rulener.text.words import running_text

_ENTITY_FIELDS = ("entities", "spans", "ents", "label", "labels")
_TAG_FIELDS = ("ner_tags", "tags")
GOLD_FIELDS = (*_ENTITY_FIELDS, *_TAG_FIELDS, "tokens", "facts")
_LABEL_FIELDS = ("label", "entity_group", "type", "entity_type", "category", "entity")
_NAME_FIELDS = ("text", "name", "word", "mention", "entity")
_IN_JSON_MIN = ("annotation_id", "annotator")


class LeftOut(Exception):
    """Why a record is no gold."""


class GoldReader:
    """For the records of one file. Call `finish` after the last."""

    def __init__(self, source: InputFile) -> None:
        self._source, self._offsets = source, OffsetChecker(source)
        self._left_out = Counter[str]()
        self._absent = 0
        self._first_absent: tuple[str, int | None] = ("", None)

    def read(
        self, record: dict[str, Any], text: str, line: int | None, where: str
    ) -> tuple[list[Span] | None, GoldDetails | None]:
        try:
            entities = _listed(record, self._source.options.text_field)
        except LeftOut as reason:
            self._left_out[str(reason)] += 1
            raise
        if entities is None:
            return None, None
        marks, values, pieces, names = [], [], [], []
        for entity in map(_as_entity, entities):
            if entity.get("answer") == "reject":
                continue
            start, end, labels = _offset(entity, "start"), _offset(entity, "end"), _labels(entity)
            if labels and start is None and end is None and (name := _first_text(entity, _NAME_FIELDS)):
                names += [(name, rule_label(label)) for label in labels]
            elif start is None or end is None or not labels:
                shown = json.dumps(entity, default=str)[:100]
                wanted = 'a "label", and a "start" and an "end" or else its "text"'
                raise ValueError(f"an entity needs {wanted}; this one is {shown}")
            elif "word" in entity and "score" in entity and 0 <= start < end <= len(text):  # a transformers pipeline
                pieces.append((start, end, labels[0]))
            else:
                spelt = field(entity, "text")
                marks += [Mark(start, end, label, spelt if isinstance(spelt, str) else None, line) for label in labels]
                values += [_values(entity)] * len(labels)
        spans = self._offsets.spans(text, marks, where)
        details = _details(record, text, marks, spans, values) if "facts" in record or any(values) else None
        spans += [span._replace(label=rule_label(span.label)) for span in whole_words(text, pieces)]
        if names:
            placed, absent = located(text, names, spans)
            spans += placed
            if absent and not self._absent:
                self._first_absent = absent[0], line
            self._absent += len(absent)
        return trimmed(text, spans), details

    def finish(self) -> None:
        self._offsets.finish()
        if self._left_out:
            reasons = ", ".join(f"{count:,} {why}" for why, count in self._left_out.items())
            self._source.warn(f"records left out of the gold: {reasons}")
        if self._absent:
            name, line = self._first_absent
            count = "1 name is" if self._absent == 1 else f"{self._absent:,} names are"
            self._source.warn(f"{count} not in the text as whole words, and left out: {name[:60]!r} is the first", line)


def tagged_words(
    record: dict[str, Any], options: ReadOptions
) -> tuple[str, list[Span] | None, list[list[Offsets]]] | None:
    """The text, the gold and the words of a record that has `tokens`, and tags or else no text."""
    words = record.get("tokens")
    if not isinstance(words, list) or not all(isinstance(word, str) for word in words):
        return None
    text = field(record, options.text_field)
    fields = _TAG_FIELDS if text is MISSING else _TAG_FIELDS[:1]  # Beside a text, `tags` may be its topics.
    tags = next((record[name] for name in fields if isinstance(record.get(name), list)), None)
    if text is not MISSING and (tags is None or not options.gold or _entities(record) is not None):
        return None
    spans = _in_text(words, text) if isinstance(text, str) else None
    if spans is None:
        text, (spans,) = running_text([words])
    if tags is None or not options.gold:
        return text, None, [spans]
    if len(tags) != len(words):
        raise ValueError(f"there are {len(words):,} tokens, but {len(tags):,} tags")
    runs = tagged_runs(list(map(_prefix_and_label, tags)))
    return text, trimmed(text, (Span(spans[first][0], spans[last][1], label) for first, last, label in runs)), [spans]


def _in_text(words: list[str], text: str) -> list[Offsets] | None:
    spans, end = [], 0
    for word in words:
        if (start := text.find(word, end)) < 0 or text[end:start].strip():
            return None
        spans.append((start, end := start + len(word)))
    return spans


def _prefix_and_label(tag: Any) -> tuple[str, str] | None:
    if not isinstance(tag, str):
        advice = 'with datasets, features["ner_tags"].feature.int2str gives their names'
        raise ValueError(f"the tags are numbers, and must be names such as B-PER; {advice}")
    if not (match := TAG.fullmatch(tag.strip())):
        raise ValueError(f"{tag[:40]!r} is not a tag such as O, B-PER or I-PER")
    return (match[1].upper(), rule_label(match[2])) if match[1] else None


def _listed(record: dict[str, Any], text_field: str) -> list[Any] | None:
    if record.get("answer") in ("reject", "ignore"):
        raise LeftOut("rejected" if record["answer"] == "reject" else "ignored")
    entities = _label_studio(record) if isinstance(record.get("data"), dict) else None
    if entities is None:
        entities = _entities(record)
    if entities is None and isinstance(parent := field(record, text_field.rpartition(".")[0]), dict):
        entities = _entities(parent)
    return entities


def _entities(record: dict[str, Any]) -> list[Any] | None:
    for name in _ENTITY_FIELDS:
        if isinstance(entities := field(record, name), list):
            return entities
        if name == "entities" and isinstance(entities, dict):  # {"PER": ["Ada Brandt"]}
            groups = {label: [names] if isinstance(names, str) else names or [] for label, names in entities.items()}
            if all(isinstance(names, list) and all(isinstance(one, str) for one in names) for names in groups.values()):
                return [{"text": one, "label": label} for label, names in groups.items() for one in names]
    # JSON-MIN names the list as the project named its labels.
    lists = (value for value in record.values() if isinstance(value, list))
    found = [one for value in lists for one in value if isinstance(one, dict) and {"start", "labels"} <= one.keys()]
    # Prodigy and JSON-MIN leave out a list that is empty.
    is_annotated = record.get("answer") == "accept" or any(key in record for key in _IN_JSON_MIN)
    return found if found or is_annotated else None


def _label_studio(task: dict[str, Any]) -> list[Any] | None:
    """The annotation that is marked as ground truth, or else the last. Predictions count where none was exported."""
    versions = next((task[key] for key in ("annotations", "completions", "predictions") if key in task), None)
    if not isinstance(versions, list) or not all(isinstance(field(one, "result"), list) for one in versions):
        return None
    done = [one for one in versions if not one.get("was_cancelled")]
    if not done:
        raise LeftOut("skipped" if versions else "not annotated")
    chosen = next((one for one in done if one.get("ground_truth")), done[-1])
    values = (field(result, "value") for result in field(chosen, "result"))
    return [value for value in values if field(value, "labels") is not MISSING]  # not relations, choices or notes


def _as_entity(entity: Any) -> dict[str, Any]:
    if isinstance(entity, list) and len(entity) == 3:
        return dict(zip(("start", "end", "label"), entity, strict=True))
    if isinstance(entity, list) and len(entity) == 2 and all(isinstance(one, str) for one in entity):
        return {"text": entity[0], "label": entity[1]}
    if not isinstance(entity, dict):
        shown = json.dumps(entity, default=str)[:100]
        raise ValueError(f'an entity needs a "start", an "end" and a "label"; this one is {shown}')
    return entity


def _first_text(entity: dict[str, Any], names: tuple[str, ...]) -> str | None:
    return next((text for name in names if isinstance(text := field(entity, name), str) and text.strip()), None)


def _labels(entity: dict[str, Any]) -> list[str]:
    if "label" not in entity and isinstance(labels := field(entity, "labels"), list):
        return labels if all(isinstance(one, str) and one.strip() for one in labels) else []
    # `entity` is the label beside a `word` or `text`, and the name beside a `type`.
    names = _LABEL_FIELDS if "label" in entity or _first_text(entity, _NAME_FIELDS[:-1]) else _LABEL_FIELDS[:-1]
    return [label] if (label := _first_text(entity, names)) else []


def _values(entity: dict[str, Any]) -> Mapping[str, Any]:
    values = entity.get("values")
    return {name: value for name, value in values.items() if value is not None} if isinstance(values, dict) else {}


def _details(
    record: dict[str, Any], text: str, marks: list[Mark], spans: list[Span], values: list[Mapping[str, Any]]
) -> GoldDetails:
    """`marks` are the entities as the record counts them, and `spans` the same in code points."""
    recounted = {
        mark[:2]: tight[0][:2] for mark, span in zip(marks, spans, strict=True) if (tight := trimmed(text, [span]))
    }

    def offsets(item: Any) -> Offsets:
        start, end = _offset(item, "start"), _offset(item, "end")
        if start is None or end is None or (not 0 <= start < end <= len(text) and (start, end) not in recounted):
            shown = json.dumps(item, default=str)[:100]
            raise ValueError(f'a fact and its arguments need a "start" and an "end" in the text; this one is {shown}')
        return recounted.get((start, end), (start, end))

    facts = []
    for fact in record["facts"] if isinstance(record.get("facts"), list) else ():
        if not isinstance(fact, dict) or not (labels := _labels(fact)):
            continue  # Other programs' records have facts too.
        written = fact["arguments"] if isinstance(fact.get("arguments"), dict) else {}
        arguments = {name: offsets(item) for name, item in written.items() if item is not None}
        whole = span_around(arguments.values()) if arguments else offsets(fact)
        facts.append(GoldFact(*whole, rule_label(labels[0]), arguments, _values(fact)))
    pairs = zip(marks, values, strict=True)
    return GoldDetails({recounted[mark[:2]]: own for mark, own in pairs if own and mark[:2] in recounted}, facts)


def _offset(entity: Any, name: str) -> int | None:
    """Exports also write 12 as `12.0` or `"12"`, and doccano says `start_offset`."""
    value = field(entity, name)
    if type(value) is int:
        return value
    digits = str(field(entity, f"{name}_offset") if value is MISSING else value).strip().removesuffix(".0")
    return int(digits) if digits.removeprefix("-").isdecimal() else None
