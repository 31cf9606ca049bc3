"""The manual is true: its code blocks run, and its links lead somewhere.

The blocks of a page run in order, in one folder. `title="name"` on a fence saves the block as that file, and
`title="name, continued"` adds it to the file. Rules marked `fails` must not load.
"""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote

import pytest

import rulener
from rulener.inspection.examples import run_examples

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(?P<language>\w*)(?P<info>.*)\n(?P<code>(?s:.*?))^```$", re.MULTILINE)
TITLE = re.compile(r'title="(?P<file>[^",]+)(?P<continued>, continued)?"')
COMMAND = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
LINK = re.compile(r"\]\((?!\w+:)([^)\s]+)\)")


def saved(block):
    """The block's code; for a file, all that the file now holds."""
    if not (title := TITLE.search(block["info"])):
        return block["code"]
    file = Path(title["file"])
    before = file.read_text("utf-8") + "\n" if title["continued"] else ""
    file.write_text(before + block["code"], "utf-8")
    return before + block["code"]


def check_rules(source, must_fail):
    if must_fail:
        with pytest.raises(rulener.RuleError):
            rulener.compile(source)
    else:
        failures = run_examples(rulener.compile(source)).failures
        assert [failure.differences for failure in failures] == []


def output_of(command):
    script = f'rulener() {{ "$0" -m rulener "$@"; }}; {command} 2>&1'
    environment = os.environ | {"PYTHONPATH": str(ROOT), "NO_COLOR": "1", "COLUMNS": "120"}
    shell = ["sh", "-c", script, sys.executable]
    return subprocess.run(shell, env=environment, input="", capture_output=True, encoding="utf-8").stdout


def check_session(code, names):
    session = doctest.DocTestParser().get_doctest(code, names, "block", None, 0)
    results = doctest.DocTestRunner(verbose=False).run(session, clear_globs=False)
    assert results.attempted and not results.failed
    names.update(session.globs)


@pytest.mark.parametrize(
    "page", ["language.md", "names.md", "redaction.md", "packs/pii.md", "packs/values.md", "tutorial.md", "python.md"]
)
def test_the_code_blocks_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks, names = list(BLOCK.finditer((ROOT / "docs" / page).read_text("utf-8"))), {}
    assert blocks
    for block in blocks:
        code = saved(block)
        match block["language"]:
            case "rulener":
                check_rules(code, must_fail=block["info"].endswith(" fails"))
            case "console":
                assert code.startswith("$ ")
                for command, shown in COMMAND.findall(code):
                    assert output_of(command).rstrip() == shown.rstrip(), command
            case "pycon":
                check_session(code, names)
            case _:
                assert TITLE.search(block["info"]), f"nothing checks this block:\n{block[0]}"


def test_the_readmes_rule_works():
    (block,) = (block for block in BLOCK.finditer(PAGES[0].read_text("utf-8")) if block["language"] == "pycon")
    check_session(block["code"], {})


def prose(page):
    return BLOCK.sub("", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(link, page):
    path, _, anchor = unquote(link).partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or target.suffix != ".md" or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_relative_links_resolve(page):
    links = LINK.findall(re.sub(r"`[^`]*`", "", prose(page)))
    assert [link for link in links if not leads_somewhere(link, page)] == []


@pytest.mark.parametrize("file", sorted((ROOT / "examples" / "cookbook").iterdir()), ids=lambda file: file.name)
def test_each_recipe_works_and_is_in_the_cookbook(file):
    code = file.read_text("utf-8")
    assert f'title="{file.name}"\n{code}```' in (ROOT / "docs" / "cookbook.md").read_text("utf-8")
    if file.suffix == ".rules":
        results = run_examples(rulener.load(file))
        assert ([failure.differences for failure in results.failures], results.unexercised) == ([], [])
