"""Whole commands, start to finish, and each pack on a line, an article and a corpus."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

import rulener
from benchmarks.setting import CORPORA, Row, rate, seconds, texts
from rulener.corpus import Corpus

TOKENISE = """
import json, sys, spacy
nlp = spacy.blank("nl")
for line in sys.stdin:
    nlp(json.loads(line)["text"])
"""


def _wall_clock(arguments: list[str], given: str, runs: int) -> float:
    def once() -> float:
        start = time.perf_counter()
        subprocess.run([sys.executable, *arguments], input=given.encode(), stdout=subprocess.DEVNULL, check=True)
        return time.perf_counter() - start

    return median(once() for _ in range(runs))


def _as_lines(documents: list[str]) -> str:
    return "".join(json.dumps({"text": text}) + "\n" for text in documents)


def command_rows(data: Path, runs: int) -> Iterator[Row]:
    dev = data / "nl/conll2002.dev.conll"
    line = "Lotte van den Zwolk woont in Gent.\n"
    for what, ours, theirs in [
        ("`rulener tag -r nl` on one line, against `import spacy`", (["tag"], line), ("import spacy", "")),
        (
            "`rulener eval -r nl` on the dev file, against importing spaCy and tokenising it",
            (["eval", str(dev)], ""),
            (TOKENISE, _as_lines([document.text for document in Corpus([dev])])),
        ),
    ]:
        mine = _wall_clock(["-m", "rulener", *ours[0], "-r", "nl"], ours[1], runs)
        other = _wall_clock(["-c", theirs[0]], theirs[1], runs)
        yield Row(what, f"{mine:.2f} s", f"{other:.2f} s", other / mine)


def size_table(data: Path, runs: int) -> Iterator[list[str]]:
    """In Python a line and an article meet an engine that is in use, and the corpus a new one."""
    yield [
        "Pack",
        "`load`",
        "`tag`: a line",
        "an article",
        "the corpus",
        "`rulener tag`: a line",
        "an article",
        "the corpus",
    ]
    for language in CORPORA:
        corpus = texts(data, language)
        whole = corpus.warm_up + corpus.timed
        words = sum(len(text.split()) for text in whole)
        article = " ".join(" ".join(corpus.timed).split(" ")[:500])
        line = " ".join(article.split()[:15])
        loading = median(seconds(partial(rulener.load, language)) for _ in range(runs))
        engine = rulener.load(language)
        warming = seconds(lambda engine=engine, corpus=corpus: list(engine.tag_many(corpus.warm_up)))
        unseen = " ".join(corpus.timed).split(" ")
        half, cells = len(unseen) // 2, []
        for size, part in [(15, unseen[:half]), (500, unseen[half:])]:
            pieces = [" ".join(part[at : at + size]) for at in range(0, len(part) - size + 1, size)]
            taken = seconds(lambda engine=engine, pieces=pieces: list(engine.tag_many(pieces)))
            cells.append(f"{taken / len(pieces) * 1000:.2f} ms")
            warming += taken
        with tempfile.TemporaryDirectory() as folder:
            (file := Path(folder, "corpus.jsonl")).write_text(_as_lines(whole), "utf-8")
            command = ["-m", "rulener", "tag", "-r", language]
            short = [f"{_wall_clock(command, text, runs):.2f} s" for text in (line, article)]
            long = rate(words / _wall_clock([*command, str(file)], "", runs))
        yield [f"`{language}` ({words:,} words)", f"{loading:.2f} s", *cells, rate(words / warming), *short, long]
