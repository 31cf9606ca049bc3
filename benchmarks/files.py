"""Reading each file format, and loading what `rulener convert` makes of many patterns."""

import csv
import json
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Iterator
from email.message import EmailMessage
from html import escape
from io import BytesIO, StringIO
from pathlib import Path
from random import Random
from statistics import median

import docx

from benchmarks.setting import rate, seconds, texts
from rulener.corpus import Corpus, Document, ReadOptions
from rulener.corpus.formats.conll import write_conll
from rulener.corpus.formats.docbin import write_docbin
from rulener.corpus.formats.label_studio import write_label_studio
from tests.corpus import samples

ARTICLES = 100
PATTERNS = 50_000
# getrusage would give the peak of the parent, which a child inherits.
LOAD = """
import sys, time, rulener
rulener.load(sys.argv[1]).tag("a b")
print(time.process_time(), open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


def _files(articles: list[str]) -> dict[str, bytes]:
    def written(writer, stream) -> bytes:
        writer([(Document(number, text), []) for number, text in enumerate(articles)], stream)
        return value if isinstance(value := stream.getvalue(), bytes) else value.encode()

    def mail(text: str) -> bytes:
        message = EmailMessage()
        message["From"], message["Subject"] = "desk@example.org", "News"
        message.set_content(text, cte="quoted-printable")
        return b"From desk@example.org Mon Jan  1 10:00:00 2024\n" + bytes(message) + b"\n"

    def page(text: str) -> str:
        plain = text.encode("ascii", "ignore").decode().translate(dict.fromkeys(b"()\\"))
        return samples.lines(*textwrap.wrap(plain, 110))

    paragraphs = "\n\n".join(articles).split("\n\n")
    word, table, rows = docx.Document(), StringIO(), [["text"], *([text] for text in articles)]
    for paragraph in paragraphs:
        word.add_paragraph(paragraph)
    csv.writer(table).writerows(rows)
    return {
        "a.txt": "\n\n".join(articles).encode(),
        "a.jsonl": "".join(json.dumps({"text": text}) + "\n" for text in articles).encode(),
        "label-studio.json": written(write_label_studio, StringIO()),
        "a.csv": table.getvalue().encode(),
        "a.conll": written(write_conll, StringIO()),
        "a.html": f"<article>{''.join(f'<p>{escape(text)}</p>' for text in paragraphs)}</article>".encode(),
        "a.mbox": b"".join(map(mail, articles)),
        "a.pdf": samples.pdf(*map(page, articles)),
        "a.docx": samples.saved(word),
        "a.xlsx": samples.xlsx(S=rows),
        "a.parquet": samples.parquet([{"text": text} for text in articles]),
        "a.spacy": written(write_docbin, BytesIO()),
    }


def reading_table(data: Path, runs: int) -> Iterator[list[str]]:
    """The same articles in each format, once its library is imported."""
    articles = texts(data, "en").timed[:ARTICLES]
    words = sum(len(text.split()) for text in articles)
    yield ["File", "Reading"]
    with tempfile.TemporaryDirectory() as folder:
        cases = [(name, content, False) for name, content in _files(articles).items()]
        for name, content, main in [*cases, *((name, content, True) for name, content, _ in cases if "html" in name)]:
            (file := Path(folder, name)).write_bytes(content)
            corpus = Corpus([file], ReadOptions(main_content=main))
            list(corpus)
            taken = median(seconds(lambda corpus=corpus: list(corpus)) for _ in range(runs))
            yield [f"`{name.removeprefix('a')}`" + " with `--main-content`" * main, rate(words / taken)]


def convert_table(data: Path, runs: int) -> Iterator[list[str]]:
    random = Random(0)
    words = sorted(
        {word for text in texts(data, "en").timed for word in text.split() if word.isalpha() and word.islower()}
    )
    forms = {
        "two words in any case": lambda a, b: [{"LOWER": a}, {"LOWER": b}],
        "a word as written, and one in any case": lambda a, b: [{"ORTH": a.title()}, {"LOWER": b}],
        "two words and a number": lambda a, b: [{"LOWER": a}, {"LOWER": b}, {"IS_DIGIT": True}],
        "two words, perhaps with a mark between": lambda a, b: [
            {"LOWER": a},
            {"IS_PUNCT": True, "OP": "?"},
            {"LOWER": b},
        ],
    }
    yield [f"{PATTERNS:,} token patterns", "`load`", "Peak memory"]
    for what, form in forms.items():
        with tempfile.TemporaryDirectory() as folder:
            records = ({"label": "X", "pattern": form(*random.sample(words, 2))} for _ in range(PATTERNS))
            rules, patterns = f"{folder}/a.rules", "\n".join(map(json.dumps, records)).encode()
            command = [sys.executable, "-m", "rulener", "convert", "-", "-o", rules]
            subprocess.run(command, input=patterns, capture_output=True, check=True)
            loads = (subprocess.check_output([sys.executable, "-c", LOAD, rules]).split() for _ in range(runs))
            taken, kilobytes = (median(map(float, column)) for column in zip(*loads, strict=True))
        yield [what, f"{taken:.2f} s", f"{kilobytes / 1000:.0f} MB"]
