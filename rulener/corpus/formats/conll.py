"""Column corpora, a word to a line: CoNLL-2002 and 2003, CoNLL-U and CoNLL-U Plus; IOB1, IOB2, BIOES and BILOU."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TextIO

from rulener.corpus.alignment import tagged_runs
from rulener.corpus.documents import Document, Span, rule_label
from rulener.corpus.formats.conll_layout import DOCUMENT_START, NO_SPACE, TAG, TAG_IN_MISC, Layout, find_layout
from rulener.corpus.formats.conll_spacing import OriginalText, opening_line
from rulener.corpus.tokenised import words_around
from rulener.corpus.writers import Tagged
from rulener.documents.sources import InputFile
from rulener.text.words import iob2_tags, running_text

_METADATA = re.compile(r"#\s*(newdoc(?:\s+id)?|sent_id)\s*(?:=(.*))?$")
_LINES_FOR_LAYOUT = 400


@dataclass(slots=True)
class _Sentence:
    rows: list[list[str]] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    id: str = ""
    opens_document: bool = False
    document_id: str = ""
    original: OriginalText | None = None


def read_conll(source: InputFile) -> Iterator[Document]:
    layout = find_layout(source.peek(_LINES_FOR_LAYOUT))
    document: _DocumentBuilder | None = None
    for sentence in _sentences(source, layout):
        if document and (sentence.opens_document or source.options.per_sentence):
            yield document.built()
            document = None
        document = document or _DocumentBuilder(source, layout, sentence)
        document.add(sentence)
    if document:
        yield document.built()


def _sentences(source: InputFile, layout: Layout) -> Iterator[_Sentence]:
    sentence, separator, width = _Sentence(), layout.separator, layout.width
    original, header_to_come = None, layout.has_header
    for number, line in enumerate(map(str.strip, source.lines()), 1):
        cells = line.split(separator)
        if not line or (line[0] == "-" and line.startswith(DOCUMENT_START)):
            if sentence.rows:
                yield sentence
                sentence = _Sentence(original=original)
            if line:
                sentence.opens_document = True
                sentence.original = original = OriginalText.on(line, source, number)
        elif layout.joiner and not _is_comment_on_sentence(line, layout.joiner):
            sentence.rows = [word.rsplit(layout.joiner, width - 1) for word in line.split()]
            sentence.lines = [number] * len(sentence.rows)
            if short := next((row for row in sentence.rows if len(row) != width), None):
                raise source.error(
                    f"expected {width} parts in {layout.joiner.join(short)[:40]!r}, as elsewhere", number
                )
            yield sentence
            sentence = _Sentence()
        elif line[0] == "#" and _is_comment(cells, layout):
            if metadata := _METADATA.match(line):
                value = (metadata[2] or "").strip()
                if metadata[1] == "sent_id":
                    sentence.id = value
                else:
                    sentence.opens_document, sentence.document_id = True, value
        elif header_to_come:
            header_to_come = False
        else:
            if len(cells) != width and len(cells := re.split(r"[ \t]+", line)) != width:
                count = len(line.split(separator))
                raise source.error(f"expected {width} columns, like the other lines, but found {count}", number)
            sentence.rows.append(cells)
            sentence.lines.append(number)
    if sentence.rows:
        yield sentence


def _is_comment_on_sentence(line: str, joiner: str) -> bool:
    return line[0] == "#" and joiner not in line.split()[0]


def _is_comment(cells: list[str], layout: Layout) -> bool:
    """Where the word comes first, `#` and `#hashtag` are words."""
    if layout.word > 0 or len(cells) != layout.width:
        return True
    if layout.separator or layout.tag is None:
        return False
    return not TAG.fullmatch(cells[layout.tag])


class _DocumentBuilder:
    def __init__(self, source: InputFile, layout: Layout, first: _Sentence) -> None:
        self._source, self._layout, self._line = source, layout, first.lines[0]
        own_id = first.id if source.options.per_sentence else first.document_id
        one_of_many = source.options.per_sentence or first.opens_document
        self._id = own_id or (f"{source.name}:{self._line}" if one_of_many else source.name)
        self._has_gold = source.options.gold and layout.tag is not None
        self._words: list[list[str]] = []
        self._gaps: list[list[str] | None] = []
        self._pos: list[list[str]] = []
        self._names: list[tuple[int, int, int, str]] = []  # sentence, first word, last word, label
        self._size = 0

    def add(self, sentence: _Sentence) -> None:
        layout = self._layout
        if layout.index is not None and not "".join(row[layout.index] for row in sentence.rows).isdecimal():
            sentence = _as_written(sentence, layout, layout.index)
        words = [row[layout.word].strip() for row in sentence.rows]
        if layout.pos is not None:
            self._pos.append([row[layout.pos].strip() for row in sentence.rows])
        if self._has_gold:
            self._add_names(sentence)
        self._words.append(words)
        self._gaps.append(sentence.original.gaps(words) if sentence.original else _marked_gaps(sentence.rows, layout))
        self._size += sum(map(len, words))
        self._source.check_size(self._size, self._line)

    def built(self) -> Document:
        text, spans = running_text(self._words, self._gaps)
        gold = [Span(spans[n][first][0], spans[n][last][1], label) for n, first, last, label in self._names]
        file = self._source.name
        return Document(self._id, text, gold if self._has_gold else None, spans, self._pos or None, file, self._line)

    def _add_names(self, sentence: _Sentence) -> None:
        tags = zip(_tags(sentence.rows, self._layout), sentence.lines, strict=False)
        parsed = [None if tag == "O" else self._parsed(tag.strip(), line) for tag, line in tags]
        self._names += [(len(self._words), *run) for run in tagged_runs(parsed)]

    def _parsed(self, tag: str, line: int) -> tuple[str, str] | None:
        if match := TAG.fullmatch(tag):
            return (match[1].upper(), rule_label(match[2])) if match[1] else None
        error = self._source.error(f"{tag[:40]!r} is not a tag such as O, B-PER or I-PER", line)
        # Published corpora have the odd stray letter. It names no label, so there is nothing to misread.
        if len(tag) != 1 or tag in "BIES":
            raise error
        if tag not in "_-*":
            self._source.warn(f"{error.reason}; read as O", line)
        return None


def _marked_gaps(rows: list[list[str]], layout: Layout) -> list[str] | None:
    """What stands before each word, if the corpus has `SpaceAfter=No`."""
    if layout.misc is None:
        return None
    gaps = ["\n\n", *("" if NO_SPACE in row[layout.misc] else " " for row in rows[:-1])]
    return gaps if layout.marks_spaces or "" in gaps else None


def _tags(rows: list[list[str]], layout: Layout) -> list[str]:
    cells = [row[layout.tag] for row in rows] if layout.tag is not None else []
    return [found[1] if (found := TAG_IN_MISC.search(cell)) else "O" for cell in cells] if layout.tag_in_misc else cells


def _as_written(sentence: _Sentence, layout: Layout, index: int) -> _Sentence:
    """CoNLL-U's words as the text had them: `4-5 du` stands for `4 de` and `5 le`, and `8.1` is not there at all."""
    written = _Sentence()
    parts: list[list[str]] = []
    form = last_part = ""
    whole: list[str] = []
    for row, line in zip(sentence.rows, sentence.lines, strict=True):
        number = row[index].strip()
        if "-" in number:
            form, last_part, parts, whole = row[layout.word], number.partition("-")[2], [], row
        elif "." not in number:
            parts.append(row)
            if form and number != last_part:
                continue
            named = (part for part, tag in zip(parts, _tags(parts, layout), strict=False) if tag not in ("O", "_"))
            merged = list(next(named, parts[0]))
            merged[layout.word] = form or row[layout.word]
            if form and layout.misc is not None and NO_SPACE in whole[layout.misc] + row[layout.misc]:
                merged[layout.misc] += f"|{NO_SPACE}"
            written.rows.append(merged)
            written.lines.append(line)
            form, parts = "", []
    return written


def write_conll(tagged: Iterable[Tagged], stream: TextIO) -> None:
    for document, entities in tagged:
        sentences = document.word_spans or words_around(document, entities)
        words = [[document.text[start:end] for start, end in spans] for spans in sentences]
        lines = [opening_line(document.text, words), ""]
        for sentence in zip(words, iob2_tags(sentences, entities), strict=True):
            lines += (*map("\t".join, zip(*sentence, strict=True)), "")
        stream.write("\n".join(lines) + "\n")
