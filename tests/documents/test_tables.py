"""CSV, Markdown, XML, JSON and Parquet: each keeps its shape, and a title is the context of its values."""

import base64
import binascii
import uuid
from datetime import date, datetime
from decimal import Decimal
from io import BytesIO

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from rulener.errors import InputError
from tests.corpus.samples import parquet
from tests.documents.recipient import found

TABLE = "surname,patientId,password\nyoung,48213,sunshine\n"


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize(
    "above",
    [
        "",
        "Staff\n",
        "Exported by,ward 3\n\n",
        "Exported by,ward 3\n",
        "Exported by,ward 3,\n,,\n",
        "report,all,draft\nkind,staff,final\n",
        "contact,desk,\n\n",
        "item,count\nlamp,3\nchair,4\n\n",
        "who,,login\n",
    ],
)
def test_whatever_stands_above_the_header(redact, above, separator):
    out = redact("a.csv", (above + TABLE).replace(",", separator), style="label")
    assert out.endswith("surname,patientId,password\n[PER],[ID],[ID]\n".replace(",", separator))


@pytest.mark.parametrize("separator", ",\t")
def test_a_table_that_is_called_a_text(redact, separator):
    assert found(redact("a.txt", TABLE.replace(",", separator)), "young 48213 sunshine surname") == ["surname"]
    assert redact("b.txt", prose := 'Her name, he said,\n"is not known, yet,\n', "b.md") == prose


def test_data_that_looks_like_a_header_takes_no_title_away(redact):
    out = redact("a.csv", "surname,kind\nyoung,phone\n\nbaker,address\nhope,\n", style="label")
    assert out == "surname,kind\n[PER],phone\n\n[PER],address\n[PER],\n"


@pytest.mark.parametrize("form", ["surname,young\npassword,sunshine\nward,east\n", "ward,east,surname:,young\n"])
def test_a_label_beside_a_value(redact, form):
    assert redact("a.csv", form, style="label") == form.replace("young", "[PER]").replace("sunshine", "[ID]")


@pytest.mark.parametrize(
    "row",
    [
        '1, "Hello, {}"',
        '"1","{}" ',
        '1,"a ""so"" {}\r\nagain"',
        "1,  {}  ,,",
        "-$12.50,{}",
        "+/-,{},- none -,-1.5e-3,+3 days",
    ],
)
def test_a_row_stays_as_it_was_written(redact, row):
    table = f"id,text\r\n{row}\r\n"
    assert redact("a.csv", table.format("Ada Brandt")) == table.format("[PER 1]")


@pytest.mark.parametrize("cell", ["=1+1", "+1+1", "-2+3", "@(1)+1", "+cmd|' /c calc'!A0"])
def test_a_formula_becomes_text(redact, cell):
    assert redact("a.csv", f"sum,n\n{cell},1\n").startswith("sum,n\n'")


def test_one_column_is_not_cut(redact):
    assert redact("a.csv", "name\nyoung, hope\nbaker, rose\n", style="label") == "name\n[PER]\n[PER]\n"


def test_a_declared_separator_and_one_column_alone(redact):
    out = redact("a.csv", 'sep=;\nTitle\nid;note\nAda Brandt;"a\nb"\nx;Omar Vale\n', text_field="note")
    assert out == 'sep=;\nTitle\nid;note\nAda Brandt;"a\nb"\nx;[PER 1]\n'


@pytest.mark.parametrize(
    "table",
    [
        "| Surname | Floor |\n|---|---|\n| {} | east |\n",
        "Floor | Surname\r\n:-- | --:\r\neast \\| west | {}\r\n",
        "> | Floor | **Surname** |\n> |---|---|\n> | | {} |",
    ],
)
def test_a_table_in_markdown(redact, table):
    page = f"# Staff\n\nSee a | b.\n\n{table}"
    assert redact("a.md", page.format("young")) == page.format("[PER 1]")


def test_files_in_base64_are_left_out(redact):
    data = base64.b64encode(b"Ada Brandt " * 30).decode()
    assert redact("a.md", f"![a](data:image/png;base64,{data}) there") == "![a](data:,) there"
    assert redact("a.json", f'{{"scan": "{data}", "n": 1}}') == '{"scan": "", "n": 1}'
    assert "<scan></scan>" in redact("a.xml", f"<scan>\n{data[:76]}\n{data[76:]}\n</scan>")
    assert "embedded files" in redact.warnings


XML = """<?xml version="1.0" encoding="iso-8859-1"?>
<!DOCTYPE all [<!ENTITY who "Omar Vale">]><!-- by Ivan Tarnakov -->
<all xmlns:h="urn:h">
  <h:row patientId="48213" ward="east"><surname>young</surname><!-- ask Maria Quenneth --></h:row>
  <h:row><field name="surname">baker</field><note><![CDATA[a < b, said José Brandt]]></note></h:row>
  <p>Ada <b>Bra</b>ndt met &who; &amp; <surname>hope</surname>.</p>
</all>"""


def test_xml_keeps_its_structure(redact, text):
    assert text("a.xml", XML.encode("latin-1")).endswith("José Brandt\n\nAda Brandt met Omar Vale & hope.")
    assert redact("a.xml", XML.encode("latin-1"), style="label").decode().splitlines() == [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<all xmlns:h="urn:h">',
        '  <h:row patientId="[ID]" ward="east"><surname>[PER]</surname><!-- ask [PER] --></h:row>',
        '  <h:row><field name="surname">[PER]</field><note>a &lt; b, said [PER]</note></h:row>',
        "  <p>[PER]<b></b> met [PER] &amp; <surname>[PER]</surname>.</p>",
        "</all>",
    ]


@pytest.mark.parametrize(
    "content",
    [
        "<a><Brandt></a>",
        '<!DOCTYPE a [<!ENTITY Brandt SYSTEM "other.txt">]><a>&Brandt;</a>',
        "<!DOCTYPE a [<!ENTITY e0 'a'>"
        + "".join(f"<!ENTITY e{n + 1} '{f'&e{n};' * 10}'>" for n in range(9))
        + "]><a>&e9;</a>",
    ],
)
def test_xml_that_cannot_be_read_is_refused(redact, content):
    with pytest.raises(InputError, match=r"not well-formed XML \(--input-format text") as caught:
        redact("a.xml", content)
    assert "Brandt" not in str(caught.value)


def test_parquet_keeps_its_columns_and_what_it_can_of_their_types(redact):
    rows = 1500  # more than a batch
    table = pa.table(
        {
            "surname": pa.array(["young"] * rows).dictionary_encode(),
            "patientId": [None] * (rows - 1) + [48213],
            "amount": [Decimal("12.50")] * rows,
            "born": [date(1981, 5, 4)] * rows,
            "seen": pa.array([None] * (rows - 1) + [datetime(2020, 1, 2, 3, 4)], pa.timestamp("ns")),
            "about": [{"names": ["Omar Vale"], "phone": 5550143, "n": 2}] * rows,
            "more": pa.array([[("surname", "hope")]] * rows, pa.map_(pa.string(), pa.string())),
            "raw": [b"Ada Brandt left"] * (rows - 1) + [b"\xff\xd8"],
        },
        metadata={"author": "Ivan Tarnakov"},
    )
    pq.write_table(table, stream := BytesIO())
    data = redact("a.parquet", stream.getvalue(), style="label")
    new = pq.read_table(BytesIO(data))
    assert new.to_pylist()[-1] == {
        **{"surname": "[PER]", "patientId": "[ID]", "amount": Decimal("12.50"), "born": "[DATE]"},
        **{"seen": "[DATE] 03:04:00", "about": {"names": ["[PER]"], "phone": None, "n": 2}},
        **{"more": [("surname", "[PER]")], "raw": b""},
    }
    assert (len(new), new["raw"][0].as_py()) == (rows, b"[PER] left")
    assert found(data.decode("latin-1"), "young Vale hope Brandt Tarnakov") == []


def test_parquet_of_bytes_or_without_rows(redact, text):
    assert text("a.parquet", parquet([{"text": "In Liège".encode()}])) == "In Liège"
    pq.write_table(pa.table({"n": pa.array([], pa.int8())}), stream := BytesIO())
    assert pq.read_table(BytesIO(redact("a.parquet", stream.getvalue()))).schema.types == [pa.int8()]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", '[{"value": "young", "name": "surname"}, {"name": "bed", "value": "east"}]'),
        ("a.json", '{"surname": {"value": "young"}, "bed": "east"}'),
        ("a.json", '[["surname", "bed"], ["young", "east"], [null, "west"]]'),
        ("a.json", '{"columns": ["bed", "surname"], "index": [0, 1], "data": [[null, "young"], ["east", "baker"]]}'),
        ("a.json", r'{"surname": "", "east": "{\"by\": \"Dr Zo\\u00eb M\\u00fcller\"}"}'),
        ("a.xml", "<a><item><key>surname</key><value>young</value></item><bed>east</bed></a>"),
        ("a.xml", '<a><field name="surname"><value>young</value></field><bed>east</bed></a>'),
        ("a.xml", '<a surname="Quenneth"><votes Quenneth="1" east="2"/></a>'),
    ],
)
def test_the_titles_of_pairs_and_of_arrays(redact, name, content):
    assert found(redact(name, content), "young baker quenneth u00 surname east") == ["surname", "east"]


def test_files_that_are_encoded_in_lines_of_text_are_left_out(redact):
    secret, hashes = b"Ada Brandt has diabetes, it seems, and gout. " * 3, f"{'0a' * 32}\n" * 3
    quoted = "".join(f"> {line}\n" for line in base64.encodebytes(secret).decode().splitlines())
    content = f"begin 644 a.txt\n{binascii.b2a_uu(secret[:45]).decode()}`\nend\nand so\n{quoted}it ends\n"
    assert redact("a.txt", content) == "\n" * 4 + "and so\n" + "\n" * 3 + "it ends\n"
    assert "embedded files" in redact.warnings
    assert redact("a.txt", hashes).strip() and not redact.warnings


def test_parquet_with_a_uuid_and_with_names_as_keys(redact):
    record = {"patient_id": uuid.UUID(int=2**120 + 77), "by": "Maria Quenneth", "votes": [{"Quenneth": 1}]}
    table = pq.read_table(BytesIO(redact("a.parquet", parquet([record]))))
    assert table.to_pylist() == [{"patient_id": "[ID 1]", "by": "[PER 1]", "votes": [{"redacted1": 1}]}]


def test_a_header_with_colons(redact):
    table = "Surname:,Bed:,First name:\nyoung,east,rose\nbaker,west,hope\n"
    assert found(redact("a.csv", table), "young rose baker hope east surname") == ["east", "surname"]
