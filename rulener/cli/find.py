"""`rulener find`"""

import sys
from collections import Counter
from typing import Annotated

import typer

from rulener.cli.options import Files, InputOptions, RuleOptions
from rulener.cli.progress import progress
from rulener.cli.terminal import one_line, paint, print_table, safe
from rulener.corpus.mistakes import Excerpt
from rulener.inspection.search import Search
from rulener.language.resolve import Source
from rulener.text.values import written_values


def run(
    pattern: Annotated[str, typer.Argument(metavar="PATTERN", help="""As in a rule, such as '"minister" Cap+'.""")],
    files: Files = None,
    *,
    rules: RuleOptions,
    count: Annotated[bool, typer.Option("--count", "-c", help="Rank what was matched, the commonest first.")] = False,
    width: Annotated[int, typer.Option(min=0, max=1000, metavar="N", help="Characters of context on each side.")] = 40,
    reading: InputOptions,
) -> None:
    """Show every match of a pattern in context."""
    source = (
        rules.source()
        if rules.rules or rules.lists
        else Source("", lists={}, functions=rules.functions, today=rules.day)
    )
    search = Search(pattern, source, rules.load)
    corpus = reading.corpus(files)
    counts: Counter[str] = Counter()
    any_match = False
    with progress(corpus, corpus, prints_as_it_goes=not count) as documents:
        for document in documents:
            for start, end, values in search.matches(document.text):
                any_match = True
                if count:
                    counts[one_line(document.text[start:end])] += 1
                else:
                    _show(Excerpt.of(document.text, start, end, width), document.id, width, written_values(values))
    ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    print_table([], ([str(times), safe(text)] for text, times in ranked), "><")
    if not any_match:
        print("No matches.", file=sys.stderr)


def _show(excerpt: Excerpt, document: str | int, width: int, values: str) -> None:
    match = paint(f"[{excerpt.text}]", "cyan", bold=True)
    after = safe(excerpt.after).ljust(width + 16 - len(excerpt.text))
    where = paint(one_line(document), dim=True) + safe(f"  {values}".rstrip())
    print(f"{safe(excerpt.before):>{width + 1}}{match}{after}  {where}")
