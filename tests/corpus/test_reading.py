import gzip
import json
from pathlib import Path

import pytest

from rulener.corpus import Corpus, InputFormat, InputWarning, ReadOptions
from rulener.documents import sources
from rulener.documents.html import visible_text
from rulener.errors import InputError


def test_plain_text_is_kept_as_it_is(read):
    (document,) = read("a.txt", "\ufeff Ja.\r\n\r\nNee.")
    assert (document.id, document.text, document.entities) == ("a.txt", " Ja.\r\n\r\nNee.", None)


def test_per_sentence_takes_each_line_of_plain_text(read):
    documents = read("a.txt", "Ja.\r\n\r\nNee.", per_sentence=True)
    assert [(d.id, d.text) for d in documents] == [("a.txt:1", "Ja."), ("a.txt:3", "Nee.")]


@pytest.mark.parametrize("name", ["A.JSONL.GZ", "a.jsonl", "a"])
def test_gzip_is_known_by_its_content(read, name):
    assert read(name, gzip.compress(b'{"text": "Gent"}\n'))[0].text == "Gent"


def test_damaged_gzip(read):
    with pytest.raises(InputError, match="damaged or cut short"):
        read("a.txt.gz", gzip.compress(b"Gent " * 100)[:-12])


def test_the_format_can_be_forced(read):
    assert read("a.html", "<b>Gent</b>", format=InputFormat.TEXT)[0].text == "<b>Gent</b>"


def test_a_folder_is_read_in_order_and_says_what_it_leaves(tmp_path):
    for name in ["b.txt", "a.html", "sub/c.txt", ".git/d.txt", ".hidden", "photo.png"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    with pytest.warns(InputWarning, match=r"\.png"):
        assert [document.text for document in Corpus([tmp_path])] == ["a.html", "b.txt", "sub/c.txt"]


def test_what_cannot_be_read_is_refused_before_any_work(tmp_path):
    with pytest.raises(InputError, match="nothing to read"):
        Corpus([tmp_path])
    with pytest.raises(InputError, match="no such file"):
        Corpus([tmp_path / "gone.txt"])


@pytest.mark.parametrize(
    ("name", "top", "record"),
    [("a.jsonl", "", '{"text": "Gent"}\n'), ("a.csv", "text\n", "Gent\n"), ("a.conll", "", "-DOCSTART- O\nGent O\n")],
)
def test_documents_stream(tmp_path, name, top, record):
    (tmp_path / name).write_text(top + record * 200_000)
    corpus = Corpus([tmp_path / name])
    assert next(iter(corpus)).text == "Gent"
    assert 0 < corpus.bytes_read < corpus.size / 10


@pytest.mark.parametrize(
    ("name", "content"), [("a.txt", "ab\n" * 999), ("a.jsonl", "a" * 999), ("a.conll", "ab O\n" * 999)]
)
def test_a_document_past_the_limit_is_refused(read, monkeypatch, name, content):
    monkeypatch.setattr(sources, "MAX_DOCUMENT", 500)
    with pytest.raises(InputError, match="at most 500 characters"):
        read(name, content)


def test_html_gives_what_a_browser_shows():
    page = """<title>Tab</title><style>p {}</style><h1>Kop</h1><p>An<b>na</b> &amp;
        Luc<br>Smit<!-- no --><script>no()</script><span hidden>no</span><i style="display: none">no</i>
        <ul><li>een<li>twee</ul><table><tr><td>Gent<td>Luik</table><pre>a\nb</pre>slot"""
    assert visible_text(page) == "Kop\n\nAnna & Luc\nSmit\n\neen\n\ntwee\n\nGent\n\nLuik\n\na\nb\n\nslot"


def test_html_may_nest_deeply():
    assert visible_text("<span>" * 5000 + "Gent") == "Gent"


def test_csv_keeps_its_text_and_ids(read):
    documents = read("a.csv", 'Export\nID;Body\n7; Ja\n;\n;"Twee\nregels"\n9;\n', text_field="body")
    assert [(d.id, d.text) for d in documents] == [("7", " Ja"), ("a.csv:5", "Twee\nregels"), ("9", "")]


def test_csv_without_the_column_names_the_option(read):
    with pytest.raises(InputError, match=r"a\.csv:1: no column 'text'.*'body'.*--text-field"):
        read("a.csv", "id,body\n1,Ja\n")


@pytest.mark.parametrize(
    "gold",
    [
        {"entities": [{"start": 2, "end": 6, "label": "LOC", "text": "Gent"}]},
        {"spans": [{"Start": "2", "End": 6.0, "Label": "loc"}]},
        {"label": [[2, 6, "LOC"]]},
    ],
)
@pytest.mark.parametrize("layout", [json.dumps, lambda r: json.dumps([r]), lambda r: json.dumps(r, indent=2)])
def test_json_gold(read, names, gold, layout):
    (document,) = read("a.json", layout({"id": 0, "Text": "😀 Gent", **gold}))
    assert (document.id, names(document)) == (0, [("Gent", "LOC")])


@pytest.mark.parametrize(
    ("record", "reason"),
    [
        ('{"text": "Ja"', "not valid JSON"),
        ('"Ja"', "a record is an object"),
        ('{"body": "Ja"}', "no field 'text'; this record has 'body'"),
        ('{"text": 5}', "the field 'text' is not a string"),
        ('{"text": "Ja", "entities": [{"start": 0}]}', "an entity needs"),
        ('{"text": "Ja", "entities": [[0, 9, "X"]]}', "the entity from 0 to 9 is not within"),
        ('{"text": "Ja", "entities": [{"start": 0, "end": 1, "label": "X", "text": "a"}]}', "the entity 'a' is not at"),
        pytest.param("[" * 100_000, "this JSON is nested too deeply", id="deep"),
    ],
)
def test_a_bad_record_names_its_line(read, record, reason):
    with pytest.raises(InputError, match=rf"^a\.jsonl:3: {reason}"):
        read("a.jsonl", f'{{"text": "Ja"}}\n\n{record}\n')


def test_gold_is_not_checked_unless_it_is_wanted(read):
    assert read("a.jsonl", '{"text": "Ja", "entities": ["#tag"]}', gold=False)[0].entities is None


ANNOTATIONS = "T1\tPerson 0 4\tAnna\nR1\tIn Arg1:T1 Arg2:T2\nT2\tLOC 9 12;13 17\tDen Haag\n#1\tNote T1\tok\n"


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_brat_by_either_name_or_folder(read, names, end):
    Path("a.ann").write_text(ANNOTATIONS)
    (document,) = read("a.txt", f"Anna.{end}In Den Haag.")
    assert names(document) == [("Anna", "PERSON"), ("Den Haag", "LOC")]
    assert list(Corpus(["a.ann", "a.txt"])) == [document]
    assert len(list(Corpus(["."]))) == 1
    lines = read("a.txt", f"Anna.{end}In Den Haag.", per_sentence=True)
    assert [*map(names, lines)] == [[("Anna", "PERSON")], [("Den Haag", "LOC")]]


def test_brat_offsets_are_checked(read):
    with pytest.raises(InputError, match="one is missing"):
        read("a.ann", ANNOTATIONS)
    with pytest.raises(InputError, match=r"a\.ann:3: 'Den Haag' is not at"):
        read("a.txt", "Anna. Te midden van Den Haag.")


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ('<html><head><title/><script src="a.js" /></head><body><textarea/><p>Gent<br/>Luik</p>', "Gent\nLuik"),
        ('<?xml version="1.0"?><html><body><p hidden="hidden"/><p><![CDATA[A <&> B]]></p>', "A <&> B"),
        ("<a href=x/>Gent</a>", "Gent"),
        ("<p>Gent<sup><a>1</a></sup>, Acme<sup>TM</sup> <sup>2</sup>Luik", "Gent 1, Acme TM 2 Luik"),
        ("<p>1<sup>st</sup> M<sup>me</sup> XIX<sup>e</sup> H<sub>2</sub>O", "1st Mme XIXe H2O"),
    ],
)
def test_xhtml_and_raised_text(page, text):
    assert visible_text(page) == text


@pytest.mark.parametrize("name", ["a.html", "a"])
@pytest.mark.parametrize(
    ("top", "text", "encoding"),
    [
        ('<html><meta charset="iso-8859-1">', "“José”", "cp1252"),
        ('<html><meta charset="iso-8859-1">', "José", "utf-8"),
        ('<!-- saved --><html><meta http-equiv="Content-Type" content="text/html; charset=koi8-r">', "Омск", "koi8-r"),
        ('<?xml version="1.0" encoding="iso-8859-2"?>\n<html>', "Győr", "iso-8859-2"),
        ('<html><meta charset="Shift_JIS">', "東京", "shift_jis"),
    ],
)
def test_a_page_is_read_in_the_encoding_that_it_declares(read, name, top, text, encoding):
    assert read(name, f"{top}<p>{text}".encode(encoding))[0].text == text


def test_encoding_overrules_a_page_only_if_the_page_is_named(read):
    assert read("a.html", b'<meta charset="iso-8859-2"><p>\xf5', encoding="cp1252")[0].text == "õ"
    assert [document.text for document in Corpus(["."], ReadOptions(encoding="cp1252"))] == ["ő"]


@pytest.mark.parametrize(
    "content",
    [
        '[{"text": "Gent"}, {"text": "Luik"}]',
        '\n[\n  {\n    "id": 1,\n    "text": "Gent"\n  },\n  {"text": "Luik"}\n]\n',
        '{\n  "text": "Gent"\n}\n{\n  "text": "Luik"\n}\n',
        '{"version": 1, "documents": [{"text": "Gent"}, {"text": "Luik"}]}',
        '["Gent", {"entities": []}]\n["Luik", {"entities": []}]\n',
        '["Gent", "Luik"]',
    ],
)
def test_json_is_known_without_a_name(read, content):
    assert [document.text for document in read("piped", content)] == ["Gent", "Luik"]


@pytest.mark.parametrize("content", ['{"data": {"body": "Gent"}}', '[{"text": "Gent"}, {"te'])
def test_json_that_cannot_be_read_is_not_tagged_as_text(read, content):
    with pytest.raises(InputError, match=r"'data\.body'|not valid JSON"):
        read("piped", content)


@pytest.mark.parametrize("content", ["[1] Gent", "[Gent](LOC)", "{a} b", '["Ja," zei ze.]', "From: Jo\nTo: Al\n\nHi"])
def test_text_that_starts_like_another_format_is_text(read, content):
    assert read("piped", content)[0].text == content


def test_the_text_field_may_be_a_path(read):
    content = '{"Turns": [{"a.b": "Gent"}]}\n{"turns": null}\n'
    assert [document.text for document in read("a.jsonl", content, text_field="turns.0.a.b")] == ["Gent", ""]


def test_linked_folders_are_read_once(tmp_path):
    for name in ["corpus/a.txt", "real/b.txt", "outside.txt"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    for link, target in {"more": "../real", "again": "../real", "loop": ".", "up": ".."}.items():
        (tmp_path / "corpus" / link).symlink_to(target)
    assert [document.text for document in Corpus([tmp_path / "corpus"])] == ["corpus/a.txt", "real/b.txt"]


def test_a_folder_of_gold_may_hold_its_guidelines(tmp_path):
    (tmp_path / "guidelines.md").write_text("Mark towns.")
    with pytest.raises(InputError, match="no gold"):
        list(Corpus([tmp_path]).with_gold())
    (tmp_path / "a.conll").write_text("Gent B-LOC")
    with pytest.warns(InputWarning, match=r"left out: .*guidelines\.md"):
        assert len(list(Corpus([tmp_path]).with_gold())) == 1
