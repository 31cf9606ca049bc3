"""Which format a file has: by its signature, then by its name, and where that says little, by an unmistakable start."""

import os
import re

from rulener.corpus.formats.conll_layout import looks_like_columns
from rulener.corpus.sources import InputFile, InputFormat
from rulener.text import binary
from rulener.text.workbooks import WORKBOOK_SUFFIXES

FORMAT_BY_SUFFIX = {
    **dict.fromkeys([".html", ".htm", ".xhtml"], InputFormat.HTML),
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], InputFormat.JSONL),
    **dict.fromkeys([".conll", ".conllu", ".conllup", ".iob", ".iob1", ".iob2", ".bio", ".bioes"], InputFormat.CONLL),
    **dict.fromkeys([".eml", ".mbox"], InputFormat.EMAIL),
    **dict.fromkeys([".docx", ".docm"], InputFormat.DOCX),
    **dict.fromkeys(WORKBOOK_SUFFIXES, InputFormat.SHEET),
    ".csv": InputFormat.CSV,
    ".ann": InputFormat.BRAT,
    ".pdf": InputFormat.PDF,
    ".parquet": InputFormat.PARQUET,
    ".spacy": InputFormat.DOCBIN,
}
PROSE_SUFFIXES = (".txt", ".text", ".md")
_SAVE_AS = {
    **dict.fromkeys(
        [".doc", ".odt", ".rtf", ".pages", ".ppt", ".pptx", ".epub"], "save it as .docx, PDF or plain text"
    ),
    **dict.fromkeys([".zip", ".tar", ".tgz", ".bz2", ".xz", ".zst", ".7z", ".rar"], "unpack it first"),
    ".msg": "save it as .eml",
}
_SIGNATURES = {b"%PDF-": ".pdf", b"PAR1\x15": ".parquet", b"{\\rtf": ".rtf"}
_MEMBERS = {b"word/document": ".docx", b"xl/workbook": ".xlsx", b"xl/worksheets": ".xlsx", b".spreadsheet": ".ods"}

_PAGE = re.compile(
    r"\s*+(<\?xml[^>]*+>\s*+|<!--.*?-->\s*+)*+<(!doctype html|html|head|body)\b", re.IGNORECASE | re.DOTALL
)
_HEADER_BLOCK = re.compile(r"(From [^\n]*+\n)?([!-9;-~]++:[^\n]*+\n([ \t][^\n]*+\n)*+)++")
_ONLY_IN_MAIL = re.compile(
    r"^(MIME-Version|Content-Transfer-Encoding|Content-Type|Message-ID):", re.IGNORECASE | re.MULTILINE
)
_STRING = r'"(?:[^"\\]++|\\.)*+"'
_JSON = re.compile(rf"(\[\s*+){{0,2}}({_STRING}\s*+,\s*+)?\{{\s*+{_STRING}\s*+:|\[\s*+{_STRING}\s*+(,\s*+\"|\]\s*+$)")


def suffix_of(path: str) -> str:
    return os.path.splitext(path.lower().removesuffix(".gz"))[1]


def sibling(path: str, suffix: str) -> str | None:
    """The other file of a brat pair, if it exists."""
    stem = os.path.splitext(path)[0]
    return next(filter(os.path.isfile, [stem + suffix, stem + suffix.upper()]), None)


def format_of(source: InputFile) -> InputFormat:
    suffix = _true_suffix(source.head, suffix_of(source.path))
    if suffix in _SAVE_AS:
        raise source.error(f"this kind of file cannot be read; {_SAVE_AS[suffix]}")
    if suffix in FORMAT_BY_SUFFIX:
        return FORMAT_BY_SUFFIX[suffix]
    if suffix == ".txt" and sibling(source.path, ".ann"):
        return InputFormat.BRAT
    # Pages and messages name their own encoding, so they must be known before anything is decoded.
    head = source.head[:16384].decode("utf-8-sig", "replace")
    if _PAGE.match(head) and suffix != ".md":
        return InputFormat.HTML
    if _is_mail(head):
        return InputFormat.EMAIL
    return _format_of_text(source, suffix)


def _is_mail(head: str) -> bool:
    """A memo in a text file may start with `From:` too, but has no header that only programs write."""
    headers = _HEADER_BLOCK.match(head)
    return bool(headers and re.search("(?im)^From:", headers[0]) and (headers[1] or _ONLY_IN_MAIL.search(headers[0])))


def _true_suffix(head: bytes, suffix: str) -> str:
    if head.startswith(binary.ZIP) and suffix not in _SAVE_AS:
        is_office = FORMAT_BY_SUFFIX.get(suffix) in (InputFormat.DOCX, InputFormat.SHEET)
        return suffix if is_office else next((own for name, own in _MEMBERS.items() if name in head), ".zip")
    return next((own for signature, own in _SIGNATURES.items() if head.startswith(signature)), suffix)


def _format_of_text(source: InputFile, suffix: str) -> InputFormat:
    first, text_field = source.first_line(), source.options.text_field
    if first.startswith("#FORMAT=WebAnno"):
        return InputFormat.WEBANNO
    if re.match(r"<(!doctype html|html)\b", first, re.IGNORECASE):
        return InputFormat.HTML
    if first.startswith(("{", "[")):
        start = first if _JSON.match(first) else "".join(source.peek(200)).lstrip()
        # A log of JSON in a text file is text, unless it has records to read.
        has_records = f'"{text_field.rpartition(".")[2]}"'.casefold() in start.casefold() or '"entities"' in start
        if _JSON.match(start) and (has_records or suffix not in PROSE_SUFFIXES):
            return InputFormat.JSONL
    if looks_like_columns(source.peek(200), text_field):
        return InputFormat.CONLL
    return InputFormat.CSV if suffix == ".tsv" else InputFormat.TEXT
