"""What induction adds to a weak seed, and what it costs: python -m benchmarks.induction DATA SEED [--scale]

SEED is a Dutch rule file. Rules are learned from the train files by the command line, with its defaults, and scored on
the dev files, which it never reads. From raw text it can learn only the seed's labels, so only those are scored.
"""

import argparse
import json
import random
import re
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from zlib import crc32

import rulener
from rulener.corpus import Corpus
from rulener.corpus.scoring import Scores, spans_of
from rulener.language.syntax import quote

LISTS = Path(__file__).parents[1] / "gazetteers" / "hu"
HUNGARIAN_SEED = """
list first_name = {first-names}
list ending     = {endings}
list place      = {countries}, {towns} suffixes @ending
list legal_form = {company-forms}
list surname    = seen PER.last

rule person: (?! ^) PER(last:Cap @first_name)
rule company: (?! ^) ORG(Cap Cap? @legal_form)
rule place: (?! ^) LOC(@place)

phase memory
rule surname_again: PER(@surname)
"""
PAPER_TOKENS = 14_000_000


def induce(seed: Path | str, corpus: list[Path], output: Path, *options: str, quiet: bool = True) -> float:
    """CPU seconds."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [sys.executable, "-m", "rulener", "induce", "-r", seed, *corpus, "-o", output, *options]
    subprocess.run(command, check=True, capture_output=quiet)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def compare(title: str, seed: Path | str, train: list[Path], dev: list[Path], folder: Path, *options: str) -> None:
    induce(seed, train, output := folder / "proposed.rules", *options)
    old, new = rulener.load(seed), rulener.load(output)
    before, after, added, right = Scores(), Scores(), 0, 0
    for document in Corpus(dev).with_gold():
        gold = {span for span in document.entities if "--raw" not in options or span.label in old.rules.labels}
        known, found = spans_of(old.tag(document.text)), spans_of(new.tag(document.text))
        before.add(gold, known)
        after.add(gold, found)
        added, right = added + len(found - known), right + len((found - known) & gold)
    scores = f"{100 * before.overall.f1:.1f} | {100 * after.overall.f1:.1f}"
    rules = len(new.rules.rules) - len(old.rules.rules)
    print(f"| {title} | {scores} | {added:,} | {right / max(added, 1):.0%} | {rules} |", flush=True)


def write_large_corpus(sources: list[Path], file: Path) -> int:
    """Copies of the text up to the paper's size. Each respells a tenth of the long words, so the vocabulary grows."""
    documents = [document.text.split("\n\n") for document in Corpus(sources)]
    articles = ["\n\n".join(one[at : at + 40]) for one in documents for at in range(0, len(one), 40)]
    tokens, chance = 0, random.Random(0)
    with open(file, "w", encoding="utf-8") as stream:
        while tokens < PAPER_TOKENS:
            letters = "".join(chance.choices("aeioulnrst", k=3))

            def respelt(word: re.Match[str], letters: str = letters) -> str:
                return word[0] if crc32((word[0] + letters).encode()) % 10 else word[0][:2] + letters + word[0][2:]

            for article in articles:
                text = re.sub(r"[^\W\d]{6,}", respelt, article)
                print(json.dumps({"text": text}), file=stream)
                if (tokens := tokens + len(re.findall(r"\w+|[^\w\s]", text))) >= PAPER_TOKENS:
                    break
    return tokens


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("seed", type=Path)
    parser.add_argument("--scale", action="store_true", help="time a run on 14 million tokens instead")
    arguments = parser.parse_args()
    data, seed = arguments.data, arguments.seed
    train, dev = [data / "nl/conll2002.train.conll"], [data / "nl/conll2002.dev.conll"]
    text = [*train, data / "nl/wikineural.dev.conll"]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if arguments.scale:
            tokens = write_large_corpus(text, corpus := folder / "large.jsonl")
            start = time.monotonic()
            seconds = induce(seed, [corpus], folder / "proposed.rules", quiet=False)
            peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (
                2**20 if sys.platform == "darwin" else 2**10
            )
            print(f"{tokens:,} tokens: {seconds:.0f} s of CPU, {time.monotonic() - start:.0f} s in all, {peak:.0f} MB")
            return
        hungarian = folder / "hungarian.rules"
        lists = {file.stem: quote(str(file)) for file in LISTS.glob("*.txt")}
        hungarian.write_text(HUNGARIAN_SEED.format_map(lists), "utf-8")
        news = [data / "hu/nerkor/train/news"], [data / "hu/nerkor/dev/news"]
        print("| Seed and corpus | F1 before | F1 after | New entities | Right | Rules |\n|---|---|---|---|---|---|")
        compare("Dutch seed, raw news", seed, train, dev, folder, "--raw")
        compare("The same, with `--rounds 3`", seed, train, dev, folder, "--raw", "--rounds", "3")
        compare("Dutch seed, raw news and Wikipedia", seed, text, dev, folder, "--raw")
        compare("Dutch seed, labelled news", seed, train, dev, folder)
        compare("Hungarian seed, raw news", hungarian, *news, folder, "--raw")
        compare("Hungarian seed, labelled news", hungarian, *news, folder)
        compare("`nl` pack, raw news", "nl", train, dev, folder, "--raw")
        compare("`nl` pack, labelled news", "nl", train, dev, folder)


if __name__ == "__main__":
    main()
