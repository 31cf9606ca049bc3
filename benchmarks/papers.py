"""The tables of the Hungarian paper (Farkas, Szarvas and Kocsor) and the Filipino one (Alfonso and others).

Their corpora are not available, so their figures are a guide and not a like-for-like score.
"""

import argparse
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import mean

import rulener
from benchmarks.model_accuracy import split
from rulener.corpus import Corpus, Document
from rulener.corpus.scoring import Scores
from rulener.learn import examples, training
from rulener.learn.fit_classifiers import FeatureMatrix
from rulener.learn.fitting import Fit
from rulener.learn.holdout import Finder, finder, score
from rulener.learn.learners import Learner
from rulener.learn.training_set import TrainingSet
from rulener.progress import quietly

LISTS = Path(__file__).parents[1] / "gazetteers" / "hu"
# A list is evidence only if a rule uses it; this veto uses them all and changes nothing.
TRIGGER_LISTS = """
list ending       = "endings.txt"
list surname      = "surnames.txt" suffixes @ending
list company_form = "legal-forms.txt" suffixes @ending
list place_word   = "place-words.txt" ignore case suffixes @ending
list stop_word    = "stop-words.txt" ignore case
list place        = "countries.txt", "exonyms.txt" suffixes @ending
veto triggers: UNUSED(@surname | @company_form | @place_word | @stop_word | @place)
"""
HUNGARIAN = {
    "baseline: every token of a true name is called ORG": 70.8,
    "baseline: names seen in training with one label": 77.81,
    "decision tree": 90.79,
    "the same on the 60 best features by chi-squared": 91.38,
    "neural network": 91.24,
    "SVM, cosine polynomial kernel of degree 3": 90.66,
    "two of three, the network breaking ties": 91.95,
}
FILIPINO = {"PER": 98.98, "LOC": 71.91, "ORG": 54.30, "DATE": 100, "MISC": 78.04, "all": 83.31, "error rate": 18.86}


def hungarian(data: Path, splits: int) -> None:
    """Token F on NerKor's news, with a fifth of the files held out, and only the paper's families of features."""
    documents = list(Corpus([data / "hu/nerkor/train/news", data / "hu/nerkor/dev/news"]))
    results = defaultdict(list)
    for seed in range(splits):
        print(f"Hungarian split {seed + 1} of {splits}", file=sys.stderr)
        held_out = set(Random(seed).sample(range(len(documents)), len(documents) // 5))
        labelled = [document for number, document in enumerate(documents) if number not in held_out]
        for name, find in zip(HUNGARIAN, _hungarian_finders(labelled), strict=True):
            scores = Scores()
            for document in map(documents.__getitem__, held_out):
                scores.add_words(document.word_spans, document.entities, find(document))
            results[name].append(100 * scores.overall.f1)
    print("\n| Learner | Token F | The paper |\n|---|--:|--:|")
    for name, published in HUNGARIAN.items():
        print(f"| {name} | {mean(results[name]):.2f} | {published} |")


def _hungarian_finders(labelled: list[Document]) -> Iterator[Finder]:
    yield lambda document: [span._replace(label="ORG") for span in document.entities]
    yield _seen_names(labelled)
    engine = rulener.compile(TRIGGER_LISTS, LISTS)
    pos = training.count_pos(engine, labelled)
    corpus = examples.prepare(engine, labelled, pos)
    training_set = TrainingSet(corpus, corpus.examples)
    training_set.copies = 1
    endings = {f"suffix={ending}" for ending in engine.rules.lists["ending"].names}
    forms = ("word=", "prefix=", "suffix=", "name=", "role=", "position=", "like=", "known=", "class=")
    training_set.keeps = lambda feature: feature in endings or not any(kind in feature for kind in forms)
    every, best = (FeatureMatrix(training_set, select, quietly) for select in (sys.maxsize, 60))

    def trained(table: FeatureMatrix, learner: Learner) -> Finder:
        model = Fit(training_set, learner, *table.fit(learner.members)).model()
        tag = rulener.compile(TRIGGER_LISTS, LISTS, model=model).tag
        return lambda document: tag(document.text)

    yield from (trained(table, Learner.TREE) for table in (every, best))
    yield from (trained(every, learner) for learner in (Learner.MLP, Learner.SVM, Learner.VOTE))


def _seen_names(labelled: list[Document]) -> Finder:
    labels = defaultdict(set)
    for document in labelled:
        for start, end, label in document.entities:
            labels[document.text[start:end]].add(label)
    lists = defaultdict(list)
    for name, (label, *others) in labels.items():
        if not others:
            lists[label.lower()].append(name)
    rules = "\n".join(f"list {name} = given rule {name}: {name.upper()}(@{name})" for name in sorted(lists))
    engine = rulener.compile(rules, lists=lists)
    return lambda document: engine.tag(document.text)


def filipino(data: Path) -> None:
    """A lexicon tagger and a CRF: without lists as in the paper, and on top of the pack."""
    labelled, dev = split(data, "tl")

    def column(rules: str) -> dict[str, float]:
        model = training.train(rulener.compile(rules), labelled, pos_texts=Corpus([data / "tl/newscrawl.conllu"]))
        engine = rulener.compile(rules, model=model)
        scores = score(finder(engine), dev)
        by_label = {label: counts.f1 for label, counts in scores.labels.items()}
        return by_label | {"all": scores.overall.f1, "error rate": scores.overall.error_rate}

    alone, on_pack = column(""), column("import tl")
    print("\n| | Tagger and CRF | With the pack | The paper |\n|---|--:|--:|--:|")
    for name, published in FILIPINO.items():
        print(f"| {name} | {100 * alone[name]:.2f} | {100 * on_pack[name]:.2f} | {published:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.papers", description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA", help="the folder with the corpora")
    parser.add_argument("--splits", type=int, default=10, help="random splits of the Hungarian files")
    parser.add_argument("--only", choices=["hu", "tl"])
    arguments = parser.parse_args()
    if arguments.only != "tl":
        hungarian(arguments.data, arguments.splits)
    if arguments.only != "hu":
        filipino(arguments.data)


if __name__ == "__main__":
    main()
