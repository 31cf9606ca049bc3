"""The record of a release: what was replaced where and why, without the text that was."""

import csv
import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryFile

from rulener.corpus.output import whole_file
from rulener.corpus.writers import spreadsheet_text
from rulener.redaction.files import Log

_HEADER = ["file", "place", "label", "alias", "reason"]


@contextmanager
def release_log(path: str, output: str | None) -> Iterator[Log]:
    """The file appears if the block ends well. It may be in the output folder, which the block makes."""
    is_in_output = output is not None and Path(os.path.realpath(path)).parent == Path(os.path.realpath(output))
    with ExitStack() as stack:
        stream = None if is_in_output else stack.enter_context(whole_file(path, encoding="utf-8-sig"))
        rows = stack.enter_context(TemporaryFile("w+", encoding="utf-8", errors="backslashreplace", newline=""))
        write = csv.writer(rows).writerow
        write(_HEADER)
        yield lambda file, place, one: write([spreadsheet_text(file), place, one.label, one.alias, one.reason])
        rows.seek(0)
        shutil.copyfileobj(rows, stream or stack.enter_context(whole_file(path, encoding="utf-8-sig")))
