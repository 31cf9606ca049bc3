import io
import json
import os
import signal
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from rulener.cli import main

RULES = """\
list first_name = ["Anna", "Luc"]
list town = ["Gent", "Den Haag"]
list surname = seen PER.last

rule full_name: PER(first:@first_name last:Cap)
  example "[Anna Smit](PER) woont in [Gent](LOC)."
rule town: LOC(@town)

phase context
rule chairman: "voorzitter" PER(last:Cap)
rule bank: ORG("Bank van" <LOC>)

phase memory
rule surname_again: PER(@surname)
"""
GOLD = [
    "[Anna Smit](PER) woont in [Gent](LOC). [Smit](PER) werkt bij de [Bank van Gent](ORG).",
    "[Den Haag](ORG) verloor in [Luik](LOC), zegt voorzitter [Jan](PER).",
]


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def lines(self):
        """Without the spaces that line up columns."""
        return [" ".join(line.split()) for line in self.out.splitlines()]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder, with `my.rules` and `gold.jsonl`."""
    from rulener.corpus.formats.inline import unmarked

    monkeypatch.chdir(tmp_path)
    Path("my.rules").write_text(RULES)
    records = ({"id": n, "text": text, "entities": spans} for n, (text, spans) in enumerate(map(unmarked, GOLD), 1))
    Path("gold.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    return tmp_path


@pytest.fixture
def cli(folder, capsys, monkeypatch):
    """Run the command line in this process: `cli("tag", "-r", "my.rules", stdin="...")`."""

    def run(*arguments, stdin=""):
        data = stdin if isinstance(stdin, bytes) else stdin.encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(data))))
        handler = signal.getsignal(signal.SIGTERM)
        with pytest.raises(SystemExit) as stop:
            main([*map(str, arguments)])
        signal.signal(signal.SIGTERM, handler)
        return Result(stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def start(folder):
    """Start the command line as a process of its own."""
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2]), "TERM": "xterm", "NO_COLOR": ""}

    def start(*arguments, python=(), env=None, **streams):
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE) | streams
        command = [sys.executable, *python, "-m", "rulener", *arguments]
        return subprocess.Popen(command, env=environment | (env or {}), **streams)

    return start
