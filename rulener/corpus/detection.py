"""Which format a file has, where it may also be a corpus with gold."""

import os

from rulener.corpus.formats.conll_layout import looks_like_columns
from rulener.documents.detection import document_format, suffix_of
from rulener.documents.sources import InputFile, InputFormat


def sibling(path: str, suffix: str) -> str | None:
    """The other file of a brat pair, if it exists."""
    stem = os.path.splitext(path)[0]
    return next(filter(os.path.isfile, [stem + suffix, stem + suffix.upper()]), None)


def format_of(source: InputFile) -> InputFormat:
    suffix = suffix_of(source.path)
    if suffix == ".txt" and sibling(source.path, ".ann"):
        return InputFormat.BRAT
    found = document_format(source)
    if found is InputFormat.TEXT or (found is InputFormat.CSV and suffix == ".tsv"):
        if source.first_line().startswith("#FORMAT=WebAnno"):
            return InputFormat.WEBANNO
        if looks_like_columns(source.peek(200), source.options.text_field):
            return InputFormat.CONLL
    return found
