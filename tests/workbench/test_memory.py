"""The file in which unsaved rules and the number keys wait for the next run."""

import json
from pathlib import Path

import pytest

from rulener.workbench.buffers import Buffers
from rulener.workbench.labels import PageLabels
from rulener.workbench.memory import WorkbenchMemory
from rulener.workbench.rule_files import RuleFiles, memory_file
from tests.cli.conftest import cli  # noqa: F401

FILE = Path(".my.workbench.json")
SAVED, UNSAVED = 'rule a: A("a")\n', 'rule a: A("å")\n'
FORMAT_1 = {
    "version": 1,
    "unsaved": {
        "my.rules": {"text": UNSAVED, "edited_from": "3924e2709e9bd188b4317642a4c3e4df8b42c7c075eeadf5b549b1e2f7497248"}
    },
    "keys": ["B", "", "A", "", "", "", "", "", ""],
}


@pytest.fixture
def start():
    Path("my.rules").write_text(SAVED)

    def start():
        files = RuleFiles("my.rules", "")
        memory = WorkbenchMemory(memory_file(files.first))
        return files.first, Buffers(files, memory), PageLabels(memory)

    return start


def test_format_1_opens_whole(start):
    FILE.write_text(json.dumps(FORMAT_1))
    path, buffers, labels = start()
    view = buffers.view(path)
    assert (view["text"], view["saved"], view["hasConflict"]) == (UNSAVED, SAVED, False)
    labels.note_rules({"own": ["A", "B"], "others": [], "facts": []})
    assert labels.view([])["keys"] == FORMAT_1["keys"]


def test_it_is_written_in_format_1_and_goes_when_the_rules_are_saved(start):
    path, buffers, _ = start()
    buffers.edit(path, buffers.view(path)["version"], UNSAVED)
    assert json.loads(FILE.read_bytes()) == FORMAT_1 | {"keys": []}
    buffers.save({path: buffers.view(path)["version"]})
    assert not FILE.exists()


@pytest.mark.parametrize("content", ['{"version": 2, "drafts": []}', '{"version": 1, "unsa', '{"drafts": []}'])
def test_a_later_or_damaged_file_is_refused_and_left_alone(cli, content):  # noqa: F811
    FILE.write_text(content)
    result = cli("ui", "--no-browser", "--port", "0")
    assert result.code == 1 and f"{FILE}: this file of unsaved rules is damaged, or from a later" in result.err
    assert FILE.read_text() == content
