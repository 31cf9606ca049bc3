import json
import runpy
from pathlib import Path

import pytest

import rulener

EXAMPLES = Path(__file__).parents[2] / "examples"
RULES = """
rule street priority 1: LOC(Cap "Street")
rule person: "Ms" PER(Cap? last:Cap)
list surname = seen PER.last
phase memory
rule again: PER(@surname)
"""


def test_pandas(python):
    pandas = pytest.importorskip("pandas")
    assert "Maria Jones" in python(EXAMPLES / "pandas_column.py")
    mentions = runpy.run_path(str(EXAMPLES / "pandas_column.py"))["mentions"]
    texts = pandas.Series(["Ms Jo Lee and Ms Kim", None, 12, "Ms Ann"], index=["a", "b", "c", "a"])
    found = mentions(texts, rulener.compile(RULES), workers=2)
    assert list(found["text"].items()) == [("a", "Jo Lee"), ("a", "Kim"), ("a", "Ann")]
    assert mentions(texts[:0], rulener.compile(RULES)).empty


def test_the_service(tmp_path, monkeypatch):
    testclient = pytest.importorskip("fastapi.testclient")
    (tmp_path / "my.rules").write_text(RULES + '\nphase later rule met: who:<PER> "met" -> MEETS')
    monkeypatch.setenv("RULES", str(tmp_path / "my.rules"))
    client = testclient.TestClient(runpy.run_path(str(EXAMPLES / "service.py"))["app"])
    assert client.post("/tag", json={"text": "😀 Ms Lee"}).json() == {
        "entities": [{"start": 5, "end": 8, "label": "PER", "text": "Lee", "rule": "person", "parts": {"last": "Lee"}}],
        "facts": [],
    }
    facts = client.post("/tag", json={"text": "Ms Lee met"}).json()["facts"]
    assert [fact["arguments"]["who"]["text"] for fact in facts] == ["Lee"]
    for body in ("{}", "{", json.dumps({"text": "\ud800"}), json.dumps({"text": "a" * 1_000_001})):
        refusal = client.post("/tag", content=body, headers={"content-type": "application/json"})
        assert (refusal.status_code, len(refusal.text) < 500) == (422, True)
