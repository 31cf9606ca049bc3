"""Values and facts in scores and tables, and the user's own functions and packs."""

import csv
import json
from pathlib import Path

import pytest

import rulener

RULES = """
rule size: SIZE(n:Number "kg"; amount = number(n), unit = "kilo gram")
phase later
rule range: low:<SIZE> "to" high:<SIZE> -> RANGE(width = high.amount - low.amount)
rule from_above: high:<SIZE> "down to" low:<SIZE> -> RANGE
"""
TEXT = "from 2 kg to 5.5 kg, and 9 kg down to 7 kg"


@pytest.fixture(autouse=True)
def files(folder):
    Path("s.rules").write_text(RULES)
    Path("worse.rules").write_text(
        RULES.replace('low:<SIZE> "to" high:', 'high:<SIZE> "to" low:').replace("number(n)", "number(digits(n))")
    )
    Path("a.txt").write_text(TEXT)


@pytest.mark.parametrize(("gold", "options"), [("g.jsonl", ()), ("g.json", ()), ("brat", ("--format", "brat"))])
def test_what_tag_writes_is_gold_for_values_and_facts(cli, gold, options):
    cli("tag", "-r", "s.rules", "a.txt", "-o", gold, *options)
    same, worse = (cli("eval", "-r", rules, gold, "--json").records[0] for rules in ("s.rules", "worse.rules"))
    assert (same["values"]["accuracy"], same["facts"]["f1"], same["facts"]["values"]["accuracy"]) == (1, 1, 1)
    assert (worse["overall"]["f1"], worse["values"]["accuracy"], worse["facts"]["f1"]) == (1, 7 / 8, 0.5)
    assert worse["values"]["names"]["amount"] == {"accuracy": 0.75, "gold": 4, "found": 4, "correct": 3}


def test_numbered_roles_go_by_the_order_in_which_the_first_rule_names_its_parts(cli):
    spans = "T1\tSize 5 9\t2 kg\nT2\tSize 13 19\t5.5 kg\nT3\tSize 25 29\t9 kg\nT4\tSize 38 42\t7 kg\n"
    Path("a.ann").write_text(spans + "R1\tRange Arg1:T1 Arg2:T2\nR2\tRange Arg1:T4 Arg2:T3\nA1\tExact T1\n")
    (scores,) = cli("eval", "-r", "s.rules", "a.txt", "--json").records
    assert (scores["facts"]["f1"], scores["values"]["accuracy"]) == (1, 0)


def test_wrong_values_and_facts_are_errors_and_changes(cli):
    cli("tag", "-r", "s.rules", "a.txt", "-o", "g.jsonl")
    result = cli("eval", "-r", "worse.rules", "g.jsonl", "--errors", "--against", "s.rules", "--report", "r.html")
    assert "amount = 55 gold: amount = 5.5" in " ".join(result.lines)
    assert {"Lost: 1", "New mistakes: 2", "overall 87.50 8 7 1 0 100.00 -12.50"} <= {*result.lines}
    assert all(kind in Path("r.html").read_text("utf-8") for kind in ("wrong value", "missed fact", "spurious fact"))
    against = cli("eval", "-r", "s.rules", "g.jsonl", "--against", "worse.rules", "--json").records[0]["against"]
    assert sorted(one["detail"][:10] for one in against["gained"]) == ["amount = 5", 'low = "2 k']


def test_gold_without_values_or_facts_gives_no_scores_for_them(cli):
    assert {"values", "facts"}.isdisjoint(cli("eval", "-r", "my.rules", "gold.jsonl", "--json").records[0])


def test_facts_are_rows_of_the_table(cli):
    rows = list(csv.DictReader(cli("tag", "-r", "s.rules", "a.txt", "--format", "csv").out.splitlines()))
    assert [row["kind"] for row in rows] == ["entity"] * 4 + ["fact"] * 2
    fact = [rows[4][name] for name in ("label", "arguments.low", "arguments.high.start", "values.width")]
    assert fact == ["RANGE", "2 kg", "13", "3.5"]


def test_parquet_and_the_table_in_python_have_the_columns_of_the_csv(cli):
    parquet = pytest.importorskip("pyarrow.parquet")
    cli("tag", "-r", "s.rules", "a.txt", "-o", "out.parquet")
    written = parquet.read_table("out.parquet")
    assert written.column_names == cli("tag", "-r", "s.rules", "a.txt", "-f", "csv").lines[0].split(",")
    assert written["values.amount"].to_pylist() == [2, 5.5, 9, 7, None, None]
    assert rulener.table(rulener.load("s.rules"), [TEXT], ids=["a.txt"]) == written


def test_the_table_takes_columns_and_goes_into_data_frames():
    pandas, polars, duckdb = map(pytest.importorskip, ("pandas", "polars", "duckdb"))
    engine, texts = rulener.load("s.rules"), ["5 kg", None, "1.75 kg"]
    found = rulener.table(engine, pandas.Series(texts))
    assert found == rulener.table(engine, polars.Series(texts))
    assert polars.DataFrame(found).select("id", "values.amount").rows() == [(0, 5), (2, 1.75)]
    assert duckdb.sql('select sum("values.amount") from found').fetchall() == [(6.75,)]
    assert rulener.table(engine, ["5 kg"]).schema.field("values.amount").type == "float64"
    assert rulener.table(engine, ["12345678901234567891 kg"])["values.amount"].to_pylist() == ["12345678901234567891"]


def test_the_suffix_gives_the_format(cli):
    cli("tag", "-r", "s.rules", "a.txt", "a.txt", "-o", "out.json")
    cli("tag", "-r", "s.rules", "a.txt", "-o", "out.tsv")
    assert json.loads(Path("out.json").read_text())[0]["text"] == TEXT
    assert Path("out.tsv").read_text().startswith("id\tstart\t")


@pytest.mark.parametrize(
    "command",
    [
        "tag -r s.rules a.txt -o out.xlsx",
        "tag -r s.rules a.txt -f csv -o out.parquet",
        "tag -r s.rules a.txt -f inline -o out.html",
        "eval -r my.rules gold.jsonl --report out.pdf",
        "convert gold.jsonl -o out.json",
        "train -r my.rules gold.jsonl -o out.pkl",
    ],
)
def test_no_format_goes_under_the_suffix_of_another(cli, command):
    result = cli(*command.split())
    assert (result.code, "another format" in result.err, list(Path().glob("out.*"))) == (1, True, [])


FUNCTIONS = """
from datetime import date

def code(name):
    return name[:3].upper()
"""


def test_every_command_takes_the_users_functions(cli):
    Path("mine.py").write_text(FUNCTIONS)
    Path("f.rules").write_text(
        "rule firm: ORG(Cap; short = code(text), year = date(2031))\n"
        'example "[Norvik](ORG)" -> ORG(short = "NOR", year = "2031")'
    )
    options = ("--functions", "mine.py", "-r", "f.rules")
    assert "unknown function 'code'" in cli("test", "-r", "f.rules").err
    assert [cli(command, *options).code for command in ("test", "check")] == [0, 0]
    for command in (["tag"], ["tag", "--workers", "2"], ["find", "X(Cap; a = code(text))"]):
        assert '"QUE"' in cli(*command, *options, stdin="Quentix").out


def test_a_mistake_in_the_users_functions_has_its_line(cli):
    Path("mine.py").write_text("def code(name):\n    return name\n\nundefined()\n")
    assert "mine.py:4: NameError" in cli("test", "--functions", "mine.py", "-r", "s.rules").err


def install(site, distribution, declaration, monkeypatch):
    about = site / f"{distribution}-1.0.dist-info"
    about.mkdir(parents=True)
    (about / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {distribution}\nVersion: 1.0\n")
    (about / "entry_points.txt").write_text(f"[rulener.packs]\n{declaration}\n")
    (site / distribution / "inner").mkdir(parents=True)
    (site / distribution / "__init__.py").write_text("raise SystemExit('this must not run')")
    (site / distribution / "inner" / "pack.rules").write_text('list item = ["lamp"]\nrule item: ITEM(@item)')
    monkeypatch.syspath_prepend(site)


def test_an_installed_pack(cli, tmp_path, monkeypatch):
    install(tmp_path / "one", "acme_rules", "acme = acme_rules.inner\nnl = acme_rules.inner", monkeypatch)
    assert cli("tag", "-r", "acme", "-f", "inline", stdin="a lamp").out == "a [lamp](ITEM)\n"
    (desk,) = rulener.compile('import acme  list acme.item += ["desk"]').tag("a desk")
    assert desk.rule == "acme.item"
    assert "ITEM" not in rulener.load("nl").rules.labels
    install(tmp_path / "two", "other_rules", "acme = other_rules.inner", monkeypatch)
    with pytest.raises(rulener.RuleError, match="acme_rules and other_rules each declare"):
        rulener.compile("import acme")


def test_unannotated_tokens_of_a_docbin_are_not_negatives(cli):
    tokens = pytest.importorskip("spacy.tokens")
    from spacy.vocab import Vocab

    from rulener.corpus import Corpus

    doc = tokens.Doc(Vocab(), ["2", "kg", "or", "5", "kg", "or", "7", "kg"])
    doc.set_ents([tokens.Span(doc, 0, 2, "SIZE")], missing=[doc[3:5]])
    tokens.DocBin(docs=[doc]).to_disk("gold.spacy")
    assert cli("eval", "-r", "s.rules", "gold.spacy", "--json").records[0]["overall"]["precision"] == 0.5
    (document,) = Corpus(["gold.spacy"])
    assert [(part.text, len(part.entities)) for part in document.annotated_parts()] == [
        ("2 kg or ", 1),
        (" or 7 kg ", 0),
    ]
