"""Tagged documents as JSON Lines, marked text, CSV, CoNLL columns and brat."""

import csv
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any, TextIO, TypeVar

from rulener.corpus.documents import Document
from rulener.corpus.tokenised import sentences_of
from rulener.entity import Entity, facts_of
from rulener.text.values import written_value
from rulener.text.words import Labelled, iob2_tags

Tagged = tuple[Document, Sequence[Entity]]
Writer = Callable[[Iterable[Tagged], TextIO], None]
_L = TypeVar("_L", bound=Labelled)

# JSON allows these bare, but terminals obey some, and some programs end a line at others.
_UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028\u2029]")
_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_FORMULA_AFTER_SEPARATOR = re.compile(r'(?<=[;\t\r\n])(?=[ "]*[=+\-@])')


class _TooManyDigits(Exception):
    """A decimal that no float spells."""


def _plain(value: Any) -> float | str:
    if not isinstance(value, Decimal) or not value.is_finite():
        return str(value)
    if Decimal(repr(number := float(value))) != value:
        raise _TooManyDigits
    return number


_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False, default=_plain).encode


def _exactly(value: Any) -> str:
    """JSON with every digit of each decimal, which the standard encoder cannot write."""
    try:
        return _encode(value)
    except _TooManyDigits:
        if isinstance(value, dict):
            return "{" + ", ".join(f"{_encode(str(key))}: {_exactly(item)}" for key, item in value.items()) + "}"
        return str(value) if isinstance(value, Decimal) else f"[{', '.join(map(_exactly, value))}]"


def to_json(value: Any) -> str:
    """On one line, with letters as they are."""
    return _UNSAFE_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", _exactly(value))


def write_jsonl(tagged: Iterable[Tagged], stream: TextIO) -> None:
    for document, entities in tagged:
        record = {"id": document.id, "text": document.text, "entities": [*map(Entity.to_dict, entities)]}
        if facts := facts_of(entities):
            record["facts"] = [fact.to_dict() for fact in facts]
        stream.write(to_json(record) + "\n")


def segments(text: str, entities: Iterable[_L]) -> Iterator[tuple[str, _L | None]]:
    """The whole text in pieces, each with the entity that it is, if any."""
    position = 0
    for entity in entities:
        yield text[position : entity.start], None
        yield text[entity.start : entity.end], entity
        position = entity.end
    yield text[position:], None


def inline(text: str, entities: Iterable[Labelled]) -> str:
    return "".join(f"[{piece}]({entity.label})" if entity else piece for piece, entity in segments(text, entities))


def write_inline(tagged: Iterable[Tagged], stream: TextIO) -> None:
    for document, entities in tagged:
        stream.write(inline(document.text, entities).removesuffix("\n") + "\n")


def spreadsheet_text(cell: str) -> str:
    """An apostrophe before what a spreadsheet would run, also where one that separates with `;` would cut the cell."""
    return "'" * bool(_FORMULA.match(cell)) + _FORMULA_AFTER_SEPARATOR.sub("'", cell)


def write_csv(tagged: Iterable[Tagged], stream: TextIO, value_names: Sequence[str] = ()) -> None:
    writer = csv.writer(stream)
    writer.writerow(["id", "start", "end", "label", "text", "rule", *(f"values.{name}" for name in value_names)])
    for document, entities in tagged:
        name = spreadsheet_text(document.id) if isinstance(document.id, str) else document.id
        for e in entities:
            values = map(_cell, map(e.values.get, value_names)) if value_names else ()
            writer.writerow([name, e.start, e.end, e.label, spreadsheet_text(e.text), e.rule, *values])


def _cell(value: Any) -> str:
    if isinstance(value, int | Decimal):
        return written_value(value)
    return "" if value is None else spreadsheet_text(str(value))


def write_conll(tagged: Iterable[Tagged], stream: TextIO) -> None:
    for document, entities in tagged:
        sentences = sentences_of(document, entities)
        lines = ["-DOCSTART-\tO", ""]
        for spans, tags in zip(sentences, iob2_tags(sentences, entities), strict=True):
            lines += (f"{document.text[start:end]}\t{tag}" for (start, end), tag in zip(spans, tags, strict=True))
            lines.append("")
        stream.write("\n".join(lines) + "\n")


def write_brat(tagged: Iterable[Tagged], folder: Path) -> None:
    uses: Counter[str] = Counter()
    for document, entities in tagged:
        name = _file_name(document)
        uses[name.casefold()] += 1
        if uses[name.casefold()] > 1:
            name += f"~{uses[name.casefold()]}"
        lines = _brat_lines(entities)
        for suffix, content in ((".txt", document.text), (".ann", "".join(lines))):
            # One replacement character for a lone surrogate keeps the offsets true.
            (folder / f"{name}{suffix}").write_bytes(content.encode(errors="replace"))


def _file_name(document: Document) -> str:
    name = str(document.id)
    if document.file and name.startswith(document.file):
        name = Path(document.file.removesuffix(".gz")).stem + name.removeprefix(document.file)
    return re.sub(r"[^\w-]+", "_", name).strip("_")[:60] or "document"


def _brat_lines(entities: Sequence[Entity]) -> Iterator[str]:
    """Entities, facts with two arguments as relations, and the values of both as attributes."""
    relations = [fact for fact in facts_of(entities) if len(fact.arguments) == 2]
    # A later phase may have replaced an argument.
    spans = dict.fromkeys([*entities, *(entity for fact in relations for entity in fact.arguments.values())])
    numbers = {entity: number for number, entity in enumerate(spans, 1)}
    yield from (_brat_line(number, entity) for entity, number in numbers.items())
    owners = [(f"T{number}", entity) for entity, number in numbers.items()]
    for number, fact in enumerate(relations, 1):
        arguments = " ".join(f"{role}:T{numbers[entity]}" for role, entity in fact.arguments.items())
        yield f"R{number}\t{fact.label} {arguments}\n"
        owners.append((f"R{number}", fact))
    values = ((owner, name, value) for owner, one in owners for name, value in one.values.items() if value is not False)
    for number, (owner, name, value) in enumerate(values, 1):
        # An attribute's value is one word, and one that is true has none.
        words = [] if value is True else (value if isinstance(value, str) else written_value(value)).split()
        if words or value is True:
            yield f"A{number}\t{name} {owner} {'_'.join(words)}".rstrip() + "\n"


def _brat_line(number: int, entity: Entity) -> str:
    """An entity that runs over a line break is written in fragments, as brat does."""
    fragments = list(re.finditer(r"[^\r\n]+", entity.text))
    offsets = ";".join(f"{entity.start + part.start()} {entity.start + part.end()}" for part in fragments)
    return f"T{number}\t{entity.label} {offsets}\t{' '.join(part[0] for part in fragments)}\n"
