"""The time from an edit in the workbench to its marks on the screen, against running `rulener tag` again."""

import argparse
import json
import shutil
import statistics
import subprocess
import sys
import time
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from rulener.corpus import Corpus, ReadOptions

RULENER = [sys.executable, "-m", "rulener"]
RULES = 'import en\nrule probe: EDIT_0("probe")\n'
EDITS_A_RUN = 3
# In the page, so that the time is not that of driving the browser.
EDIT = """(label) => new Promise((resolve) => {
  const start = performance.now();
  document.execCommand("insertText", false, `rule probe: ${label}("probe")`);
  const look = () => document.querySelector(`mark[data-label="${label}"]`)
    ? resolve((performance.now() - start) / 1000) : requestAnimationFrame(look);
  look();
})"""


def _edits(folder: Path, count: int) -> list[float]:
    from playwright.sync_api import sync_playwright

    command = [*RULENER, "ui", "-r", "my.rules", "all.jsonl", "--no-browser", "--port", "0"]
    with (
        subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server,
        sync_playwright() as driver,
    ):
        try:
            address = next(line for line in server.stdout or () if line.startswith("http"))
            page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.goto(address)
            page.locator(".rules .cm-line").nth(1).click()
            times = []
            for number in range(1, count + 1):
                page.get_by_text("marks in").wait_for()  # A large corpus is still being tagged.
                page.wait_for_timeout(1000)
                page.keyboard.press("End")
                page.keyboard.press("Shift+Home")
                times.append(page.evaluate(EDIT, f"EDIT_{number}"))
            return times
        finally:
            server.terminate()


def _tag_again(folder: Path) -> float:
    start = time.perf_counter()
    subprocess.run([*RULENER, "tag", "-r", "my.rules", "open.txt"], cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.workbench", description=__doc__)
    parser.add_argument("articles", type=Path, help="a file or folder of English news")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    runs, articles = arguments.runs, [one.text for one in Corpus([arguments.articles], ReadOptions(gold=False))]
    cases = {
        "an article": articles[:1],
        "one of 10,000 articles": list(islice(cycle(articles), 10_000)),
        "a megabyte": ["\n\n".join(islice(cycle(articles), 5_000))[:1_000_000]],
    }
    print("| From an edit to its marks, with `import en`, in | Workbench | `rulener tag` |\n|---|--:|--:|")
    for what, documents in cases.items():
        with TemporaryDirectory() as name:
            folder, documents[0] = Path(name), f"A probe. {documents[0]}"
            (folder / "my.rules").write_text(RULES)
            (folder / "open.txt").write_text(documents[0], "utf-8")
            (folder / "all.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in documents))
            ours = statistics.median(_edits(folder, runs * EDITS_A_RUN))
            other = statistics.median(_tag_again(folder) for _ in range(runs))
        print(f"| {what} | {ours * 1000:.0f} ms | {other * 1000:.0f} ms |", flush=True)


if __name__ == "__main__":
    main()
