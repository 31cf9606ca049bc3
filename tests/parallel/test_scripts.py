"""Programs as people write them, each in an interpreter of its own."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

OWN_CLASS = """
import dataclasses, threading, rulener

@dataclasses.dataclass
class Customer:
    id: int

if __name__ == "__main__":
    threading.Thread(target=threading.Event().wait, daemon=True).start()  # so that workers are not forked
    engine = rulener.compile(
        "list c = given  rule c: ^ ORG(@c; size = size(text))  phase later  rule d: ORG(<ORG> @c)",
        lists={"c": [{"name": "Quentix", "record": Customer(17)}]},
        functions={"size": lambda text: len(text)},
    )
    (one,), (two,) = engine.tag_many(["Quentix paid.", "Quentix Quentix"], workers=2)
    assert one.entries[0]["record"] == two.entries[0]["record"] == Customer(17) and one.values == {"size": 7}
"""
FORK_WHILE_READING = """
import os, signal, threading, rulener
from rulener.language.ruleset import NameList

(entity,) = rulener.compile('list c = ["Quentix"]  rule c: ORG(@c)').tag("Quentix")
reading, forked, spellings = threading.Event(), threading.Event(), NameList.spellings

def slowly(self):
    if not reading.is_set():
        reading.set()
        forked.wait()
    return spellings(self)

NameList.spellings = slowly
threading.Thread(target=lambda: entity.entries).start()
assert reading.wait(20)
if not (child := os.fork()):
    signal.alarm(20)
    os._exit(entity.entries != [{"list": "c", "name": "Quentix"}])
forked.set()
assert os.waitpid(child, 0)[1] == 0
"""


def run(script, folder):
    (folder / "script.py").write_text(script)
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    done = subprocess.run([sys.executable, "script.py"], cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_a_scripts_own_classes_and_functions_reach_the_workers(tmp_path):
    run(OWN_CLASS, tmp_path)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
def test_a_fork_while_another_thread_first_reads_entries(tmp_path):
    run(FORK_WHILE_READING, tmp_path)
