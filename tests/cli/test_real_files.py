"""Files as people have them, each with a command and what it must print.

A case's `files` are written in UTF-8 unless `encodings` names another. The output must have each of `has` and none of
`lacks`, or give the score `f1`. With `error`, the command must fail with that message.
"""

import json
import shlex
import tomllib
from pathlib import Path

import pytest

CASES = tomllib.loads(Path(__file__).with_name("real_files.toml").read_text("utf-8"))["case"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(cli, case):
    for name, content in case.get("files", {}).items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_bytes(content.encode(case.get("encodings", {}).get(name, "utf-8")))
    Path("names.rules").write_text(
        'rule person: PER(("John" | "Mary" | "Anna" | "Nora" | "José") Cap)\n'
        'rule place: LOC("London" | "Paris" | "Oslo" | "Lisbon" | "Málaga")',
        "utf-8",
    )
    for command in case["run"].split("; "):
        result = cli(*shlex.split(command)[1:], stdin=case.get("stdin", ""))
        assert result.code == ("error" in case), result.err
    assert case.get("error", "") in result.err
    assert [wanted for wanted in case.get("has", []) if wanted not in result.out] == []
    assert [wrong for wrong in case.get("lacks", []) if wrong in result.out] == []
    assert "f1" not in case or json.loads(result.out)["overall"]["f1"] == case["f1"]
