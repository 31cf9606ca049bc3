from pathlib import Path

import pytest

EVAL = ("eval", "-r", "my.rules", "gold.jsonl")


def test_the_table(cli):
    assert cli(*EVAL).lines == [
        "label precision recall F1 gold found correct",
        "LOC 50.00 50.00 50.00 2 2 1",
        "ORG 100.00 50.00 66.67 2 1 1",
        "PER 100.00 100.00 100.00 3 3 3",
        "overall 83.33 71.43 76.92 7 6 5",
    ]


def test_json_has_fractions(cli):
    (scores,) = cli(*EVAL, "--json", "--error-rate", "--tokens").records
    measures = [scores["overall"][name] for name in ("precision", "recall", "f1", "error_rate")]
    assert measures == pytest.approx([5 / 6, 5 / 7, 10 / 13, 1 / 6])
    assert scores["labels"]["LOC"]["f1"] == 0.5
    assert scores["tokens"]["overall"]["recall"] == pytest.approx(8 / 11)


def test_by_phase(cli):
    assert cli(*EVAL, "--by-phase").lines[:4] == [
        "after phase LOC F1 ORG F1 PER F1 precision recall F1",
        "1. main 40.00 0.00 50.00 50.00 28.57 36.36",
        "2. context 50.00 66.67 80.00 80.00 57.14 66.67",
        "3. memory 50.00 66.67 100.00 83.33 71.43 76.92",
    ]


def test_by_rule(cli):
    with open("my.rules", "a") as rules:
        rules.write('rule idle: PER("Niemand")')
    assert {"town 2 1 1 50.00", "bank 1 1 0 100.00", "No hits: idle"} <= {*cli(*EVAL, "--by-rule").lines}
    assert cli(*EVAL, "--by-rule", "--json").records[0]["rules"]["town"] == {"found": 2, "correct": 1, "precision": 0.5}


def test_errors_in_context(cli):
    assert cli(*EVAL, "--errors").lines[:3] == [
        "label ORG>LOC town [Den Haag](LOC) verloor in Luik, zegt voorzitter Jan. gold: [Den Haag](ORG) (2)",
        "missed LOC>- - Den Haag verloor in [Luik](LOC), zegt voorzitter Jan. (2)",
        "2 errors",
    ]


def test_against_older_rules(cli):
    Path("old.rules").write_text('rule town: LOC("Gent" | "Luik")')
    Path("staff.txt").write_text("Anna")
    with open("my.rules", "a") as rules:
        rules.write("list staff = given")
    options = ("--against", "old.rules", "--list", "staff=staff.txt")
    against = cli(*EVAL, *options, "--json").records[0]["against"]
    changes = [[one["text"] for one in against[name]] for name in ("gained", "lost", "new_mistakes", "mistakes_gone")]
    assert changes == [["Anna Smit", "Smit", "Bank van Gent", "Jan"], ["Luik"], ["Den Haag"], ["Gent"]]
    lines = cli(*EVAL, *options).lines
    assert lines[lines.index("Lost: 1") + 1].startswith("town Den Haag verloor in [Luik](LOC)")
    assert lines[-1].endswith("40.00 +36.92")


def test_per_sentence_keeps_memory_apart(cli):
    columns = "Anna B-PER\nSmit I-PER\nzingt O\n\nSmit B-PER\nook O\n"
    recalls = [
        cli("eval", "-r", "my.rules", "--json", *option, stdin=columns).records[0]["overall"]["recall"]
        for option in ([], ["--per-sentence"])
    ]
    assert recalls == [1, 0.5]


@pytest.mark.parametrize("text", ["Anna Smit zingt.", '{"text": "Anna Smit", "entities": []}'])
def test_a_corpus_without_gold_gets_no_score(cli, text):
    result = cli("eval", "-r", "my.rules", "--report", "r.html", stdin=text)
    assert (result.code, result.out, Path("r.html").exists()) == (1, "", False)
    assert "no gold entities" in result.err


def test_the_report_never_replaces_the_gold(cli):
    assert "is an input" in cli(*EVAL, "--report", "gold.jsonl").err
