import json
from pathlib import Path

import pytest

from tests.parallel.samples import texts


@pytest.fixture
def corpus(folder):
    Path("in.jsonl").write_text("".join(json.dumps({"text": f"{text}\r\n"}) + "\n" for text in texts(400)))
    return "in.jsonl"


@pytest.mark.parametrize("output_format", ["jsonl", "inline", "csv", "conll", "html"])
def test_the_output_does_not_depend_on_the_workers(cli, corpus, output_format):
    alone = cli("tag", "-r", "my.rules", corpus, "-f", output_format)
    assert "Gent" in alone.out
    assert cli("tag", "-r", "my.rules", corpus, "-f", output_format, "--workers", 2) == alone


def test_brat_and_an_empty_corpus(cli, corpus):
    for count in (1, 2):
        assert cli("tag", "-r", "my.rules", corpus, "-f", "brat", "-o", f"out{count}", "--workers", count).code == 0
    alone, shared = ({file.name: file.read_bytes() for file in Path(name).iterdir()} for name in ("out1", "out2"))
    assert alone == shared != {}
    empty = cli("tag", "-r", "my.rules", "--input-format", "jsonl", "-f", "csv", "--workers", 2)
    assert empty.lines == ["id,start,end,label,text,rule"]


def test_a_bad_record_ends_the_run_where_it_does_without_workers(cli, corpus):
    Path(corpus).write_text(Path(corpus).read_text() + "{oops\n")
    result = cli("tag", "-r", "my.rules", corpus, "--workers", 2)
    assert (result.code, len(result.records)) == (1, 400)
    assert "in.jsonl:401" in result.err
    assert cli("tag", "-r", "my.rules", corpus, "--workers", 2, "-o", "out.jsonl").code == 1
    assert not Path("out.jsonl").exists()


def test_no_workers_is_refused(cli):
    assert cli("tag", "-r", "my.rules", "--workers", 0).code == 2
