"""How time and memory grow with the input. Each measurement has a process of its own."""

import re
import resource
import sys
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import count, islice
from multiprocessing import get_context
from pathlib import Path
from random import Random

import rulener
from benchmarks.setting import Row, places, rate, seconds, texts
from benchmarks.taggers import with_rulener, with_spacy
from rulener.corpus import Corpus

MILLION = 1_000_000


def _apart(function: Callable, *arguments: object):
    with ProcessPoolExecutor(1, get_context("forkserver")) as process:
        return process.submit(function, *arguments).result()


def _peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def _new_names() -> Iterator[str]:
    random = Random(0)
    return ("".join(random.choices("bdeaiklmnoprstuvz", k=8)).capitalize() for _ in count())


def _load_list(peer: str, words: list[str]) -> tuple[float, float]:
    random = Random(0)
    entries = [" ".join(random.choices(words, k=random.choice([2, 2, 3]))) for _ in range(MILLION)]
    if peer == "spacy":
        import spacy  # noqa: F401  (its import is not timed)
    make = with_rulener if peer == "rulener" else lambda names: with_spacy("nl", names)
    return seconds(lambda: make(entries)), _peak_megabytes()


def big_list_rows() -> Iterator[Row]:
    words = [place for place in places() if place.isalpha()]
    (ours, our_peak), (theirs, their_peak) = (_apart(_load_list, peer, words) for peer in ("rulener", "spacy"))
    what = "loading a million names of two or three words, against spaCy's PhraseMatcher"
    yield Row(what, f"{ours:.1f} s, {our_peak:,.0f} MB", f"{theirs:.1f} s, {their_peak:,.0f} MB", theirs / ours)


def _document(kind: str, news: str, size: int) -> str:
    if kind == "different names":
        return " ".join(f"Minister Jan {name} zwijgt." for name in islice(_new_names(), size))
    text = {"news": news, "capitals": news.upper().replace("\n\n", " "), "no spaces": "".join(news.split())}[kind]
    return (text * (size // len(text) + 1))[:size]


def _tag_one(kind: str, news: str, size: int) -> tuple[float, float]:
    engine, text = rulener.load("nl"), _document(kind, news, size)
    if kind != "different names":  # The text repeats itself, so both sizes start with its words known.
        engine.tag(_document(kind, news, len(news)))
    return seconds(lambda: engine.tag(text)), _peak_megabytes()


def _tag_stream(source: str, tokens: int, are_new: bool) -> tuple[float, float]:
    """The peak after a tenth of the tokens, and after all. With `are_new`, one word in ten is."""
    engine, names, random = rulener.compile(source), _new_names(), Random(0)
    peaks = []
    for _ in range(10):
        for _ in range(tokens // 10_000):
            words = random.choices(["de", "in", "Gent", "zei", "van", "Jan", "minister", "het", "Bank"], k=1000)
            words[::10] = islice(names, 100) if are_new else words[::10]
            engine.tag(" ".join(words))
        peaks.append(_peak_megabytes())
    return peaks[0], peaks[-1]


def _load_fuzzy(words: list[str], count: int) -> float:
    random = Random(0)
    with_rulener([" ".join(random.choices(words, k=2)) for _ in range(count)], options="fuzzy")
    return _peak_megabytes()


def long_run_rows(data: Path) -> Iterator[Row]:
    """One engine on all the English there is, in a random order, so that early and late text are alike."""
    articles = [
        document.text for document in Corpus([data / "en/worldwide.train.jsonl", data / "en/worldwide.dev.jsonl"])
    ]
    articles += texts(data, "en").warm_up + texts(data, "en").timed
    # Respelt copies stand in for more text: their rarer words are new.
    articles += [re.sub(r"(?<=[a-z]{6})[aeiou]", vowel, text) for vowel in "ae" for text in articles]
    Random(0).shuffle(articles)
    engine, speeds, words = rulener.load("en"), [], 0
    for part in (articles[at : at + len(articles) // 12] for at in range(0, len(articles), len(articles) // 12)):
        count = sum(len(text.split()) for text in part)
        words += count
        speeds.append((words, count / seconds(lambda part=part: deque(map(engine.tag, part), 0))))
    (early_words, early), (late_words, late) = speeds[1], speeds[11]
    yield Row(f"`en` at {late_words:,} words, against {early_words:,}", rate(late), rate(early), late / early)


def growth_rows(data: Path) -> Iterator[Row]:
    news = "\n\n".join(texts(data, "nl").warm_up)
    for what, kind, size in [
        ("one document of 50 MB", "news", 50 * MILLION),
        ("10 MB of capitals only", "capitals", 10 * MILLION),
        ("10 MB with no spaces", "no spaces", 10 * MILLION),
        ("one document with 100,000 different names", "different names", 100_000),
    ]:
        (small, _), (large, peak) = (_apart(_tag_one, kind, news, part) for part in (size // 10, size))
        yield Row(what, f"{large:.1f} s, {peak:,.0f} MB", f"{small:.2f} s", large / small)
    words = [place for place in places() if place.isalpha()]
    small, large = (_apart(_load_fuzzy, words, count) for count in (50_000, 500_000))
    yield Row("memory for a `fuzzy` list of 500,000 names", f"{large:,.0f} MB", f"{small:,.0f} MB", large / small)
    for what, *job in [
        ("memory over 30 million tokens with ever-new words", "import nl", 30 * MILLION, True),
        (
            "memory over 3 million tokens under a rule with 2³¹ states",
            'rule r: "zz" X(Any{30} Cap)',
            3 * MILLION,
            False,
        ),
    ]:
        early, late = _apart(_tag_stream, *job)
        yield Row(what, f"{late:,.0f} MB", f"{early:,.0f} MB", late / early)
