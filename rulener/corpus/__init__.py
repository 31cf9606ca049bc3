"""Corpora: reading the files that people have, writing results, and scoring them against gold."""

from rulener.corpus.documents import Document, Span
from rulener.corpus.reading import Corpus
from rulener.documents.sources import InputFormat, InputWarning, ReadOptions

__all__ = ["Corpus", "Document", "InputFormat", "InputWarning", "ReadOptions", "Span"]
