"""The details of entities and facts, as plain data on a spaCy document."""

from bisect import bisect_left
from collections.abc import Callable, Iterable
from decimal import Decimal
from operator import itemgetter
from typing import Any

import srsly
from spacy.tokens import Doc, Span

Record = dict[str, Any]
"""What `to_dict` gives for an entity or a fact."""

key_of = itemgetter("start", "end", "label")
_DECIMAL = "rulener.decimal"


def _record_at(span: Span, records: list[Record]) -> Record | None:
    """The longest one with the span's label that lies within it, as a span is rounded out to spaCy's tokens."""
    first, after = (bisect_left(records, edge, key=itemgetter("start")) for edge in (span.start_char, span.end_char))
    fitting = (one for one in records[first:after] if one["end"] <= span.end_char and one["label"] == span.label_)
    return max(fitting, key=lambda one: one["end"] - one["start"], default=None)


def details_of(span: Span) -> Record | None:
    return _record_at(span, span.doc._.rulener or []) or _record_at(span, span.doc._.rulener_facts or [])


def merged(earlier: Iterable[Record], later: Iterable[Record]) -> list[Record]:
    return sorted({key_of(record): record for record in (*earlier, *later)}.values(), key=key_of)


def _encode(value: Any, chain: Callable[[Any], Any] | None = None) -> Any:
    if isinstance(value, Decimal):
        return {_DECIMAL: str(value)}
    return chain(value) if chain else value


def _decode(value: dict[Any, Any], chain: Callable[[Any], Any] | None = None) -> Any:
    if _DECIMAL in value:
        return Decimal(value[_DECIMAL])
    return chain(value) if chain else value


Doc.set_extension("rulener", default=None, force=True)
Doc.set_extension("rulener_facts", default=None, force=True)
Span.set_extension("rulener", getter=details_of, force=True)
# Documents travel as msgpack, to disk and between processes, and that has no decimals.
srsly.msgpack_encoders.register("rulener", func=_encode)
srsly.msgpack_decoders.register("rulener", func=_decode)
