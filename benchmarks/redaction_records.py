"""How much `rulener redact` hides and keeps of real records, with its default settings."""

import argparse
import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import rulener
from rulener.corpus import Corpus
from rulener.corpus.documents import Span
from rulener.engine import Engine
from rulener.loading import source_of
from rulener.redaction.engines import redaction_engine

WORD = re.compile(r"[^\W_]{2,}")
HIDE, KEEP = "HIDE", "KEEP"


class Records(NamedTuple):
    file: str
    pack: str
    personal: str = HIDE
    """The label of what must go. What has another label may go or stay."""
    keep: str = ""


CORPORA = {
    "cases-xx": Records("records/es-cases.{}.jsonl", "xx"),
    "cases-es": Records("records/es-cases.{}.jsonl", "es"),
    "chat": Records("records/chat.{}.jsonl", "en"),
    "judgments": Records("records/judgments.{}.jsonl", "en", keep="ORG,LOC,MISC,DATE"),
    "clinical": Records("en/negation.{}.jsonl", "en"),
    "web": Records("en/uner-ewt.{}.iob2", "en", "PER"),
    "news-nl": Records("nl/conll2002.{}.conll", "nl", "PER"),
    "wikipedia-de-xx": Records("domains/de.{}.jsonl", "xx", "PER"),
    "wikipedia-de": Records("domains/de.{}.jsonl", "de", "PER"),
    "wikipedia-fr": Records("domains/fr.{}.jsonl", "fr", "PER"),
}


class Judged(NamedTuple):
    text: str
    words: list[tuple[int, int, str]]
    """Each word that counts, and whether to HIDE or KEEP it."""


def judged(path: Path, personal: str) -> Iterator[Judged]:
    if path.parent.name == "records" or path.name.startswith("negation"):
        lines = map(json.loads, path.read_text("utf-8").splitlines())
        texts = [(one["text"], [Span(**entity) for entity in one.get("entities", ())]) for one in lines]
    else:
        texts = [(one.text, one.entities or []) for one in Corpus([path])]
    for text, spans in texts:
        labels = {at: label for start, end, label in spans for at in range(start, end)}
        words = ((*word.span(), labels.get(word.start(), KEEP)) for word in WORD.finditer(text))
        wanted = {personal: HIDE, KEEP: KEEP}
        yield Judged(text, [(start, end, wanted[label]) for start, end, label in words if label in wanted])


def shared_capitals(documents: list[Judged]) -> list[Judged]:
    """Without labels: a capitalised word that three documents in four have points to nobody."""
    counts = Counter(word for one in documents for word in set(WORD.findall(one.text)) if word[0].isupper())
    shared = {word for word, count in counts.items() if 4 * count >= 3 * len(documents)}
    return [Judged(text, [word for word in words if text[word[0] : word[1]] in shared]) for text, words in documents]


def mistakes(documents: list[Judged], engine: Engine, keep: str, batch: int) -> Iterator[tuple[str, str, str]]:
    """A personal word is hidden only if all of it is, and another word is kept only if all of it is."""
    for first in range(0, len(documents), batch):
        some = documents[first : first + batch]
        masked = rulener.Redactor(engine, keep=keep, style="mask").redact_many(one.text for one in some)
        for (text, words), shown in zip(some, masked, strict=True):
            for start, end, wanted in words:
                if shown[start:end] != ("█" * (end - start) if wanted == HIDE else text[start:end]):
                    yield wanted, text[start:end], text[max(0, start - 50) : end + 30]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.redaction_records", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the corpora")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"some of {', '.join(CORPORA)}")
    parser.add_argument("--split", default="dev")
    parser.add_argument("--documents", type=int, metavar="N", help="take only the first")
    parser.add_argument("--batch", type=int, metavar="N", help="redact so many together, and not all")
    parser.add_argument("--mistakes", type=int, default=0, metavar="N", help="list the most frequent of each kind")
    arguments = parser.parse_args()
    print("| Text | Documents | Personal words hidden | Other words kept |\n|---|--:|--:|--:|")
    for name in arguments.names or CORPORA:
        file, pack, personal, keep = CORPORA[name]
        documents = list(judged(arguments.data / file.format(arguments.split), personal))
        documents = (shared_capitals(documents) if name == "judgments" else documents)[: arguments.documents]
        wrong = list(mistakes(documents, redaction_engine(source_of(pack)), keep, arguments.batch or len(documents)))
        totals = Counter(wanted for one in documents for *_, wanted in one.words)
        missed = Counter(wanted for wanted, *_ in wrong)
        shares = (f"{1 - missed[kind] / totals[kind]:.1%}" if totals[kind] else "" for kind in (HIDE, KEEP))
        print(f"| {name} | {len(documents)} | {' | '.join(shares)} |", flush=True)
        contexts = {(wanted, word): context for wanted, word, context in wrong}
        for kind in (HIDE, KEEP):
            for word, count in Counter(one[1] for one in wrong if one[0] == kind).most_common(arguments.mistakes):
                print(f"    should {kind.lower()} {count:4} {word:18} {contexts[kind, word]!r}")


if __name__ == "__main__":
    main()
