import json
import shutil
import sys
from dataclasses import replace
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
    assert "phase new_induced_names" in Path("next.rules").read_text()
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
        (["--report", "proposed.rules"], "give it another name"),
        (["--report", "corpus.jsonl"], "is an input"),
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


def names_of_rules():
    return list(rulener.load(OUTPUT).rules.rules)[2:]


def test_decisions_hold_in_later_runs(induce):
    induce()
    first, second, *others = names_of_rules()
    assert f"1 of {len(others) + 2}: {first}" in induce("--review", stdin="r\nA\nq\n").out
    assert first not in names_of_rules()
    assert second in names_of_rules()
    later = induce("--review", stdin="q\n").out
    assert f": {others[0]}\n" in later
    assert first not in names_of_rules()


def test_accepting_everything_changes_nothing_and_ends_the_questions(induce):
    induce()
    first = written()
    induce("--review", stdin="a\n" * 40)
    assert written() == first
    assert "[a]ccept" not in induce("--review").out
    assert written() == first


def test_an_accepted_rule_stays_when_the_corpus_no_longer_teaches_it(induce):
    induce("--label", "MISC", "--review", stdin="a\n" * 40)
    accepted = names_of_rules()
    induce("--label", "LOC")
    assert set(accepted) < set(names_of_rules())


def test_an_edit_is_checked_measured_and_kept(induce, cli):
    answers = ["s", "e", "LOC(", "e", "LOC(@nothing)", "e", 'LOC(name) example "x"', "e", '"ferry from" LOC(name)', "a"]
    result = induce("--label", "LOC", "--review", stdin="\n".join(answers) + "\n")
    assert result.err.count("error:") == 3
    assert "unknown list" in result.err
    induce("--label", "LOC")
    assert '"ferry from" LOC(name)' in OUTPUT.read_text()
    assert cli("test", OUTPUT).code == 0


def test_dropped_names_stay_out(induce):
    induce("--label", "LOC")
    names = Path("proposed-lists/loc-names.txt")
    _, unwanted, *others = names.read_text().splitlines()
    result = induce("--label", "LOC", "--review", stdin=f"d\n{unwanted.lower()}\nNowhere\n\na\n")
    assert "'Nowhere' is not in the list" in result.err
    induce("--label", "LOC")
    listed = "".join(path.read_text() for path in Path("proposed-lists").glob("loc-*")).split()
    assert unwanted not in listed
    assert others[0] in listed


def test_a_decision_is_saved_before_the_next_question(induce, monkeypatch):
    answers = iter(["r"])
    monkeypatch.setattr("builtins.input", lambda _: next(answers, None) or sys.exit(9))
    assert induce("--review").code == 9
    assert len(json.loads(Path("proposed.decisions.json").read_text())["rejected"]) == 1


def test_decisions_of_format_1_open(induce):
    rule = {"name": "mine", "label": "PER", "stage": "guess", "pattern": '"by" PER(name)', "words": ["by"]}
    rule |= {"family": "{word} PER(name)", "round": 1, "precision": 0.9}
    stored = {"kind": "rulener induction decisions", "version": 1, "accepted": [rule], "rejected": []}
    Path("proposed.decisions.json").write_text(json.dumps(stored))
    induce("--label", "LOC")
    assert [entity.rule for entity in rulener.load(OUTPUT).tag("It is by Quixley")] == ["mine"]


def test_rejections_of_format_1_hold(induce):
    rule = {"name": "old", "label": "LOC", "stage": "context", "pattern": '"from"i LOC(name)', "words": ["from"]}
    rule |= {"family": "{word} LOC(name)", "round": 1, "precision": 0.9}
    stored = {"kind": "rulener induction decisions", "version": 1, "accepted": [], "rejected": [rule]}
    Path("proposed.decisions.json").write_text(json.dumps(stored))
    induce("--label", "LOC")
    assert [entity.text for entity in rulener.load(OUTPUT).tag("Off from Quix. They sailed to Quax and")] == ["Quax"]


def test_an_accepted_rule_keeps_its_lists_in_a_run_on_raw_text(induce):
    induce("--label", "MISC", "--review", stdin="a\n" * 40)
    induce("--raw")
    assert [entity.label for entity in rulener.load(OUTPUT).tag("They like the Quixish cheese.")] == ["MISC"]


def test_the_scores_on_held_out_text_are_printed_and_labels_can_be_mapped(induce):
    printed = induce("--map", "MISC=FOOD").out
    assert all(row in printed for row in ("the rules you gave", "a dictionary of the names", "the learned rules"))
    assert "FOOD" in rulener.load(OUTPUT).rules.labels


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{\n<<<", "proposed.decisions.json:2: not valid JSON"),
        ("[]", "not a file of review decisions"),
        ('{"kind": "rulener induction decisions", "version": 3}', "later release"),
        ('{"kind": "rulener induction decisions", "version": 1, "accepted": [{}]}', "missing or wrong field"),
    ],
)
def test_broken_decisions_are_refused_and_left_alone(induce, text, message):
    Path("proposed.decisions.json").write_text(text)
    assert message in induce("--review").err
    assert Path("proposed.decisions.json").read_text() == text


def test_a_corpus_without_patterns_gets_advice(induce):
    documents = [replace(one, entities=[]) for one in invented.documents(40, sentences=["{PER} and {LOC} and {MISC}."])]
    invented.write_corpus("corpus.jsonl", documents)
    result = induce("--min-precision", "0.95")
    assert "no rule held up" in result.err
    assert not OUTPUT.exists()
