"""What the language server offers, for the page's editor. Lines count from 0, and columns count code points."""

import re
from functools import lru_cache

from rulener.editor.completion import complete
from rulener.editor.navigation import definitions, describe
from rulener.editor.open_file import OpenFile
from rulener.editor.semantic_tokens import LEGEND, semantic_tokens
from rulener.errors import RulenerError
from rulener.language.reuse import keep_for_next_load
from rulener.workbench.drafts import Draft, LoadOptions
from rulener.workbench.views import Json, place_view

_MOST_COLOURED = 500_000  # characters


def colours(text: str) -> Json:
    """As the protocol's semantic tokens, in the page's own UTF-16 units."""
    shown = text[:_MOST_COLOURED]
    return {
        "legend": LEGEND,
        "tokens": semantic_tokens(shown, lambda piece: len(piece.encode("utf-16-le", "surrogatepass")) // 2),
    }


@lru_cache(1)
def _open_file(draft: Draft, path: str, options: LoadOptions) -> OpenFile:
    keep_for_next_load()
    return OpenFile(path, dict(draft.texts), given_labels=options.given_labels, functions=options.functions)


def at_cursor(draft: Draft, options: LoadOptions, path: str, line: int, column: int) -> Json:
    open_file = _open_file(draft, path, options)
    if line > dict(draft.texts)[path].count("\n"):
        raise RulenerError("the file has no such line")
    start, suggestions = complete(open_file, line, column)
    return {
        "start": start,
        "suggestions": [suggestion._asdict() for suggestion in suggestions],
        "description": re.sub(r"(?m)^`{3,}\w*\n?", "", describe(open_file, line, column) or "").strip(),
        "definitions": list(map(place_view, definitions(open_file, line, column))),
    }
