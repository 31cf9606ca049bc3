"""`--functions FILE.py`: the only way in which a command runs the user's code."""

import os
import sys
import traceback
from collections.abc import Callable, Iterable
from importlib.machinery import SourceFileLoader
from types import ModuleType
from typing import Any

from rulener.errors import InputError
from rulener.language.ruleset import Functions

_MODULE = "rulener_functions"


def functions_in(files: Iterable[str]) -> Functions:
    """Those in each file's `__all__`, or else those that it defines itself without a leading `_`."""
    functions: dict[str, Callable[..., Any]] = {}
    for file in files:
        names = vars(_run(file))
        # What it imports is left out: `from datetime import date` must not replace the rules' date( ).
        defined = (name for name, one in names.items() if name[0] != "_" and getattr(one, "__module__", "") == _MODULE)
        own = {name: names[name] for name in names.get("__all__", defined) if callable(names.get(name))}
        if not own:
            raise InputError("this file defines no function", file)
        functions |= own
    return functions


def _run(file: str) -> ModuleType:
    """The module does not stay in `sys.modules`, so that workers get its functions by value."""
    loader = SourceFileLoader(_MODULE, path := os.path.abspath(file))
    source = loader.get_data(file)
    sys.path.append(os.path.dirname(path))
    sys.modules[_MODULE] = module = ModuleType(_MODULE)
    module.__file__ = path
    try:
        exec(loader.source_to_code(source, path), vars(module))
    except Exception as error:
        lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == path]
        line = lines[-1] if lines else getattr(error, "lineno", None)
        raise InputError(f"{type(error).__name__}: {getattr(error, 'msg', error)}", file, line) from None
    finally:
        del sys.modules[_MODULE]
    return module
