"""Rendering a template. Values are escaped, so a user's text stays text."""

from typing import Any, TextIO

import jinja2

from rulener.highlight import Palette, tooltip


def write_page(template: str, stream: TextIO, **values: Any) -> None:
    """Streams, so a value may be a generator over a whole corpus."""
    for piece in _environment().get_template(template).generate(values):
        stream.write(piece)


def _environment() -> jinja2.Environment:
    """One for each page, as each shares out the colours among its own labels."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("rulener.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["percent"] = lambda fraction: f"{100 * fraction:.2f}"
    environment.filters["thousands"] = "{:,}".format
    environment.filters["hue"] = Palette().__getitem__
    environment.filters["tooltip"] = tooltip
    return environment
