"""The textbook CRF that models are compared with: python-crfsuite on words, affixes and shapes, with no lists."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import pycrfsuite

from rulener.corpus import Document, Span
from rulener.corpus.tokenised import sentences_of
from rulener.text.words import iob2_tags

_WORD = re.compile(r"\w+(?:[-']\w+)*|\S")


def _shape(word: str) -> str:
    shape = ""
    for character in word:
        kind = "X" if character.isupper() else "x" if character.islower() else "d" if character.isdigit() else character
        if not shape.endswith(kind):
            shape += kind
    return shape


def _features(words: Sequence[str]) -> list[list[str]]:
    """Each word's shape and small form are worked out once, not again for each neighbour as tutorials do."""
    small, shapes = ["", "", *map(str.lower, words), "", ""], ["", "", *map(_shape, words), "", ""]
    return [
        [
            "word=" + word,
            *(f"prefix={word[:length]}" for length in (2, 3, 4)),
            *(f"suffix={word[-length:]}" for length in (2, 3, 4)),
            *(f"{side}:small={small[at + 2 + side]}" for side in range(-2, 3)),
            *(f"{side}:shape={shapes[at + 2 + side]}" for side in range(-2, 3)),
        ]
        for at, word in enumerate(words)
    ]


def train(documents: Iterable[Document], file: Path) -> None:
    trainer = pycrfsuite.Trainer(params={"c1": 0.05, "c2": 0.05, "max_iterations": 80}, verbose=False)
    for document in documents:
        sentences = sentences_of(document, document.entities)
        for spans, tags in zip(sentences, iob2_tags(sentences, document.entities), strict=True):
            trainer.append(_features([document.text[start:end] for start, end in spans]), tags)
    trainer.train(str(file))


class Textbook:
    def __init__(self, file: Path) -> None:
        self._tagger = pycrfsuite.Tagger()
        self._tagger.open(str(file))

    def tags(self, text: str) -> list[list[str]]:
        """For timing: the least that it must do for a text with a sentence to each paragraph."""
        return [self._tagger.tag(_features(_WORD.findall(sentence))) for sentence in text.split("\n\n")]

    def entities(self, document: Document) -> list[Span]:
        """For scoring: on the corpus's own words, where it has them."""
        found: list[Span] = []
        for spans in sentences_of(document):
            tags = self._tagger.tag(_features([document.text[start:end] for start, end in spans]))
            for (start, end), tag, previous in zip(spans, tags, ["O", *tags], strict=False):
                if tag[0] == "I" and tag[2:] == previous[2:]:
                    found[-1] = found[-1]._replace(end=end)
                elif tag != "O":
                    found.append(Span(start, end, tag[2:]))
        return found
