"""`rulener redact --review` in a browser."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.workbench.browsing import expect
from tests.workbench.conftest import ROOT

TEXTS = {
    "a.txt": "🎉 Omar Vale tested Zentrix <b>twice</b>. He likes the bluebird plan, as does tavrin.",
    "b.txt": "We asked Bobby about Zentrix and the bluebird plan.",
}
SELECT = """(words) => {
    const walker = document.createTreeWalker(document.querySelector(".reading"), NodeFilter.SHOW_TEXT);
    while (!walker.nextNode().data.includes(words));
    const node = walker.currentNode, start = node.data.indexOf(words);
    getSelection().setBaseAndExtent(node, start, node, start + words.length);
}"""


@pytest.fixture
def review(page):
    Path("in").mkdir()
    for name, text in TEXTS.items():
        Path("in", name).write_text(text, "utf-8")
    processes = []

    def start():
        options = ["-r", "en", "in", "-o", "out", "--review", "--no-browser", "--port", "0"]
        command, environment = [sys.executable, "-m", "rulener", "redact", *options], {"PYTHONPATH": str(ROOT)}
        process = subprocess.Popen(command, env=os.environ | environment, stderr=subprocess.PIPE, text=True)
        processes.append(process)
        page.goto(next(line.strip() for line in process.stderr if line.startswith("http")))
        expect(page.locator("mark").first).to_be_visible()
        return process

    yield start
    for process in processes:
        process.kill()
        process.wait()
        process.stderr.close()


def press(page, *keys, then):
    for key in keys:
        page.keyboard.press(key)
    expect(page.locator("body")).to_contain_text(then)
    expect(page.locator("[aria-busy=true]")).to_have_count(0)


def test_a_review_by_keyboard_that_is_interrupted_and_taken_up_again(page, review):
    process = review()
    expect(page.get_by_role("option", selected=True)).to_contain_text("Zentrix")
    press(page, "k", "2", "h", then="Hid “tavrin” everywhere: 1 place")
    press(page, "3", then="tested Zentrix <b>twice</b>.")
    page.evaluate(SELECT, "bluebird plan")
    expect(page.locator(".decide")).to_contain_text("bluebird plan")
    press(page, "Shift+H", "Enter", then="1 of 2 documents read")
    process.send_signal(signal.SIGINT)
    assert (process.wait(60), sorted(os.listdir())) == (130, ["in", "in.decisions", "my.rules", "texts.jsonl"])
    press(page, "ArrowUp", then="Your decisions are saved")

    process = review()
    press(page, "3", "ArrowRight", "k", then="Kept “Bobby” everywhere")
    press(page, "u", then="Undone")
    press(page, "j", then="Who is “Bobby” in every document?")
    page.keyboard.type("omar")
    press(page, "Enter", "v", then="Joined")
    page.get_by_role("button", name="Write the files").click()
    expect(page.get_by_role("dialog")).to_contain_text("1 of 2 documents")
    page.get_by_role("button", name="Write", exact=True).click()
    expect(page.get_by_role("status")).to_contain_text("The review is over")
    assert process.wait(60) == 0
    assert [Path("out", name).read_text("utf-8") for name in TEXTS] == [
        "🎉 [PER 1] tested Zentrix <b>twice</b>. He likes the [NAME 1], as does [NAME 2].",
        "We asked [PER 1] about Zentrix and the bluebird plan.",
    ]
