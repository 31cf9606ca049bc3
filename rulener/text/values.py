"""Values as people read them."""

import json
from collections.abc import Mapping
from decimal import Decimal
from typing import Any


def written_value(value: Any) -> str:
    """As a rule would write it."""
    if isinstance(value, Decimal):
        return format(value, "f")
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str | bool) else str(value)


def written_values(values: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} = {written_value(value)}" for name, value in values.items())
