"""The cases of the language's contract. A case's texts are tagged in order by one engine."""

import re
import tomllib
from decimal import Decimal
from functools import cache
from pathlib import Path

import pytest

import rulener
from tests.marking import MARK, marked

CASES = [
    pytest.param(case, id=f"{path.stem}: {case['name']}")
    for path in sorted(Path(__file__).with_name("conformance").glob("*.toml"))
    for case in tomllib.loads(path.read_text("utf-8"), parse_float=Decimal)["case"]
]
load_pack = cache(rulener.compile)
FIELDS = {
    "parts": lambda found: [entity.parts for entity in found],
    "entries": lambda found: [entity.entries for entity in found],
    "values": lambda found: [entity.values for entity in found],
    "children": lambda found: [[f"{child.text}/{child.label}" for child in entity.children] for entity in found],
    "canonical": lambda found: [entity.canonical.text for entity in found],
    "facts": lambda found: [
        {"label": fact.label, "text": fact.text, **{name: e.text for name, e in fact.arguments.items()}, **fact.values}
        for fact in found.facts
    ],
}


@pytest.mark.parametrize("case", CASES)
def test_case(case, tmp_path):
    for name, content in case.get("files", {}).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content.encode())
    if "error_line" in case:
        with pytest.raises(rulener.RuleError) as raised:
            rulener.compile(case["rules"], base=tmp_path)
        assert raised.value.line == case["error_line"]
        assert case["error_has"] in raised.value.reason
        assert re.search(r"\n +\^$", str(raised.value))
        return
    if re.fullmatch(r"import [\w.]+", case["rules"]) and "hard_lines" not in case:
        engine = load_pack(case["rules"])
    else:
        engine = rulener.compile(case["rules"], base=tmp_path, hard_lines=case.get("hard_lines", False))
    for number, want in enumerate(case["texts"]):
        text = MARK.sub(r"\1", want)
        entities = engine.tag(text, today=case.get("today"))
        assert marked(text, entities) == want
        for field in FIELDS.keys() & case.keys() if number == 0 else ():
            assert FIELDS[field](entities) == case[field]
