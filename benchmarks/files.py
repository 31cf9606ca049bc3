"""Reading each file format."""

import csv
import json
import tempfile
import textwrap
from collections.abc import Iterator
from email.message import EmailMessage
from html import escape
from io import StringIO
from pathlib import Path
from statistics import median

import docx

from benchmarks.setting import rate, seconds, texts
from rulener.corpus import Corpus
from tests.corpus import samples

ARTICLES = 100


def _files(articles: list[str]) -> dict[str, bytes]:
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
        "a.csv": table.getvalue().encode(),
        "a.html": f"<article>{''.join(f'<p>{escape(text)}</p>' for text in paragraphs)}</article>".encode(),
        "a.mbox": b"".join(map(mail, articles)),
        "a.pdf": samples.pdf(*map(page, articles)),
        "a.docx": samples.saved(word),
        "a.xlsx": samples.xlsx(S=rows),
        "a.parquet": samples.parquet([{"text": text} for text in articles]),
    }


def reading_table(data: Path, runs: int) -> Iterator[list[str]]:
    """The same articles in each format, once its library is imported."""
    articles = texts(data, "en").timed[:ARTICLES]
    words = sum(len(text.split()) for text in articles)
    yield ["File", "Reading"]
    with tempfile.TemporaryDirectory() as folder:
        for name, content in _files(articles).items():
            (file := Path(folder, name)).write_bytes(content)
            corpus = Corpus([file])
            list(corpus)
            taken = median(seconds(lambda corpus=corpus: list(corpus)) for _ in range(runs))
            yield [f"`{name.removeprefix('a')}`", rate(words / taken)]
