"""The fields of a record, by name or by path."""

from typing import Any

MISSING: Any = object()


def field(record: Any, name: str, default: Any = MISSING) -> Any:
    """By its name in any letter case, or by a path such as `data.body` or `turns.0.text`."""
    if isinstance(record, dict):
        if name in record:
            return record[name]
        wanted = name.casefold()
        for key, value in record.items():
            if key.strip().casefold() == wanted:
                return value
    elif isinstance(record, list) and name.isdecimal():
        return record[int(name)] if int(name) < len(record) else default
    first, dot, rest = name.partition(".")
    if not dot or (inner := field(record, first)) is MISSING:
        return default
    return None if inner is None else field(inner, rest, default)
