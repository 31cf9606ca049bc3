"""`rulener convert`"""

import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

import typer

from rulener.cli.terminal import SafeStream, complain, counted
from rulener.corpus import ReadOptions
from rulener.corpus.output import whole_file
from rulener.corpus.suffixes import check_suffix
from rulener.documents.sources import InputFile
from rulener.errors import RulenerError
from rulener.integrations.entity_ruler import convert

_BETWEEN_RECORDS = re.compile(r"[\s,\[\]]*")


def run(
    file: Annotated[str, typer.Argument(metavar="PATTERNS", help="JSON Lines or a JSON array; - for standard input.")],
    output: Annotated[
        str | None,
        typer.Option("--output", "-o", metavar="FILE", help="A new .rules file; long lists are written beside it."),
    ] = None,
    ignore_case: Annotated[
        bool, typer.Option("--ignore-case", help='Phrases match in any case, as with phrase_matcher_attr="LOWER".')
    ] = False,
    own_tokens: Annotated[
        bool, typer.Option("--own-tokens", help="Shorter and faster rules, which do not cut text as spaCy does.")
    ] = False,
    strict: Annotated[bool, typer.Option("--strict", help="Fail if a pattern could not be converted.")] = False,
    encoding: Annotated[str, typer.Option(metavar="NAME", help="If the file is not UTF-8.")] = "utf-8",
) -> None:
    """Turn the patterns of spaCy's EntityRuler into rules."""
    check_suffix(output, "rules")
    source = InputFile(file, ReadOptions(encoding=encoding))
    target = Path(output) if output and output != "-" else None
    result = convert(_records(source), target.stem if target else None, ignore_case=ignore_case, own_tokens=own_tokens)
    for remark in result.remarks:
        complain("warning", f"{source.name}:{remark.number}: {remark.reason}")
    left_out = sum(remark.is_left_out for remark in result.remarks)
    if not result.converted or (strict and left_out):
        reason = f"{counted(left_out, 'pattern')} could not be converted" if left_out else "there are no patterns"
        raise source.error(f"{reason}; nothing was written")
    if target:
        _write({target: result.rules} | {target.with_name(name): text for name, text in result.list_files.items()})
    else:
        (SafeStream() if sys.stdout.isatty() else sys.stdout).write(result.rules)
    print(f"{counted(result.converted, 'pattern')} converted, {left_out:,} left out", file=sys.stderr)


def _records(source: InputFile) -> Iterator[tuple[int, Any]]:
    """Each record with its first line, whether they stand one to a line or in an array."""
    text, decoder = re.sub("\r\n?", "\n", source.text()), json.JSONDecoder(strict=False)
    line, counted_to, end = 1, 0, 0
    while (between := _BETWEEN_RECORDS.match(text, end)) and (start := between.end()) < len(text):
        line, counted_to = line + text.count("\n", counted_to, start), start
        try:
            record, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            raise source.error(f"not valid JSON: {getattr(error, 'msg', 'too deep or too long')}", line) from None
        yield line, record


def _write(files: dict[Path, str]) -> None:
    for path in files:
        if os.path.isfile(path):
            raise RulenerError(f"{path} exists, and may have been edited; remove it, or name another file")
    with ExitStack() as all_or_none:
        for path, text in files.items():
            all_or_none.enter_context(whole_file(path)).write(text)
