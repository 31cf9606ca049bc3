"""Reading a file that was dropped on the page."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from rulener.corpus import Corpus, Document, InputWarning, ReadOptions
from rulener.errors import EncodingError, InputError, MissingColumnError, RulenerError
from rulener.workbench.views import Json


@contextmanager
def readers_warnings() -> Iterator[list[str]]:
    """The list is filled when the block ends."""
    messages: list[str] = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", InputWarning)
        try:
            yield messages
        finally:
            messages += dict.fromkeys(str(one.message) for one in caught if issubclass(one.category, InputWarning))


def read_upload(name: str, content: bytes, options: ReadOptions) -> tuple[list[Document], Json]:
    """Its documents, and a report for the page. Readers go by a file's name, so it is read from a private copy."""
    name = os.path.basename("".join(filter(str.isprintable, name)).replace("\\", "/")).strip(". ") or "file"
    documents: list[Document] = []
    report: Json = {"failure": "", "columns": [], "needsEncoding": False}
    with TemporaryDirectory() as folder, readers_warnings() as messages:
        (path := Path(folder, name)).write_bytes(content)
        try:
            documents = list(Corpus([path], replace(options, format=None, skip_unreadable=False)))
            documents = documents if any(one.text.strip() for one in documents) else []
            report["failure"] = "" if documents else "it holds no text"
        except RulenerError as error:
            report |= _failure(error)

    def named(text: str) -> str:
        return text.replace(str(path), name)

    documents = [replace(one, id=named(one.id) if isinstance(one.id, str) else one.id, file=name) for one in documents]
    return documents, report | {"failure": named(report["failure"]), "warnings": list(map(named, messages))}


def _failure(error: RulenerError) -> Json:
    """Without its advice, which names options of the command line."""
    if not isinstance(error, InputError):
        return {"failure": str(error)}
    reason = "this text is in another encoding; choose it below" if isinstance(error, EncodingError) else error.reason
    return {
        "failure": reason if error.line is None else f"line {error.line}: {reason}",
        "columns": error.columns if isinstance(error, MissingColumnError) else [],
        "needsEncoding": isinstance(error, EncodingError),
    }
