"""brat's standoff format: a text in `NAME.txt`, and its entities in `NAME.ann`."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from rulener.corpus.detection import sibling
from rulener.corpus.documents import Document, GoldDetails, GoldFact, Span, rule_label, span_around, trimmed
from rulener.corpus.formats.plain import whole_or_lines
from rulener.corpus.offsets import Mark, OffsetChecker
from rulener.corpus.writers import Tagged
from rulener.documents.sources import InputFile
from rulener.entity import Entity, facts_of
from rulener.language.ruleset import expression_name
from rulener.text.values import written_value

_ENTITY = re.compile(r"T\w*\s+(\S+)\s+(\d{1,12} \d{1,12}(?:;\d{1,12} \d{1,12})*)(?:\s(.*))?")
_OTHER_ANNOTATION = re.compile(r"[REAMN]\d+\s|[#*]")


def read_brat(source: InputFile) -> Iterator[Document]:
    annotations = sibling(source.path, ".ann")
    if annotations is None or annotations == source.path:
        raise source.error("a brat document is two files side by side, NAME.txt and NAME.ann; one is missing")
    text = source.text()
    gold, details = _gold(text, InputFile(annotations, source.options)) if source.options.gold else (None, None)
    yield from whole_or_lines(source, text, gold, details=details)


def _gold(text: str, source: InputFile) -> tuple[list[Span], GoldDetails | None]:
    others: list[tuple[list[str], int]] = []
    fragments: list[Mark] = []
    entities: list[tuple[slice, re.Match[str], int]] = []
    for number, line in enumerate(map(str.strip, source.lines()), 1):
        if not line or _OTHER_ANNOTATION.match(line):
            others += [(line.split(), number)] * line.startswith(("R", "A", "M"))
            continue
        entity = _ENTITY.fullmatch(line)
        if not entity:
            raise source.error("expected an annotation such as 'T1<tab>PER 0 4<tab>Anna'", number)
        label, offsets, spelt = entity.groups()
        pairs = [(int(start), int(end)) for start, end in map(str.split, offsets.split(";"))]
        entities.append((slice(len(fragments), len(fragments) + len(pairs)), entity, number))
        fragments += (Mark(*pair, label, spelt if len(pairs) == 1 else None, number) for pair in pairs)
    spans, gold = OffsetChecker(source, text_is_a_file=True).spans(text, fragments), []
    for own, entity, number in entities:
        run, (offsets, spelt) = spans[own], entity.group(2, 3)
        found = " ".join(text[span.start : span.end] for span in run)
        if spelt and len(run) > 1 and found.split() != spelt.split():
            raise source.error(f"{spelt[:60]!r} is not at the offsets {offsets}, which hold {found[:60]!r}", number)
        gold.append(Span(min(run).start, max(span.end for span in run), run[0].label))
    ids = (entity[0].split()[0] for _, entity, _ in entities)
    by_id = {name: tight[0] for name, span in zip(ids, gold, strict=True) if (tight := trimmed(text, [span]))}
    return trimmed(text, gold), _details(others, by_id, source) if others else None


def _details(lines: list[tuple[list[str], int]], entities: dict[str, Span], source: InputFile) -> GoldDetails:
    """Relations between entities as facts, and attributes as values. What is said of events is passed over."""
    values: dict[str, dict[str, Any]] = {}
    facts = []
    for (own_id, *words), number in lines:
        if len(words) < 2:
            source.warn("passed over a line that is not like 'R1 OWNS Arg1:T1 Arg2:T2' or 'A1 Negated T1'", number)
        elif own_id.startswith("R"):
            targets = {expression_name(role): target for role, _, target in (word.partition(":") for word in words[1:])}
            if missing := [target for target in targets.values() if target[:1] == "T" and target not in entities]:
                source.warn(f"passed over a relation, as there is no entity {missing[0][:40]!r}", number)
            if all(target in entities for target in targets.values()):
                arguments = {role: entities[target][:2] for role, target in targets.items()}
                whole = span_around(arguments.values())
                facts.append(GoldFact(*whole, rule_label(words[0]), arguments, values.setdefault(own_id, {})))
        else:
            values.setdefault(words[1], {})[expression_name(words[0])] = " ".join(words[2:]) or True
    return GoldDetails({entities[name][:2]: own for name, own in values.items() if name in entities}, facts)


def brat_files(tagged: Iterable[Tagged]) -> Iterator[tuple[str, bytes]]:
    """The name and content of each file."""
    uses: Counter[str] = Counter()
    for document, entities in tagged:
        name = _file_name(document)
        uses[name.casefold()] += 1
        if uses[name.casefold()] > 1:
            name += f"~{uses[name.casefold()]}"
        lines = _brat_lines(entities)
        for suffix, content in ((".txt", document.text), (".ann", "".join(lines))):
            # One replacement character for a lone surrogate keeps the offsets true.
            yield name + suffix, content.encode(errors="replace")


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
