"""Which names are short for which."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from rulener.coreference.names import Name, Written, is_within
from rulener.coreference.vocabulary import PackWords
from rulener.labels import Kind

_MOST_COMPARED = 1_000  # names that share the rarest word of a name; it keeps the time linear


class ShortForms:
    """`full[name]` are the fullest names that a name may stand for: just itself, if it is one of them.

    Between documents less is taken for granted: there, `Council` is not short for the one council with a full name,
    and a surname or a first name alone is not the one person who has it.
    """

    def __init__(self, vocabulary: PackWords, *, between_documents: bool = False) -> None:
        self._known, self._is_strict = vocabulary, between_documents
        self._by_word: dict[str, list[Written]] = defaultdict(list)
        self._by_initials: dict[str, list[Written]] = defaultdict(list)
        self._by_letter: dict[str, list[Written]] = defaultdict(list)
        self.full: dict[Name, list[Name]] = {}

    def add(self, names: Iterable[Written]) -> None:
        """What was settled for earlier names stays as it is."""
        new = [one for one in names if one.name not in self.full]
        # Of the spellings of one name, one in capitals says least about its small words.
        new.sort(key=lambda one: (one.name.fullness, len(one.small_words), one.is_acronym), reverse=True)
        for one in new:
            if one.name not in self.full:
                self._add(one)

    def _add(self, one: Written) -> None:
        name = one.name
        fitting = self._fitting(one) if name.words else []
        self.full[name] = list(dict.fromkeys(full for other in fitting for full in self.full[other.name])) or [name]
        # A short form of a person's name leads nowhere: A. Brandt does not make Ada the same as Anna.
        if name.words and not (fitting and (name.kind is Kind.PERSON or len(name.words) == 1)):
            for word in set(name.words):
                self._by_word[word].append(one)
            for initials in _initials(one):
                self._by_initials[initials].append(one)
            if len(name.words) > 1 and name.kind is not Kind.PERSON:
                self._by_letter[name.words[0][0]].append(one)

    def _fitting(self, short: Written) -> list[Written]:
        """The names so far that this one is short for. Those with its own label come before all others."""
        name = short.name
        sharing = min((self._by_word.get(word, []) for word in name.words if len(word) > 1), key=len, default=[])
        found = [full for full in sharing[:_MOST_COMPARED] if self._fits(short, full)]
        if short.is_acronym and not found:
            found = self._abbreviated(name)
        return [full for full in found if full.name.label == name.label] or found

    def _abbreviated(self, acronym: Name) -> list[Written]:
        """Failing initials, the beginnings of words count too, as in Legco or IISc."""
        letters = acronym.words[0]
        found = self._by_initials.get(letters, [])[:_MOST_COMPARED]
        if self._is_strict:
            alike = (full for full in found if full.name.label == acronym.label and full.name.kind is not Kind.PERSON)
            return [full for full in alike if len(letters) > 2 or self._is_listed(full.name)]
        if not found and len(letters) > 3:
            found = [full for full in self._by_letter[letters[0]][:_MOST_COMPARED] if _is_clipped(letters, full)]
        if letters in self._known.places:  # The US is not Ursula Steiner.
            return [full for full in found if full.name.kind is Kind.PLACE]
        return found

    def _is_listed(self, name: Name) -> bool:
        spelled = "".join(name.words)
        return spelled in self._known.places or spelled in self._known.bodies

    def _fits(self, short: Written, full: Written) -> bool:
        kind, full_kind = short.name.kind, full.name.kind
        if not closings_agree(short.name.closing, full.name.closing):
            return False
        if short.name.label != full.name.label and Kind.OWN not in (kind, full_kind):
            # A word on its own often gets the wrong label, unless a list has it.
            if len(short.name.words) > 1 or len(full.name.words) == 1 or self._is_listed(short.name):
                return False
            if self._is_strict or Kind.THING in (kind, full_kind) or (kind is Kind.PLACE and full_kind is Kind.BODY):
                return False
        elif Kind.PERSON in (kind, full_kind):
            return self._fits_person(short, full)
        elif full_kind is Kind.OWN and kind is not Kind.BODY and full.name.words[0] in self._known.first_names:
            return kind is not Kind.PLACE and self._fits_person(short, full)
        if full_kind is Kind.PERSON:
            return self._fits_person(short, full)
        if full_kind is Kind.PLACE:
            return self._fits_place(short.name, full.name)
        return full_kind is not Kind.THING and self._fits_body(short, full)

    def _fits_person(self, short: Written, full: Written) -> bool:
        words, all_words = short.name.words, full.name.words
        first_names = self._known.first_names
        if len(words) == 1:
            return words == all_words or (words[0] in all_words and not self._is_strict)
        if len(words) == len(all_words) and sorted(words) == sorted(all_words):  # Abe Shinzo
            return words == all_words or not first_names.issuperset(words)
        if words[0] not in (all_words[0], all_words[0][0]):
            # Surnames alone, as in García Márquez, or the second half of a name such as Paul Lam Ting-kwok.
            is_first_name = words[0] in first_names and words[0] not in self._known.surnames
            is_within_it = any(words == all_words[n : n + len(words)] for n in range(len(all_words)))
            return is_within_it and not (is_first_name or self._is_strict)
        if len(words[0]) > 1 and words[: short.first_size] != all_words[: full.first_size]:
            return words == all_words or words == all_words[: len(words)]  # Jean Roy is not Jean-Pierre Roy.
        if len(all_words) == 2 < len(words):  # A. M. Brandt, with an initial that Ada Brandt lacks
            return words[-1] == all_words[-1] and all(len(word) == 1 for word in words[1:-1])
        rest = iter(all_words[1:])
        return all(any(word in (other, other[0]) for other in rest) for word in words[1:])

    def _fits_body(self, short: Written, full: Written) -> bool:
        words, all_words, known = short.name.words, full.name.words, self._known
        if words == all_words or (len(words) > 1 and _telling_words(short) == _telling_words(full)):
            return True  # Health Ministry, Ministry of Health
        size, spelled = len(words), "".join(words)
        if size >= len(all_words) or spelled in known.places or short.name.closing:
            return False
        if words == all_words[:size]:
            if not (self._is_strict or short.is_acronym or spelled in known.bodies):
                return not any(map(str.isdigit, all_words[size:]))
            # Ford is Ford Motor Co, but the UN is not the UN Security Council.
            return bool(full.name.closing) or (len(all_words) == size + 1 and all_words[-1] in known.body_words)
        is_tail = words == all_words[-size:] and all_words[-size - 1] not in full.small_words
        return is_tail and not self._is_strict and not words[0].isdigit()

    def _fits_place(self, short: Name, full: Name) -> bool:
        """Virunga may be Virunga National Park, but York is not New York, nor Paris the Paris Zoo."""
        size = len(short.words)
        if short.words == full.words:
            return True
        is_plain = not (self._is_strict or self._is_listed(short))
        return is_plain and short.words == full.words[:size] and full.words[-1] in self._known.place_words


def _telling_words(one: Written) -> set[str]:
    return set(one.name.words) - one.small_words


def _initials(one: Written) -> Iterator[str]:
    """The acronyms that a name can have: with and without its small words and its legal form."""
    words, closing = one.name.words, one.name.closing
    telling = "".join(word[0] for word in words if word not in one.small_words)
    if len(telling + closing[:1]) > 1:
        yield from {telling, telling + closing[:1], "".join(word[0] for word in words)} - {words[0][0]}


def _is_clipped(letters: str, full: Written) -> bool:
    """Whether these are the first letters of each word in turn, one to three of each; small words may have none."""
    ends = {0}
    for word in full.name.words:
        sizes = range(word not in full.small_words, min(3, len(word)) + 1)
        ends = {end + size for end in ends for size in sizes if letters.startswith(word[:size], end)}
        if not ends:
            return False
    return len(letters) in ends


def closings_agree(short: str, full: str) -> bool:
    """Ltd is Limited, but Norvik Ltd is not Norvik GmbH."""
    few, many = sorted([short, full], key=len)
    return not few or few == many or (len(many) > len(few) + 2 and few[0] == many[0] and is_within(few, many))
