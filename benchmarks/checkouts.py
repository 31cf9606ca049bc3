"""This checkout against another, such as an earlier release or one that is not compiled."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.setting import PACKS, Row, Texts, cue_words, places, rate, texts
from benchmarks.taggers import rule_file

HERE = Path(__file__).parents[1]
# It runs in either checkout, so it uses only the documented interface.
TIMER = """
import gc, json, sys, time, rulener
rules, lists, warm_up, timed = json.load(sys.stdin)
tag = rulener.compile(rules, lists=lists).tag
for text in warm_up:
    tag(text)
gc.collect()
start = time.process_time()
for text in timed:
    tag(text)
print(time.process_time() - start)
"""


def _seconds(checkout: Path, job: str) -> float:
    environment = os.environ | {"PYTHONPATH": str(checkout.resolve())}
    done = subprocess.run(
        [sys.executable, "-c", TIMER],
        input=job,
        cwd=checkout,
        env=environment,
        text=True,
        capture_output=True,
        check=True,
    )
    return float(done.stdout)


def _speeds(other: Path, source: str, lists: dict, corpus: Texts, runs: int) -> list[float]:
    """Of this checkout and of the other."""
    job = json.dumps([source, lists, corpus.warm_up, corpus.timed])
    times = [[_seconds(checkout, job) for checkout in (HERE, other)] for _ in range(runs)]
    return [corpus.words / median(column) for column in zip(*times, strict=True)]


def rows(data: Path, runs: int, other: Path) -> Iterator[Row]:
    listed, rules = rule_file(), rule_file(cue_words(texts(data, "nl"), 200))
    jobs = [("100,000 places", "nl", listed, {"place": places()}), ("with 200 rules", "nl", rules, {"place": places()})]
    jobs += [(f"`{pack}`", pack, f"import {pack}", {}) for pack in PACKS if (other / "rules" / pack).exists()]
    for what, language, source, lists in jobs:
        ours, theirs = _speeds(other, source, lists, texts(data, language), runs)
        yield Row(what, rate(ours), rate(theirs), ours / theirs)


def uncompiled_rows(data: Path, runs: int) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        for part in ("rulener", "gazetteers", "grammars", "rules"):
            shutil.copytree(HERE / part, Path(folder, part), ignore=shutil.ignore_patterns("*.so", "*.pyd"))
        compiled, plain = _speeds(Path(folder), "import nl", {}, texts(data, "nl"), runs)
    yield Row("`nl`, installed where there is no C compiler", rate(plain), rate(compiled), compiled / plain)
