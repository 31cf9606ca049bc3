"""The tab Learn: decisions last, and nothing is overwritten by less."""

import re
from pathlib import Path

import pytest

import rulener
from rulener.corpus import Corpus, ReadOptions
from rulener.errors import RulenerError
from rulener.progress import quietly
from rulener.workbench.disk import ChangedOnDiskError
from rulener.workbench.drafts import Draft, LoadOptions
from rulener.workbench.learning import LearningSession
from tests.induction import invented
from tests.workbench.browsing import FIRST, USUAL, append, click, expect, has_marks, panel, rules_of, write

pytest.importorskip("sklearn")

WAITS_FOR_A_FILE = """
import os, time

def slow(text):
    while not os.path.exists("go"):
        time.sleep(0.05)
    return True
"""


@pytest.fixture
def learn(folder):
    """Gives a session and its rules."""
    invented.write_seed(folder)
    invented.write_corpus("corpus.jsonl", invented.documents(8))
    documents = list(Corpus(["corpus.jsonl"], ReadOptions(gold=True)))

    def learn(root="seed.rules", count=8):
        session = LearningSession(LoadOptions(), quietly)
        return session, session.learn(Draft((folder / root).as_posix()), documents[:count], False)["rules"]

    return learn


def offered(rules):
    return {word for rule in rules if rule["state"] != "rejected" for word in {*rule["words"]} - {*rule["dropped"]}}


def test_a_dropped_name_stays_out_after_a_restart_and_after_an_edit(learn):
    session, rules = learn()
    listed = max(rules, key=lambda rule: len(rule["words"]))
    session.drop(listed["name"], word := listed["words"][0], True)
    learned = Path(session.finish()["path"])

    session, rules = learn(learned.name)
    assert word not in offered(rules) and listed["words"][1] in offered(rules)
    assert session.finish()["path"] == learned.as_posix()

    learned.write_text(edited := learned.read_text() + "\n# mine\n")
    assert word not in offered(learn(learned.name)[1])
    session, rules = learn()
    assert word not in offered(rules) and Path(session.finish()["path"]).name == "seed-learned-2.rules"
    assert learned.read_text() == edited


def test_undo_takes_back_the_verdict_and_leaves_dropped_names_out(learn):
    def card(view):
        return next(rule for rule in view["rules"] if rule["name"] == name)

    session, rules = learn()
    listed = max(rules, key=lambda rule: len(rule["words"]))
    name, (word, *others) = listed["name"], listed["words"]
    listed = card(session.drop(name, word, True))
    for verdict in ("accept", "reject"):
        decided = card(session.decide(name, listed["version"], verdict))
        assert decided["state"] == f"{verdict}ed"
        listed = card(session.decide(name, decided["version"], "undo"))
        assert (listed["state"], listed["dropped"]) == ("open", [word])
    for word in others:
        listed = card(session.drop(name, word, True))
    assert listed["state"] == "rejected"
    assert card(session.decide(name, listed["version"], "undo"))["state"] == "open"


def test_new_names_beside_those_accepted_another_day_can_be_rejected_and_had_back(learn):
    session, rules = learn(count=4)
    listed = max(rules, key=lambda rule: len(rule["words"]))
    session.decide(listed["name"], listed["version"], "accept")
    session, rules = learn()
    at, new = next(
        pair for pair in enumerate(rules) if pair[1]["label"] == listed["label"] and pair[1]["state"] == "open"
    )
    rejected = session.decide(new["name"], new["version"], "reject")["rules"][at]
    assert (rejected["name"], rejected["state"]) == (new["name"], "rejected")
    assert session.decide(new["name"], rejected["version"], "undo")["rules"][at]["words"] == new["words"]


def test_nothing_is_written_that_is_empty_or_does_not_load_or_is_someone_elses(learn):
    session, rules = learn()
    learned = Path(session.finish()["path"])
    before, seed = learned.read_text(), Path("seed.rules").read_text()
    name = next(rule["name"] for rule in rules if rule["kind"] == "rule")
    Path("seed.rules").write_text(f'{seed}\nrule {name}: CLASH("clash")')
    with pytest.raises(RulenerError, match=f"do not load.*{name}"):
        session.finish()
    Path("seed.rules").write_text(seed)
    while rule := next((one for one in rules if one["state"] == "open"), None):
        rules = session.decide(rule["name"], rule["version"], "reject")["rules"]
    with pytest.raises(RulenerError, match="nothing was written"):
        session.finish()
    assert learned.read_text() == before

    Path("seed-learned.decisions.json").write_text("theirs")
    with pytest.raises(ChangedOnDiskError):
        session.decide(rules[0]["name"], rules[0]["version"], "undo")


def test_a_review_in_two_tabs(new_tab, serve):
    invented.write_seed(Path())
    invented.write_corpus("corpus.jsonl", invented.documents(20))
    server = serve("-r", "seed.rules", "corpus.jsonl")
    page = new_tab(address := server.address)
    learn = panel(page, "Learn")
    click(learn, "Learn from 20 labelled documents")
    click(learn, re.compile("Stop|Close"))
    click(learn, "Learn from 20 labelled documents")
    rules = learn.get_by_role("article")
    expect(rules.first.locator("b")).to_have_text(re.compile(r"^[A-Z].* .*\.$"))
    stale = panel(new_tab(address, follows=False), "Learn")
    expect(stale.get_by_role("article")).to_have_count(rules.count())

    name = rules.filter(has=page.locator(".words [aria-pressed]").nth(2)).first.get_attribute("aria-label")
    listed, in_stale = (one.get_by_role("article", name=name, exact=True) for one in (learn, stale))
    word = listed.locator(".words [aria-pressed]").first
    word.click()
    expect(word).to_have_attribute("aria-pressed", "true")
    click(in_stale, "Accept")
    expect(stale.get_by_role("alert")).to_contain_text("changed in another tab")
    expect(in_stale.locator("[aria-pressed=true]")).to_have_text(dropped := word.text_content())

    other = rules.filter(has_not=page.locator("[aria-pressed=true]")).first
    other.get_by_role("button", name="Reject").dblclick()
    expect(learn).to_contain_text("1 rejected")
    click(other, "Undo")
    expect(learn).to_contain_text("0 accepted, 0 rejected")

    pattern = listed.get_by_label("Pattern").input_value()
    listed.get_by_label("Pattern").fill("PER(")
    click(listed, "Try the change")
    expect(learn.get_by_role("alert")).to_be_visible()
    listed.get_by_label("Pattern").fill(f'{pattern} (?! "nowhere")')
    click(listed, "Try the change")
    expect(listed.get_by_role("button", name="Accept")).to_be_enabled()
    click(learn, "Use these rules")
    expect(learn.get_by_role("alert")).to_contain_text(f"You have changed {name}")
    click(listed, "Accept")
    expect(listed).to_contain_text("accepted")

    page.reload()
    append(page, f'rule {name}: CLASH("clash")')
    click(panel(page, "Learn"), "Use these rules")
    expect(learn.get_by_role("alert")).to_contain_text("do not load on top of yours")
    assert not Path("seed-learned.rules").exists()
    write(page, invented.SEED)
    click(learn, "Use these rules")
    expect(rules_of(page)).to_contain_text('import "seed.rules"')
    expect(page.get_by_role("tabpanel", name="Changes")).to_contain_text(re.compile(r"[1-9]\d* gained"))
    learned = rulener.load("seed-learned.rules").rules
    assert name in learned.rules and '(?! "nowhere")' in Path("seed-learned.rules").read_text()
    assert not any(dropped in one.names for one in learned.lists.values() if "learned" in one.place.file)

    assert server.stop() == ""
    learn = panel(new_tab(serve("-r", "seed-learned.rules", "corpus.jsonl").address), "Learn")
    click(learn, "Learn from 20 labelled documents")
    expect(learn).to_contain_text("1 accepted")
    click(learn, "Use these rules")
    expect(learn.get_by_role("button", name="Learn from 20")).to_be_visible()
    lists = rulener.load("seed-learned.rules").rules.lists.values()
    assert not any(dropped in one.names for one in lists if "learned" in one.place.file)


def test_switching_off_a_rule_of_the_pack_can_be_rejected(page, serve):
    Path("my.rules").write_text("import xx")
    sentences = ["It is the Portugal {PER} file.", "We met Maria {PER} in Oslo."]
    invented.write_corpus("corpus.jsonl", invented.documents(16, sentences=sentences))
    page.goto(serve("-r", "my.rules", "corpus.jsonl").address)
    learn = panel(page, "Learn")
    click(learn, "Learn from 16 labelled documents")
    switches = learn.get_by_role("article").filter(has_text="switched off")
    expect(switches.first).to_contain_text("xx.")
    for switch in switches.all():
        click(switch, "Reject")
        expect(switch).to_have_attribute("data-state", "rejected")
    click(learn, "Use these rules")
    expect(rules_of(page)).to_contain_text('import "my.rules"')
    assert rulener.load("xx").rules.rules.keys() <= rulener.load("my-learned.rules").rules.rules.keys()


def test_stopping_a_trial_keeps_the_proposal(page, serve):
    invented.write_seed(Path())
    invented.write_corpus("corpus.jsonl", invented.documents(8))
    Path("slow.py").write_text(WAITS_FOR_A_FILE)
    page.goto(serve("-r", "seed.rules", "corpus.jsonl", "--functions", "slow.py").address)
    learn = panel(page, "Learn")
    click(learn, "Learn from 8 labelled documents")
    rule = learn.get_by_role("article").filter(has=page.get_by_label("Pattern")).first
    rule.get_by_label("Pattern").fill("PER(Word; if slow(text))")
    click(rule, "Try the change")
    with page.expect_response("**/api/stop_learning*"):
        click(learn, "Stop")
    Path("go").touch()
    expect(learn.get_by_role("button", name="Use these rules")).to_be_visible()
    expect(rule.get_by_role("button", name="Try the change")).to_be_enabled()
    click(rule, "Reject")
    expect(learn).to_contain_text("1 rejected")

    Path("go").unlink()
    rejected = learn.locator("article[data-state=rejected]")
    click(rejected, "Undo")
    expect(rejected).to_have_count(0)
    rule.get_by_label("Pattern").fill("PER(Cap; if slow(text))")
    click(rule, "Try the change")
    expect(learn.get_by_role("button", name="Stop")).to_be_visible()
    click(learn, "Close")  # A trial that never ends is no trap.
    expect(learn.get_by_role("button", name="Learn from 8")).to_be_visible()


def test_an_empty_result_says_why_and_cannot_be_used(page, serve):
    page.goto(serve(*USUAL).address)
    has_marks(page, *FIRST)
    click(panel(page, "Correct"), "The document is right")
    learn = panel(page, "Learn")
    click(learn, "Learn from 1 labelled document")
    expect(learn).to_contain_text("already agree")
    expect(learn.get_by_role("button", name="Use these rules")).to_be_disabled()
