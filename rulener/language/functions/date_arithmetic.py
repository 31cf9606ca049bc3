"""Counting from a day, such as `today`. Days are given as ISO 8601 text."""

from calendar import Calendar
from datetime import date, timedelta
from itertools import count

from dateutil.easter import easter
from dateutil.relativedelta import relativedelta

from rulener.language.arithmetic import Number

_UNITS = ("days", "weeks", "months", "years")


def add_to_date(day: str, number: Number, unit: str) -> date | None:
    """The day so many days, weeks, months or years later, or earlier if the number is negative."""
    if unit not in _UNITS or number != int(number):
        return None
    later: date = date.fromisoformat(day) + relativedelta(**{unit: int(number)})
    return later


def year_of(day: str) -> int:
    """The year of a day."""
    return date.fromisoformat(day).year


def month_of(day: str) -> int:
    """The month of a day, from 1 to 12."""
    return date.fromisoformat(day).month


def day_of_week(day: str, weekday: str | int) -> date:
    """That weekday in the week of the day, from Monday, 1, to Sunday, 7."""
    year, week, _ = date.fromisoformat(day).isocalendar()
    return date.fromisocalendar(year, week, int(weekday))


def next_weekday(day: str, weekday: str | int, direction: int) -> date:
    """The first such weekday after the day, or with -1 the last one before it."""
    start = date.fromisoformat(day)
    return start + timedelta(direction * ((direction * (int(weekday) - start.isoweekday()) - 1) % 7 + 1))


def nth_weekday(year: str | int, month: str | int, weekday: str | int, place: str | int) -> date | None:
    """The first, second or later such weekday of a month, or with -1 the last."""
    weeks = Calendar().monthdayscalendar(int(year), int(month))
    days = [day for week in weeks if (day := week[int(weekday) - 1])]
    return date(int(year), int(month), days[int(place) - (int(place) > 0)]) if int(place) else None


def holiday(rule: str, year: str | int | None = None) -> date | str | None:
    """The day of a yearly feast, by a rule such as `12-25`, `easter+1` or `11-22>4`: Thursday, from 22 November."""
    if year is None:
        return None if rule.startswith("easter") or ">" in rule else f"XXXX-{rule}"
    return _feast(rule, int(year))


def _feast(rule: str, year: int) -> date:
    if rule.startswith("easter"):
        sunday: date = easter(year)
        return sunday + timedelta(int(rule.removeprefix("easter") or 0))
    earliest, _, weekday = rule.partition(">")
    day = date.fromisoformat(f"{year}-{earliest}")
    return day + timedelta((int(weekday) - day.isoweekday()) % 7) if weekday else day


def next_holiday(day: str, rule: str, direction: int) -> date:
    """The first such feast after the day; with -1 the last one before it, and with 0 the one in its year."""
    start = date.fromisoformat(day)
    feasts = (_feast(rule, year) for year in count(start.year, direction or 1))
    return next(feast for feast in feasts if (feast - start).days * direction > 0 or not direction)
