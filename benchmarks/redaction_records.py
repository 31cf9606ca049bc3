"""How much `rulener redact` hides and keeps with its default settings, beside Presidio with spaCy's small model."""

import argparse
import json
import re
import subprocess
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

import rulener
from benchmarks.setting import seconds
from rulener.corpus import Corpus
from rulener.corpus.documents import Span
from rulener.loading import source_of
from rulener.redaction.engines import redaction_engine

WORD = re.compile(r"[^\W_]{2,}")
HIDE, KEEP = "HIDE", "KEEP"
RUNS = 3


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
    "tweets": Records("domains/social.{}.jsonl", "en", "PER"),
    "news-nl": Records("nl/conll2002.{}.conll", "nl", "PER"),
    "wikipedia-de-xx": Records("domains/de.{}.jsonl", "xx", "PER"),
    "wikipedia-de": Records("domains/de.{}.jsonl", "de", "PER"),
    "wikipedia-fr": Records("domains/fr.{}.jsonl", "fr", "PER"),
}
# Real corpora have few addresses and account numbers. These texts have many, and show only whether a change loses any.
INVENTED = {"sentences": 1400, "letters": 200, "notes": 200}


class Judged(NamedTuple):
    text: str
    words: list[tuple[int, int, str]]
    """Each word that counts, and whether to HIDE or KEEP it."""


def judge(text: str, spans: Sequence[tuple[int, int, str]], personal: str) -> Judged:
    labels = {at: label for start, end, label in spans for at in range(start, end)}
    words = ((*word.span(), labels.get(word.start(), KEEP)) for word in WORD.finditer(text))
    wanted = {personal: HIDE, KEEP: KEEP}
    return Judged(text, [(start, end, wanted[label]) for start, end, label in words if label in wanted])


def judged(path: Path, personal: str) -> Iterator[Judged]:
    if path.parent.name == "records" or path.name.startswith("negation"):
        for line in map(json.loads, path.read_text("utf-8").splitlines()):
            yield judge(line["text"], [Span(**entity) for entity in line.get("entities", ())], personal)
    else:
        yield from (judge(one.text, one.entities or [], personal) for one in Corpus([path]))


def shared_capitals(documents: list[Judged]) -> list[Judged]:
    """Without labels: a capitalised word that three documents in four have points to nobody."""
    counts = Counter(word for one in documents for word in set(WORD.findall(one.text)) if word[0].isupper())
    shared = {word for word, count in counts.items() if 4 * count >= 3 * len(documents)}
    return [Judged(text, [word for word in words if text[word[0] : word[1]] in shared]) for text, words in documents]


def load(name: str, data: Path, split: str) -> tuple[list[Judged], Records]:
    if name in INVENTED:
        from benchmarks.invented_people import KINDS, samples

        made = samples(name, "unseen", INVENTED[name])
        return [judge(text, [(*span, HIDE) for span in spans], HIDE) for text, spans in made], Records(
            "", KINDS[name][0]
        )
    records = CORPORA[name]
    documents = list(judged(data / records.file.format(split), records.personal))
    return shared_capitals(documents) if name == "judgments" else documents, records


def masked_by_us(texts: list[str], records: Records, batch: int) -> tuple[list[str], float]:
    """With the CPU time, but for that of loading the rules."""
    engine, masked = redaction_engine(source_of(records.pack)), list[str]()

    def redact() -> None:
        for first in range(0, len(texts), batch):
            redactor = rulener.Redactor(engine, keep=records.keep, style="mask")
            masked.extend(redactor.redact_many(texts[first : first + batch]))

    return masked, seconds(redact)


def masked_by_presidio(texts: list[str], python: str) -> tuple[list[str], float]:
    command = [python, "-I", str(Path(__file__).with_name("presidio_peer.py"))]
    done = subprocess.run(command, input=json.dumps(texts), stdout=subprocess.PIPE, text=True, check=True)
    found, taken = json.loads(done.stdout)
    covered = ({at for start, end in spans for at in range(start, end)} for spans in found)
    pairs = zip(texts, covered, strict=True)
    return ["".join("█" if at in own else one for at, one in enumerate(text)) for text, own in pairs], taken


def mistakes(documents: list[Judged], masked: list[str]) -> Iterator[tuple[str, str, str]]:
    """A personal word is hidden only if all of it is, and another word is kept only if all of it is."""
    for (text, words), shown in zip(documents, masked, strict=True):
        for start, end, wanted in words:
            if shown[start:end] != ("█" * (end - start) if wanted == HIDE else text[start:end]):
                yield wanted, text[start:end], text[max(0, start - 50) : end + 30]


def shares(documents: list[Judged], masked: list[str]) -> str:
    totals = Counter(wanted for one in documents for *_, wanted in one.words)
    missed = Counter(wanted for wanted, *_ in mistakes(documents, masked))
    return " | ".join(f"{1 - missed[kind] / totals[kind]:.1%}" if totals[kind] else "" for kind in (HIDE, KEEP))


def print_mistakes(wrong: list[tuple[str, str, str]], most: int) -> None:
    contexts = {(wanted, word): context for wanted, word, context in wrong}
    for kind in (HIDE, KEEP):
        for word, count in Counter(one[1] for one in wrong if one[0] == kind).most_common(most):
            print(f"    should {kind.lower()} {count:4} {word:18} {contexts[kind, word]!r}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.redaction_records", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the corpora")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"some of {', '.join([*CORPORA, *INVENTED])}")
    parser.add_argument("--split", default="dev")
    parser.add_argument("--documents", type=int, metavar="N", help="take only the first")
    parser.add_argument("--batch", type=int, metavar="N", help="redact so many together, and not all")
    parser.add_argument("--mistakes", type=int, default=0, metavar="N", help="list the most frequent of each kind")
    parser.add_argument("--presidio", metavar="PYTHON", help="with presidio-analyzer, -anonymizer and en_core_web_sm")
    arguments = parser.parse_args()
    peer = " Presidio: hidden | kept | Times as long |" * bool(arguments.presidio)
    print(f"| Text | Documents | Personal words hidden | Other words kept |{peer}")
    print("|---|--:|--:|--:|" + "--:|" * peer.count("|"))
    for name in arguments.names or CORPORA:
        documents, records = load(name, arguments.data, arguments.split)
        documents = documents[: arguments.documents]
        texts = [one.text for one in documents]
        batch = arguments.batch or (1 if name in INVENTED else len(texts))
        masked, _ = masked_by_us(texts, records, batch)
        row = f"| {name} | {len(documents)} | {shares(documents, masked)} |"
        if arguments.presidio and records.pack == "en" and not records.keep:
            runs = [
                (masked_by_presidio(texts, arguments.presidio), masked_by_us(texts, records, batch))
                for _ in range(RUNS)
            ]
            row += f" {shares(documents, runs[0][0][0])} | {median(peer[1] / ours[1] for peer, ours in runs):.1f} |"
        print(row, flush=True)
        print_mistakes(list(mistakes(documents, masked)), arguments.mistakes)


if __name__ == "__main__":
    main()
