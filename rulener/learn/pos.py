"""Parts of speech from a lexicon: a word gets its commonest tag, and an unknown one that of rare words like it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from rulener.cache import Cache
from rulener.learn.features import outline
from rulener.learn.known_words import commonest
from rulener.learn.storage import field
from rulener.matching import Analysis

_RARE = 3
_LONGEST_ENDING = 5
_NO_TAG = ("", "_")


def _likenesses(form: str, words: Mapping[str, str]) -> Iterator[str]:
    """What an unknown word may share with known ones, the most telling first."""
    kind = outline(form)[:2]
    if (small := form.lower()) != form and small in words:
        yield f"{kind} small {words[small]}"
    for length in range(min(_LONGEST_ENDING, len(form) - 1), 0, -1):
        yield f"{kind} {form[:2]} {form[-length:]}"
    for length in range(min(_LONGEST_ENDING, len(form) - 1), 0, -1):
        yield f"{kind} {form[-length:]}"
    yield kind
    yield ""


class PosTagger:
    def __init__(self, words: dict[str, str], guesses: dict[str, str]) -> None:
        self.words, self.guesses = words, guesses
        self._tag_of = Cache(self._tag)

    def _tag(self, form: str) -> str | None:
        if not form:
            return None
        return self.words.get(form) or next(filter(None, map(self.guesses.get, _likenesses(form, self.words))), None)

    def pos_tags(self, document: Analysis) -> list[str | None]:
        return list(map(self._tag_of.__getitem__, document.forms))

    def to_plain(self) -> dict[str, Any]:
        return {"words": self.words, "guesses": self.guesses}

    @classmethod
    def from_plain(cls, plain: Any) -> "PosTagger":
        return cls(field(plain, "words", dict[str, str]), field(plain, "guesses", dict[str, str]))


class PosCounts:
    """How often each token had each tag."""

    def __init__(self) -> None:
        self.tags: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def add(self, document: Analysis, tagged: Iterable[tuple[int, int, str]]) -> None:
        for start, end, tag in tagged:
            if tag not in _NO_TAG:
                forms = document.forms[slice(*document.tokens_at(start, end))]
                # The hyphen or dot inside a corpus's word does not share that word's tag.
                for form in forms if len(forms) == 1 else (form for form in forms if form[:1].isalnum()):
                    self.tags[form][tag] += 1

    def tagger(self, at_least: int = 1) -> PosTagger:
        """With the words that were seen at least so often. Guesses are learned from all rare words."""
        words = {form: commonest(tags) for form, tags in sorted(self.tags.items())}
        rare = [form for form in words if self.tags[form].total() <= _RARE] or list(words)
        like: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for form in rare:
            for likeness in _likenesses(form, words):
                like[likeness][words[form]] += 1
        guesses = {key: commonest(tags) for key, tags in like.items() if tags.total() >= _RARE or " " not in key}
        return PosTagger({form: tag for form, tag in words.items() if self.tags[form].total() >= at_least}, guesses)
