"""Induction from labels, beside a plain dictionary and the textbook CRF."""

import json
import re
import time
from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path

import rulener
from benchmarks import textbook
from benchmarks.inducing import cost_of, induce
from rulener.corpus import Corpus, Document
from rulener.learn import holdout

DOMAINS = ("disease", "chemical", "restaurant", "social", "zh", "de", "ru", "es", "nl")
WITH_PACKS = (("social", "en", 100), ("social", "en", None), ("disease", "en", 100), ("nl", "nl", None))
FEWEST_MATCHES = 20  # on the dev file, for a rule's true precision to be known
MORE_RULES = 60
_STATED = re.compile(r"(\d+)%[\s#]+right\..*\n(?:.+\n)*?(?:rule|veto) (\w+)")


def files_of(data: Path, name: str) -> list[Path]:
    pattern = "nl/conll2002.{}.conll" if name == "nl" else f"domains/{name}.{{}}.jsonl"
    return [data / pattern.format(part) for part in ("train", "dev")]


def f1(find: holdout.Finder, documents: Sequence[Document]) -> float:
    return 100 * holdout.score(find, documents).overall.f1


def write(file: Path, documents: Sequence[Document]) -> Path:
    records = ({"text": document.text, "entities": document.entities} for document in documents)
    file.write_text("".join(json.dumps(record) + "\n" for record in records))
    return file


def honest(output: Path, engine: rulener.Engine, dev: Sequence[Document]) -> str:
    found, right = Counter[str](), Counter[str]()
    for document in dev:
        for entity in engine.tag(document.text):
            found[entity.rule] += 1
            right[entity.rule] += (entity.start, entity.end, entity.label) in document.entities
    stated = {name: int(share) for share, name in _STATED.findall(output.read_text("utf-8"))}
    errors = [abs(stated[name] - 100 * right[name] / found[name]) for name in stated if found[name] >= FEWEST_MATCHES]
    return f"{sum(error <= 15 for error in errors)} of {len(errors)}"


def seconds_to_tag(rules: Path | str, documents: Sequence[Document]) -> float:
    engine, start = rulener.load(rules), time.process_time()
    for document in documents:
        engine.tag(document.text)
    return time.process_time() - start


def crf_score(name: str, train: list[Document], dev: list[Document], folder: Path, known: dict[str, float]) -> float:
    if name not in known:
        textbook.train(train, folder / "crf")
        known[name] = f1(textbook.Textbook(folder / "crf").entities, dev)
    return known[name]


def domains(data: Path, seed: Path, names: Collection[str], folder: Path, crf_scores: dict[str, float]) -> None:
    """The seed is empty, except for Dutch. `crf_scores` has those that are known, and gets the others."""
    print(f"| Corpus | Dictionary | `induce` | Rules | Precision as stated | Seconds | {MORE_RULES} rules | CRF |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    (empty := folder / "empty.rules").touch()
    for name in filter(names.__contains__, DOMAINS):
        train_file, dev_file = files_of(data, name)
        train, dev = (list(Corpus([file]).with_gold()) for file in (train_file, dev_file))
        cost = induce(start := seed if name == "nl" else empty, [train_file], output := folder / f"{name}.rules")
        induce(start, [train_file], longer := folder / f"{name}-longer.rules", "--max-rules", str(MORE_RULES))
        engine = rulener.load(output)
        finders = holdout.dictionary(train), holdout.finder(engine), holdout.finder(rulener.load(longer))
        dictionary, ours, with_more = (f1(find, dev) for find in finders)
        rules = len(engine.rules.rules) - len(rulener.load(start).rules.rules)
        print(
            f"| {name} | {dictionary:.1f} | {ours:.1f} | {rules} | {honest(output, engine, dev)} | {cost.seconds:.0f} "
            f"| {with_more:.1f} | {crf_score(name, train, dev, folder, crf_scores):.1f} |",
            flush=True,
        )


def on_packs(data: Path, names: Collection[str], folder: Path) -> None:
    print("| Corpus | Documents | Pack | The pack | Dictionary | `induce` | Speed to the pack | Seconds |")
    print("|---|--:|---|--:|--:|--:|--:|--:|")
    for name, pack, count in (row for row in WITH_PACKS if row[0] in names):
        train, dev = (list(Corpus([file]).with_gold()) for file in files_of(data, name))
        train, output = train[:count], folder / f"{name}-{pack}-{count}.rules"
        cost = induce(pack, [write(folder / "train.jsonl", train)], output)
        finders = holdout.finder(rulener.load(pack)), holdout.dictionary(train), holdout.finder(rulener.load(output))
        scores = " | ".join(f"{f1(find, dev):.1f}" for find in finders)
        speed = seconds_to_tag(pack, dev) / seconds_to_tag(output, dev)
        print(f"| {name} | {len(train):,} | `{pack}` | {scores} | {speed:.1f} | {cost.seconds:.0f} |", flush=True)


def a_million_words(data: Path, folder: Path) -> None:
    """Corpora of several languages, as one: the vocabulary is larger than that of any one."""
    documents, words = [], 0
    for name in ("es", "nl", "de", "ru", "disease", "chemical"):
        for document in Corpus(files_of(data, name)).with_gold():
            if words < 1_000_000:
                documents.append(document)
                words += len(document.text.split())
    (empty := folder / "empty.rules").touch()
    corpus = write(folder / "million.jsonl", documents)
    costs = induce(empty, [corpus], folder / "million.rules"), cost_of("train", corpus, "-o", folder / "million.model")
    for command, cost in zip(("induce", "train"), costs, strict=True):
        print(f"`{command}` on {words:,} labelled words: {cost.seconds:.0f} s of CPU, {cost.megabytes:.0f} MB")
