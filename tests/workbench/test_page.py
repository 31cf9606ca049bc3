"""Writing, asking and correcting, in Chromium."""

import json
import re
from pathlib import Path

from tests.cli.conftest import cli  # noqa: F401
from tests.workbench.browsing import FIRST, USUAL, click, expect, has_marks, panel, rules_of, select, write
from tests.workbench.conftest import RULES, write_texts


def test_writing(page, serve):
    page.goto(serve(*USUAL).address)
    has_marks(page, *FIRST)
    expect(page.locator(".token-keyword").first).to_have_text("list")
    expect(page.locator(".document .cm-line").last).to_have_css("direction", "rtl")

    write(page, RULES.replace('["Oslo"]', '["Bergen"]'))
    has_marks(page, "Ada Lind/PER", "Bergen/LOC")
    expect(panel(page, "Problems")).to_contain_text("missed [Oslo](LOC)")
    expect(panel(page, "Changes")).to_contain_text("2 gained and 2 lost")

    page.get_by_role("tab", name="Changes").press("ArrowLeft")
    rules_of(page).press("Control+End")
    page.keyboard.insert_text('rule party: "🎉" PARTY(@twon)')
    expect(page.locator(".cm-lintRange-error")).to_have_text("@twon")
    expect(page.get_by_role("tabpanel", name="Problems")).to_contain_text("did you mean")
    has_marks(page, "Ada Lind/PER", "Bergen/LOC")
    click(page, "Next document")
    has_marks(page, "Bergen/LOC", "Berg/PER")
    expect(page.get_by_role("textbox", name="Document")).to_contain_text("<b>wet</b>")

    write(page, RULES + "rule wet: WET(")
    page.keyboard.type("@t")
    page.get_by_role("option", name="town").click()
    page.keyboard.insert_text(' | "wet"; size = length(text)) phase b rule who: <PER> -> SAYS')
    expect(page.locator("mark[data-values='size = 3']")).to_have_text("wet")
    expect(page.locator(".fact")).to_have_text("Berg")
    page.keyboard.press("Control+s")
    expect(panel(page, "Changes")).to_contain_text("Nothing gained or lost")
    assert 'WET(@town | "wet"' in Path("my.rules").read_text()


def test_asking(page, serve):
    page.goto(serve(*USUAL).address)
    page.locator(".document mark", has_text="Ada").click()
    ask = panel(page, "Ask")
    expect(ask).to_contain_text("lost to [Ada Lind](PER) from doctor, which is longer")
    click(ask, "doctor my.rules:3")
    expect(page.locator(".rules .cm-activeLine")).to_contain_text("rule doctor")

    select(page, "Bergen")
    expect(ask).to_contain_text('at "Bergen": not in @town')
    click(ask, "Make the sentence an example")
    expect(rules_of(page)).to_contain_text('"🎉🎉 Dr [Ada Lind](PER) left [Oslo](LOC) for [Bergen](LOC)."')
    expect(panel(page, "Problems")).to_contain_text("1 of 2 examples pass")
    click(ask, "Add to @town")
    has_marks(page, "Ada Lind/PER", "Oslo/LOC", "Bergen/LOC", "Oslo/LOC")
    expect(panel(page, "Problems")).to_contain_text("2 of 2 examples pass")

    search = panel(page, "Search")
    search.get_by_label("Pattern").fill("Cap(")
    page.keyboard.press("Enter")
    expect(search.get_by_role("alert")).to_be_visible()
    search.get_by_label("Pattern").fill("<LOC> Lower")
    page.keyboard.press("Enter")
    expect(search).to_contain_text("2 matches in 2 documents")
    click(search, "Bergen is")
    expect(page.locator(".asked")).to_have_text(["Bergen", " is"])


def test_correcting(page, serve, cli):  # noqa: F811
    page.goto(serve(*USUAL).address)
    has_marks(page, *FIRST)
    correct = panel(page, "Correct")
    expect(correct.get_by_role("button", name="LOC 1")).to_be_visible()
    select(page, "ergen")
    page.keyboard.press("1")
    has_marks(page, "Ada Lind/PER", "Oslo/LOC", "Bergen/LOC", "Oslo/LOC")
    for key in ["n", "Delete", "p", "p", "Delete", "Enter", "3"]:
        page.keyboard.press(key)
    has_marks(page, "Ada Lind/PER", "Oslo/LOC", "Bergen/MISC")
    page.keyboard.press("Control+z")
    has_marks(page, "Ada Lind/PER", "Oslo/LOC", "Bergen/LOC")
    expect(page.get_by_role("tab", name="Correct")).to_contain_text("F1 66.7")
    page.keyboard.press("a")
    has_marks(page, "Berg/PER")
    page.locator(".document mark").click()
    correct.get_by_label("New label").fill("medic")
    page.keyboard.press("Enter")
    has_marks(page, "Berg/MEDIC")
    expect(page.get_by_role("tab", name="Correct")).to_contain_text("F1 50.0")

    records = list(map(json.loads, Path("my.corrections.jsonl").read_text("utf-8").splitlines()))
    names = [[one["text"][span["start"] : span["end"]] for span in one["entities"]] for one in records]
    assert names == [["Ada Lind", "Oslo", "Bergen"], ["Berg"]]
    assert re.search(r"overall\s+50.00\s+50.00\s+50.00", cli("eval", "-r", "my.rules", "my.corrections.jsonl").out)


def test_a_runaway_rule_gives_way_to_the_next_edit(page, serve):
    # Each word takes a fraction of a second, and all of them take minutes.
    write_texts([" ".join(f"{'a' * 32}{number}" for number in range(500)) + " Oslo"])
    page.goto(serve(*USUAL).address)
    expect(page.locator(".status")).to_contain_text("1 mark in")
    with page.expect_request("**/api/check*"):
        write(page, "rule slow: SLOW(/(a|aa)+[b-z]/)")
    write(page, f'rule quick: QUICK("{"a" * 32}0")')
    has_marks(page, f"{'a' * 32}0/QUICK")


def test_a_first_visit_with_text_of_ones_own(page, serve):
    Path("my.rules").unlink()
    page.goto(serve().address)
    expect(page.locator("mark[data-label=PRODUCT]").first).to_have_text("Aurora Lamp")
    expect(panel(page, "Problems")).to_have_text("The rules load. 1 of 1 example passes.")
    write(page, 'rule last: LAST("end")')
    click(page, "Add text")
    page.get_by_label("Text", exact=True).fill("The end.")
    page.get_by_role("button", name="Add", exact=True).click()
    has_marks(page, "end/LAST")

    paste = """(element) => { const clipboardData = new DataTransfer(); clipboardData.setData("text/plain", "Pasted.");
        element.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true })); }"""
    page.get_by_role("textbox", name="Document").evaluate(paste)
    expect(page.get_by_role("textbox", name="Document")).to_have_text("Pasted.")

    files = """() => { const data = new DataTransfer();
        data.items.add(new File(["😀 and so on.\\n".repeat(20000) + "The very end."], "long.txt")); return data; }"""
    page.dispatch_event(".rules .cm-content", "drop", {"dataTransfer": page.evaluate_handle(files)})
    expect(page.locator(".status")).to_contain_text("2 marks in 7 documents")
    page.get_by_role("textbox", name="Document").press("n")
    has_marks(page, "end/LAST")
    expect(panel(page, "Ask")).to_contain_text("was found by last")
    documents = panel(page, "Documents")
    documents.get_by_label("Filter").fill("VERY END")
    expect(documents.get_by_role("listitem")).to_have_text([re.compile(r"^long\.txt")])
    assert sorted(file.name for file in Path().iterdir()) == [".my.workbench.json", "texts.jsonl"]
