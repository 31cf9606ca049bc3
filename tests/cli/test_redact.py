"""`rulener redact`: files keep their shape, and nothing that is hidden is written anywhere else."""

import csv
import gzip
import io
import json
import os
import stat
import tomllib
from functools import cache
from pathlib import Path

import pytest

from rulener.loading import source_of
from rulener.redaction.engines import redaction_engine

LETTER = "Maria Okafor rang from 020 7946 0958.\r\nMs Okafor is well.\r\n"
REDACTED = "[PER 1] rang from [PHONE 1].\r\nMs [PER 1] is well.\r\n"
CASES = tomllib.loads(Path(__file__).with_name("redact_cases.toml").read_text("utf-8"))["case"]


@cache
def english():
    return redaction_engine(source_of("en"))


@pytest.fixture
def redact(cli, monkeypatch):
    monkeypatch.setattr("rulener.cli.redact.redaction_engine", lambda *_: english())  # to load it once
    return lambda *arguments, **stdin: cli("redact", "-r", "en", *arguments, **stdin)


def write(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())


def written(folder="out"):
    files = sorted(path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes().decode() for path in files}


def one(redact, name, content, *options):
    write(name, content)
    result = redact(name, *options)
    assert (result.code, result.err) == (0, "")
    return result.out


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(redact, case):
    for name, content in case["files"].items():
        write(name, content)
    out = redact(*case["arguments"].split()).out
    assert [wanted for wanted in case["has"] if wanted not in out] == []
    assert [wrong for wrong in case.get("lacks", []) if wrong in out] == []


def test_a_pipe_a_file_and_a_folder(redact):
    write("in/letter.txt", LETTER)
    assert redact(stdin=LETTER).out == REDACTED
    redact("in/letter.txt", "-o", "new.txt")
    assert Path("new.txt").read_bytes().decode() == REDACTED
    redact("in", "-o", "out")
    assert written() == {"letter.txt": REDACTED}
    assert written("in") == {"letter.txt": LETTER}


def test_a_name_from_a_later_file_is_hidden_in_an_earlier_one(redact):
    write("in/a.txt", "Send it to wrzesniok or to Teapot.")
    write("in/b.txt", "Dr Ellen Teapot met Mr Wrzesniok.")
    redact("in", "-o", "out")
    assert written() == {"a.txt": "Send it to [PER 1] or to [PER 2].", "b.txt": "Dr [PER 3] met Mr [PER 1]."}


def test_workers_give_the_same(redact):
    write("a.jsonl", "".join(json.dumps({"text": f"{LETTER} {n}"}) + "\n" for n in range(60)))
    assert redact("a.jsonl", "--workers", 2).out == redact("a.jsonl").out


def test_names_of_files_and_folders(redact):
    for name in ["Quenneth/letter_okafor.txt", "Quenneth/letter_zbig.txt", "baker.md", "scan 1981-05-04.txt", "a.txt"]:
        write(f"in/{name}", "Nothing here.")
    write("notes.okafor", "Nothing here.")
    redact("in", "notes.okafor", "-o", "out")
    expected = ["a.txt", "notes.redacted.txt", "redacted/letter_redacted-2.txt", "redacted/letter_redacted.txt"]
    assert sorted(written()) == sorted([*expected, "redacted.md", "scan redacted.txt"])


def test_two_inputs_with_one_name(redact):
    write("one/letter.txt", "First.")
    write("two/Letter.txt", "Second.")
    redact("one", "two", "-o", "out")
    assert written() == {"letter.txt": "First.", "Letter-2.txt": "Second."}


def test_gzip(redact):
    write("in/letter.txt.gz", gzip.compress(LETTER.encode()))
    redact("in", "-o", "out")
    assert gzip.decompress(Path("out/letter.txt.gz").read_bytes()).decode() == REDACTED


def test_markdown(redact):
    text = "# On **Maria Okafor**\n\n[Her CV](cv/Jos%C3%A9%20Q.pdf), [the guide](docs/guide.md), <https://example.org/~x>\n"
    assert one(redact, "a.md", text) == "# On **[PER 1]**\n\n[Her CV]([URL 1]), [the guide](docs/guide.md), <[URL 2]>\n"


def test_a_table_keeps_its_shape(redact):
    table = (
        "\ufeffExport for Maria Okafor\r\n\r\nid;First Name;surname;DOB;zip;amount;Omar Vale;notes\r\n"
        'vale-17;hope;Long;19810504;97301;-12.50;yes;"Okafor rang;\ntwice"\r\n'
    )
    assert one(redact, "a.csv", table) == (
        "\ufeffExport for [PER 1]\r\n\r\nid;First Name;surname;DOB;zip;amount;[PER 2];notes\r\n"
        '[PER 3];[PER 4];[PER 5];[DATE 1];[POSTCODE 1];-12.50;yes;"[PER 6] rang;\ntwice"\r\n'
    )


def test_titles_in_one_case_and_titles_that_are_also_names(redact):
    table = "PATIENTID,dateofbirth,Ward,Price\n48213,19810504,east,3\n"
    assert one(redact, "a.csv", table) == "PATIENTID,dateofbirth,Ward,Price\n[ID 1],[DATE 1],east,3\n"
    assert one(redact, "a.json", '{"Young": 1, "Baker": 2}') == '{"[NAME 1]": 1, "[NAME 2]": 2}'


def test_coordinates_and_extensions_in_columns(redact):
    table = "x,y,Latitude,ext,weight\n-0.12781,51.50741,51.5,204.0,204.0\n"
    assert one(redact, "a.csv", table).endswith("\n[ADDRESS 1],[ADDRESS 2],[ADDRESS 3],[PHONE 1],204.0\n")


def test_columns_for_the_parts_of_a_name(redact):
    assert one(redact, "a.csv", "first,lname,last\nrose,kettle,monday\n").endswith("\n[PER 1],[PER 2],monday\n")


def test_a_handle_goes_from_the_messages_of_others(redact):
    table = "sender,text\nriver,kettle: did it build?\nkettle,no river\n"
    assert (
        one(redact, "a.csv", table) == "sender,text\n[HANDLE 1],[HANDLE 2]: did it build?\n[HANDLE 2],no [HANDLE 1]\n"
    )
    assert (
        one(redact, "a.json", '{"by_user": {"wolf": 1, "jsmith": 2}}') == '{"by_user": {"[NAME 1]": 1, "[NAME 2]": 2}}'
    )


def test_a_table_without_a_header(redact):
    assert one(redact, "a.tsv", 'Maria Okafor\t"5 feet\nOmar Vale\t6\n') == '[PER 1]\t"""5 feet"\n[PER 2]\t6\n'


def test_no_cell_is_a_formula(redact):
    assert one(redact, "a.csv", "sum,change\n=1+1,-3\n") == "sum,change\n'=1+1,-3\n"


def test_json_keeps_its_shape(redact):
    line = (
        '{"id":"maria_okafor", "about": {"Maria Okafor": [1.50, null], "phone": 5550143, "lang": "en"},'
        ' "patientId": 48213, "n": 12500, "tags": ["Jos\\u00e9 Quenneth", "caf\\u00e9 Open"]}\n\n'
    )
    record = json.loads(out := one(redact, "a.jsonl", line))
    assert out.startswith('{"id":"[PER 1]", "about": {"[PER 1]": [1.50, null], "phone": "[PHONE 1]", "lang": "en"},')
    assert (record["patientId"], record["n"], record["tags"][0], out[-3:]) == ("[ID 1]", 12500, "[PER 2]", "}\n\n")


def test_json_on_many_lines_and_keys_that_become_the_same(redact):
    text = '[\n {"Maria Okafor": 1,\n  "Omar Vale": 2},\n "Okafor"\n]\n'
    assert one(redact, "a.json", text, "--with", "label") == '[\n {"[PER]": 1,\n  "[PER] (2)": 2},\n "[PER]"\n]\n'


def test_text_field(redact):
    options = "--text-field", "data.body"
    line = '{"id": "Okafor", "data": {"Body": "Ms Okafor"}}\n'
    assert one(redact, "a.jsonl", line, *options) == line.replace("Ms Okafor", "Ms [PER 1]")
    assert one(redact, "a.csv", "id,data.body\nOkafor,Ms Okafor\n", *options) == "id,data.body\nOkafor,Ms [PER 1]\n"
    write("b.jsonl", line + '{"body": "Ms Okafor"}\n')
    result = redact("b.jsonl", *options)
    assert (result.out, result.err) == ("", "error: b.jsonl:2: this record lacks the field that --text-field names\n")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("Okafor letter.txt", b"Maria Okafor \xff", "redacted letter.txt (input 1 of 2):1: the byte 0xFF is"),
        ("Okafor.jsonl", '{"a": 1}\n{"Maria Okafor" 1}\n', ":2: not valid JSON at column 17"),
        ("Okafor.csv", 'name\n"Maria Okafor\nOmar\n', ":2: a quote that opens a cell"),
        ("Okafor.json", "[" * 100_000, "nested too deeply"),
    ],
)
def test_errors_quote_nothing_and_leave_nothing(redact, name, content, message):
    write(f"in/{name}", content)
    write("in/z.txt", LETTER)
    before = sorted(os.listdir())
    result = redact("in", "-o", "out", "--map", "keys.csv")
    assert (result.code, result.out, sorted(os.listdir())) == (1, "", before)
    assert message in result.err
    assert "Okafor" not in result.err


def test_warnings_quote_nothing(redact):
    write("Okafor/Okafor.txt", b"Maria Okafor \xff")
    write("Okafor/scan.okafor", "")
    write("Okafor/z.txt", LETTER)
    result = redact("Okafor", "-o", "out", "--skip-unreadable")
    assert written() == {"z.txt": REDACTED}
    assert result.err.count("warning:") == 2
    assert "okafor" not in result.err.lower() + redact("missing/Okafor.txt").err.lower()


def test_the_map_keeps_the_aliases_and_is_private(redact):
    assert redact("--map", "keys.csv", stdin=LETTER + "Ring +44 20 7946 0001.").code == 0
    assert stat.S_IMODE(os.stat("keys.csv").st_mode) == 0o600
    os.chmod("keys.csv", 0o644)
    later = redact("--map", "keys.csv", stdin="Omar Vale saw Maria J. Okafor, or Maria Okafor, on +44 20 7946 0001.")
    assert later.out == "[PER 2] saw [PER 1], or [PER 1], on [PHONE 2]."
    assert redact("--map", "keys.csv", stdin="Tell okafor and omar vale.").out == "Tell [PER 3] and [PER 2]."
    assert stat.S_IMODE(os.stat("keys.csv").st_mode) == 0o600
    rows = list(csv.reader(io.StringIO(Path("keys.csv").read_text("utf-8-sig"))))
    assert rows[:2] == [["alias", "label", "text"], ["[PER 1]", "PER", "Maria Okafor"]]
    assert ["[PHONE 2]", "PHONE", "'+44 20 7946 0001"] in rows


def test_a_stored_map_as_a_spreadsheet_saves_it(redact):
    write("keys.csv", "Alias;Label;Text\r\n\r\n[PER 7];PER;Maria Okafor\r\nout/a.txt;FILE;Okafor.txt\r\n")
    assert redact("--map", "keys.csv", stdin="Maria Okafor met Omar Vale.").out == "[PER 7] met [PER 8]."
    assert Path("keys.csv").read_text().endswith("out/a.txt;FILE;Okafor.txt\n[PER 8];PER;Omar Vale\n")


def test_a_map_among_the_inputs_is_no_input(redact):
    write("in/letter.txt", LETTER)
    for output in ("out", "again"):
        redact("in", "-o", output, "--map", "in/keys.csv")
        assert written(output) == {"letter.txt": REDACTED}


@pytest.mark.parametrize(
    "options",
    [
        ["-o", "a.csv"],
        ["-o", "."],
        ["--map", "a.csv"],
        ["--map", "other.csv"],
        ["-o", "out", "--map", "out/keys.csv"],
        ["-o", "b.csv", "--map", "b.csv"],
        ["-o", "out", "--map", "missing/keys.csv"],
        ["--keep", "ORGS"],
        ["--log", "a.csv"],
        ["--log", "log.xlsx"],
        ["--log", "missing/log.csv"],
        ["--log", "keys.csv", "--map", "keys.csv"],
        ["--always-hide", "missing.txt"],
        ["--decisions", "missing.decisions"],
        ["--decisions", "other.csv"],
        ["other.csv"],
    ],
)
def test_refusals_change_nothing(redact, options):
    write("a.csv", "name\nMaria Okafor\n")
    write("other.csv", "Maria Okafor,3\n")
    before = written(".")
    result = redact("a.csv", *options)
    assert (result.code, result.out, written(".")) == (1, "", before)
    assert "Okafor" not in result.err


def test_rules_of_your_own(cli):
    assert (
        cli("redact", "-r", "my.rules", stdin="Anna Smit (a@example.org): smit").out == "[PER 1] ([EMAIL 1]): [PER 1]"
    )


def test_the_log_says_where_and_why_but_not_what(redact):
    write("in/Okafor.csv", "id,surname\n7,Okafor\n")
    write("hide.txt", "7\n")
    assert redact("in", "-o", "out", "--log", "out/log.csv", "--always-hide", "hide.txt").code == 0
    assert list(csv.reader(io.StringIO(Path("out/log.csv").read_text("utf-8-sig")))) == [
        ["file", "place", "label", "alias", "reason"],
        ["redacted.csv", "line 2, column A", "NAME", "[NAME 1]", "always hidden"],
        ["redacted.csv", "line 2, column B", "PER", "[PER 1]", "guess pii.name_in_field"],
    ]


def test_the_decisions_beside_an_input_hold_for_it_alone(redact):
    header = '{"format": "rulener redaction decisions", "version": 1}\n'
    write("in.decisions", header + '{"action": "keep", "term": "Omar Vale"}\n')
    write("in/a.txt", "Omar Vale")
    write("other/a.txt", "Omar Vale")
    assert "earlier review" in redact("in/", "-o", "out").err
    redact("other", "-o", "again")
    assert (written(), written("again")) == ({"a.txt": "Omar Vale"}, {"a.txt": "[PER 1]"})
    assert redact("other/a.txt", "--decisions", "in.decisions").out == "Omar Vale"


def test_restore(redact, cli):
    redact("--map", "keys.csv", stdin=LETTER)
    result = cli("restore", "--map", "keys.csv", stdin="Ring [PER 1] on [PHONE 1],\r\nnot [PER 2].")
    assert result.out == "Ring Maria Okafor on 020 7946 0958,\r\nnot [PER 2]."
    assert result.err == "warning: the map lacks 1 alias, such as [PER 2]\n"
    redact("--map", "keys.csv", stdin="She lives at Flat 3, 27 Elm Road.")
    write("reply.csv", "who,where\n[PER 1],[ADDRESS 1]\n")
    assert cli("restore", "--map", "keys.csv", "reply.csv").out == 'who,where\nMaria Okafor,"Flat 3, 27 Elm Road"\n'
    assert cli("restore", "--map", "missing.csv", stdin="[PER 1]").code == 1
    assert cli("restore", "--map", "keys.csv", "-o", "keys.csv", stdin="[PER 1]").code == 1
