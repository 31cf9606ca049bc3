"""The endings that a language puts on names, from the unknown words that are spelt almost like a known name."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from rulener.induction.raw.running_text import PERSON, RunningText

_SHORTEST_STEM, _LONGEST_ENDING, _LONGEST_REPLACED = 4, 4, 2
_FEWEST_NAMES = 3


def find_endings(text: RunningText, ordinary: Collection[str], function_words: Collection[str]) -> list[str]:
    """As `suffixes` takes them: `s`, `a>e`, `-nak`. `ordinary` has the words that are no names."""
    known = {text.forms[at] for one in text.mentions for at in range(one.first, one.after) if text.is_capitalised(at)}
    by_stem: dict[str, list[str]] = defaultdict(list)
    for name in sorted(known):
        for stem, old in _cuts(name, _LONGEST_REPLACED) if name.lower() not in ordinary else ():
            by_stem[stem].append(old)
    places: dict[str, list[int]] = defaultdict(list)
    for token in text.capitals():
        if text.forms[token] not in known and text.words[token] not in ordinary and text.forms[token].isalpha():
            places[text.forms[token]].append(token)
    explains: dict[str, set[str]] = defaultdict(set)
    people = {text.forms[one.after - 1] for one in text.mentions if one.label == PERSON and one.is_sure}
    of_people: set[str] = set()
    for form in places:
        for stem, new in _cuts(form, _LONGEST_ENDING):
            for old in by_stem.get(stem, ()):
                if new and old[:1] != new[:1]:
                    explains[f"{old}>{new}" if old else new].add(form)
                    of_people.update([form] if stem + old in people else ())
    endings, left = list[str](), set(places)
    fewest = max(_FEWEST_NAMES, max(map(len, explains.values()), default=0) // 40)
    for ending in sorted(explains, key=lambda one: (-len(explains[one]), len(one), one)):
        if len(forms := explains[ending] & left) >= fewest:
            left -= forms
            tokens = [token for form in forms for token in places[form][:5]]
            closing = sum(not text.is_word(token + 1) or text.words[token + 1] in function_words for token in tokens)
            # An adjective (`Berliner`) goes on with its noun. So does a genitive, but that is made of people too,
            # or is the commonest ending and one letter long.
            is_genitive = len(forms & of_people) >= max(2, len(forms) / 6) or (not endings and len(ending) == 1)
            endings += [ending] if closing >= 0.3 * len(tokens) or is_genitive else []
    return sorted(endings + _after_a_mark(text))


def _cuts(form: str, longest: int) -> Iterator[tuple[str, str]]:
    for end in range(max(_SHORTEST_STEM, len(form) - longest), len(form) + 1):
        if form[end:].islower() or end == len(form):
            yield form[:end], form[end:]


def _after_a_mark(text: RunningText) -> list[str]:
    """An abbreviation takes its ending after a hyphen or a colon: `EU-nak`, `EU:s`."""
    names: dict[str, set[str]] = defaultdict(set)
    for at, form in enumerate(text.forms):
        is_joined = form in ("-", ":") and text.touches_previous(at) and text.touches_previous(at + 1)
        is_ending = is_joined and text.is_lower_case(at + 1) and len(text.forms[at + 1]) <= 3
        if is_ending and text.forms[at - 1].isupper() and text.forms[at + 2] != "-":
            names[form + text.forms[at + 1]].add(text.forms[at - 1])
    return [ending for ending, own in names.items() if len(own) >= _FEWEST_NAMES]
