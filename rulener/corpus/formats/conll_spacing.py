"""The spacing of a document in CoNLL columns, which hold only its words.

Where the words alone would not give the text back, the `-DOCSTART-` line carries it as a JSON string. Other tools pass
over that line, and the lines of the words keep their two columns.
"""

import json
import re
from collections.abc import Sequence
from contextlib import suppress

from rulener.corpus.formats.conll_layout import DOCUMENT_START
from rulener.corpus.writers import to_json
from rulener.documents.sources import InputFile
from rulener.text.forms import SKIPPED
from rulener.text.words import running_text

_GAP = re.compile(rf"[\s{SKIPPED}]*")


def opening_line(text: str, sentences: Sequence[Sequence[str]]) -> str:
    if running_text(sentences)[0] == text.strip():
        return f"{DOCUMENT_START}\tO"
    return f"{DOCUMENT_START}\t{to_json(text)}\tO"


class OriginalText:
    """Follows a document's words through its text."""

    def __init__(self, text: str, source: InputFile, line: int) -> None:
        self._text, self._source, self._line = text, source, line
        self._position: int | None = 0

    @classmethod
    def on(cls, opening: str, source: InputFile, line: int) -> "OriginalText | None":
        cells = opening.split("\t")
        if len(cells) == 3 and cells[1].startswith('"'):
            with suppress(ValueError):
                return cls(json.loads(cells[1]), source, line)
        return None

    def gaps(self, words: Sequence[str]) -> list[str] | None:
        """What stands before each word of the next sentence; `None` once the words have been edited."""
        if self._position is None:
            return None
        text, gaps = self._text, []
        for word in words:
            unseen = _GAP.match(text, self._position)
            start = text.find(word, self._position, (unseen.end() if unseen else 0) + len(word))
            if start < 0:
                reason = f"the word {word[:40]!r} is not next in this line's text, so the rest gets plain spacing"
                self._source.warn(reason, self._line)
                self._position = None
                return None
            gaps.append(text[self._position : start])
            self._position = start + len(word)
        return gaps
