"""How much `rulener redact` hides and keeps, and how fast, beside Presidio with spaCy's small English model."""

import argparse
import json
import re
import subprocess
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import rulener
from benchmarks.invented_people import KINDS, Sample, samples
from benchmarks.setting import rate, seconds
from rulener.corpus import Corpus, ReadOptions
from rulener.loading import source_of
from rulener.redaction.engines import redaction_engine

COUNTS = {"sentences": 1400, "letters": 200, "notes": 200}
Spans = list[tuple[int, int]]


def shares(texts: Iterable[Sample], hidden: Iterable[Spans]) -> str:
    """A personal word counts as hidden if all of it is, and another word as kept if none of it is."""
    counts: Counter[tuple[bool, bool]] = Counter()
    for (text, personal), spans in zip(texts, hidden, strict=True):
        covered = {at for start, end in spans for at in range(start, end)}
        for word in re.finditer(r"[^\W_]+", text):
            is_personal = any(start <= word.start() < end for start, end in personal)
            letters = range(*word.span())
            counts[is_personal, covered.issuperset(letters) if is_personal else covered.isdisjoint(letters)] += 1
    return " | ".join(
        f"{counts[kind, True] / (counts[kind, True] + counts[kind, False]):.1%}" for kind in (True, False)
    )


def hidden_by_us(pack: str, texts: list[str]) -> list[Spans]:
    """Each text on its own, so that none is helped by the names in another."""
    engine = redaction_engine(source_of(pack))
    masked = [rulener.Redactor(engine, style="mask").redact(text) for text in texts]
    return [[found.span() for found in re.finditer("█+", text)] for text in masked]


def our_seconds(pack: str, warm_up: list[str], timed: list[str]) -> float:
    redactor = rulener.Redactor(pack)
    redactor.redact_many(warm_up)
    return seconds(lambda: redactor.redact_many(timed))


def presidio(python: str, warm_up: list[str], timed: list[str]) -> tuple[list[Spans], float]:
    command = [python, "-I", str(Path(__file__).with_name("presidio_peer.py"))]
    done = subprocess.run(command, input=json.dumps([warm_up, timed]), stdout=subprocess.PIPE, text=True, check=True)
    spans, taken = json.loads(done.stdout)
    return spans, taken


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.redaction", description=__doc__)
    parser.add_argument("--presidio", metavar="PYTHON", help="with presidio-analyzer, -anonymizer and en_core_web_sm")
    parser.add_argument("--part", choices=["development", "unseen"], default="unseen")
    parser.add_argument("--sentences", type=int, default=COUNTS["sentences"], metavar="N", help="how many to make")
    parser.add_argument("--articles", type=Path, metavar="FILE", help="English documents to time as well")
    arguments = parser.parse_args()
    print("| Text | Tool | Personal words hidden | Other words kept | Speed |\n|---|---|--:|--:|--:|")
    runs = {}
    for kind, (pack, _) in KINDS.items():
        made = list(samples(kind, arguments.part, (COUNTS | {"sentences": arguments.sentences})[kind]))
        runs[kind] = pack, [one.text for one in samples(kind, "development", COUNTS[kind] // 4)], made
    if arguments.articles:
        articles = [document.text for document in Corpus([arguments.articles], ReadOptions(gold=False))][:200]
        runs["articles"] = "en", articles[::2], [Sample(text, []) for text in articles[1::2]]
    for kind, (pack, warm_up, made) in runs.items():
        timed = [one.text for one in made]
        words = sum(len(text.split()) for text in timed)
        results = {"rulener": (hidden_by_us(pack, timed), our_seconds(pack, warm_up, timed))}
        if arguments.presidio and pack == "en":
            results["Presidio"] = presidio(arguments.presidio, warm_up, timed)
        for tool, (spans, taken) in results.items():
            scores = " | " if kind == "articles" else shares(made, spans)
            ratio = f", {taken / results['rulener'][1]:.1f} times as long" * (tool != "rulener")
            print(f"| {kind} | {tool} | {scores} | {rate(words / taken)}{ratio} |", flush=True)


if __name__ == "__main__":
    main()
