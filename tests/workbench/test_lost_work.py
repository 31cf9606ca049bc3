"""Nothing is lost to a second tab, a restart, another program or a slip of the hand."""

import io
import json
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.workbench.browsing import (
    FIRST,
    USUAL,
    append,
    click,
    corrected_names,
    expect,
    has_marks,
    is_sent,
    panel,
    rules_of,
    select,
    settle,
    write,
)
from tests.workbench.conftest import RULES, write_texts

MINE, THEIRS = 'rule mine: MINE("left")\n', 'rule theirs: THEIRS("for")\n'


def label(page, words, name):
    select(page, words)
    panel(page, "Correct").get_by_label("New label").fill(name)
    page.keyboard.press("Enter")


def test_two_tabs_correct_one_document(new_tab, serve):
    address = serve(*USUAL).address
    one, other = new_tab(address), new_tab(address, follows=False)
    has_marks(one, *FIRST)
    has_marks(other, *FIRST)
    label(one, "Bergen", "city")
    has_marks(one, "Ada Lind/PER", "Oslo/LOC", "Bergen/CITY", "Oslo/LOC")
    label(other, "left", "verb")
    both = ["Ada Lind/PER", "left/VERB", "Oslo/LOC", "Bergen/CITY", "Oslo/LOC"]
    has_marks(other, *both)
    has_marks(one, *both)
    assert corrected_names() == [both]

    click(one, "Undo")  # It takes back its own correction alone.
    has_marks(one, "Ada Lind/PER", "left/VERB", "Oslo/LOC", "Oslo/LOC")
    label(one, "for", "one")
    expect(one.locator("mark[data-label=ONE]").first).to_be_visible()
    label(other, "for", "other")
    expect(other.locator(".notice")).to_contain_text("just been corrected elsewhere")
    assert corrected_names() == [["Ada Lind/PER", "left/VERB", "Oslo/LOC", "for/ONE", "Oslo/LOC"]]


def test_tabs_share_unsaved_rules_and_neither_erases_the_others(new_tab, serve):
    address = serve(*USUAL).address
    one, other = new_tab(address), new_tab(address, follows=False)
    has_marks(other, *FIRST)
    append(one, MINE)
    is_sent(one)
    rules_of(other).press("Control+Home")
    other.keyboard.insert_text(THEIRS)
    for page in (one, other):
        has_marks(page, "Ada Lind/PER", "left/MINE", "Oslo/LOC", "for/THEIRS", "Oslo/LOC")

    click(other, "Discard")
    has_marks(one, *FIRST)
    click(one, "Undo discard")
    expect(rules_of(one)).to_contain_text("rule mine")
    is_sent(one)

    write(other, 'rule last: LAST("Dr")')
    expect(other.get_by_role("alert")).to_contain_text("also changed in another tab")
    expect(rules_of(other)).to_contain_text("rule mine")
    expect(rules_of(other)).to_contain_text("rule last")
    click(other, "Use the version in another tab")
    click(other, "Save")
    expect(one.get_by_role("button", name="Saved")).to_be_visible()
    assert Path("my.rules").read_text() == THEIRS + RULES + MINE
    assert not Path(".my.workbench.json").exists()


def test_unsaved_rules_outlive_the_server_its_port_and_a_dead_tab(new_tab, serve):
    server = serve(*USUAL)
    dead = new_tab(server.address)
    write(dead, MINE)
    dead.reload()
    has_marks(dead, "left/MINE")
    is_sent(dead)
    assert server.stop() == ""
    expect(dead.get_by_role("alert")).to_contain_text("Your unsaved rules will be there")
    expect(dead.get_by_role("button", name="Discard")).to_have_count(0)
    append(dead, THEIRS)
    expect(dead.get_by_role("alert")).to_contain_text("kept by this browser")

    elsewhere = serve(*USUAL)
    has_marks(new_tab(elsewhere.address), "left/MINE")
    assert elsewhere.stop() == ""
    has_marks(new_tab(serve(*USUAL, "--port", str(urlsplit(server.address).port)).address), "left/MINE", "for/THEIRS")
    assert Path("my.rules").read_text() == RULES


def test_what_an_earlier_release_kept_in_the_browser_comes_back(page, serve):
    path = Path("my.rules").resolve().as_posix()
    kept = {"path": path, "text": MINE, "saved": RULES, "version": "0", "exists": True, "editable": True}
    page.goto(serve(*USUAL).address)
    has_marks(page, *FIRST)
    page.evaluate(
        "([key, kept]) => localStorage.setItem(key, kept)", [f"rulener unsaved 1|{path}|{path}", json.dumps(kept)]
    )
    page.reload()
    has_marks(page, "left/MINE")


def test_a_conflict_with_the_disk_shows_both_versions(page, serve):
    page.goto(serve(*USUAL).address)
    has_marks(page, *FIRST)
    Path("my.rules").write_text("# untouched here, so it follows\n" + RULES)
    expect(rules_of(page)).to_contain_text("so it follows")
    append(page, MINE)
    is_sent(page)
    Path("my.rules").write_text(THEIRS + RULES)
    expect(page.get_by_role("alert")).to_contain_text("also changed on disk")
    expect(page.locator(".cm-deletedChunk").first).to_contain_text("rule theirs")
    click(page, "Save")
    expect(page.locator(".notice")).to_contain_text("two versions")
    assert Path("my.rules").read_text() == THEIRS + RULES
    click(page, "Take that on disk")
    click(page, "Keep what the editor has")
    expect(page.get_by_role("alert")).to_have_count(0)
    click(page, "Save")
    expect(page.get_by_role("button", name="Saved")).to_be_visible()
    assert Path("my.rules").read_text() == THEIRS + RULES + MINE


def word_file(text):
    document, stream = pytest.importorskip("docx").Document(), io.BytesIO()
    document.add_paragraph(text)
    document.save(stream)
    return stream.getvalue()


def test_each_dropped_file_is_reported_and_can_be_mended_or_removed(page, serve):
    page.goto(serve(*USUAL).address)
    has_marks(page, *FIRST)
    files = {
        "rows.csv": b"id,body\n1,Near Oslo\n2,Far away\n",
        "broken.pdf": b"%PDF-1.4 and no more",
        "old.txt": "Malmö and Oslo".encode("cp1252"),
        "some.jsonl": b'{"text": "Kept", "entities": []}\n{"text": "No", "entities": [], "answer": "reject"}\n',
        "letter.docx": word_file("Dear Dr Holm"),
    }
    transfer = """(files) => { const data = new DataTransfer();
        for (const [name, bytes] of Object.entries(files)) data.items.add(new File([new Uint8Array(bytes)], name));
        return data; }"""
    dropped = page.evaluate_handle(transfer, {name: [*content] for name, content in files.items()})
    page.dispatch_event("main", "drop", {"dataTransfer": dropped})
    rows, broken, old, some, letter = (page.get_by_role("region", name=name) for name in files)
    expect(letter).to_contain_text("gave 1 document")
    expect(broken).to_contain_text("was not added")
    expect(some).to_contain_text("Warning: some.jsonl")
    rows.get_by_label("Column with the text").select_option("body")
    click(rows, "Read again")
    expect(rows).to_contain_text("gave 2 documents")
    old.get_by_label("Encoding").select_option("windows-1252")
    click(old, "Read again")
    expect(page.get_by_role("textbox", name="Document")).to_have_text("Malmö and Oslo")

    click(rows, "Remove")
    expect(page.locator(".status")).to_contain_text("in 5 documents")
    has_marks(page, "Oslo/LOC")
    click(panel(page, "Correct"), "The document is right")
    expect(page.get_by_role("button", name="Start again")).to_be_visible()
    click(page, "Remove this document")
    expect(page.locator(".notice")).to_contain_text("corrections would be lost")
    click(page, "Start again")
    expect(page.get_by_role("button", name="Start again")).to_have_count(0)
    click(page, "Remove this document")
    has_marks(page, "Holm/PER")
    expect(page.locator(".document")).to_contain_text("4 of 4")


def test_number_keys_stay_and_undo_reaches_back(new_tab, serve):
    Path("my.rules").write_text('import pii\nrule zone: ZONE("Bergen")\nrule area: AREA("Oslo")\n')
    server = serve(*USUAL)
    page = new_tab(server.address)
    has_marks(page, "Oslo/AREA", "Bergen/ZONE", "Oslo/AREA")
    label(page, "Lind", "mine")
    expect(page.locator("mark[data-label=MINE]").first).to_be_visible()
    keys = [text for text in page.locator(".choice").all_text_contents() if text[-1].isdigit()]
    assert keys[:2] == ["ZONE 1", "AREA 2"] and any(key.startswith("MINE") for key in keys)

    page.keyboard.press("]")
    has_marks(page, "Bergen/ZONE")
    select(page, "wet")
    page.keyboard.press("2")
    has_marks(page, "Bergen/ZONE", "wet/AREA")
    page.keyboard.press("Control+z")
    page.keyboard.press("Control+z")
    has_marks(page, "Oslo/AREA", "Bergen/ZONE", "Oslo/AREA")
    assert corrected_names() == []

    label(page, "Lind", "mine")
    expect(page.locator("mark[data-label=MINE]").first).to_be_visible()
    assert server.stop() == ""
    page = new_tab(serve(*USUAL).address)
    expect(panel(page, "Correct").locator(".choice:has(kbd)")).to_have_text(keys)


def test_rules_that_do_not_load_make_no_document_right(page, serve):
    Path("my.rules").write_text("rule broken: X(")
    page.goto(serve(*USUAL).address)
    expect(page.locator(".document")).to_contain_text("no marks: the rules do not run")
    click(panel(page, "Correct"), "The document is right")
    expect(page.locator(".notice")).to_contain_text("Mend the rules first")
    assert not Path("my.corrections.jsonl").exists()


def test_slips_of_the_hand_write_nothing(page, serve):
    Path("my.rules").write_text('list a = ["x"] list b = ["y"] list c = ["z"]\nrule r: "no" X(@a | @b | @c)\n')
    write_texts(["alpha beta gamma delta epsilon zeta eta theta"])
    page.goto(serve(*USUAL).address)
    settle(page)
    select(page, "beta gamma")
    box = page.locator(".asked").bounding_box()
    page.mouse.move(box["x"] + box["width"] - 12, box["y"] + 8)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] + 20, box["y"] + 8, steps=8)
    page.mouse.up()
    expect(page.locator(".asked")).to_have_text("gamma delta")
    expect(page.get_by_role("heading", name="gamma delta")).to_be_visible()

    menu = page.get_by_label("Add to a list")
    menu.press("ArrowDown")
    menu.press("ArrowDown")
    page.get_by_role("button", name="Add", exact=True).dblclick()
    expect(rules_of(page)).to_contain_text('list a = ["x"] list b = ["y", "gamma delta"] list c = ["z"]')
    expect(page.locator(".document")).to_contain_text("1 of 1")
