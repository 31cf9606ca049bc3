"""This checkout against another, such as an earlier release or one that is not compiled."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.setting import CORPORA, Row, cue_words, places, rate, texts
from benchmarks.taggers import rule_file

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


def rows(data: Path, runs: int, other: Path) -> Iterator[Row]:
    listed, rules = rule_file(), rule_file(cue_words(texts(data, "nl"), 200))
    jobs = [("100,000 places", "nl", listed, {"place": places()}), ("with 200 rules", "nl", rules, {"place": places()})]
    for what, language, source, lists in [*jobs, *((f"`{pack}`", pack, f"import {pack}", {}) for pack in CORPORA)]:
        corpus = texts(data, language)
        job = json.dumps([source, lists, corpus.warm_up, corpus.timed])
        times = [[_seconds(checkout, job) for checkout in (Path(__file__).parents[1], other)] for _ in range(runs)]
        ours, theirs = (corpus.words / median(column) for column in zip(*times, strict=True))
        yield Row(what, rate(ours), rate(theirs), ours / theirs)
