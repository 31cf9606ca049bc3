"""The rows of `rulener names`, as CSV and as a page."""

import csv
from collections import Counter
from collections.abc import Iterable
from typing import TextIO

from rulener.bulk.linking import Entry, Linker
from rulener.bulk.name_index import NameIndex, NameRow
from rulener.bulk.pairs import pairs_among
from rulener.corpus.writers import spreadsheet_text

_IN_CHART = 15


def spellings_of(row: NameRow) -> list[str]:
    return sorted(row.spellings, key=lambda text: (-row.spellings[text], text))


def ambiguity(entries: list[Entry]) -> str:
    names = "; ".join(str(entry["name"]) for entry in entries[:5])
    return f"ambiguous, fits {len(entries)} rows: {names}"


def write_names_csv(index: NameIndex, linker: Linker | None, stream: TextIO) -> None:
    writer = csv.writer(stream)
    header = ["name", "label", "mentions", "documents", "spellings", "example", "example_document"]
    if linker:
        header += ["link", *(f"link_{column}" for column in linker.columns)]
    writer.writerow(map(spreadsheet_text, header))
    for row in index.rows:
        example = row.example
        cells = [row.name, row.label, row.mentions, row.documents, " | ".join(spellings_of(row))]
        cells += [example.before + example.text + example.after, example.document]
        if linker:
            entries = linker.entries_for(row)
            linked = entries[0] if len(entries) == 1 else {}
            cells += ["linked" if linked else ambiguity(entries) if entries else ""]
            cells += (linked.get(column, "") for column in linker.columns)
        writer.writerow(_as_text(cells))


def write_pairs_csv(index: NameIndex, stream: TextIO) -> None:
    writer = csv.writer(stream)
    writer.writerow(["name", "label", "other_name", "other_label", "documents", "paragraphs", "example_document"])
    for one, other, *rest in pairs_among(index.rows):
        writer.writerow(_as_text([one.name, one.label, other.name, other.label, *rest]))


def _as_text(cells: Iterable[object]) -> list[object]:
    return [spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in cells]


def write_names_page(index: NameIndex, linker: Linker | None, stream: TextIO) -> None:
    from rulener.report.pages import write_page

    write_page(
        "names.html",
        stream,
        index=index,
        labels=Counter(row.label for row in index.rows).most_common(),
        in_chart=_IN_CHART,
        linker=linker,
        spellings_of=spellings_of,
        ambiguity=ambiguity,
        documents={mention.number: mention.document for row in index.rows for mention in row.every_mention},
        mentions=[[[m.number, m.before, m.text, m.after] for m in row.every_mention] for row in index.rows],
    )
