"""`rulener restore`"""

import os
import sys
from contextlib import nullcontext
from typing import Annotated

import typer

from rulener.cli.terminal import SafeStream, complain, counted, prompt_for_input
from rulener.coreference.names import Spelling
from rulener.corpus.output import whole_file
from rulener.corpus.suffixes import check_suffix, format_named_by
from rulener.documents.fields import Rewriting
from rulener.documents.sources import STANDARD_INPUT, InputFormat, ReadOptions
from rulener.errors import InputError
from rulener.redaction.alias_map import AliasMap
from rulener.redaction.inputs import Input
from rulener.redaction.restoring import originals


def run(
    file: Annotated[str, typer.Argument(metavar="[FILE]", help="Text with aliases.  [default: standard input]")] = "-",
    *,
    alias_map: Annotated[str, typer.Option("--map", metavar="FILE", help="The CSV file that redact --map wrote.")],
    output: Annotated[str | None, typer.Option("--output", "-o", metavar="FILE", help="Write to this file.")] = None,
    encoding: Annotated[str, typer.Option(metavar="NAME", help="For input that is not UTF-8.")] = "utf-8",
) -> None:
    """Put back what the aliases from redact stand for."""
    check_suffix(output, "CSV", "TSV", "JSON", "JSON Lines", "HTML")
    if not os.path.isfile(alias_map):
        raise InputError("there is no such map; name the file that redact --map wrote", alias_map)
    spellings: dict[str, list[Spelling]] = {}
    for row in AliasMap(alias_map).news()[0]:
        if row.text:
            spellings.setdefault(row.alias, []).append((row.label, row.text))
    if file == STANDARD_INPUT:
        prompt_for_input()
    unknown: dict[str, None] = {}
    # In a table or in JSON, a name may need quotes.
    found = None if format_named_by(file) in ("CSV", "TSV", "JSON", "JSON Lines") else InputFormat.TEXT
    pieces: list[bytes] = []
    for record in Input(file, ReadOptions(found, encoding, gold=False), Rewriting(lambda _: False, str, str)).records():
        pieces += record.written([[*originals(one.text, spellings, unknown.setdefault)] for one in record.fields])
    screen = SafeStream() if sys.stdout.isatty() else sys.stdout
    with nullcontext(screen) if output in (None, "-") else whole_file(str(output), [file, alias_map]) as stream:
        stream.write(b"".join(pieces).decode())
    if unknown:
        complain("warning", f"the map lacks {counted(len(unknown), 'alias', 'aliases')}, such as {next(iter(unknown))}")
