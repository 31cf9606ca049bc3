"""The changes to rule files that take one click. Each gives a file's path and its new text, and saves nothing."""

import re
from collections.abc import Iterator

from rulener.corpus import Span
from rulener.corpus.scoring import spans_of
from rulener.corpus.writers import inline
from rulener.engine import Engine
from rulener.errors import RulenerError
from rulener.inspection.examples import unmarked
from rulener.language import limits, syntax
from rulener.language.imports import MAIN_PHASE, Importer, Scope, Statement
from rulener.language.resolve import Source
from rulener.workbench.passages import passage_around
from rulener.workbench.rule_files import is_editable

_ENTRIES = re.compile(r'\[(?:(?:[\s,]|#.*)*+"(?:\\.|[^"\\\n])*+")*+')
_WORDS_AROUND = 25


def with_entry(source: Source, name: str, entry: str) -> tuple[str, str]:
    """Adds to a list where the user keeps its entries, or else with `+=`."""
    entry = " ".join(entry.split())
    for statement in _own_statements(source):
        node = statement.node
        if not isinstance(node, syntax.ListStatement) or node.name != name or node.operator == "-=":
            continue
        for one in node.sources:
            if isinstance(one, syntax.Inline):
                return node.place.file, _with_inline_entry(_text(source, node.place.file), one, entry)
            if isinstance(one, syntax.File) and one.column is None and not entry.startswith("#"):
                path = source.files.locate(statement.scope.folder, one.name)
                if path.lower().endswith(".txt") and is_editable(path):
                    source.files.read(path, one.name, one.place, limits.LIST_FILE_BYTES)
                    return path, _appended(_text(source, path), entry, "")
    return with_statements(source, f"list {name} += [{syntax.quote(entry)}]")


def with_name(source: Source, label: str, entry: str) -> tuple[str, str]:
    """Adds to a list of names that always get this label, and starts that list and its rule if need be."""
    name, statements = f"{label.lower()}_names", [statement.node for statement in _own_statements(source)]
    if any(isinstance(node, syntax.ListStatement) and node.name == name for node in statements):
        return with_entry(source, name, entry)
    has_phases = any(isinstance(node, syntax.PhaseStatement) and node.place.file == source.file for node in statements)
    listed = f"list {name} = [{syntax.quote(' '.join(entry.split()))}]\nrule {name}: {label}(@{name})"
    return with_statements(source, f"phase {MAIN_PHASE}\n" * has_phases + listed)


def with_statements(source: Source, statements: str) -> tuple[str, str]:
    return source.file, _appended(_text(source, source.file), statements, "\n")


def example_of(engine: Engine, text: str, span: Span) -> str:
    """The span's sentence as an `example`, with what the rules find around it. Without a label, it is no entity."""
    start, end = _sentence(engine, text, span)
    sentence, own = text[start:end], Span(span.start - start, span.end - start, span.label)
    others = (one for one in spans_of(engine.tag(sentence)) if one.end <= own.start or own.end <= one.start)
    spans = sorted([*others, own] if own.label else others)
    marked = inline(sentence, spans)
    if unmarked(marked) != (sentence, spans):
        raise RulenerError("this sentence has brackets that an example would read as marks; write a shorter one")
    return f"example {syntax.quote(marked)}"


def _sentence(engine: Engine, text: str, span: Span) -> tuple[int, int]:
    shift, end = passage_around(text, span.start, span.end)
    start, sentences = span.start - shift, engine.analyse(text[shift:end], with_sentences=True).sentences()
    end = span.end - shift
    words = [word for one in sentences if one and one[0][0] < end and start < one[-1][1] for word in one]
    before = [left for left, _ in words if left < start][-_WORDS_AROUND:]
    after = [right for _, right in words if right > end][:_WORDS_AROUND]
    return min([start, *before]) + shift, max([end, *after]) + shift


def _own_statements(source: Source) -> Iterator[Statement]:
    importer = Importer(source.files)
    importer.include(source.text, source.file, Scope(None, source.folder), source.file)
    return (one for one in importer.statements if one.scope.pack is None and is_editable(one.node.place.file))


def _text(source: Source, path: str) -> str:
    return re.sub("\r\n?", "\n", source.files.texts[path])


def _with_inline_entry(text: str, listed: syntax.Inline, entry: str) -> str:
    line_start = sum(len(line) + 1 for line in text.split("\n")[: listed.place.line - 1])
    entries = _ENTRIES.match(text, line_start + listed.place.column - 1)
    assert entries
    return text[: entries.end()] + ", " * bool(listed.entries) + syntax.quote(entry) + text[entries.end() :]


def _appended(text: str, line: str, gap: str) -> str:
    return (text.rstrip("\n") + "\n" + gap if text.strip() else "") + line + "\n"
