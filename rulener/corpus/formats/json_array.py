"""The records of JSON Lines as one JSON array, for a file called `.json`."""

from collections.abc import Iterable
from io import StringIO
from typing import TextIO

from rulener.corpus.formats.jsonl import write_jsonl
from rulener.corpus.writers import Tagged


def write_json(tagged: Iterable[Tagged], stream: TextIO) -> None:
    stream.write("[")
    for number, one in enumerate(tagged):
        write_jsonl([one], line := StringIO())
        stream.write(f"{',' if number else ''}\n{line.getvalue()[:-1]}")
    stream.write("\n]\n")
