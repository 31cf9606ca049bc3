"""The module of each format."""

from collections.abc import Iterator
from importlib import import_module
from types import ModuleType
from typing import NamedTuple

from rulener.documents.detection import FORMAT_BY_SUFFIX, KNOWN_SUFFIXES, suffix_of
from rulener.documents.fields import Record
from rulener.documents.sources import InputFile, InputFormat
from rulener.extras import needs_extra


class FormatModule(NamedTuple):
    name: str
    suffix: str
    """That of a file that it writes."""
    is_binary: bool = False


MODULES = {
    InputFormat.TEXT: FormatModule("text", ".txt"),
    InputFormat.CSV: FormatModule("csv", ".csv"),
    InputFormat.JSONL: FormatModule("json", ".jsonl"),
    InputFormat.HTML: FormatModule("html", ".html"),
    InputFormat.XML: FormatModule("xml", ".xml"),
    InputFormat.EMAIL: FormatModule("mail", ".eml"),
    InputFormat.DOCX: FormatModule("office.word", ".docx", is_binary=True),
    InputFormat.SHEET: FormatModule("office.workbook", ".xlsx", is_binary=True),
    InputFormat.PARQUET: FormatModule("parquet", ".parquet", is_binary=True),
    InputFormat.PDF: FormatModule("pages.pdf", ".pdf", is_binary=True),
    InputFormat.IMAGE: FormatModule("pages.image", ".png", is_binary=True),
}


def module_of(source: InputFile, found: InputFormat) -> ModuleType:
    with needs_extra("documents", source.name):
        return import_module(f"rulener.documents.{MODULES[found].name}")


def records_of(source: InputFile, found: InputFormat) -> Iterator[Record]:
    records: Iterator[Record] = module_of(source, found).records(source)
    return records


def fits(suffix: str, source: InputFile, found: InputFormat) -> bool:
    """Whether a file that is written back may have this suffix. It is known once the file has been read."""
    usual = source.suffix or MODULES[found].suffix
    if MODULES[found].is_binary:
        return {".jpeg": ".jpg", ".tiff": ".tif"}.get(suffix, suffix) == usual
    named = InputFormat.CSV if suffix == ".tsv" else FORMAT_BY_SUFFIX.get(suffix)
    return suffix == usual if named is found is InputFormat.EMAIL else named in (found, None)


def output_suffix(source: InputFile, found: InputFormat) -> str:
    """The file's own, unless that is not the suffix of what is written."""
    own = suffix_of(source.path)
    return own if own in KNOWN_SUFFIXES and fits(own, source, found) else source.suffix or MODULES[found].suffix
