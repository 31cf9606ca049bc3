"""The packs that `import` can name: those that ship with rulener, and those that other distributions declare."""

import os
from pathlib import Path
from typing import NamedTuple

from rulener.errors import RulenerError

_PACKAGE = Path(__file__).parent.parent
# A wheel holds the data folders inside the package; a checkout has them beside it.
PACKS_FOLDER = str((_PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent) / "rules")
PACK_FILE = "pack"
ENTRY_POINT_GROUP = "rulener.packs"
MACRO_LIBRARY = "shapes"
"""It is imported as a pack is, but has only macros, which need no `shapes.` before their names."""


class InstalledPack(NamedTuple):
    name: str
    package: str
    distribution: str


def is_shipped(name: str) -> bool:
    return name.isidentifier() and os.path.isfile(f"{PACKS_FOLDER}/{name}/{PACK_FILE}.rules")


def pack_names() -> list[str]:
    """The shipped packs, and then the installed ones."""
    shipped = sorted(set(filter(is_shipped, os.listdir(PACKS_FOLDER))) - {MACRO_LIBRARY})
    return list(dict.fromkeys([*shipped, *(pack.name for pack in installed_packs() if not is_shipped(pack.name))]))


def installed_packs() -> list[InstalledPack]:
    """All that are declared, also those with a name that is taken."""
    from importlib.metadata import entry_points  # slow, and most rules need no other pack

    points = entry_points(group=ENTRY_POINT_GROUP)
    return sorted({InstalledPack(one.name, one.value.strip(), one.dist.name if one.dist else "") for one in points})


def installed_folder(name: str) -> str | None:
    """The folder of the package that holds a pack. None of its code is run."""
    from importlib.util import find_spec

    declared = [pack for pack in installed_packs() if pack.name == name]
    if len(declared) > 1:
        owners = " and ".join(pack.distribution for pack in declared)
        raise RulenerError(f"{owners} each declare a pack called '{name}'; uninstall one of them")
    for pack in declared:
        # Asked for `a.b`, find_spec would import `a`.
        top, *inner = pack.package.split(".")
        spec = find_spec(top) if top.isidentifier() else None
        for place in (spec and spec.submodule_search_locations) or ():
            if os.path.isfile(os.path.join(place, *inner, f"{PACK_FILE}.rules")):
                return Path(place, *inner).resolve().as_posix()
        raise RulenerError(
            f"{pack.distribution} declares the pack '{name}', but no package '{pack.package}' has {PACK_FILE}.rules"
        )
    return None
