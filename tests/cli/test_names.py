import csv
import io
import json
import tracemalloc
from pathlib import Path

import pytest

import rulener
from rulener.bulk.name_index import index_names
from rulener.corpus import Document

RULES = """
list first_name = ["Ada", "Omar"]
rule person:  PER((@first_name | /[A-Z]/ ".")? ("Brandt" | "Vale"i))
rule company: ORG(("Apple" | "Norvik"i | "=Zelko") ("Inc" | "Ltd")?)
rule town:    LOC("Leeds")
rule number:  NUMBER(Number)
"""
TEXTS = [
    "Ada Brandt left Norvik Ltd for Apple in 2031, and Brandt is glad.",
    "A. Brandt lives in Leeds, far from NORVIK.",
    "Ada Vale met Omar Vale.",
    "Nobody asked VALE about =Zelko.",
]


@pytest.fixture
def names(cli):
    Path("names.rules").write_text(RULES)
    Path("news.jsonl").write_text("".join(json.dumps({"id": f"n{n}", "text": t}) + "\n" for n, t in enumerate(TEXTS)))
    return lambda *options: cli("names", "-r", "names.rules", "news.jsonl", *options)


def rows(result):
    assert (result.code, result.err) == (0, "")
    return {row["name"]: row for row in csv.DictReader(io.StringIO(result.out))}


def test_one_row_for_each_name(names):
    found = rows(names("-f", "csv"))
    assert list(found) == ["Ada Brandt", "Norvik Ltd", "'=Zelko", "Ada Vale", "Apple", "Leeds", "Omar Vale", "VALE"]
    assert found["Ada Brandt"] == {
        "name": "Ada Brandt",
        "label": "PER",
        "mentions": "3",
        "documents": "2",
        "spellings": "A. Brandt | Ada Brandt | Brandt",
        "example": TEXTS[0],
        "example_document": "n0",
    }


def test_the_table(names):
    lines = names("--top", 1).lines
    assert lines[0] == "name label mentions documents other spellings example"
    assert lines[1].startswith("Ada Brandt PER 3 2 A. Brandt, Brandt Ada Brandt left")
    assert lines[2].startswith("8 names in 4 documents")


def test_labels(names):
    assert list(rows(names("-f", "csv", "--labels", "loc,number"))) == ["2031", "Leeds"]
    assert "these rules find no PERS;" in names("--labels", "PERS").err


def test_workers_give_the_same(names):
    assert names("-f", "csv", "--workers", 2).out == names("-f", "csv").out


def test_link(names):
    Path("firms.csv").write_text(
        "Firms\n\nid;Name\n1;APPLE Inc.\n2;Zelko AG\n3;Zelko B.V.\n4;Brandt, Ada\n5;Leeds Ltd\n"
    )
    found = rows(names("-f", "csv", "--link", "firms.csv"))
    assert [found[name]["link_id"] for name in ("Apple", "Ada Brandt", "Norvik Ltd", "'=Zelko")] == ["1", "4", "", ""]
    assert found["'=Zelko"]["link"] == "ambiguous, fits 2 rows: Zelko AG; Zelko B.V."


def test_a_legal_form_settles_between_two_rows(names):
    Path("firms.csv").write_text("id,firm\n1,Norvik GmbH\n2,Norvik Limited\n")
    assert "--link-column" in names("--link", "firms.csv").err
    assert rows(names("-f", "csv", "--link", "firms.csv", "--link-column", "firm"))["Norvik Ltd"]["link_id"] == "2"


def test_the_list_is_never_overwritten(names):
    Path("firms.csv").write_text("name\nApple\n")
    assert names("--link", "firms.csv", "-o", "firms.csv").code == 1
    assert Path("firms.csv").read_text() == "name\nApple\n"


def test_no_names(cli):
    assert cli("names", "-r", "my.rules", stdin="nothing").lines == ["0 names in 1 document"]


def test_two_spellings_in_one_document_count_it_once():
    engine = rulener.compile('rule person: PER(("Ada" | "A.") ("Brandt" | "B"))')
    (row,) = index_names(engine, [Document(1, "Ada B or A. Brandt"), Document(2, "Ada Brandt")], {"PER"}).rows
    assert (row.mentions, row.documents) == (3, 2)


def test_a_surname_alone_in_another_document_is_not_that_person():
    engine = rulener.compile('rule person: PER("Ana"? "Vale" "Ortiz"? | "Ana")')
    texts = [
        "Ana Vale Ortiz is chief of staff, says Vale.",
        "Vale smuggled drugs.",
        "Vale Ortiz did too.",
        "So did Ana.",
    ]
    rows = index_names(engine, (Document(*one) for one in enumerate(texts)), {"PER"}).rows
    assert [(row.name, row.mentions) for row in rows] == [
        ("Ana Vale Ortiz", 2),
        ("Ana", 1),
        ("Vale", 1),
        ("Vale Ortiz", 1),
    ]


def test_who_occurs_with_whom(names):
    with open("news.jsonl", "a") as more:
        more.write(json.dumps({"id": "n4", "text": "Ada Brandt and Brandt.\n\nLeeds and =Zelko."}))
    assert names("--pairs", "pairs.csv", "--labels", "PER,LOC").code == 0
    assert Path("pairs.csv").read_text("utf-8-sig").splitlines() == [
        "name,label,other_name,other_label,documents,paragraphs,example_document",
        "Ada Brandt,PER,Leeds,LOC,2,1,n1",
        "Ada Vale,PER,Omar Vale,PER,1,1,n2",
    ]
    assert "another format" in names("--pairs", "pairs.xlsx").err


def test_memory_does_not_follow_the_text():
    engine = rulener.compile(RULES)

    documents = (Document(number, TEXTS[0] + " " * 100_000) for number in range(100))
    tracemalloc.start()
    index_names(engine, documents, {"PER"})
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3_000_000
