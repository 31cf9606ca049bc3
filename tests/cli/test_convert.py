import json
from pathlib import Path

import pytest

RECORDS = [
    {"label": "ORG", "pattern": "Apple", "id": "apple"},
    {"label": "GPE", "pattern": [{"LOWER": "san"}, {"LOWER": "francisco"}]},
    {"label": "X", "pattern": [{"LEMMA": "be"}]},
]
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)


def test_the_rules_work_and_what_was_left_out_is_named(cli):
    Path("patterns.jsonl").write_text(LINES)
    result = cli("convert", "patterns.jsonl", "-o", "new.rules")
    assert result.code == 0
    assert result.err.splitlines() == [
        "warning: patterns.jsonl:3: not converted: LEMMA has no equal in rules",
        "2 patterns converted, 1 left out",
    ]
    [record] = cli("tag", "-r", "new.rules", stdin="Apple in San Francisco").records
    assert [(e["label"], e["entries"][0].get("id")) for e in record["entities"]] == [("ORG", "apple"), ("GPE", None)]
    assert "new.rules exists" in cli("convert", "patterns.jsonl", "-o", "new.rules").err


@pytest.mark.parametrize("text", [json.dumps(RECORDS, indent=2), "\ufeff\r\n" + LINES.replace("\n", "\r\n\r\n")])
def test_other_layouts_give_the_same_rules(cli, text):
    assert cli("convert", "-", stdin=text).out == cli("convert", "-", stdin=LINES).out != ""


@pytest.mark.parametrize(
    ("text", "message"),
    [(LINES, "1 pattern could not"), (LINES + "{oops", "<stdin>:4: not valid"), ("", "no patterns")],
)
def test_a_failure_writes_nothing(cli, text, message):
    result = cli("convert", "-", "-o", "new.rules", "--strict", stdin=text)
    assert (result.code, message in result.err) == (1, True)
    assert list(Path().glob("new*")) == []
