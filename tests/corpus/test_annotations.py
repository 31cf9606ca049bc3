"""What annotation tools export."""

import json

import pytest

from rulener.corpus import Corpus, InputWarning
from rulener.errors import InputError

TEXT = "Anna Smit in Gent"
NAMES = [("Anna Smit", "PER"), ("Gent", "LOC")]
REGIONS = [{"start": 0, "end": 9, "text": "Anna Smit", "labels": ["PER"]}, {"start": 13, "end": 17, "labels": ["LOC"]}]
RESULT = [*({"type": "labels", "value": value} for value in REGIONS), {"type": "relation", "from_id": "a"}]
PAIR = [TEXT, {"entities": [[0, 9, "PER"], [13, 17, "LOC"]]}]


def as_lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.mark.parametrize(
    "content",
    [
        [{"data": {"ner": TEXT}, "annotations": [{"result": []}, {"result": RESULT}]}],
        [{"data": {"text": TEXT}, "annotations": [{"result": RESULT, "ground_truth": True}, {"result": []}]}],
        [{"data": {"text": TEXT}, "annotations": [{"result": RESULT}], "predictions": [{"result": []}]}],
        [{"text": TEXT, "ner": REGIONS, "annotator": 1}],
        [PAIR],
        PAIR,
        {"classes": ["PER", "LOC"], "annotations": [PAIR, None]},
    ],
)
def test_exports(read, names, content):
    assert [*map(names, read("a.json", json.dumps(content, indent=1)))] == [NAMES]


def test_what_nobody_confirmed_is_no_gold_but_is_still_tagged(read):
    content = as_lines(
        {"text": "a", "answer": "reject"},
        {"text": "b", "answer": "ignore"},
        {"text": "c", "answer": "accept"},
        {"data": {"text": "d"}, "annotations": [], "predictions": [{"result": []}]},
        {"data": {"text": "e"}, "annotations": [{"result": [], "was_cancelled": True}]},
        {"text": "f", "annotation_id": 3},
    )
    with pytest.warns(InputWarning, match="1 rejected, 1 ignored, 1 not annotated, 1 skipped"):
        assert [(d.text, d.entities) for d in read("a.jsonl", content)] == [("c", []), ("f", [])]
    assert len(read("a.jsonl", content, gold=False)) == 6


@pytest.mark.parametrize(
    ("before", "shift", "unit"),
    [("🙂🙂 ", 2, "UTF-16 units"), ("Győr é ", 2, "bytes"), ("a\r\nb\r\n", -2, "as one"), ("a\nb\n", 2, "as two")],
)
def test_offsets_in_another_unit_are_read_so(read, names, before, shift, unit):
    at = len(before) + shift
    record = {"text": f"{before}{TEXT} today", "label": [[at, at + 9, "PER"], [at + 13, at + 17, "LOC"]]}
    with pytest.warns(InputWarning, match=unit):
        assert names(read("a.jsonl", as_lines(record))[0]) == NAMES


def test_offsets_that_cut_words_are_named(read):
    good, cut = ({"text": TEXT, "label": [[0, end, "PER"]]} for end in (9, 8))
    with pytest.warns(InputWarning, match=r"a\.jsonl:2: .*\[Anna Smi\]t.*1 of 3"):
        read("a.jsonl", as_lines(good, cut, good))
    with pytest.raises(InputError, match=r"a\.jsonl:1: the offsets do not fit"):
        read("a.jsonl", as_lines(cut, cut, good))


@pytest.mark.filterwarnings("error")
def test_a_name_before_its_particle_is_no_misfit(read, names):
    assert names(read("a.jsonl", as_lines(*[{"text": "서울에서", "label": [[0, 2, "LOC"]]}] * 3))[0]) == [
        ("서울", "LOC")
    ]


WEBANNO = """#FORMAT=WebAnno TSV 3.3
#T_SP=de.tudarmstadt.ukp.dkpro.core.api.lexmorph.type.pos.POS|PosValue
#T_SP=webanno.custom.Name|note|label
#T_RL=webanno.custom.Link|kind|BT_webanno.custom.Name


#Text=🙂 Anna\\_B Smit
1-1\t0-2\t🙂\tX\t_\t_\t_\t_
1-2\t3-9\tAnna\\_B\tX\t*[1]|*[2]\tPER[1]|first\\_name[2]\t_\t_
1-3\t10-14\tSmit\tX\t*[1]\tPER[1]\t_\t_

#Text=Gent-based
#Text=too
2-1\t15-25\tGent-based\tX\t_\t_\t_\t_
2-1.1\t15-19\tGent\t_\t*\tLOC\t_\t_
2-2\t26-29\ttoo\tX\t_\t_\t_\t_
"""


def test_webanno(read, names):
    (document,) = read("a.tsv", WEBANNO.replace("\n", "\r\n"))
    assert document.text == "🙂 Anna_B Smit\n\nGent-based\ntoo"
    assert names(document) == [("Anna_B", "FIRST_NAME"), ("Anna_B Smit", "PER"), ("Gent", "LOC")]
    assert names(read("a.tsv", WEBANNO, per_sentence=True)[1]) == [("Gent", "LOC")]
    with pytest.raises(InputError, match=r"a\.tsv:10: the offsets of 'Smit'"):
        read("a.tsv", WEBANNO.replace("10-14", "9-13"))


def test_docbin_as_spacy_writes_it(read, names):
    from spacy import blank
    from spacy.tokens import DocBin

    marked, categorised, raw = map(blank("xx"), [TEXT] * 3)
    marked.ents = [marked.char_span(*span) for span in PAIR[1]["entities"]]
    categorised.spans["sc"] = [categorised.char_span(13, 17, "LOC")]
    data = DocBin(docs=[marked, categorised, raw]).to_bytes()
    first, second, third = read("a.spacy", data)
    assert (names(first), names(second), third.entities, third.words()) == (NAMES, NAMES[1:], None, [TEXT.split()])
    with pytest.raises(InputError, match="damaged"):
        read("a.spacy", data[:40])


def test_a_file_counts_in_one_unit(read, names):
    fits_only_as_bytes = {"text": "é Anna Smit", "label": [[3, 7, "PER"]]}
    fits_either_way = {"text": "éé a b c", "label": [[5, 6, "X"]]}
    with pytest.warns(InputWarning, match="bytes"):
        assert names(read("a.jsonl", as_lines(fits_only_as_bytes, fits_either_way))[1]) == [("a", "X")]
    with pytest.warns(InputWarning, match="cuts a word"):
        read("a.jsonl", as_lines(*[{"text": "Győr is", "label": [[0, 4, "LOC"]]}] * 2, fits_only_as_bytes))
    with pytest.warns(InputWarning, match="cuts a word"):
        assert names(read("a.jsonl", as_lines({"text": "東京都的iPhone", "label": [[3, 6, "X"]]}))[0]) == [
            ("的iP", "X")
        ]


def test_a_label_studio_task_has_the_id_of_its_data(tmp_path):
    tasks = [{"id": 7, "data": {"text": "a", **own}, "annotations": [{"result": []}]} for own in ({"id": "x1"}, {})]
    (tmp_path / "a.json").write_text(json.dumps(tasks))
    assert [document.id for document in Corpus([tmp_path / "a.json"])] == ["x1", 7]
