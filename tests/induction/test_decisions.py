"""Review, and how long its decisions last."""

import json
import shutil
import sys
from pathlib import Path

import pytest

import rulener
from rulener.induction.decisions import Decisions
from rulener.induction.inducer import Inducer
from rulener.induction.selection import RESULT
from rulener.induction.settings import Settings
from rulener.induction.texts import gather
from tests.induction import invented
from tests.induction.test_command import OUTPUT, written

STORED = Path(__file__).parent / "stored"


def found(rules, text):
    return [(entity.text, entity.label) for entity in rulener.load(rules).tag(text)]


def reviewing(seed, documents=40):
    texts = gather(invented.documents(documents), raw=False, pos=False)
    inducer = Inducer(seed, texts, str(OUTPUT), Settings(runs=2), Decisions.load("proposed.decisions.json"))
    return inducer, inducer.review(inducer.learn())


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
    answers = [
        "s",
        "e",
        "LOC(",
        "e",
        "LOC(@nothing)",
        "e",
        'LOC(term(Cap)) example "x"',
        "e",
        '"ferry from" LOC(term(Cap))',
        "a",
    ]
    result = induce("--label", "LOC", "--review", stdin="\n".join(answers) + "\n")
    assert result.err.count("error:") == 3
    assert "unknown list" in result.err
    induce("--label", "LOC")
    assert '"ferry from" LOC(term(Cap))' in OUTPUT.read_text()
    assert cli("test", OUTPUT).code == 0


def test_dropped_names_stay_out(induce):
    induce("--label", "LOC")
    names = Path("proposed-lists/loc-names.txt")
    _, unwanted, *others = names.read_text().splitlines()
    result = induce("--label", "LOC", "--review", stdin=f"d\n{unwanted.lower()}\nNowhere\n\nq\n")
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


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{\n<<<", "proposed.decisions.json:2: not valid JSON"),
        ("[]", "not a file of review decisions"),
        ('{"kind": "rulener induction decisions", "version": 4}', "later release"),
        ('{"kind": "rulener induction decisions", "version": 1, "accepted": [{}]}', "missing or wrong field"),
    ],
)
def test_broken_decisions_are_refused_and_left_alone(induce, text, message):
    Path("proposed.decisions.json").write_text(text)
    assert message in induce("--review").err
    assert Path("proposed.decisions.json").read_text() == text


def test_an_answer_can_be_taken_back(induce):
    induce()
    first = written()
    result = induce("--review", stdin="r\nu\nq\n")
    assert result.out.count("1 of ") == 2
    assert written() == first


def test_every_decision_can_be_undone_in_a_later_run(seed):
    _, review = reviewing(seed)
    before = [(rule.name, rule.words) for rule in review.waiting]
    names, accepted, *_, rejected = review.waiting
    assert review.drop(names, names.words[:2]).dropped == sorted(names.words[:2])
    review.accept(accepted)
    review.reject(rejected)
    _, review = reviewing(seed)
    assert [rule.name for rule in review.rejected] == [rejected.name]
    review.undo(review.rules[0], names.words[:1])
    assert review.rules[0].dropped == names.words[1:2]
    for rule in [*review.rules[:2], *review.rejected]:
        review.undo(rule)
    assert [(rule.name, rule.words) for rule in review.waiting] == before


def test_the_figures_are_those_of_the_reviewed_file(seed):
    inducer, review = reviewing(seed)
    before, [names] = inducer.scores[RESULT], [rule for rule in review.rules if rule.name == "per_names"]
    review.reject(names)
    [rule] = [rule for rule in review.rules if rule.label == "PER"]
    [after] = [one for one in inducer.finish(review.rules).rules if one.label == "PER"]
    assert after.support == rule.support + names.support
    review.reject(rule)
    text = inducer.finish(review.rules).text()
    assert inducer.scores[RESULT].recall < before.recall - 0.1
    assert f"F1 {100 * inducer.scores[RESULT].f1:.1f}." in text


@pytest.mark.parametrize("name", ["proposed.rules", "renamed.rules"])
def test_decisions_hold_when_the_edited_file_is_the_next_seed(induce, cli, name):
    induce("--label", "LOC")
    unwanted = Path("proposed-lists/loc-names.txt").read_text().splitlines()[1]
    induce("--label", "LOC", "--review", stdin=f"d\n{unwanted}\n\ns\nr\n")
    text = OUTPUT.read_text()
    OUTPUT.unlink()
    Path(name).write_text(text.partition("\n")[2] + "# mine\n")
    invented.write_corpus("more.jsonl", invented.documents(40) + invented.documents(40, seed=3))
    assert cli("induce", "-r", name, "more.jsonl", "--runs", "2", "--label", "LOC", "-o", "next.rules").code == 0
    assert "loc_names_2" in Path("next.rules").read_text()
    assert found("next.rules", f"{unwanted}. They sailed to Quixley and stayed.") == []


def test_when_all_is_rejected_the_message_says_so(induce):
    assert "has been rejected in review" in induce("--label", "LOC", "--review", stdin="r\n" * 9).out


@pytest.mark.parametrize(
    ("stored", "options", "wanted"),
    [
        ("labelled", [], [("Quaxish", "MISC")]),
        ("raw", ["--raw"], [("Quox", "PER")]),
    ],
)
def test_files_and_decisions_of_format_2_hold(induce, cli, stored, options, wanted):
    """In each, the rule for places was rejected, and the rule for what is still found was accepted."""
    shutil.copytree(STORED, ".", dirs_exist_ok=True)
    text = "They sailed to Quix and stayed. They like the Quaxish cheese. Last week doctor Quox left early."
    assert found(f"{stored}.rules", text) == wanted
    for _ in range(2):  # the second time, from the format of today
        assert induce("-o", f"{stored}.rules", "--review", *options, stdin="a\nq\n").code == 0
        assert found(f"{stored}.rules", text) == wanted
        assert cli("test", f"{stored}.rules").code == 0
    assert json.loads(Path(f"{stored}.decisions.json").read_text())["version"] == 3
