"""Tagging with a model, its rules included, against a textbook python-crfsuite tagger."""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path

import rulener
from benchmarks import textbook
from benchmarks.model_accuracy import split
from benchmarks.setting import Row, Texts, rate, speeds
from rulener.learn.model import Model
from rulener.learn.training import train


def rows(data: Path, runs: int, languages: tuple[str, ...] = ("nl", "hu", "tl")) -> Iterator[Row]:
    for language in languages:
        yield from _rows(data, runs, language)


def _rows(data: Path, runs: int, language: str) -> Iterator[Row]:
    """All warm up on the text that they were trained on, and are timed on the dev files."""
    labelled, dev = split(data, language)
    on_pack, alone = (train(rulener.compile(rules), labelled).to_bytes() for rules in (f"import {language}", ""))
    with tempfile.TemporaryDirectory() as folder:
        textbook.train(labelled, file := Path(folder, "textbook"))
        makers = {
            "with the pack": lambda: rulener.load(language, model=Model.from_bytes(on_pack)).tag,
            "with no rules": lambda: rulener.compile("", model=Model.from_bytes(alone)).tag,
            "the textbook CRF": lambda: textbook.Textbook(file, textbook.plain_features).tags,
            "the textbook CRF, tuned": lambda: textbook.Textbook(file, textbook.tuned_features).tags,
        }
        speed = speeds(makers, Texts(*([one.text for one in part] for part in (labelled, dev))), runs)
    for ours in list(makers)[:2]:
        for theirs in list(makers)[2:]:
            what = f"{language}: a model {ours}, against {theirs}"
            yield Row(what, rate(speed[ours]), rate(speed[theirs]), speed[ours] / speed[theirs])


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.model_speed", description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA", help="the folder with the corpora")
    parser.add_argument("--only", nargs="+", choices=["nl", "hu", "tl"], default=["nl", "hu", "tl"])
    parser.add_argument("--runs", type=int, default=3, help="each figure is the median of this many")
    arguments = parser.parse_args()
    print("| | rulener | The other | Times as fast |\n|---|--:|--:|--:|")
    for row in rows(arguments.data, arguments.runs, tuple(arguments.only)):
        print(f"| {row.what} | {row.ours} | {row.other} | {row.ratio:.2f}x |", flush=True)


if __name__ == "__main__":
    main()
