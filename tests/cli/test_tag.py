import csv
import gzip
import io
from pathlib import Path

import pytest

from rulener.corpus import Corpus
from rulener.corpus.writers import spreadsheet_text

TAG = ("tag", "-r", "my.rules")
TEXT = "Anna Smit woont in Den\r\nHaag. Smit zwijgt."


def test_a_pipe_gets_json_lines_with_the_evidence(cli):
    (record,) = cli(*TAG, stdin=TEXT).records
    first, _, last = record["entities"]
    assert (record["id"], record["text"]) == ("<stdin>", TEXT)
    assert first == {
        **{"start": 0, "end": 9, "label": "PER", "text": "Anna Smit", "rule": "full_name"},
        "parts": {"first": "Anna", "last": "Smit"},
        "entries": [{"list": "first_name", "name": "Anna"}],
    }
    assert last["antecedent"]["text"] == "Anna Smit"


def test_inline(cli):
    assert (
        cli(*TAG, "-f", "inline", stdin=TEXT).out
        == "[Anna Smit](PER) woont in [Den\r\nHaag](LOC). [Smit](PER) zwijgt.\n"
    )


def test_hard_lines(cli):
    assert "(LOC)" not in cli(*TAG, "-f", "inline", "--hard-lines", stdin=TEXT).out


def test_any_text_stays_one_line_of_json(cli):
    result = cli(*TAG, stdin='{"text": "Gent \\ud800 \\u2028 \\u009b"}')
    assert result.records[0]["text"] == "Gent \ud800 \u2028 \x9b"


def test_standard_input_may_be_gzipped_or_in_another_encoding(cli):
    assert cli(*TAG, stdin=gzip.compress("Liège".encode("utf-16"))).records[0]["text"] == "Liège"
    assert "--encoding" in cli(*TAG, stdin=b"Li\xe8ge").err
    assert cli(*TAG, "--encoding", "latin-1", stdin=b"Li\xe8ge").records[0]["text"] == "Liège"


@pytest.mark.parametrize(("name", "output"), [("jsonl", "out.jsonl.gz"), ("conll", "out.conll"), ("brat", "out")])
def test_output_reads_back_as_gold(cli, name, output):
    Path("a.txt").write_bytes(TEXT.encode())
    assert cli(*TAG, "a.txt", "--format", name, "-o", output).code == 0
    (document,) = Corpus([output])
    names = [(" ".join(document.text[start:end].split()), label) for start, end, label in document.entities]
    assert names == [("Anna Smit", "PER"), ("Den Haag", "LOC"), ("Smit", "PER")]


def test_conll_keeps_an_entity_in_one_sentence(cli):
    Path("my.rules").write_text('rule town: LOC("St. Louis")')
    assert cli(*TAG, "-f", "conll", stdin="St. Louis. Ja").out.split("\n\n")[1:3] == [
        "St\tB-LOC\n.\tI-LOC\nLouis\tI-LOC\n.\tO",
        "Ja\tO",
    ]


def test_brat_names_stay_inside_the_folder_and_apart(cli):
    records = "".join(f'{{"id": "{name}", "text": "Gent"}}\n' for name in ["../a", "A", "a"])
    cli(*TAG, "-f", "brat", "-o", "out", stdin=records)
    assert sorted(path.name for path in Path("out").glob("*.txt")) == ["A~2.txt", "a.txt", "a~3.txt"]


def test_csv_keeps_formulas_as_text(cli):
    Path("my.rules").write_text("rule sum: SUM(Punct Number)")
    cli(*TAG, "-o", "out.csv", stdin='{"id": "@x", "text": "=1"}')
    rows = list(csv.reader(io.StringIO(Path("out.csv").read_text("utf-8-sig"))))
    assert rows == [["id", "start", "end", "label", "text", "rule"], ["'@x", "0", "2", "SUM", "'=1", "sum"]]
    assert [*map(spreadsheet_text, [" +1", "a;=1", "Jean-Luc"])] == ["' +1", "a;'=1", "Jean-Luc"]


@pytest.mark.parametrize("output", ["gold.jsonl", "./my.rules", "towns.txt", "staff.txt"])
def test_no_input_is_overwritten(cli, output):
    Path("my.rules").write_text('list town = "towns.txt" list staff = given rule a: X(@town | @staff)')
    Path("towns.txt").write_text("Gent")
    Path("staff.txt").write_text("Anna")
    before = Path(output).read_text()
    result = cli(*TAG, "gold.jsonl", "--list", "staff=staff.txt", "-o", output)
    assert (result.code, "is an input" in result.err, Path(output).read_text()) == (1, True, before)


@pytest.mark.parametrize("name", ["jsonl", "html", "brat"])
def test_a_bad_record_leaves_no_output(cli, folder, name):
    before = set(folder.iterdir())
    result = cli(*TAG, "-f", name, "-o", "out", stdin='{"text": "Gent"}\n{"text": \n')
    assert (result.code, set(folder.iterdir())) == (1, before)
    assert result.err.startswith("error: <stdin>:2: not valid JSON")


def test_a_given_list_comes_from_a_spreadsheet(cli):
    Path("my.rules").write_text("list customer = given rule customer: ORG(@customer)")
    Path("c.csv").write_text("Customers\nNAME;code\nAcme;7\n")
    (entity,) = cli(*TAG, "--list", "customer=c.csv", stdin="Acme").records[0]["entities"]
    assert entity["entries"] == [{"list": "customer", "name": "Acme", "code": "7"}]
    assert "--list customer=FILE" in cli(*TAG).err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["tag"], "name the rules"),
        ([*TAG, "-r", "other.rules"], "cannot find the file 'other.rules'"),
        (["tag", "-r", "gone.rules"], "cannot find the file"),
        ([*TAG, "gone.txt"], "gone.txt: no such file"),
        ([*TAG, "--list", "staff"], "NAME=FILE"),
        ([*TAG, "--list", "staff=gone.txt"], "gone.txt: No such file"),
        ([*TAG, "-f", "brat"], "with -o"),
        ([*TAG, "-o", "gone/out.jsonl"], "there is no folder gone"),
        ([*TAG, "-o", "."], "it is a folder"),
    ],
)
def test_mistakes_get_a_message(cli, arguments, message):
    result = cli(*arguments)
    assert (result.code, result.out) == (1, "")
    assert result.err.startswith("error: ") and message in result.err


def test_labels_keeps_those_entities(cli):
    assert (
        cli(*TAG, "-f", "inline", "--labels", "loc, ORG", stdin="Anna Smit in Gent").out == "Anna Smit in [Gent](LOC)\n"
    )
    assert "these rules find no PERSON; their labels are LOC, ORG, PER" in cli(*TAG, "--labels", "PERSON").err


def test_csv_has_the_columns_of_the_list_entry(cli):
    Path("my.rules").write_text('list a = "a.csv" fuzzy list b = "b.lst" rule a: ORG(@a) rule b: LOC(@b | "Luik")')
    Path("a.csv").write_text("ID,name,note\nK-1,Quentix,=1\nK-2,Acme,\nK-3,Acme,\n")
    Path("b.lst").write_text("Gent\turl=http://a.example:80/?b=c\nOslo:note=x\n12:30\n")
    rows = csv.reader(cli(*TAG, "-f", "csv", stdin="Quentux Acme Gent Oslo 12:30 Luik").out.splitlines())
    assert [row[6:] for row in rows] == [
        ["name", "entry.ID", "note", "url"],
        ["Quentix", "K-1", "'=1", ""],
        ["Acme|Acme", "K-2|K-3", "", ""],
        ["Gent", "", "", "http://a.example:80/?b=c"],
        ["Oslo", "", "x", ""],
        ["12:30", "", "", ""],
        ["", "", "", ""],
    ]


@pytest.mark.parametrize("command", [TAG, ("eval", "-r", "my.rules"), ("find", "/(a|aa)+b/")])
def test_an_expression_that_runs_too_long_names_the_document(cli, monkeypatch, command):
    monkeypatch.setattr("rulener.matching.regexes.EXPRESSION_SECONDS", 0.01)
    Path("my.rules").write_text("rule slow: X(/(a|aa)+b/)")
    Path("a.jsonl").write_text("".join(f'{{"id": "d{n}", "text": "{"a" * n}cab", "label": []}}\n' for n in (1, 60, 2)))
    assert "in the document 'd60' (a.jsonl:2)" in cli(*command, "a.jsonl").err


def test_brat_fills_the_working_folder_and_does_not_replace_it(cli, monkeypatch):
    Path("out").mkdir()
    monkeypatch.chdir("out")
    assert cli("tag", "-r", "../my.rules", "-f", "brat", "-o", ".", stdin="Gent").code == 0
    assert sorted(map(str, Path().iterdir())) == ["stdin.ann", "stdin.txt"]
