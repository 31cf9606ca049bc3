"""Find names in text with rules that people can read."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from rulener.engine import Engine
from rulener.entity import Entity, Fact
from rulener.errors import RuleError, RulenerError
from rulener.loading import compile, load

if TYPE_CHECKING:
    from rulener.bulk.table import table
    from rulener.redaction.redactor import Redactor

__all__ = ["Engine", "Entity", "Fact", "Redactor", "RuleError", "RulenerError", "compile", "load", "table"]
_LATE = {"Redactor": "rulener.redaction.redactor", "table": "rulener.bulk.table"}  # to keep start-up short


def __getattr__(name: str) -> Any:
    if name not in _LATE:
        raise AttributeError(f"module 'rulener' has no attribute {name!r}")
    return getattr(import_module(_LATE[name]), name)
