"""The files of a folder that are read."""

import os
import re
import warnings
from collections.abc import Iterator
from importlib.util import find_spec

from rulener.documents.detection import (
    FORMAT_BY_SUFFIX,
    PHOTO_SUFFIXES,
    PROSE_SUFFIXES,
    SAVE_AS,
    is_in_maildir,
    suffix_of,
)
from rulener.documents.sources import InputFormat, InputWarning, ReadOptions
from rulener.errors import InputError
from rulener.extras import how_to_install

_READ = {*FORMAT_BY_SUFFIX, *PROSE_SUFFIXES, ".tsv", ""}.difference(PHOTO_SUFFIXES)
_LIBRARIES = {
    InputFormat.PDF: ("pypdfium2", "documents"),
    InputFormat.DOCX: ("lxml", "documents"),
    InputFormat.XML: ("lxml", "documents"),
    InputFormat.IMAGE: ("PIL", "documents"),
    InputFormat.SHEET: ("python_calamine", "documents"),
    InputFormat.PARQUET: ("pyarrow", "documents"),
    InputFormat.DOCBIN: ("spacy", "spacy"),
}
_ABOUT_THE_CORPUS = re.compile(r"(readme|licen[cs]e|copying|notice|changelog|citation)(\.\w+)?", re.IGNORECASE)


def files_in(folder: str, options: ReadOptions) -> list[str]:
    files = list(_walk(folder))
    if boxes := {os.path.dirname(os.path.dirname(file)) for file in files if is_in_maildir(file)}:
        # Beside the messages are a mail server's own files, and messages that have not arrived yet.
        files = [file for file in files if os.path.dirname(file).removesuffix(f"{os.sep}tmp") not in boxes]
    if options.gold and ".ann" in map(suffix_of, files):
        files = [file for file in files if not _ABOUT_THE_CORPUS.fullmatch(os.path.basename(file))]
    kinds = {file: _kind(file, options) for file in files}
    suffixes = set(kinds.values())
    # Among documents, pictures are mostly the logos of saved pages; by themselves, they are scans.
    read = _READ if suffixes & _READ and options.format is not InputFormat.IMAGE else {*_READ, *PHOTO_SUFFIXES}
    problems, left_out = [], suffixes - read
    if others := sorted(left_out - {".conf"}):  # brat keeps .conf files
        usual = sorted(left_out & {*SAVE_AS, *PHOTO_SUFFIXES})  # Any other may be part of a name: notes.brandt.
        plain = f"files that end in {', '.join(usual)}" if usual == others else "files with an unknown ending"
        listed, reason = f"files that end in {', '.join(others[:8])}", "are read only when named"
        problems.append(InputError(f"{plain} {reason}", folder, quoting=f"{listed} {reason}"))
    for extra in ("documents", "spacy"):
        if lacking := sorted(suffix for suffix in suffixes - left_out if _lacking_extra(suffix) == extra):
            reason = f"files that end in {', '.join(lacking)} need the {extra!r} extra. {how_to_install(extra)}"
            problems.append(InputError(reason, folder))
            left_out.update(lacking)
    known = [file for file in files if kinds[file] not in left_out]
    if not known:
        nothing = "nothing to read in this folder"
        reason = "; ".join([nothing, *(problem.reason_without_content for problem in problems)])
        raise InputError(reason, folder, quoting="; ".join([nothing, *(problem.reason for problem in problems)]))
    for problem in problems:
        warnings.warn(InputWarning(problem), stacklevel=2)
    return known


def _kind(file: str, options: ReadOptions) -> str:
    """The suffix that counts. Messages are kept under names such as `1.` and `1718.M4.host:2,S`."""
    suffix = suffix_of(file)
    if suffix in FORMAT_BY_SUFFIX or suffix in SAVE_AS:
        return suffix
    return "" if suffix == "." or options.format is InputFormat.EMAIL or is_in_maildir(file) else suffix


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
