import shutil
import sys
from pathlib import Path

import pytest
from selectolax.lexbor import LexborHTMLParser

import rulener
from tests.induction import invented

OUTPUT = Path("proposed.rules")


def written():
    return {path.name: path.read_text() for path in [OUTPUT, *Path("proposed-lists").iterdir()]}


def test_the_output_loads_passes_its_examples_and_can_be_moved(induce, cli, folder, tmp_path_factory):
    result = induce()
    assert result.code == 0
    assert "to proposed.rules, from 40 labelled documents" in result.out
    assert cli("test", OUTPUT).code == 0
    assert cli("check", OUTPUT).err == ""
    moved = shutil.copytree(folder, tmp_path_factory.mktemp("moved"), dirs_exist_ok=True)
    assert invented.scores(rulener.load(moved / OUTPUT), invented.documents(10, seed=2)).overall.f1 > 0.95


def test_the_same_input_gives_the_same_files(start):
    results = []
    for hash_seed in "12":
        options = ["-r", "seed.rules", "corpus.jsonl", "--raw", "--runs", "2"]
        process = start("induce", *options, env={"PYTHONHASHSEED": hash_seed})
        process.communicate()
        assert process.returncode == 0
        results.append(written())
    assert results[0] == results[1]


def test_the_output_can_be_the_next_seed(induce, cli):
    induce("--label", "loc")
    assert cli("induce", "-r", OUTPUT, "corpus.jsonl", "--runs", "2", "-o", "next.rules").code == 0
    assert "phase induced_run_2_names" in Path("next.rules").read_text()
    assert cli("test", "next.rules").code == 0


def test_its_own_files_are_no_part_of_a_corpus_folder(cli, folder):
    Path("texts").mkdir()
    shutil.move("corpus.jsonl", "texts")
    options = ["-r", "seed.rules", "texts", "--runs", "2", "-o", "texts/new.rules", "--report", "texts/new.html"]
    assert cli("induce", *options).out == cli("induce", *options).out != ""


@pytest.mark.parametrize("file", ["proposed.rules", "proposed-lists/per-names.txt"])
def test_an_edited_file_is_not_overwritten(induce, file):
    induce()
    first = written()
    Path(file).write_text(edited := Path(file).read_text() + "# mine\n")
    result = induce()
    assert result.code == 1
    assert "has been edited" in result.err
    assert Path(file).read_text() == edited
    assert induce("--force").code == 0
    assert written() == first


def test_other_line_ends_are_no_edit_and_stale_lists_go(induce):
    induce()
    OUTPUT.write_bytes(OUTPUT.read_bytes().replace(b"\n", b"\r\n"))
    Path("proposed-lists/mine.txt").write_text("Mine\n")
    assert induce("--label", "LOC").code == 0
    assert {"loc-names.txt", "mine.txt"} <= set(written())
    assert "per-names.txt" not in written()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-o", "seed.rules", "--force"], "is an input"),
        (["-o", "nowhere/new.rules"], "there is no folder"),
        (["-o", "."], "takes the name of a file"),
        (["--report", "proposed.rules"], "use .html"),
        (["--report", "people.txt"], "people.txt"),
        (["--label", "DRUG"], "no names labelled DRUG, only LOC, MISC, PER"),
        (["--pos"], "needs a column corpus with parts of speech"),
        (["people.txt"], "people.txt: this has no labels, but corpus.jsonl has"),
        (["-", "--review"], "name the corpus's files"),
    ],
)
def test_mistakes_are_named_and_nothing_is_written(induce, folder, options, message):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    result = induce(*options)
    assert result.code == 1
    assert message in result.err
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_a_missing_extra_gives_the_line_that_installs_it(induce, monkeypatch):
    for name in [name for name in sys.modules if name.startswith(("rulener.induction", "rulener.cli.review"))]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "scipy", None)
    assert 'pip install ".[learn]"' in induce().err


def test_corpus_text_stays_text(induce, cli):
    odd = [one.replace(" {", ' \\ " <script>alert(1)</script> # {') for one in invented.SENTENCES]
    odd += ["We met professor {PER} \x1b[2J last week.", "They sailed to {LOC} [x] (PER) and stayed."]
    invented.write_corpus("corpus.jsonl", invented.documents(40, sentences=invented.SENTENCES + odd))
    result = induce("--report", "report.html", "--review", stdin="m\ns\n" * 30)
    assert "\\x1b[2J" in result.out
    assert "\x1b" not in result.out + OUTPUT.read_text()
    assert cli("test", OUTPUT).code == 0
    page = LexborHTMLParser(Path("report.html").read_text())
    assert "</script>" in page.body.text()
    assert not page.css("script")


def test_the_report_plots_every_rule_and_shows_its_matches(induce):
    induce("--report", "report.html")
    page = LexborHTMLParser(Path("report.html").read_text())
    rules = [name for name in rulener.load(OUTPUT).rules.rules if name not in ("person", "town")]
    assert [link.attributes["href"] for link in page.css("#plot a")] == [f"#rule-{name}" for name in rules]
    assert all(page.css(f"#rule-{name} mark") for name in rules)
    assert all(
        card.css_first("p").text() in " ".join(OUTPUT.read_text().replace("\n# ", " ").split())
        for card in page.css(".rule")
    )


def test_the_report_has_the_held_out_scores_and_plots_them_against_the_number_of_rules(induce):
    printed = induce("--report", "report.html").lines
    page = LexborHTMLParser(Path("report.html").read_text())
    rows = [row.text(separator=" ", strip=True).strip() for row in page.css("#scores tbody tr")]
    assert len(rows) == 3
    assert {" ".join(row.split()) for row in rows} <= set(printed)
    dots = [dot.text() for dot in page.css("#curve circle")]
    assert dots[0].startswith("0 rules")
    assert page.css_first("#curve .chosen").text().endswith(rows[-1].split()[-1])


@pytest.mark.parametrize("most", [0, 2])
def test_max_rules_limits_those_beside_the_lists(induce, most):
    assert f"Wrote {most} rules and 3 lists" in induce("--max-rules", str(most)).out
    assert len(rulener.load(OUTPUT).rules.rules) == 2 + 3 + most


def test_the_scores_on_held_out_text_are_printed_and_labels_can_be_mapped(induce):
    printed = induce("--map", "MISC=FOOD").out
    assert all(row in printed for row in ("the rules you gave", "a dictionary of the names", "the learned rules"))
    assert "FOOD" in rulener.load(OUTPUT).rules.labels


def test_a_corpus_without_patterns_gets_advice(induce):
    documents = invented.documents(40, sentences=["{PER} and {LOC} and {MISC}."])
    invented.write_corpus("corpus.jsonl", documents)
    Path("towns.txt").write_text("\n".join(invented.NAMES["LOC"]))
    result = induce("--raw", "--label", "LOC")
    assert "No rule held up" in result.err
    assert not OUTPUT.exists()
