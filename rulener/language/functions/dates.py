"""Calendar dates as ISO 8601 text, with X for what is not given."""

import datetime

from rulener.language.arithmetic import Number
from rulener.language.functions.basic import as_text, digits

Field = str | Number | None

_LEAP_YEAR = 2000


def date(year: Field, month: Field = None, day: Field = None) -> str | None:
    """The date as far as it is given: 2031-06-08, 2031-06, 2031, XXXX-06-08 or XX31-06-08."""
    written = "" if year is None else digits(year)
    if len(written) not in (0, 2, 3, 4) or (month is None and (day is not None or not written)):
        return None
    fields = [int(digits(field)) for field in (month, day) if field is not None]
    first_month, first_day = [*fields, 1, 1][:2]
    datetime.date(int(written) if len(written) > 2 else _LEAP_YEAR + int(written or 0), first_month, first_day)
    return "-".join([written.rjust(4, "0" if len(written) > 2 else "X"), *(f"{field:02}" for field in fields)])


def year_after(year: str | Number, start: str | Number) -> int | None:
    """The year at the end of a range, which may leave out the century of its start: 21 in `2019-21`."""
    first, written = int(digits(start)), digits(year)
    if len(written) > 2:
        last = int(written)
    else:
        last = first + 1 if as_text(first + 1).endswith(written) else first - first % 100 + int(written)
    return last if last > first else None
