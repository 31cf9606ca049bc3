"""Placing in the text what a model says of it: names alone, word pieces, or a tag for each word."""

import re
from collections.abc import Iterable, Iterator, Sequence

from rulener.corpus.documents import Span
from rulener.text.forms import has_unspaced

_SIMILAR = {"'": "['’]", "’": "['’]", "-": "[-‐‑]"}  # A model writes the plain ones.


def located(text: str, names: Iterable[tuple[str, str]], taken: Iterable[Span] = ()) -> tuple[list[Span], list[str]]:
    """Each place where a name stands as whole words, the longer names first; and the names that stand nowhere.

    A name that is listed with several labels gets them in turn, and the last for the places that are left.
    """
    labels: dict[str, list[str]] = {}
    for name, label in names:
        labels.setdefault(" ".join(name.split()), []).append(label)
    is_taken, spans, absent = bytearray(len(text)), [], []
    for start, end, _ in taken:
        is_taken[start:end] = b"\1" * (end - start)
    for name in sorted(labels, key=len, reverse=True):
        places = _places(text, name, re.NOFLAG) or _places(text, name, re.IGNORECASE)
        if not places:
            absent.append(name)
        free = [(start, end) for start, end in places if not any(is_taken[start:end])]
        for number, (start, end) in enumerate(free):
            is_taken[start:end] = b"\1" * (end - start)
            spans.append(Span(start, end, labels[name][min(number, len(labels[name]) - 1)]))
    return spans, absent


def _places(text: str, name: str, flags: re.RegexFlag) -> list[tuple[int, int]]:
    pattern = "".join(r"\s+" if letter == " " else _SIMILAR.get(letter) or re.escape(letter) for letter in name)
    spans = (found.span() for found in re.finditer(pattern, text, flags)) if name else ()
    return [span for span in spans if not (_is_inside_word(text, span[0]) or _is_inside_word(text, span[1]))]


def _is_inside_word(text: str, offset: int) -> bool:
    both = text[max(0, offset - 1) : offset + 1]
    return len(both) == 2 and offset > 0 and both.isalnum() and not has_unspaced(both)


def whole_words(text: str, pieces: Iterable[tuple[int, int, str]]) -> list[Span]:
    """The entities of a transformer's word pieces, each tagged `B-PER`, `I-PER` or `PER`. A word goes by its first."""
    spans: list[Span] = []
    for start, end, tag in sorted(pieces):
        start += len(text[start:end]) - len(text[start:end].lstrip())
        while _is_inside_word(text, start):
            start -= 1
        while _is_inside_word(text, end):
            end += 1
        prefix, label = tag[:2].upper(), tag[2:]
        prefix, label = (prefix, label) if re.fullmatch("[BIESLU]-", prefix) else ("", tag)
        last = spans[-1] if spans else None
        goes_on = last and prefix in ("I-", "E-", "L-") and label == last.label and not text[last.end : start].strip()
        if last and (start < last.end or goes_on):
            spans[-1] = last._replace(end=max(end, last.end))
        else:
            spans.append(Span(start, end, label))
    return spans


def tagged_runs(tags: Sequence[tuple[str, str] | None]) -> Iterator[tuple[int, int, str]]:
    """The first word, the last word and the label of each name, from each word's prefix and label.

    It reads every scheme as conlleval does: a word continues the name before it unless its tag says otherwise.
    """
    run: tuple[int, int, str] | None = None
    is_open = False
    for index, tag in enumerate(tags):
        if tag is None:
            continue
        prefix, label = tag
        if run and is_open and prefix in "IMEL" and run[1:] == (index - 1, label):
            run = run[0], index, label
        else:
            if run:
                yield run
            run = index, index, label
        is_open = prefix in "BIM"
    if run:
        yield run
