"""How much faster several workers are than one. It goes by the wall clock, so it needs a quiet machine.

python -m benchmarks.workers DATA [--workers 2] [--passes 10] [--runs 3]
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

import rulener
from benchmarks.setting import Row, rate, texts


def _in_python(documents: list[str], workers: int) -> float:
    """A new engine each time, and the workers' start is counted."""
    engine = rulener.load("nl")
    start = time.perf_counter()
    for _ in engine.tag_many(documents, workers=workers):
        pass
    return time.perf_counter() - start


def _by_command(file: Path, workers: int) -> float:
    command = [sys.executable, "-m", "rulener", "tag", "-r", "nl", file, "--workers", str(workers)]
    start = time.perf_counter()
    subprocess.run([*command, "-o", file.with_name("out.jsonl")], check=True)
    return time.perf_counter() - start


def _row(what: str, run: Callable[[int], float], documents: list[str], workers: int, runs: int) -> Row:
    words = sum(len(text.split()) for text in documents)
    one, many = map(median, zip(*((run(1), run(workers)) for _ in range(runs)), strict=True))
    return Row(f"{workers} workers against one: {what}", rate(words / many), rate(words / one), one / many)


def _parent_share(documents: list[str], workers: int) -> float:
    """The parent's CPU time as a share of one process's. Its inverse bounds the gain from any number of cores."""
    spent = []
    for count in (1, workers):
        results = rulener.load("nl").tag_many(documents, workers=count)
        start = time.process_time()
        for _ in results:
            pass
        spent.append(time.process_time() - start)
    return spent[1] / spent[0]


def _corpora(data: Path) -> dict[str, list[str]]:
    corpus = texts(data, "nl")
    return {name: cut.warm_up + cut.timed for name, cut in [("articles", corpus), ("sentences", corpus.sentences())]}


def rows(data: Path, workers: int = 2, passes: int = 10, runs: int = 3) -> Iterator[Row]:
    """Each worker fills caches of its own, so a short run gains less than a long one. Both are measured."""
    for name, once in _corpora(data).items():
        yield _row(f"tag_many, {name}, 1 pass", partial(_in_python, once), once, workers, runs)
        documents = once * passes
        yield _row(f"tag_many, {name}, {passes} passes", partial(_in_python, documents), documents, workers, runs)
        with tempfile.TemporaryDirectory() as folder:
            (file := Path(folder, "in.jsonl")).write_text("".join(json.dumps({"text": t}) + "\n" for t in documents))
            yield _row(f"rulener tag, {name}, {passes} passes", partial(_by_command, file), documents, workers, runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA")
    for name, default in {"workers": 2, "passes": 10, "runs": 3}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    arguments = parser.parse_args()
    for row in rows(**vars(arguments)):
        print(f"| {row.what} | {row.ours} | {row.other} | {row.ratio:.2f}x |", flush=True)
    for name, once in _corpora(arguments.data).items():
        share = _parent_share(once * arguments.passes, arguments.workers)
        print(f"The parent's CPU time in tag_many, {name}: {share:.1%} of one process's")


if __name__ == "__main__":
    main()
