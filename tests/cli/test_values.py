"""Values, conditions and facts through each command."""

import csv
import json
from decimal import Decimal
from pathlib import Path

import pytest

from tests.parallel.samples import GOLD

RULES = """\
rule per: PER("Ada" | "Omar")
rule dose: DOSE(n:Number "mg"; grams = number(n) / 3000, day = today, if number(n) < 500)
rule code: CODE(/=\\w+/t; formula = text, change = -1)
phase later
rule denied: "no" DOSE(<DOSE>; negated = true)
rule takes: who:<PER> ... what:<DOSE> -> TAKES(note = "<b> c")
"""
TEXT = "Ada had no 100 mg, or 900 mg =cmd"
THIRTIETH = "0.0" + "3" * 28


@pytest.fixture
def run(cli):
    Path("v.rules").write_text(RULES)
    return lambda command, *more: cli(command, "-r", "v.rules", *more, stdin=TEXT)


@pytest.mark.parametrize("workers", [1, 2])
def test_json_lines_have_exact_numbers_and_facts(run, workers):
    record = json.loads(run("tag", "--today", "2031-03-01", "--workers", workers).out, parse_float=Decimal)
    assert record["entities"][1]["values"] == {"grams": Decimal(THIRTIETH), "day": "2031-03-01", "negated": True}
    (fact,) = record["facts"]
    assert fact["arguments"]["who"] == {"start": 0, "end": 3, "label": "PER", "text": "Ada"}
    assert (fact["label"], fact["values"]) == ("TAKES", {"note": "<b> c"})


def test_csv_has_a_column_for_each_value(run):
    _, dose, code, *facts = csv.DictReader(run("tag", "-f", "csv").out.splitlines())
    assert (dose["values.grams"], dose["values.negated"], dose["values.day"]) == (THIRTIETH, "true", "")
    assert (code["values.formula"], code["values.change"]) == ("'=cmd", "-1")
    assert [fact["label"] for fact in facts] == ["TAKES"]


def test_brat_has_relations_and_attributes(run, cli):
    run("tag", "-f", "brat", "-o", "out")
    (file,) = Path("out").glob("*.ann")
    assert {"R1\tTAKES who:T1 what:T2", "A2\tnegated T2", "A5\tnote R1 <b>_c"} <= set(file.read_text().splitlines())
    assert cli("eval", "-r", "v.rules", "out").code == 0


def test_html(run):
    page = run("tag", "-f", "html").out
    assert "negated = true" in page and 'data-label="TAKES"' in page and "<b> c" not in page


def test_explain(run):
    lines = run("explain").lines
    assert 'fails `if number(n) < 500`, with n "900"' in lines
    assert "added negated = true, by denied (v.rules:5), phase later" in lines
    assert lines[lines.index("Facts") + 1] == "[Ada had no 100 mg](TAKES) 0-17"
    assert "argument who [Ada](PER)" in lines
    assert 'fails `if number(n) < 500`, with n "900"' in run("explain", "--why", "900 mg").lines
    assert "Nearest rules" not in run("explain", "--why", "Ada had no 100 mg").lines


def test_explain_shows_the_match_that_passed(cli):
    Path("v.rules").write_text('rule r: "a" X(Number+; if length(text) < 2)')
    assert "matched a [1]" in cli("explain", "-r", "v.rules", "a 1 2 3").lines


def test_find(run):
    assert run("find", "X(n:Number; if number(n) > 100, v = number(n) + 1)").lines == [
        "Ada had no 100 mg, or [900] mg =cmd <stdin> v = 901"
    ]
    assert len(run("find", "Any Any -> PAIR").lines) == 10


@pytest.mark.parametrize(
    ("stated", "complaint"),
    [
        ('-> DOSE(grams = 0.1) -> TAKES(who = "Ada", note = "<b> c")', None),
        ('today "2031-03-01" -> DOSE(grams = 0.10, day = "2031-03-01", text = "300 mg") -> PER -> no CODE', None),
        ("-> DOSE(grams = 1)", "wanted -> DOSE(grams = 1), but got [300 mg](DOSE) with grams = 0.1, from dose"),
        ("-> DOSE", "wanted -> DOSE, but got"),
        ("-> no TAKES", 'no -> line for [Ada took 300 mg](TAKES) with who = "Ada"'),
        ("-> CODE(change = -1)", "missed -> CODE(change = -1)"),
    ],
)
def test_examples_state_values_and_facts(run, stated, complaint):
    Path("v.rules").write_text(f'{RULES}example "[Ada](PER) took [300 mg](DOSE)" {stated}')
    result = run("test")
    assert result.code == bool(complaint) and (complaint or "1 of 1 example passed") in result.out
    assert "'takes'" not in result.out


def test_check(cli):
    Path("v.rules").write_text("rule a: N(n:Number; size = f(n), if n > 3) phase p rule b: M(n:<N>; if n.sise)")
    assert "unknown function 'f'" in cli("check", "v.rules").err
    result = cli("check", "v.rules", "--given-function", "f")
    assert result.code == 0 and "write number(n)" in result.err and "did you mean 'size'" in result.err


def test_check_finds_cells_that_are_no_numbers(cli):
    Path("u.csv").write_text("name;grams\nmg;0,001\ng;1\npinch;\n")
    rules = 'list u = "u.csv" rule r: X(u:@u; g = number(u.grams%s))'
    Path("v.rules").write_text(rules % "")
    assert 'cannot read "0,001", in the row of "mg"' in cli("check", "v.rules").err
    Path("v.rules").write_text(rules % ', ","')
    assert cli("check", "v.rules", "--strict").code == 0


def test_repeated_rules(run):
    labels = [entity["label"] for entity in run("tag", "-r", "my.rules").records[0]["entities"]]
    assert labels == ["PER", "DOSE", "CODE"]
    assert run("test", "-r", "my.rules").code == 0


def test_induce_imports_each_of_several_rule_sets(run):
    Path("gold.jsonl").write_text(GOLD)
    assert run("induce", "-r", "my.rules", "gold.jsonl", "-o", "out.rules").code == 0
    assert 'import "v.rules"\nimport "my.rules"' in Path("out.rules").read_text()
