"""Tagging with a model, its rules included, against a textbook python-crfsuite tagger."""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path

import rulener
from benchmarks import textbook
from benchmarks.model_accuracy import SPLITS, split
from benchmarks.setting import Row, Texts, rate, speeds
from rulener.learn.model import Model
from rulener.learn.training import train


def rows(data: Path, runs: int, languages: tuple[str, ...] = ("nl", "hu", "tl", "en")) -> Iterator[Row]:
    for language in languages:
        yield from _rows(data, runs, language)


def _rows(data: Path, runs: int, language: str) -> Iterator[Row]:
    """All warm up on the text that they were trained on, and are timed on the dev files."""
    labelled, dev = split(data, language)
    on_pack, alone = (train(rulener.compile(rules), labelled).to_bytes() for rules in (f"import {language}", ""))
    with tempfile.TemporaryDirectory() as folder:
        textbook.train(labelled, file := Path(folder, "textbook"))
        makers = {
            "a model with no rules": lambda: rulener.compile("", model=Model.from_bytes(alone)).tag,
            "the pack and a model": lambda: rulener.load(language, model=Model.from_bytes(on_pack)).tag,
            "the pack alone": lambda: rulener.load(language).tag,
            "textbook": lambda: textbook.Textbook(file).tags,
        }
        speed = speeds(makers, Texts(*([one.text for one in part] for part in (labelled, dev))), runs)
    theirs = speed.pop("textbook")
    for what, ours in speed.items():
        yield Row(f"{language}: {what}, against a textbook CRF", rate(ours), rate(theirs), ours / theirs)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.model_speed", description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA", help="the folder with the corpora")
    parser.add_argument("--only", nargs="+", choices=SPLITS, default=list(SPLITS))
    parser.add_argument("--runs", type=int, default=3, help="each figure is the median of this many")
    arguments = parser.parse_args()
    print("| | rulener | The other | Times as fast |\n|---|--:|--:|--:|")
    for row in rows(arguments.data, arguments.runs, tuple(arguments.only)):
        print(f"| {row.what} | {row.ours} | {row.other} | {row.ratio:.2f}x |", flush=True)


if __name__ == "__main__":
    main()
