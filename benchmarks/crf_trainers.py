"""rulener's CRF trainer beside python-crfsuite's: the same windows, features and penalties, and the same tagger."""

import argparse
import tempfile
from collections import defaultdict
from functools import partial
from itertools import count
from pathlib import Path
from time import process_time

import pycrfsuite

import rulener
from rulener.corpus import Corpus
from rulener.corpus.scoring import Scores
from rulener.learn.examples import prepare
from rulener.learn.fit_crf import fit_crf, penalties, tag_set
from rulener.learn.fitting import Fit
from rulener.learn.learners import Learner
from rulener.learn.tags import NAT, OUTSIDE
from rulener.learn.training_set import TrainingSet
from rulener.progress import quietly

CORPORA = {
    "diseases": ("", "domains/disease.{}.jsonl"),
    "restaurant queries": ("", "domains/restaurant.{}.jsonl"),
    "English web text, on `en`": ("import en", "en/uner-ewt.{}.iob2"),
}


def fit_crfsuite(algorithm: str, iterations: int, training_set: TrainingSet, progress) -> dict:
    tags, numbers = tag_set(training_set), defaultdict(count().__next__)
    l1, l2 = penalties(training_set)
    options = {"c2": l2, "max_iterations": iterations, "feature.possible_transitions": True}
    trainer = pycrfsuite.Trainer(algorithm, options | ({"c1": l1} if algorithm == "lbfgs" else {}), verbose=False)
    for rows, answers in training_set.windows(tags, lambda name: str(numbers[name]), progress):
        # A window starts after a token that is outside names.
        trainer.append([["blank"], *(row or ["blank"] for row in rows)], list(map(str, [OUTSIDE, *answers])))
    with tempfile.TemporaryDirectory() as folder:
        trainer.train(file := f"{folder}/crf")
        with (tagger := pycrfsuite.Tagger()).open(file):
            model = tagger.info()
    names, every = list(numbers), list(map(str, range(len(tags))))
    weights = {key: weight for key, weight in model.state_features.items() if key[0] != "blank"}
    return {
        "marks_ends": tags.marks_ends,
        "transitions": [[round(NAT * model.transitions.get((a, b), 0)) for b in every] for a in every],
        "features": [names[int(feature)] for feature, _ in weights],
        "tags": [int(tag) for _, tag in weights],
        "weights": [round(NAT * weight) for weight in weights.values()],
    }


TRAINERS = {
    "rulener": fit_crf,
    "crfsuite, L-BFGS, 100 steps": partial(fit_crfsuite, "lbfgs", 100),
    "crfsuite, L-BFGS, 20 steps": partial(fit_crfsuite, "lbfgs", 20),
    "crfsuite, SGD, 8 epochs": partial(fit_crfsuite, "l2sgd", 8),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.crf_trainers", description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA", help="the folder with the corpora")
    data = parser.parse_args().data
    print(f"| F1, CPU seconds | {' | '.join(TRAINERS)} |\n|---|{'--:|' * len(TRAINERS)}")
    for name, (rules, files) in CORPORA.items():
        train, dev = (list(Corpus([data / files.format(split)])) for split in ("train", "dev"))
        corpus, cells = prepare(rulener.compile(rules), train), []
        for trainer in TRAINERS.values():
            training_set, start = TrainingSet(corpus, corpus.examples), process_time()
            weights = trainer(training_set, quietly)
            seconds, scores = process_time() - start, Scores()
            engine = rulener.compile(rules, model=Fit(training_set, Learner.CRF, weights, {}).model())
            for document in dev:
                scores.add(document.entities, engine.tag(document.text))
            cells.append(f"{100 * scores.overall.f1:.1f}, {seconds:.0f} s")
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
