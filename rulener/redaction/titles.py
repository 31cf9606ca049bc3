"""The titles of columns, and keys: what they say about their values, and which of them are names themselves."""

from collections.abc import Iterator, Sequence

from rulener.documents.fields import TextField
from rulener.redaction.finding import HANDLE, SOME_NAME, Ground, Secret, is_value
from rulener.redaction.words import LONGEST_WORD, SHORTEST_UNUSUAL, Dictionary, camel_case_parts, key_of, words_in

_SHORTEST_COMPOUND = 6  # letters
_MOST_PARTS = 3


def _words_of(title: str, dictionary: Dictionary) -> list[str]:
    """In small letters. `patientId` and `PATIENTID` have two."""
    words = (part.lower() for word in words_in(title) for part in camel_case_parts(word))
    return [part for word in words for part in _parts_with_a_cue(word, dictionary)]


def _parts_with_a_cue(word: str, dictionary: Dictionary) -> tuple[str, ...]:
    key = key_of(word)
    is_known = dictionary.ordinary[key] or key in dictionary.names
    cuts = (
        () if is_known or not _SHORTEST_COMPOUND <= len(word) <= LONGEST_WORD else _cuts(word, _MOST_PARTS, dictionary)
    )
    return min((parts for parts in cuts if any(map(dictionary.is_cue, parts))), key=len, default=(word,))


def _cuts(word: str, most: int, dictionary: Dictionary) -> Iterator[tuple[str, ...]]:
    """Each way to cut it into so many known words or fewer."""
    for end in range(2, len(word) + 1):
        if dictionary.ordinary[key := key_of(word[:end])] or key in dictionary.cue_words:
            if end == len(word):
                yield (word,)
            elif most > 1:
                yield from ((word[:end], *rest) for rest in _cuts(word[end:], most - 1, dictionary))


def _keys_in(title: str, dictionary: Dictionary) -> list[str]:
    return list(map(key_of, _words_of(title, dictionary)))


def cue_of(title: str, dictionary: Dictionary) -> str:
    """`patientId` gives `patient id: `, to put before the value, where the rules can read it."""
    words = _words_of(title, dictionary)
    return " ".join(words) + ": " if any(map(dictionary.is_cue, words)) else ""


def is_secret_in_title(secret: Secret, text: str, dictionary: Dictionary) -> bool:
    """Titles are full of capitals and abbreviations that are no names: `Ward` is a column before it is a surname."""
    if is_value(secret):
        return True
    all_keys = _keys_in(text[secret.start : secret.end], dictionary)
    keys = [key for key in all_keys if _may_be_name(key, dictionary)]
    is_word = len(all_keys) == 1 and dictionary.ordinary[all_keys[0]] and not secret.is_sure
    is_short = text.islower() and all(
        len(key) <= SHORTEST_UNUSUAL and key not in dictionary.first_names for key in keys
    )
    return bool(keys) and secret.ground is not Ground.WEAK_GUESS and not (is_word or is_short)


def _may_be_name(key: str, dictionary: Dictionary) -> bool:
    return not (dictionary.is_cue(key) or dictionary.is_technical(key) or dictionary.is_no_name(key))


def names_among_titles(
    fields: Sequence[TextField], found: Sequence[Sequence[Secret]], dictionary: Dictionary
) -> Iterator[tuple[int, Secret]]:
    """The keys of `users` are users, and so are keys beside others that are names. Each comes with its position."""
    siblings: dict[str, list[int]] = {}
    for at, field in enumerate(fields):
        if field.is_title:
            siblings.setdefault(field.title, []).append(at)
    for parent, own in siblings.items():
        named = sum(any(secret.label == HANDLE or not is_value(secret) for secret in found[at]) for at in own)
        last = "".join(words_in(parent)[-1:])
        is_of_people = dictionary.names_people(last)
        if named or is_of_people or dictionary.names_a_person(last) or all(fields[at].text.istitle() for at in own):
            likely = [at for at in own if not found[at] and _looks_like_a_name(fields[at].text, dictionary)]
            is_mostly_names = 2 * (named + len(likely)) > len(own) and 2 * named >= len(likely)
            if is_of_people or is_mostly_names or len(likely) == len(own) > 1:
                for at in likely:
                    yield at, Secret(0, len(fields[at].text), SOME_NAME, Ground.GUESS, "a key among names")


def _looks_like_a_name(title: str, dictionary: Dictionary) -> bool:
    keys = [key for key in _keys_in(title, dictionary) if len(key) > 1]
    is_listed_or_unknown = (key in dictionary.personal_names or dictionary.is_unusual(key) for key in keys)
    return bool(keys) and all(is_listed_or_unknown) and all(_may_be_name(key, dictionary) for key in keys)
