"""Print the tables in docs/speed.md. They take about five minutes, and want a quiet machine."""

import argparse
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from benchmarks import checkouts, cliffs, commands, engine, files, growth
from benchmarks.chart import draw
from benchmarks.setting import Row

AGAINST = ["rulener", "The other", "Times as fast"]


def _markdown(table: Iterable[list[str]]) -> Iterator[str]:
    for number, cells in enumerate(table):
        yield f"| {' | '.join(cells)} |"
        if number == 0:
            yield "|---" + "|--:" * (len(cells) - 1) + "|"


def _put(page: Path, heading: str, lines: list[str]) -> None:
    """In place of the first table under that heading."""
    table = re.compile(rf"(^## {heading}\n(?:(?!## ).*\n)*?)(?:\|.*\n)+", re.MULTILINE)
    page.write_text(table.sub(lambda found: found[1] + "\n".join(lines) + "\n", page.read_text("utf-8")), "utf-8")


def main() -> None:
    measured: list[Row] = []

    def ratios(header: list[str], rows: Iterable[Row]) -> Iterator[list[str]]:
        yield ["", *header]
        for row in rows:
            measured.append(row)
            yield [row.what, row.ours, row.other, f"{row.ratio:.{1 if row.ratio >= 3 else 2}f}x"]

    tables = {  # each with its heading in the page
        "rules": ("Your own rules", lambda: ratios(AGAINST, engine.rule_rows(data, runs))),
        "packs": ("The packs", lambda: engine.pack_table(data, runs)),
        "model": ("Against a statistical model", lambda: ratios(AGAINST, engine.model_rows(data, runs, given.model))),
        "commands": ("Commands", lambda: ratios(AGAINST, commands.command_rows(data, runs))),
        "features": (
            "What features cost",
            lambda: ratios(["With it", "Without", "Times as long"], cliffs.feature_rows(data, runs)),
        ),
        "formats": ("Reading files", lambda: files.reading_table(data, runs)),
        "growth": ("Growth", lambda: growth.growth_table(data, runs)),
    }
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA", help="the folder with the corpora")
    parser.add_argument("--only", nargs="+", choices=tables, default=list(tables))
    parser.add_argument("--runs", type=int, default=3, help="each figure is the median of this many")
    parser.add_argument("--model", default="en_core_web_sm", help="spaCy's English model: its name or folder")
    parser.add_argument("--page", type=Path, metavar="FILE.md", help="put the tables in it, and draw images/speed.png")
    parser.add_argument("--against", type=Path, metavar="CHECKOUT", help="only compare with another checkout")
    given = parser.parse_args()
    data, runs = given.data, given.runs
    chosen = [tables[name] for name in given.only]
    if given.against:
        chosen = [("Another checkout", lambda: ratios(AGAINST, checkouts.rows(data, runs, given.against)))]
    for heading, table in chosen:
        print(f"\n## {heading}\n")
        lines = []
        for line in _markdown(table()):
            print(line, flush=True)
            lines.append(line)
        if given.page:
            _put(given.page, heading, lines)
    if given.page and len(chosen) == len(tables):
        draw(measured, given.page.parent / "images/speed.png")


if __name__ == "__main__":
    main()
