"""Bringing the contents of an older model file up to the current format, in memory."""

import json
from pathlib import Path
from typing import Any

from rulener.learn.parameters import Biases, Tokenisation
from rulener.learn.storage import field, require
from rulener.text.forms import compared

# Format 1 has no signatures, so these are the ones of the packs that its models were trained on.
_SIGNATURES = Path(__file__).with_name("format_1_signatures.json")


def from_format_1(metadata: Any, names: Any) -> None:
    packs, lists = field(metadata, "packs", list[str]), field(metadata, "lists", list[str])
    shipped = json.loads(_SIGNATURES.read_bytes()) if packs else {"lists": {}, "rules": {}}
    metadata["lists"] = {name: shipped["lists"].get(name, []) for name in lists}
    metadata["rules"] = {name: one for name, one in shipped["rules"].items() if name.partition(".")[0] in packs}
    metadata.update(overruled_vetoes=[], ignores_pack=False, tokens=Tokenisation.RUNS.value)
    if names is not None:
        require(isinstance(names, dict), "the names have the wrong type")
        known = {"cases": names["words"], "roles": {}, "names": {}, "classes": {}}
        names.update(known=known, beginnings={}, endings={}, biases=Biases()._asdict())
        # Its words may have ligatures, which tokens now have as separate letters.
        names["weights"]["features"] = list(map(compared, field(names["weights"], "features", list[str])))
