"""The chart in docs/speed.md."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure

from benchmarks.setting import Row


def draw(rows: Sequence[Row], file: Path) -> None:
    rows = [row for row in reversed(rows) if row.chart]
    figure = Figure(figsize=(8, 0.9 + 0.36 * len(rows)), dpi=110, layout="constrained")
    axes = figure.subplots()
    colours = ["#2563eb" if row.ratio >= 1 else "#9ca3af" for row in rows]
    bars = axes.barh([row.chart for row in rows], [row.ratio for row in rows], color=colours)
    axes.bar_label(bars, [f"{row.ratio:.1f}x" for row in rows], padding=4)
    axes.axvline(1, color="#111827", linewidth=0.8)
    axes.set_xlabel("rulener's speed as a multiple of the other tool's")
    axes.margins(x=0.08)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(file)
