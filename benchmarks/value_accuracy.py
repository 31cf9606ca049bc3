"""Score the packs' values on files of cases: python -m benchmarks.value_accuracy DATA."""

import argparse
import json
from collections import Counter
from math import isclose
from pathlib import Path
from typing import Any

import rulener

VERDICTS = ("right", "wrong", "no value")


def verdict(engine: rulener.Engine, case: dict[str, Any], exact: bool) -> tuple[str, object]:
    """How the entity with the case's label that overlaps its span the most does, and what it has."""
    start, end = case["start"], case["end"]
    ((name, wanted),) = case["values"].items()
    entities = [
        entity
        for entity in engine.tag(case["text"], today=case.get("today"))
        if entity.label == case["label"] and entity.start < end and start < entity.end
        if not exact or (entity.start, entity.end) == (start, end)
    ]
    entity = max(entities, key=lambda one: min(one.end, end) - max(one.start, start), default=None)
    if entity is None or name not in entity.values:
        return "no value", entity and entity.text
    value = entity.values[name]
    is_right = value == wanted if isinstance(wanted, str) else isclose(value, wanted)
    return "right" if is_right else "wrong", (entity.text, value)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.value_accuracy", description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA", help="the folder with LANG/values.dev.jsonl")
    parser.add_argument("--exact", action="store_true", help="count only entities with exactly the case's span")
    parser.add_argument("--errors", action="store_true", help="print each case that is not right")
    arguments = parser.parse_args()
    print("| Pack | Label | Cases | Right | Wrong | No value |\n|---|---|--:|--:|--:|--:|")
    for path in sorted(arguments.data.glob("*/values.dev.jsonl")):
        engine = rulener.load(pack := f"{path.parent.name}.relative")
        counts: dict[str, Counter[str]] = {"all": Counter()}
        for case in map(json.loads, path.read_text("utf-8").splitlines()):
            outcome, found = verdict(engine, case, arguments.exact)
            for label in ("all", case["label"]):
                counts.setdefault(label, Counter())[outcome] += 1
            if arguments.errors and outcome != "right":
                print(f"{outcome}: {case['text'][case['start'] : case['end']]!r} is {case['values']}; found {found}")
        for label, count in counts.items():
            shares = " | ".join(f"{count[outcome] / count.total():.0%}" for outcome in VERDICTS)
            print(f"| `{pack}` | {label} | {count.total()} | {shares} |")


if __name__ == "__main__":
    main()
