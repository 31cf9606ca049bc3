"""What the layout of a whole text shows, in any language. The rules see no further than a paragraph."""

import re
from collections import Counter
from collections.abc import Iterator

from rulener.redaction.finding import HANDLE, PERSON, SOME_NAME, Ground, Secret
from rulener.redaction.words import Dictionary, key_of, words_in

_SPEAKER = r"[^\W\d][\w.'’-]{0,30}(?: [^\W\d][\w.'’-]{0,30}){0,2}"
_CLOCK = r"[\[(]?\d\d?:\d\d(?::\d\d)?(?: ?[APap][Mm])?[\])]?"
# `wren: some words`, `Wren (10:06): some words`, or `Wren 10:06` on a line above them
_TURN = re.compile(
    rf"^[ \t*>-]{{0,8}}({_SPEAKER})(?:\**(?: {_CLOCK})?:\**[ \t]+\S+ +\S|[ \t]+({_CLOCK}):?[ \t]*\r?$)", re.MULTILINE
)
_LABEL = re.compile(
    r"(?:^|(?<=  )|(?<=\t)|(?<= )(?=[^\s:,]{1,40}:))(?P<label>[^\W\d](?:[^\s:,]| (?! )){0,40}):[ \t]*(?P<figure>\d)?",
    re.MULTILINE,
)
_LONGEST_LINE = 100  # characters, in a form
_SIGNATURE = re.compile(r"\n\r?\n-?([a-z]{2,3})(?=\r?\n\r?\n|\r?\n?\Z)")
_FEWEST_LABELS, _FEWEST_FIGURES = 4, 2  # Minutes that give each person a line have no numbers straight after them.


def form_labels(text: str) -> list[tuple[int, int]]:
    """The spans of the labels, if the text is a form."""
    labels = list(_LABEL.finditer(text)) if text.count(":") >= _FEWEST_LABELS else []
    if (
        len({one["label"] for one in labels}) < _FEWEST_LABELS
        or sum(bool(one["figure"]) for one in labels) < _FEWEST_FIGURES
    ):
        return []
    # Within a line, a word before a colon is a label only if the line opens with one.
    lines = {one.start() for one in labels}
    labels = [one for one in labels if text.rfind("\n", max(0, one.start() - _LONGEST_LINE), one.start()) + 1 in lines]
    return [one.span("label") for one in labels]


def signatures(text: str, dictionary: Dictionary) -> Iterator[Secret]:
    """Initials in small letters, in a paragraph of their own."""
    for found in _SIGNATURE.finditer(text):
        if dictionary.is_full and not dictionary.ordinary[found[1]]:
            yield Secret(*found.span(1), SOME_NAME, Ground.WEAK_GUESS, "initials as a signature")


def speakers(text: str, dictionary: Dictionary) -> Iterator[Secret]:
    """They look like the labels of a form, but they come back.

    Where most speakers have names, a word such as `wren` is one too, unless it is a role such as `Witness`.
    """
    turns = list(_TURN.finditer(text)) if ":" in text else []
    counts = Counter(turn[1] for turn in turns)
    if len(counts) < 2 or len(turns) == len(counts):
        return
    keys = {speaker: [key_of(word) for word in words_in(speaker)] for speaker in counts}
    roles = {one for one in counts if all(dictionary.is_role(key) or len(key) == 1 for key in keys[one])}
    named = {one for one in counts.keys() - roles if _is_name(one, keys[one], dictionary)}
    recurring = {one for one in counts.keys() - roles if counts[one] > 1 and len(keys[one]) == 1}
    if 2 * len(recurring & named) >= len(recurring) and any(one.islower() for one in named):
        named |= {one for one in recurring if one.islower()}
    if any(turn[2] and turn[1] in named for turn in turns):  # Nothing else stands before a time in such a text.
        named |= {turn[1] for turn in turns if turn[2] and len(keys[turn[1]]) == 1}
    for turn in turns:
        if turn[1] in named and not any(map(dictionary.is_role, keys[turn[1]])):
            label = HANDLE if turn[1].islower() else PERSON
            yield Secret(*turn.span(1), label, Ground.GUESS, "speaker in a transcript")


def _is_name(speaker: str, keys: list[str], dictionary: Dictionary) -> bool:
    is_phrase = " " in speaker and not all(word[0].isupper() for word in speaker.split())
    return not is_phrase and not all(map(dictionary.is_no_name, keys))
