"""Which format a file has: by its signature, then by its name, and where that says little, by an unmistakable start."""

import os
import re

from rulener.documents.sources import InputFile, InputFormat
from rulener.text import binary
from rulener.text.decoding import UTF16_MARKS
from rulener.text.workbooks import WORKBOOK_SUFFIXES

PHOTO_SUFFIXES = (".png", ".jpg", ".jpeg")
FORMAT_BY_SUFFIX = {
    **dict.fromkeys([".html", ".htm", ".xhtml"], InputFormat.HTML),
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], InputFormat.JSONL),
    **dict.fromkeys([".conll", ".conllu", ".conllup", ".iob", ".iob1", ".iob2", ".bio", ".bioes"], InputFormat.CONLL),
    **dict.fromkeys([".eml", ".mbox"], InputFormat.EMAIL),
    **dict.fromkeys([".docx", ".docm"], InputFormat.DOCX),
    **dict.fromkeys(WORKBOOK_SUFFIXES, InputFormat.SHEET),
    **dict.fromkeys([".tif", ".tiff", *PHOTO_SUFFIXES], InputFormat.IMAGE),
    ".csv": InputFormat.CSV,
    ".ann": InputFormat.BRAT,
    ".pdf": InputFormat.PDF,
    ".parquet": InputFormat.PARQUET,
    ".spacy": InputFormat.DOCBIN,
    ".xml": InputFormat.XML,
}
PROSE_SUFFIXES = (".txt", ".text", ".md", ".markdown")
KNOWN_SUFFIXES = frozenset({*FORMAT_BY_SUFFIX, *PROSE_SUFFIXES, ".tsv", ".log"})
SAVE_AS = {
    **dict.fromkeys(
        [".doc", ".odt", ".rtf", ".pages", ".ppt", ".pptx", ".epub"], "save it as .docx, PDF or plain text"
    ),
    **dict.fromkeys([".zip", ".tar", ".tgz", ".bz2", ".xz", ".zst", ".7z", ".rar"], "unpack it first"),
    ".msg": "save it as .eml",
}
_SIGNATURES = {
    **{b"%PDF-": ".pdf", b"PAR1\x15": ".parquet", b"{\\rtf": ".rtf"},
    **{b"\x89PNG\r\n": ".png", b"\xff\xd8\xff": ".jpg", b"II*\0": ".tif", b"MM\0*": ".tif"},
}
_MEMBERS = {b"word/document": ".docx", b"xl/workbook": ".xlsx", b"xl/worksheets": ".xlsx", b".spreadsheet": ".ods"}

_PAGE = re.compile(
    r"\s*+(<\?xml[^>]*+>\s*+|<!--.*?-->\s*+)*+<(!doctype html|html|head|body)\b", re.IGNORECASE | re.DOTALL
)
_HEADER_BLOCK = re.compile(r"(From [^\n]*+\n)?([!-9;-~]++:[^\n]*+\n([ \t][^\n]*+\n)*+)++")
_ONLY_IN_MAIL = re.compile(
    r"^(MIME-Version|Content-Transfer-Encoding|Content-Type|Message-ID):", re.IGNORECASE | re.MULTILINE
)
_GOLD = re.compile('"(entities|ner_tags)"')
_STRING = r'"(?:[^"\\]++|\\.)*+"'
_JSON = re.compile(rf"(\[\s*+){{0,2}}({_STRING}\s*+,\s*+)?\{{\s*+{_STRING}\s*+:|\[\s*+{_STRING}\s*+(,\s*+\"|\]\s*+$)")


def suffix_of(path: str) -> str:
    return os.path.splitext(path.lower().removesuffix(".gz"))[1]


def is_in_maildir(path: str) -> bool:
    """A maildir has a file for each message, under a name that says nothing, in the folders `cur` and `new`."""
    box, folder = os.path.split(os.path.dirname(os.path.abspath(path)))
    return folder in ("cur", "new") and all(os.path.isdir(os.path.join(box, name)) for name in ("cur", "new"))


def document_format(source: InputFile) -> InputFormat:
    """What is left over is `TEXT`, which may yet be a corpus in columns."""
    suffix = _true_suffix(source.head, suffix_of(source.path))
    if suffix in SAVE_AS:
        raise source.error(f"this kind of file cannot be read; {SAVE_AS[suffix]}")
    if suffix in FORMAT_BY_SUFFIX:
        return FORMAT_BY_SUFFIX[suffix]
    # Pages and messages name their own encoding, so they must be known before anything is decoded.
    head = source.head[:16384].decode("utf-16" if source.head.startswith(UTF16_MARKS) else "utf-8-sig", "replace")
    if _PAGE.match(head) and suffix not in (".md", ".markdown"):
        return InputFormat.HTML
    if _is_mail(head) or (suffix not in KNOWN_SUFFIXES and is_in_maildir(source.path)):
        return InputFormat.EMAIL
    if head.startswith("<?xml ") and suffix not in PROSE_SUFFIXES:
        return InputFormat.XML
    return _format_of_text(source, suffix)


def _is_mail(head: str) -> bool:
    """A memo in a text file may start with `From:` too, but has no header that only programs write."""
    headers = _HEADER_BLOCK.match(head)
    return bool(headers and re.search("(?im)^From:", headers[0]) and (headers[1] or _ONLY_IN_MAIL.search(headers[0])))


def _true_suffix(head: bytes, suffix: str) -> str:
    if head.startswith(binary.ZIP) and suffix not in SAVE_AS:
        is_office = FORMAT_BY_SUFFIX.get(suffix) in (InputFormat.DOCX, InputFormat.SHEET)
        return suffix if is_office else next((own for name, own in _MEMBERS.items() if name in head), ".zip")
    return next((own for signature, own in _SIGNATURES.items() if head.startswith(signature)), suffix)


def _format_of_text(source: InputFile, suffix: str) -> InputFormat:
    first, text_field = source.first_line(), source.options.text_field
    if re.match(r"<(!doctype html|html)\b", first, re.IGNORECASE) and suffix not in (".md", ".markdown"):
        return InputFormat.HTML
    if first.startswith(("{", "[")):
        start = first if _JSON.match(first) else "".join(source.peek(200)).lstrip()
        # A log of JSON in a text file is text, unless it has records to read.
        has_records = f'"{text_field.rpartition(".")[2]}"'.casefold() in start.casefold() or bool(_GOLD.search(start))
        if _JSON.match(start) and (has_records or suffix not in PROSE_SUFFIXES):
            return InputFormat.JSONL
    return InputFormat.CSV if suffix == ".tsv" else InputFormat.TEXT
