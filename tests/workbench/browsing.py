"""What a user does in the page."""

import json
from pathlib import Path

import pytest

expect = pytest.importorskip("playwright.sync_api").expect
PATIENCE = 90_000  # ms; only a failure takes this long
expect.set_options(timeout=PATIENCE)
MARKS = """(wanted) => JSON.stringify([...document.querySelectorAll(".document mark")]
    .map((mark) => `${mark.textContent}/${mark.dataset.label}`)) === JSON.stringify(wanted)"""
FIRST = ["Ada Lind/PER", "Oslo/LOC", "Oslo/LOC"]
USUAL = ("-r", "my.rules", "texts.jsonl")


def has_marks(page, *marks):
    for _ in range(PATIENCE // 50):
        if page.evaluate(MARKS, marks):
            return
        page.wait_for_timeout(50)
    assert page.locator(".document mark").all_text_contents() == list(marks), "other marks, or other labels"


def rules_of(page):
    return page.get_by_role("textbox", name="Rules")


def write(page, rules):
    rules_of(page).press("Control+a")
    page.keyboard.insert_text(rules)


def select(page, words):
    """By keyboard, through the document's own search."""
    page.get_by_role("textbox", name="Document").press("Control+Home")
    page.keyboard.press("Control+f")
    page.keyboard.press("Control+a")
    page.keyboard.type(words)
    page.keyboard.press("Enter")
    page.keyboard.press("Escape")


def panel(page, name):
    page.get_by_role("tab", name=name).click()
    return page.get_by_role("tabpanel", name=name)


def click(within, name):
    within.get_by_role("button", name=name).first.click()


def settle(page):
    """Until all results are those of the rules as they stand."""
    expect(page.locator(".status")).to_contain_text(" in ")
    expect(page.locator("[aria-busy=true]")).to_have_count(0)


def append(page, rules):
    rules_of(page).press("Control+End")
    page.keyboard.insert_text(rules)


def is_sent(page):
    """Until the server has all that was typed."""
    for _ in range(PATIENCE // 50):
        if not page.evaluate("localStorage.length"):
            return
        page.wait_for_timeout(50)
    raise AssertionError("the typed text did not reach the server")


def corrected_names():
    records = map(json.loads, Path("my.corrections.jsonl").read_text("utf-8").splitlines())
    return [[f"{span['text']}/{span['label']}" for span in one["entities"]] for one in records]
