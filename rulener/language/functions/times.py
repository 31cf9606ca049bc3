"""Times of day on the 24-hour clock. docs/packs/values.md says which columns the list of words has."""

import re
from typing import NamedTuple

from rulener.language.functions.vocabulary import Meaning, vocabulary
from rulener.language.ruleset import NameList

_FIGURES = r"\d+(?:[:.a-z]\d\d(?:[:.]\d\d(?:[.,]\d+)?)?)?"  # 7, 1130, 9h30, 06:15:42.250
_DATE_BEFORE = re.compile(r"\d{4}-\d\d-\d\dT")
_DAY = 24 * 60
_HALF_DAY = 12 * 60


class Clock(NamedTuple):
    minutes: int
    """Since midnight."""
    seconds: str
    is_settled: bool
    """Whether the text tells the half of the day."""
    is_spoken: bool
    """Whether it is worded as on a clock of twelve hours."""

    def written(self, earliest: int | None = None) -> str:
        """With `earliest`, the first time from that minute on at which a clock of twelve hours looks the same."""
        minutes = self.minutes if earliest is None else _first_from(earliest, self.minutes)
        return f"{minutes // 60:02}:{minutes % 60:02}{self.seconds}"


def time(text: str, words: NameList | None = None) -> str | None:
    """The time of day, as 15:05. It has no value if words leave the half of the day open."""
    clock = _read(text, words)
    return None if clock.is_spoken and not clock.is_settled else clock.written()


def time_am(text: str, words: NameList) -> str | None:
    """The earlier reading of a time whose words leave the half of the day open."""
    return None if time(text, words) else _read(text, words).written(0)


def time_pm(text: str, words: NameList) -> str | None:
    """The later reading of a time whose words leave the half of the day open."""
    return None if time(text, words) else _read(text, words).written(_HALF_DAY)


def time_before(text: str, end: str, words: NameList) -> str | None:
    """The time at the start of a range, which may leave the half of the day to its end: 2 in `2-5pm`."""
    start, last = _read(text, words), _read(end, words)
    if start.is_settled or not last.is_settled or not _has_day_part(end, words):
        return time(text, words)
    return start.written(last.minutes - _HALF_DAY)


def time_after(text: str, start: str, words: NameList) -> str | None:
    """The time at the end of a range, which may leave the half of the day to its start."""
    last = _read(text, words)
    if last.is_settled or not _has_day_part(start, words):
        return time(text, words)
    return last.written(_read(start, words).minutes + 1)


def _first_from(earliest: int, minutes: int) -> int:
    return (earliest + (minutes - earliest) % _HALF_DAY) % _DAY


def _has_day_part(text: str, words: NameList) -> bool:
    return "from_hour" in _contents(text, words)[1]


def _contents(text: str, words: NameList | None) -> tuple[list[str | int], Meaning]:
    """The figures and the numbers in words, in order, and what all the other words mean."""
    if stamp := _DATE_BEFORE.match(text):
        return re.findall(_FIGURES, text[stamp.end() :])[:1], {}
    numbers: list[str | int] = []
    meaning: Meaning = {}
    for word in vocabulary(words).words(text, _FIGURES) if words else re.findall(_FIGURES, text):
        if isinstance(word, str):
            numbers.append(word)
            continue
        if any("number" in entry for entry in word):
            numbers.append(sum(int(entry.get("number", 0)) for entry in word))
        if len(word) == 1:
            meaning |= {column: value for column, value in word[0].items() if column != "number"}
    return numbers, meaning


def _read(text: str, words: NameList | None) -> Clock:
    numbers, meaning = _contents(text, words)
    shift = int(meaning.get("minutes", 0))
    if "direction" in meaning:
        shift += int(numbers.pop(0)) * int(meaning["direction"])
    elif meaning.get("role") == "minus":
        shift -= int(numbers.pop())
    first = numbers[0] if numbers else int(meaning["hour"])
    hour, *rest = re.findall(r"\d\d?(?=(?:\d\d)?(?!\d))", str(first))[:3]
    minute = int(rest[0] if rest else numbers[1] if len(numbers) > 1 else 0)
    minutes, seconds = int(hour) * 60 + minute + shift, "".join(f":{second}" for second in rest[1:])
    if minute > 59 or minutes > _DAY:
        raise ValueError("no time of day")
    is_twelve_hour = 1 <= int(hour) <= 12
    if "from_hour" in meaning and is_twelve_hour:
        return Clock(_first_from(int(meaning["from_hour"]) * 60, minutes), seconds, True, True)
    is_spoken = bool(meaning) or isinstance(first, int)
    return Clock(minutes % _DAY if shift else minutes, seconds, not is_twelve_hour or hour[0] == "0", is_spoken)
