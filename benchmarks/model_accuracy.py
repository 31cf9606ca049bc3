"""F1 of models with default settings, trained on the train files and scored on the dev files."""

import argparse
import tempfile
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from pathlib import Path

import rulener
from benchmarks import textbook
from benchmarks.induction_labels import DOMAINS, WITH_PACKS, crf_score, f1, files_of
from rulener.corpus import Corpus, Document
from rulener.corpus.scoring import Scores
from rulener.learn.holdout import dictionary, finder
from rulener.learn.learners import Learner
from rulener.learn.training import train

SPLITS = {
    "nl": ("nl/conll2002.train.conll", "nl/conll2002.dev.conll"),
    "hu": ("hu/nerkor/train", "hu/nerkor/dev/news"),
    "tl": ("tl/news.train.jsonl", "tl/news.dev.jsonl"),
    "en": ("en/uner-ewt.train.iob2", "en/uner-ewt.dev.iob2"),
}


def split(data: Path, language: str) -> tuple[list[Document], list[Document]]:
    train_path, dev_path = SPLITS[language]
    return list(Corpus([data / train_path])), list(Corpus([data / dev_path]))


def trained(rules: str, documents: list[Document], learner: Learner = Learner.CRF) -> rulener.Engine:
    return rulener.compile(rules, model=train(rulener.compile(rules), documents, learner))


def domains(data: Path, names: Collection[str], folder: Path, crf_scores: dict[str, float]) -> None:
    """A model with no rules. `crf_scores` has those that are known, and gets the others."""
    print("| Corpus | Dictionary | `train` | CRF |\n|---|--:|--:|--:|")
    for name in filter(names.__contains__, DOMAINS):
        labelled, dev = (list(Corpus([file]).with_gold()) for file in files_of(data, name))
        ours, crf = f1(finder(trained("", labelled)), dev), crf_score(name, labelled, dev, folder, crf_scores)
        print(f"| {name} | {f1(dictionary(labelled), dev):.1f} | {ours:.1f} | {crf:.1f} |", flush=True)


def on_packs(data: Path, names: Collection[str]) -> None:
    print("| Corpus | Documents | Pack | The pack | Dictionary | `train` |\n|---|--:|---|--:|--:|--:|")
    for name, pack, count in (row for row in WITH_PACKS if row[0] in names):
        labelled, dev = (list(Corpus([file]).with_gold()) for file in files_of(data, name))
        some = labelled[:count]
        finders = finder(rulener.load(pack)), dictionary(some), finder(trained(f"import {pack}", some))
        scores = " | ".join(f"{f1(find, dev):.1f}" for find in finders)
        print(f"| {name} | {len(some):,} | `{pack}` | {scores} |", flush=True)


def hungarian_news(data: Path, parts: int = 4) -> None:
    """The dev file has too little news to go by, so each part of the news in train is held out in turn."""
    every = list(Corpus([data / SPLITS["hu"][0]]))
    news, pack, scores = [one for one in every if Path(one.file).parent.name == "news"], rulener.load("hu"), Scores()
    for part in range(parts):
        files = {one.file for one in news[part::parts]}
        engine = trained("import hu", [one for one in every if one.file not in files])
        for document in news[part::parts]:
            scores.add(document.entities, engine.tag(document.text))
    print(
        f"Hungarian news, cross-validated: the pack {f1(finder(pack), news):.1f}, `train` {100 * scores.overall.f1:.1f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.model_accuracy", description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA", help="the folder with the corpora")
    parser.add_argument("--only", nargs="+", choices=SPLITS, default=list(SPLITS))
    parser.add_argument("--learners", action="store_true", help="compare the learners, on top of the pack")
    arguments = parser.parse_args()
    for language in arguments.only:
        labelled, dev = split(arguments.data, language)
        for what, find in (_learners if arguments.learners else _uses)(f"import {language}", labelled):
            print(f"| {language} | {what} | {f1(find, dev):.1f} |", flush=True)


def _learners(pack: str, labelled: list[Document]) -> Iterable[tuple[str, Callable]]:
    return ((learner, finder(trained(pack, labelled, learner))) for learner in Learner)


def _uses(pack: str, labelled: list[Document]) -> Iterable[tuple[str, Callable]]:
    yield "the pack", finder(rulener.compile(pack))
    yield "pack and model", finder(trained(pack, labelled))
    yield "model with no rules", finder(trained("", labelled))
    yield "pack and model from raw text", finder(trained(pack, [replace(one, entities=None) for one in labelled]))
    with tempfile.TemporaryDirectory() as folder:
        textbook.train(labelled, file := Path(folder, "textbook"))
        yield "textbook CRF", textbook.Textbook(file).entities


if __name__ == "__main__":
    main()
