"""What induction learns from raw text: names from a weak seed, terms from a list, and a language from `xx`."""

import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Collection
from pathlib import Path
from zlib import crc32

import rulener
from benchmarks.inducing import induce
from rulener.corpus import Corpus
from rulener.corpus.scoring import Scores, spans_of

NAMES = ("PER", "ORG", "LOC")
SEED_NAMES = 100
PAPER_TOKENS = 14_000_000
HEADER = "| Seed and text | F1 before | F1 after | New entities | Right | Rules |\n|---|--:|--:|--:|--:|--:|"


def compare(
    title: str, seed: Path | str, files: list[Path], labels: Collection[str], folder: Path, *options: str
) -> float:
    """Learns from the first file without its labels, and scores on the second. Gives the F1 after."""
    train, dev = files
    induce(seed, [train], output := folder / f"raw-{crc32(title.encode())}.rules", "--raw", *options)
    old, new = rulener.load(seed), rulener.load(output)
    before, after, added, right = Scores(), Scores(), 0, 0
    for document in Corpus([dev]).with_gold():
        each = document.entities, spans_of(old.tag(document.text)), spans_of(new.tag(document.text))
        gold, known, found = ({span for span in spans if span.label in labels} for spans in each)
        before.add(gold, known)
        after.add(gold, found)
        added, right = added + len(found - known), right + len((found - known) & gold)
    scores = f"{100 * before.overall.f1:.1f} | {100 * after.overall.f1:.1f}"
    rules = sum("induced" in rule.phase for rule in new.rules.rules.values())
    print(f"| {title} | {scores} | {added:,} | {right / max(added, 1):.0%} | {rules} |", flush=True)
    return 100 * after.overall.f1


def _files(data: Path, pattern: str) -> list[Path]:
    return [data / pattern.format(split) for split in ("train", "dev")]


def weak_seed(data: Path, seed: Path, folder: Path) -> None:
    print(HEADER)
    news = _files(data, "nl/conll2002.{}.conll")
    compare("Dutch seed, news", seed, news, NAMES, folder)
    compare("The same, with `--rounds 3`", seed, news, NAMES, folder, "--rounds", "3")
    compare("`nl` pack, news", "nl", news, [*NAMES, "MISC"], folder)


def terms(data: Path, folder: Path) -> None:
    print(HEADER)
    for domain in ("disease", "chemical", "restaurant"):
        files = _files(data, f"domains/{domain}.{{}}.jsonl")
        documents = Corpus(files[:1]).with_gold()
        counts = Counter((one.text[start:end], label) for one in documents for start, end, label in one.entities)
        names = defaultdict(list)
        for (name, label), _ in counts.most_common(SEED_NAMES):
            names[label].append(name)
        lines = ["import en"]
        for label, own in names.items():
            lines += [f"list {label.lower()} = {json.dumps(own, ensure_ascii=False)}"]
            lines += [f"rule {label.lower()}: {label}(@{label.lower()})"]
        (seed := folder / f"{domain}-seed.rules").write_text("\n".join(lines), "utf-8")
        compare(f"`en` and {SEED_NAMES} names, {domain}", seed, files, {label for _, label in counts}, folder)


def languages(data: Path, folder: Path) -> None:
    print(HEADER)
    without_pack = {"German Wikipedia": "de", "Spanish news": "es", "Russian Wikipedia": "ru"}
    scores = [
        compare(f"`xx`, {title}", "xx", _files(data, f"domains/{code}.{{}}.jsonl"), NAMES, folder)
        for title, code in without_pack.items()
    ]
    print(f"| Their mean | | {sum(scores) / len(scores):.1f} | | | |")
    compare("`xx`, Dutch news", "xx", _files(data, "nl/conll2002.{}.conll"), NAMES, folder)
    compare("`xx`, Hungarian news", "xx", _files(data, "hu/nerkor/{}/news"), NAMES, folder)


def at_scale(data: Path, seed: Path, folder: Path) -> None:
    """Copies of the Dutch text. Each respells a tenth of the long words, so that the vocabulary grows."""
    sources = [data / "nl/conll2002.train.conll", data / "nl/wikineural.dev.conll"]
    documents = [document.text.split("\n\n") for document in Corpus(sources)]
    articles = ["\n\n".join(one[at : at + 40]) for one in documents for at in range(0, len(one), 40)]
    tokens, chance = 0, random.Random(0)
    with open(corpus := folder / "large.jsonl", "w", encoding="utf-8") as stream:
        while tokens < PAPER_TOKENS:
            letters = "".join(chance.choices("aeioulnrst", k=3))

            def respelt(word: re.Match[str], letters: str = letters) -> str:
                return word[0] if crc32((word[0] + letters).encode()) % 10 else word[0][:2] + letters + word[0][2:]

            for article in articles:
                text = re.sub(r"[^\W\d]{6,}", respelt, article)
                print(json.dumps({"text": text}), file=stream)
                if (tokens := tokens + len(re.findall(r"\w+|[^\w\s]", text))) >= PAPER_TOKENS:
                    break
    cost = induce(seed, [corpus], folder / "large.rules")
    print(f"{tokens:,} tokens of raw text: {cost.seconds:.0f} s of CPU, {cost.megabytes:.0f} MB")
