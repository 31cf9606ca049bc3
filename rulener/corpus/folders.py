"""The files of a folder that are read."""

import os
import re
import warnings
from collections.abc import Iterator
from importlib.util import find_spec

from rulener.corpus.detection import FORMAT_BY_SUFFIX, PROSE_SUFFIXES, suffix_of
from rulener.corpus.sources import InputFormat, InputWarning, ReadOptions
from rulener.errors import InputError
from rulener.extras import how_to_install

_READ = {*FORMAT_BY_SUFFIX, *PROSE_SUFFIXES, ".tsv", ""}
_LIBRARIES = {
    InputFormat.PDF: ("pypdfium2", "documents"),
    InputFormat.DOCX: ("docx", "documents"),
    InputFormat.SHEET: ("python_calamine", "documents"),
    InputFormat.PARQUET: ("pyarrow", "documents"),
    InputFormat.DOCBIN: ("spacy", "spacy"),
}
_ABOUT_THE_CORPUS = re.compile(r"(readme|licen[cs]e|copying|notice|changelog|citation)(\.\w+)?", re.IGNORECASE)


def files_in(folder: str, options: ReadOptions) -> list[str]:
    files = list(_walk(folder))
    suffixes = {*map(suffix_of, files)}
    if options.gold and ".ann" in suffixes:
        files = [file for file in files if not _ABOUT_THE_CORPUS.fullmatch(os.path.basename(file))]
    advice, left_out = [], suffixes - _READ
    if others := sorted(left_out - {".conf"}):  # brat keeps .conf files
        advice.append(f"files that end in {', '.join(others[:8])} are read only when named")
    for extra in ("documents", "spacy"):
        if lacking := sorted(suffix for suffix in suffixes if _lacking_extra(suffix) == extra):
            advice.append(f"files that end in {', '.join(lacking)} need the {extra!r} extra. {how_to_install(extra)}")
            left_out.update(lacking)
    known = [file for file in files if suffix_of(file) not in left_out]
    if not known:
        raise InputError("; ".join(["nothing to read in this folder", *advice]), folder)
    for line in advice:
        warnings.warn(f"{folder}: {line}", InputWarning, stacklevel=2)
    return known


def _lacking_extra(suffix: str) -> str | None:
    library, extra = _LIBRARIES.get(FORMAT_BY_SUFFIX.get(suffix, InputFormat.TEXT), (None, None))
    return extra if library and not find_spec(library) else None


def _walk(folder: str) -> Iterator[str]:
    """Links are followed, but no folder is read twice, and none that holds the one that was named."""

    def refuse(error: OSError) -> None:
        raise InputError(f"cannot be read: {error.strerror}", error.filename)

    root = os.path.join(os.path.realpath(folder), "")
    seen = {root}
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        if (real := os.path.join(os.path.realpath(parent), "")) != root or parent != folder:
            if real in seen or root.startswith(real):
                folders.clear()
                continue
            seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name != "__MACOSX")
        # Office keeps a lock file, ~$name, beside a document that is open.
        yield from (os.path.join(parent, name) for name in sorted(names) if not name.startswith((".", "~$")))
