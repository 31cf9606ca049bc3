"""Which of a rule set's files `rulener induce` wrote, and from what text. That text cannot count as held out."""

import os
from collections.abc import Callable, Iterable
from hashlib import blake2s
from pathlib import Path

import regex

from rulener.corpus.documents import Document
from rulener.corpus.formats.inline import unmarked
from rulener.engine import Engine
from rulener.text.decoding import decode

HEADING = "# Written by `rulener induce`"
LISTS, DECISIONS, FINGERPRINTS = "-lists", ".decisions.json", "learned-from.txt"

_SENTENCE_END = regex.compile(r"\p{Sentence_Terminal}|\n\s*\n")
_NO_LETTERS = regex.compile(r"[\W_]+")
_SHORTEST = 20  # letters; a shorter sentence recurs in other texts


def _letters(text: str) -> str:
    """The same however the text was cut into words."""
    return _NO_LETTERS.sub("", text)


def fingerprints(text: str) -> set[str]:
    sentences = {one for one in map(_letters, _SENTENCE_END.split(text)) if len(one) >= _SHORTEST} or {_letters(text)}
    return {blake2s(one.encode(errors="replace"), digest_size=5).hexdigest() for one in sentences}


def learned_outputs(engine: Engine) -> list[str]:
    """The paths, without `.rules`, at which its learned files were written. A renamed file is known by its lists."""
    texts = {os.path.realpath(engine.source.file): engine.source.text, **engine.source.files.texts}
    written = [path for path, text in texts.items() if text.startswith(HEADING)]
    folders = (os.path.dirname(path) for path in written if path.endswith(".txt"))
    stems = {os.path.splitext(path)[0] for path in written if not path.endswith(".txt")}
    return sorted(stems.union(folder.removesuffix(LISTS) for folder in folders))


def was_learned_from(engine: Engine, corpus: Iterable[Document]) -> Callable[[Document], bool]:
    """Tells whether any of the rules were learned from a passage of this corpus."""
    known, bare = set[str](), set[str]()
    for stem in learned_outputs(engine):
        if os.path.isfile(path := os.path.join(stem + LISTS, FINGERPRINTS)):
            known.update(decode(Path(path).read_bytes(), path).split())
        else:
            bare.add(stem)
    # A file without fingerprints gives its corpus away by the examples, which quote it.
    own = (one for one in engine.rules.examples if os.path.splitext(os.path.realpath(one.place.file))[0] in bare)
    if quoted := [letters for one in own if len(letters := _letters(unmarked(one.marked)[0])) >= _SHORTEST]:
        text = "".join(_letters(passage.text) for passage in corpus)
        if 3 * sum(one in text for one in quoted) >= len(quoted):
            return lambda _: True
    return lambda passage: bool(known) and 2 * len((hashes := fingerprints(passage.text)) & known) > len(hashes)
