"""Which format is written under which name, and that it is written whole or not at all."""

import io
import os
from pathlib import Path

import pytest

import rulener
from rulener.corpus.output import write_folder
from rulener.errors import RulenerError
from tests.corpus.samples import lines, ods, pdf

PDF = pdf(lines("Ada Brandt left."))


@pytest.mark.parametrize(
    ("name", "content", "output", "advice"),
    [
        ("a.pdf", PDF, "out.docx", ".pdf, or in .txt"),
        ("a.txt", "Hello", "out.pdf", ".txt"),
        ("a.txt", "Hello", "out.json", ".txt"),
        ("a.csv", "a,b\n", "out.xlsx", ".csv"),
        ("a.ods", ods([["a"]]), "out.ods", ".xlsx"),
        ("a.eml", "Subject: a\n\nb", "out.mbox", ".eml"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_no_format_is_written_under_the_suffix_of_another(redact, name, content, output, advice):
    with pytest.raises(RulenerError, match=f"a name that ends in {advice}"):
        redact(name, content, output)
    assert os.listdir() == [name]


def test_the_ways_to_get_text(redact, engine):
    assert redact("a.pdf", PDF, "out.txt") == b"[PER 1] left.\n"
    rulener.Redactor(engine).redact_files("a.pdf", stream := io.StringIO())
    assert stream.getvalue() == "[PER 1] left.\n"
    assert rulener.Redactor(engine).redact_files("a.pdf", "out", format="text") == {"a.pdf": "out/a.txt"}
    with pytest.raises(RulenerError, match=r"no \.pdf file"):
        redact("a.pdf", PDF, format="text")


@pytest.mark.filterwarnings("ignore:left out")
def test_a_file_gets_the_suffix_of_what_it_is(engine):
    for name, content in {
        "a.txt": PDF,
        "b.ods": ods([["a"]]),
        "c": b"From: a@example.org\nMIME-Version: 1.0\n\nb",
    }.items():
        Path(name).write_bytes(content)
    rulener.Redactor(engine).redact_files(["a.txt", "b.ods", "c"], "out")
    assert sorted(os.listdir("out")) == ["a.pdf", "b.xlsx", "c.eml"]


def test_an_interruption_leaves_an_existing_folder_empty(monkeypatch):
    rename, moved = Path.rename, []

    def interrupted(path, target):
        rename(path, target)
        moved.append(path)
        if len(moved) == 3:
            raise KeyboardInterrupt

    Path("out").mkdir()
    monkeypatch.setattr(Path, "rename", interrupted)
    with pytest.raises(KeyboardInterrupt):
        write_folder("out", ((f"{n}.txt", b"a") for n in range(9)))
    assert (os.listdir(), os.listdir("out")) == (["out"], [])


def test_what_a_killed_run_left_is_not_in_the_way():
    Path("out/.rulener-0123456789ab/draft").mkdir(parents=True)
    write_folder("out", [("a.txt", iter([b"a", b"b"]))])
    assert (os.listdir("out"), Path("out/a.txt").read_text()) == (["a.txt"], "ab")
