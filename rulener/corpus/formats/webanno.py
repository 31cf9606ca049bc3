"""WebAnno TSV 3, as WebAnno and INCEpTION export it: a file is a document."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from rulener.corpus.documents import Document, Span, rule_label, trimmed
from rulener.corpus.formats.plain import whole_or_sentences
from rulener.corpus.offsets import positions, utf16_width
from rulener.documents.sources import InputFile

_TOKEN = re.compile(r"\d+-\d+(\.\d+)?\t(\d{1,12})-(\d{1,12})\t")
_VALUE = re.compile(r"((?:\\.|[^|\\\[])+)(?:\[(\d+)\])?")
_ESCAPES = {"t": "\t", "n": "\n", "r": "\r", "f": "\f"}
_LABEL_FEATURES = ("value", "label", "type", "category", "tag")


@dataclass
class _TsvSentence:
    lines: list[str] = field(default_factory=list)
    tokens: list[tuple[int, re.Match[str]]] = field(default_factory=list)


def read_webanno(source: InputFile) -> Iterator[Document]:
    if not source.first_line().startswith("#FORMAT=WebAnno TSV 3"):
        raise source.error("expected '#FORMAT=WebAnno TSV 3'; export the project as WebAnno TSV 3", 1)
    layers, sentences = _parsed(source)
    columns = _label_columns(layers) if source.options.gold else {}
    texts: list[str] = []
    word_spans: list[list[tuple[int, int]]] = []
    names: dict[tuple[int, str], Span] = {}
    start = 0
    for sentence in sentences:
        texts.append(text := _unescaped("\n".join(sentence.lines)))
        word_spans.append([])
        index, first = positions(text, utf16_width), int(sentence.tokens[0][1][2])
        for line, token in sentence.tokens:
            begin, end = (index.get(int(offset) - first, -1) for offset in token.group(2, 3))
            cells = token.string.split("\t")
            if min(begin, end) < 0 or text[begin:end] not in (cells[2], _unescaped(cells[2])):
                raise source.error(f"the offsets of {cells[2][:40]!r} do not fit the #Text above", line)
            if not token[1]:  # 1-2.1 is a part of the word 1-2
                word_spans[-1].append((start + begin, start + end))
            for column, layer in columns.items():
                for label, number in _labels("".join(cells[column : column + 1]), layer):
                    key = (column, number or f"{line}:{label}")
                    names[key] = Span(names[key].start if key in names else start + begin, start + end, label)
        source.check_size(start := start + len(text) + 2)
    whole = "\n\n".join(texts)
    gold = trimmed(whole, names.values()) if columns else None
    yield from whole_or_sentences(source, Document(source.name, whole, gold, word_spans, file=source.name))


def _parsed(source: InputFile) -> tuple[list[list[str]], list[_TsvSentence]]:
    layers, sentences = [], [_TsvSentence()]
    for number, line in enumerate((line.rstrip("\r\n") for line in source.lines()), 1):
        if line.startswith("#T_SP="):
            layers.append([name for name in line.strip().removeprefix("#T_SP=").split("|") if name])
        elif line.startswith("#Text="):
            if sentences[-1].tokens:
                sentences.append(_TsvSentence())
            sentences[-1].lines.append(line.removeprefix("#Text="))
        elif token := _TOKEN.match(line):
            sentences[-1].tokens.append((number, token))
        elif line.strip() and line[0] != "#":
            raise source.error("expected a word such as '1-1<tab>0-4<tab>Anna'", number)
    return [layer for layer in layers if layer], [one for one in sentences if one.tokens and not one.tokens[0][1][1]]


def _label_columns(layers: list[list[str]]) -> dict[int, str]:
    """The column with the labels of the named-entity layer, or else of each custom layer, and that layer's name."""
    built_in, custom, column = {}, {}, 3
    for layer, *features in layers:
        names = [feature.lower() for feature in features]
        own = column + next((names.index(name) for name in _LABEL_FEATURES if name in names), 0)
        if layer.endswith(".ner.type.NamedEntity"):
            built_in[own] = "ENTITY"
        elif layer.startswith(("webanno.custom.", "custom.")):
            custom[own] = layer.rpartition(".")[2]
        column += max(1, len(features))
    return built_in or custom


def _labels(cell: str, layer: str) -> Iterator[tuple[str, str]]:
    """Each label with the number that binds its words. `*` is an annotation without a value."""
    for value, number in _VALUE.findall(cell.strip()):
        if value != "_":
            yield rule_label(layer if value == "*" else _unescaped(value)), number


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), text)
