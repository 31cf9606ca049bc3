"""F1 of models with default settings, trained on the train files and scored on the dev files."""

import argparse
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

import rulener
from benchmarks import textbook
from rulener.corpus import Corpus, Document
from rulener.corpus.scoring import Scores
from rulener.learn.learners import Learner
from rulener.learn.training import train
from rulener.text.words import Labelled

SPLITS = {
    "nl": ("nl/conll2002.train.conll", "nl/conll2002.dev.conll"),
    "hu": ("hu/nerkor/train", "hu/nerkor/dev/news"),
    "tl": ("tl/news.train.jsonl", "tl/news.dev.jsonl"),
    "en": ("en/uner-ewt.train.iob2", "en/uner-ewt.dev.iob2"),
}


def split(data: Path, language: str) -> tuple[list[Document], list[Document]]:
    train_path, dev_path = SPLITS[language]
    return list(Corpus([data / train_path])), list(Corpus([data / dev_path]))


def scores_of(find: Callable[[Document], Iterable[Labelled]], documents: Iterable[Document]) -> Scores:
    scores = Scores()
    for document in documents:
        scores.add(document.entities, find(document))
    return scores


def trained(rules: str, documents: list[Document], learner: Learner = Learner.CRF) -> rulener.Engine:
    return rulener.compile(rules, model=train(rulener.compile(rules), documents, learner))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.model_accuracy", description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA", help="the folder with the corpora")
    parser.add_argument("--only", nargs="+", choices=SPLITS, default=list(SPLITS))
    parser.add_argument("--learners", action="store_true", help="compare the learners, on top of the pack")
    arguments = parser.parse_args()
    for language in arguments.only:
        labelled, dev = split(arguments.data, language)
        for what, find in (_learners if arguments.learners else _uses)(f"import {language}", labelled):
            print(f"| {language} | {what} | {100 * scores_of(find, dev).overall.f1:.1f} |", flush=True)


def _finder(engine: rulener.Engine) -> Callable[[Document], Iterable[Labelled]]:
    return lambda document: engine.tag(document.text)


def _learners(pack: str, labelled: list[Document]) -> Iterable[tuple[str, Callable]]:
    return ((learner, _finder(trained(pack, labelled, learner))) for learner in Learner)


def _uses(pack: str, labelled: list[Document]) -> Iterable[tuple[str, Callable]]:
    yield "the pack", _finder(rulener.compile(pack))
    yield "pack and model", _finder(trained(pack, labelled))
    yield "model with no rules", _finder(trained("", labelled))
    yield "pack and model from raw text", _finder(trained(pack, [replace(one, entities=None) for one in labelled]))
    with tempfile.TemporaryDirectory() as folder:
        textbook.train(labelled, file := Path(folder, "textbook"))
        yield "textbook CRF", textbook.Textbook(file).entities


if __name__ == "__main__":
    main()
