"""Print the tables in docs/speed.md. All of them take about half an hour, and want a quiet machine."""

import argparse
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from benchmarks import checkouts, cliffs, commands, engine, files, growth, model_speed, values, workbench, workers
from benchmarks.chart import draw
from benchmarks.setting import Row


def main() -> None:
    printed: list[Row] = []

    def table(header: list[str], *rows: Iterable[Row]) -> Iterator[list[str]]:
        yield ["", *header]
        for row in chain(*rows):
            printed.append(row)
            yield [row.what, row.ours, row.other, f"{row.ratio:.{1 if row.ratio >= 3 else 2}f}x"]

    against = ["rulener", "The other", "Times as fast"]
    tables = {
        "engine": lambda data, runs: table(against, engine.engine_rows(data, runs)),
        "packs": lambda data, runs: table(against, engine.pack_rows(data, runs)),
        "start": lambda data, runs: table(against, commands.command_rows(data, runs), growth.big_list_rows()),
        "sizes": commands.size_table,
        "features": lambda data, runs: table(["With it", "Plain", "Times as long"], cliffs.cliff_rows(data, runs)),
        "texts": lambda data, runs: table(["This text", "Dutch news", "Times as long"], cliffs.text_rows(data, runs)),
        "values": lambda data, runs: table(["With it", "Plain", "Times as long"], values.value_rows(data, runs)),
        "formats": files.reading_table,
        "convert": files.convert_table,
        "models": lambda data, runs: table(against, model_speed.rows(data, runs)),
        "workers": lambda data, runs: table(["Two", "One", "Times as fast"], workers.rows(data, runs=runs)),
        "workbench": lambda data, runs: table(against, workbench.rows(data, runs)),
        "long": lambda data, _: table(["Late", "Early", "Times as fast"], growth.long_run_rows(data)),
        "growth": lambda data, _: table(["All of it", "A tenth", "Times as much"], growth.growth_rows(data)),
    }
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA", help="the folder with the corpora")
    parser.add_argument("--only", nargs="+", choices=tables, default=list(tables))
    parser.add_argument("--runs", type=int, default=3, help="each figure is the median of this many")
    parser.add_argument("--chart", type=Path, metavar="FILE.png")
    parser.add_argument("--against", type=Path, metavar="CHECKOUT", help="only compare with another checkout")
    arguments = parser.parse_args()
    if arguments.against:
        tables["checkouts"] = lambda data, runs: table(against, checkouts.rows(data, runs, arguments.against))
        arguments.only = ["checkouts"]
    for name in arguments.only:
        print(f"\n## {name}\n")
        for number, cells in enumerate(tables[name](arguments.data, arguments.runs)):
            print(f"| {' | '.join(cells)} |", flush=True)
            if number == 0:
                print("|---" + "|--:" * (len(cells) - 1) + "|")
    if arguments.chart:
        draw(printed, arguments.chart)


if __name__ == "__main__":
    main()
