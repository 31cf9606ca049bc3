"""How time and memory grow with the input. Each measurement has a process of its own."""

import resource
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from random import Random
from statistics import median

import rulener
from benchmarks.setting import places, seconds, texts
from benchmarks.taggers import with_rulener

MILLION = 1_000_000


def _measured(job: Callable[[int], float], size: int) -> tuple[float, float]:
    """Its seconds, and the process's peak in megabytes."""
    return job(size), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def _apart(job: Callable[[int], float], size: int) -> tuple[float, float]:
    with ProcessPoolExecutor(1, get_context("forkserver")) as process:
        return process.submit(_measured, job, size).result()


def _load_list(words: list[str], options: str, news: str, size: int) -> float:
    """The peak includes the tagging of enough text for the prefilter to be built."""
    random, engines = Random(0), []
    entries = [" ".join(random.choices(words, k=random.choice([2, 2, 3]))) for _ in range(size)]
    taken = seconds(lambda: engines.append(with_rulener(entries, options=options)))
    for _ in range(6 * size // len(news) + 10):
        engines[0].tag(news)
    return taken


def _tag_one(news: str, size: int) -> float:
    engine, text = rulener.load("nl"), (news * (size // len(news) + 1))[:size]
    engine.tag(news)  # The text repeats itself, so both sizes start with its words known.
    return seconds(lambda: engine.tag(text))


def growth_table(data: Path, runs: int) -> Iterator[list[str]]:
    news, words = "\n\n".join(texts(data, "nl").warm_up)[: MILLION // 2], [one for one in places() if one.isalpha()]
    yield ["", "Time", "Peak memory", "Time for a tenth"]
    for what, job, size in [
        ("loading a million names of two or three words", partial(_load_list, words, "", news[:10_000]), MILLION),
        ("loading 300,000 of them as `fuzzy`", partial(_load_list, words, "fuzzy", news[:10_000]), 300_000),
        ("one document of 10 MB, with `nl`", partial(_tag_one, news), 10 * MILLION),
    ]:
        taken, peak = map(median, zip(*(_apart(job, size) for _ in range(runs)), strict=True))
        tenth = median(_apart(job, size // 10)[0] for _ in range(runs))
        yield [what, f"{taken:.1f} s", f"{peak:,.0f} MB", f"{tenth:.2f} s"]
