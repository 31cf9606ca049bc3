"""What the import linter cannot say about the source."""

import ast
from collections import Counter
from pathlib import Path

SOURCES = sorted((Path(__file__).parents[1] / "rulener").rglob("*.py"))


def test_no_two_types_share_a_name():
    trees = [ast.parse(path.read_text("utf-8")) for path in SOURCES]
    names = Counter(node.name for tree in trees for node in tree.body if isinstance(node, ast.ClassDef))
    assert len(names) > 100
    assert [name for name, count in names.items() if count > 1] == []
