"""What the cursor is on. It needs no parser, so it works in a statement that is only half typed."""

import re
from dataclasses import dataclass

_PIECE = re.compile(
    r'(?P<comment>#.*)|(?P<string>"(?:\\.|[^"\\])*"?)'
    r"|(?P<expression>/(?:\\.|\[(?:\\.|[^\]\\])*+\]|[^/\\])*+/?[a-z]*)|(?P<name>@?\w[\w.]*|@)"
)


@dataclass(frozen=True)
class Cursor:
    kind: str
    """`comment`, `string`, `expression` or `name`. Between pieces, it is an empty name."""
    text: str
    start: int
    before: str
    after: str
    rule: str | None = None
    """Among values and conditions: the statement up to them."""
    parameters: tuple[str, ...] = ()
    """Those of the macro that it stands in."""

    @classmethod
    def at(cls, line: str, column: int) -> "Cursor":
        touching = [piece for piece in _PIECE.finditer(line) if piece.start() <= column <= piece.end()]
        if not touching:
            return cls("name", "", column, line[:column], line[column:])
        piece = touching[-1]
        return cls(piece.lastgroup or "", piece[0], piece.start(), line[: piece.start()], line[piece.end() :])

    def follows(self, keyword: str) -> bool:
        return self.before.split()[-1:] == [keyword]
