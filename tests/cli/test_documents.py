"""Documents as programs write them (`tests/samples/documents`), each with a command and what it must give.

The output must have each of `has` and none of `lacks`. With `inside`, those are looked for in every part of that file,
and `black` is a rectangle of its first page, in points.
"""

import shlex
import shutil
import tomllib
from pathlib import Path

import pytest

from tests.cli.test_redact import english
from tests.documents.recipient import contents, rendered, shades

CASES = tomllib.loads(Path(__file__).with_name("document_cases.toml").read_text("utf-8"))["case"]
SAMPLES = Path(__file__).parents[1] / "samples" / "documents"


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(cli, monkeypatch, case):
    if "scan.pdf" in case["run"] and not shutil.which("tesseract"):
        pytest.skip("Tesseract is not installed")
    monkeypatch.setattr("rulener.cli.redact.redaction_engine", lambda *_: english())
    shutil.copytree(SAMPLES, ".", dirs_exist_ok=True)
    for name, content in case.get("files", {}).items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_bytes(content.encode())
    result = cli(*shlex.split(case["run"])[1:])
    assert result.code == 0, result.err
    output = contents(data := Path(case["inside"]).read_bytes()) if "inside" in case else result.out
    assert [wanted for wanted in case.get("has", []) if wanted not in output] == []
    assert [wrong for wrong in case.get("lacks", []) if wrong in output] == []
    assert "black" not in case or shades(rendered(data), *case["black"]).mean() < 110
