"""What only a real process shows: terminals, pipes, signals and imports."""

import os
import re
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

from rulener.extras import MissingExtraError, needs_extra

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs signals or a pseudo-terminal")
TAG = ("tag", "-r", "my.rules")
RECORD = b'{"text": "Anna Smit woont in Gent."}\n'


def read_all(terminal):
    shown = b""
    with suppress(OSError):  # Linux reports the end of a terminal's output as an error.
        while piece := os.read(terminal, 65536):
            shown += piece
    return shown.decode(errors="replace")


def test_a_pipe_loads_only_what_it_needs(start):
    _, log = start(*TAG, python=["-v"]).communicate(b"Gent")
    imported = set(re.findall(r"^import '([\w.]+)'", log.decode(), re.MULTILINE))
    assert "rulener.cli.tag" in imported
    assert not imported & {"rich", "jinja2", "selectolax", "numpy", "pydantic", "rulener.cli.evaluate"}
    assert not imported & {
        "pypdfium2",
        "docx",
        "python_calamine",
        "pyarrow",
        "trafilatura",
        "spacy",
        "w3lib",
        "mailbox",
    }
    formats = {name.rpartition(".")[2] for name in imported if name.startswith("rulener.corpus.formats.")}
    assert formats == {"plain", "conll_layout", "jsonl", "records", "record_fields", "record_gold"}


def test_help_lists_the_commands(cli):
    assert {"tag", "test", "check", "eval", "find", "explain"} <= {line.split(" ")[0] for line in cli("--help").lines}


def test_output_is_utf8_in_any_locale(start):
    out, _ = start(*TAG, "-f", "inline", env={"PYTHONIOENCODING": "ascii"}).communicate("Győr".encode())
    assert out.decode() == "Győr\n"


@posix_only
@pytest.mark.parametrize(
    "arguments",
    [
        [*TAG, "odd.jsonl"],
        [*TAG, "odd.jsonl", "-f", "inline"],
        ["eval", "-r", "my.rules", "odd.jsonl", "--errors"],
        ["find", "Cap", "odd.jsonl"],
        ["explain", "-r", "my.rules", "Gent \x1b]0;title\x07 \x9b2J [bold]"],
    ],
)
def test_a_terminal_gets_colour_but_never_the_texts_own_escapes(start, arguments):
    text = r"Gent \u001b]0;title\u0007 \u009b2J [bold]"
    Path("odd.jsonl").write_text(f'{{"id": "\\u001b[2J", "text": "{text}", "entities": [[0, 4, "\\u001b[2J"]]}}')
    ours, theirs = os.openpty()
    with start(*arguments, stdout=theirs):
        os.close(theirs)
        shown = read_all(ours)
    os.close(ours)
    plain = re.sub(r"\x1b\[\d+m", "", shown)
    assert (plain != shown) == ("inline" not in arguments)
    assert "bold" in plain and r"\x1b" in plain
    assert not re.search("[\x1b\x07\x9b]", plain)


@posix_only
def test_a_long_run_shows_progress_on_a_terminal(start):
    ours, theirs = os.openpty()
    with start(*TAG, "-o", "out.jsonl", stderr=theirs) as process:
        os.close(theirs)
        process.stdin.write(RECORD * 5000)  # More than a pipe holds, so the run has begun when this returns.
        time.sleep(0.8)
        process.stdin.write(RECORD * 3)
        process.stdin.close()
        shown = read_all(ours)
    os.close(ours)
    assert "5,003 documents" in shown


@posix_only
def test_a_closed_pipe_ends_quietly(start):
    Path("many.jsonl").write_bytes(RECORD * 5000)
    with start(*TAG, "many.jsonl") as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@posix_only
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption_ends_quietly_and_leaves_no_file(start, folder, stop):
    before = set(folder.iterdir())
    # A job that a shell started in the background would otherwise hand down its deafness to Ctrl-C.
    with start(*TAG, "-o", "out.jsonl", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        process.stdin.write(RECORD * 5000)
        process.stdin.flush()
        process.send_signal(stop)
        assert (process.wait(), process.stderr.read()) == (128 + stop, b"")
    assert set(folder.iterdir()) == before


@posix_only
@pytest.mark.parametrize("output", [("-o", "out.jsonl"), ("-o", "out", "-f", "brat")])
def test_a_killed_run_leaves_no_draft(start, folder, output):
    before = set(folder.iterdir())
    with start(*TAG, *output) as process:
        process.stdin.write(RECORD * 5000)
        process.stdin.flush()
        process.kill()
    assert set(folder.iterdir()) == before


def test_the_file_behind_standard_input_is_not_overwritten(start):
    with open("gold.jsonl") as gold:
        _, error = start(*TAG, "-o", "gold.jsonl", stdin=gold).communicate()
    assert b"is an input" in error


def test_a_run_does_not_read_its_own_output(start):
    with open("out.jsonl", "w") as output:
        _, error = start(*TAG, "gold.jsonl", "out.jsonl", stdout=output).communicate()
    assert b"out.jsonl is an input" in error


def test_a_missing_extra_gives_the_line_that_installs_it():
    with pytest.raises(MissingExtraError, match=r'pip install "\.\[learn\]"'), needs_extra("learn"):
        import a_package_that_is_not_installed  # noqa: F401
