"""Rendering a template. Values are escaped, so a user's text stays text."""

from functools import cache
from typing import Any, TextIO

import jinja2

from rulener.highlight import label_hue, tooltip


def write_page(template: str, stream: TextIO, **values: Any) -> None:
    """Streams, so a value may be a generator over a whole corpus."""
    for piece in _environment().get_template(template).generate(values):
        stream.write(piece)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("rulener.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["percent"] = lambda fraction: f"{100 * fraction:.2f}"
    environment.filters["thousands"] = "{:,}".format
    environment.filters["hue"] = label_hue
    environment.filters["tooltip"] = tooltip
    return environment
