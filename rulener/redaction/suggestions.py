"""The words that stay in a collection and look most like names, for a reviewer to check."""

from collections import Counter
from typing import NamedTuple

from rulener.redaction.spreading import NameWords, Weight
from rulener.redaction.words import SHORTEST_UNUSUAL, key_of

_MOST_SUGGESTIONS = 500  # a quarter of an hour's reading
_RARE = 3  # uses: an ordinary word that is more frequent in small letters is there as that word


class PossibleName(NamedTuple):
    signs: int
    """How many things speak for a name."""
    reason: str


def possible_names(staying: Counter[str], names: NameWords) -> dict[str, PossibleName]:
    """By their spelling, the likeliest first. `staying` counts the words that nothing hides."""
    judged = {word: one for word in staying if (one := _judged(word, staying, names))}
    likeliest = sorted(judged, key=lambda word: (-judged[word].signs, staying[word], word))
    return {word: judged[word] for word in likeliest[:_MOST_SUGGESTIONS]}


def _judged(word: str, staying: Counter[str], names: NameWords) -> PossibleName | None:
    dictionary, key = names.dictionary, key_of(word)
    if len(key) < 2 or dictionary.is_role(key) or key in dictionary.never_alone or names.is_stop_word(word, key):
        return None
    has_capital = word[0].isupper() and not staying[word.lower()]
    is_unknown = dictionary.is_full and not dictionary.ordinary[key]
    is_marked = has_capital or is_unknown
    if not is_marked and staying[word.lower()] > _RARE:
        return None
    known = names.everywhere.get(key)
    signs = {
        "part of a hidden name": bool(known and known.most >= Weight.NAME and (is_marked or known.most > Weight.NAME)),
        "a first name": key in dictionary.first_names and (is_marked or dictionary.is_full),
        "in the list of names": key in dictionary.personal_names and is_marked,
        "not in the dictionary": is_unknown and len(key) >= SHORTEST_UNUSUAL - 1,
        "always has a capital": has_capital and not dictionary.ordinary[key] and not word.isupper(),
    }
    reasons = [reason for reason, holds in signs.items() if holds]
    return PossibleName(len(reasons), ", ".join(reasons)) if reasons else None
