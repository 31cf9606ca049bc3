"""Identifiers with a check digit or a fixed form, by python-stdnum."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path

import stdnum

from rulener.language.arithmetic import Number
from rulener.language.functions.basic import as_text
from rulener.language.mistakes import did_you_mean
from rulener.text.forms import spaced


@cache
def _modules() -> dict[str, str]:
    """The only modules that a rule can have imported, by their names. `in_.pan` is `in.pan` too."""
    folder = Path(stdnum.__file__).parent
    files = (file for pattern in ("[a-z]*.py", "[a-z]*/[a-z]*.py") for file in folder.glob(pattern))
    names = [".".join(file.relative_to(folder).with_suffix("").parts) for file in files]
    return {alias: f"stdnum.{name}" for name in names for alias in (name, name.replace("_.", "."))}


@cache
def _validator(module_name: str) -> Callable[[str], bool]:
    module = import_module(module_name)
    is_valid: Callable[[str], bool] = module.is_valid
    if hasattr(module, "compact"):
        return is_valid
    # The bare algorithms, such as luhn, do not skip separators as the others do.
    return lambda text: is_valid(text.replace(" ", "").replace("-", ""))


def valid(kind: str, text: str | Number) -> bool:
    """Whether python-stdnum's module of that name accepts the text."""
    return _validator(_modules()[kind])(spaced(as_text(text)))


def check_valid(kind: object, text: object) -> None:
    if kind is not None and not (kind in _modules() and hasattr(import_module(_modules()[str(kind)]), "is_valid")):
        hint = did_you_mean(str(kind), _modules().keys() - {kind})
        raise ValueError(f"python-stdnum has no check called '{kind}'{hint or ', as it has luhn, iban and nl.bsn'}")
