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
from tests.workbench.browsing import FIRST, USUAL, click, expect, has_marks, panel, rules_of

pytest.importorskip("sklearn")


@pytest.fixture
def learn(folder):
    """Gives a session and its rules."""
    invented.write_seed(folder)
    invented.write_corpus("corpus.jsonl", invented.documents(8))
    documents = list(Corpus(["corpus.jsonl"], ReadOptions(gold=True)))

    def learn(root="seed.rules"):
        session = LearningSession(LoadOptions(), quietly)
        return session, session.learn(Draft((folder / root).as_posix()), documents, False)["rules"]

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
    address = serve("-r", "seed.rules", "corpus.jsonl").address
    page = new_tab(address)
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
    click(panel(page, "Learn"), "Use these rules")
    expect(rules_of(page)).to_contain_text('import "seed.rules"')
    expect(page.get_by_role("tabpanel", name="Changes")).to_contain_text(re.compile(r"[1-9]\d* gained"))
    learned = rulener.load("seed-learned.rules").rules
    assert name in learned.rules and '(?! "nowhere")' in Path("seed-learned.rules").read_text()
    assert not any(dropped in one.names for one in learned.lists.values() if "learned" in one.place.file)


def test_stopping_a_trial_keeps_the_proposal(page, serve):
    invented.write_seed(Path())
    invented.write_corpus("corpus.jsonl", invented.documents(8))
    Path("slow.py").write_text("import time\n\ndef slow(text):\n    time.sleep(0.02)\n    return True\n")
    page.goto(serve("-r", "seed.rules", "corpus.jsonl", "--functions", "slow.py").address)
    learn = panel(page, "Learn")
    click(learn, "Learn from 8 labelled documents")
    rule = learn.get_by_role("article").filter(has=page.get_by_label("Pattern")).first
    rule.get_by_label("Pattern").fill("PER(Word; if slow(text))")
    click(rule, "Try the change")
    click(learn, "Stop")
    expect(learn.get_by_role("button", name="Use these rules")).to_be_visible()
    expect(rule.get_by_role("button", name="Try the change")).to_be_enabled()
    click(rule, "Reject")
    expect(learn).to_contain_text("1 rejected")


def test_an_empty_result_says_why_and_cannot_be_used(page, serve):
    page.goto(serve(*USUAL).address)
    has_marks(page, *FIRST)
    click(panel(page, "Correct"), "The document is right")
    learn = panel(page, "Learn")
    click(learn, "Learn from 1 labelled document")
    expect(learn).to_contain_text("already agree")
    expect(learn.get_by_role("button", name="Use these rules")).to_be_disabled()
