"""Whatever is done to a file, reading it gives documents or one of our own errors."""

import gzip
import warnings
from pathlib import Path
from random import Random

import pytest

from rulener.errors import InputError

SAMPLES = {
    "a.txt": "Anna woont in Gent.\n\nLuc niet.\n",
    "a.html": "<!doctype html><title>T</title><p hidden>x</p><p>Anna <b>woont</b> in&nbsp;Gent.<br>Ja",
    "a.jsonl": '{"id": 1, "text": "In Gent.", "entities": [{"start": 3, "end": 7, "label": "LOC"}]}\n{"text": ""}\n',
    "a.json": '[{"text": "In Gent.", "entities": [[3, 7, "LOC"]]}]',
    "a.csv": 'Export\n\nid;Text\n1;"In ""Gent"";\nja"\n2;Luik\n',
    "a.conll": "-DOCSTART- -X- O\n\nAnna N B-PER\nSmit N I-PER\n. Punc O\n\nGent N S-LOC\n",
    "a.conllu": "# newdoc id = d\n1-2\tvant\t_\t_\t_\t_\t_\t_\t_\t_\n"
    "1\tvan\t_\tADP\t_\t_\t0\t_\t_\t_\n2\tt\t_\tDET\t_\t_\t1\t_\t_\t_\n",
    "a.conllup": "# global.columns = FORM UPOS CONLL:NER\nPécs\tPROPN\tB-LOC\n.\tPUNCT\tO\n",
    "b.ann": "T1\tLOC 3 7\tGent\nT2\tPER 0 1;2 3\tI n\nR1\tin Arg1:T1 Arg2:T2\n",
}
PIECES = [bytes([byte]) for byte in b'\n\r\t ";,[]{}<>#-_\\\0\xff019'] + [
    b"null",
    b"1e999",
    b"\xef\xbb\xbf",
    b"I-",
    b"",
]


@pytest.mark.parametrize("name", SAMPLES)
def test_only_our_own_errors_come_out(read, name):
    random, refused = Random(name), 0
    Path("b.txt").write_text("In Gent.")
    for _ in range(250):
        data = SAMPLES[name].encode()
        for _ in range(random.randint(1, 4)):
            at = random.randrange(len(data) + 1)
            data = data[:at] + random.choice(PIECES) + data[at + random.randrange(6) :]
        try:
            with warnings.catch_warnings(action="ignore"):
                documents = read(name, data, per_sentence=random.random() < 0.3)
        except InputError as error:
            refused += 1
            assert error.file in (name, "b.txt")
        else:
            assert all(0 <= start < end <= len(one.text) for one in documents for start, end, _ in one.entities or ())
    assert 0 < refused < 250


@pytest.mark.parametrize("name", ["a.jsonl.gz", "a.conll.gz", "a.txt.gz"])
def test_an_archive_that_unpacks_to_gigabytes_is_refused(read, name):
    with pytest.raises(InputError, match="400 times its size"):
        read(name, gzip.compress((b" " * 99 + b"\n") * 10 + b" " * 10_000_000) * 300)


def test_a_table_far_down_its_file_is_not_taken_for_empty(read):
    with pytest.raises(InputError):
        read("a.csv", "\n" * 200 + "text\nGent\n")
