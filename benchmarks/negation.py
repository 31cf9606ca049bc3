"""How well `en.negation` tells denied findings from others: python -m benchmarks.negation FILE.jsonl

Each line has a `text`, the `start` and `end` of a finding, and whether it is `negated`.
"""

import json
import sys
from pathlib import Path

import rulener
from rulener.corpus.scoring import Counts


def main(file: str, show_errors: bool) -> None:
    engine, counts = rulener.load("en.negation", given_labels=["FINDING"]), Counts()
    for case in map(json.loads, Path(file).read_text("utf-8").splitlines()):
        text, start, end = case["text"], case["start"], case["end"]
        (finding,) = (one for one in engine.tag(text, entities=[(start, end, "FINDING")]) if one.label == "FINDING")
        is_negated = finding.values["negated"]
        counts.gold += case["negated"]
        counts.found += is_negated
        counts.correct += is_negated and case["negated"]
        if show_errors and is_negated != case["negated"]:
            print(finding.values, f"{text[:start]}[{text[start:end]}]{text[end:]}")
    print(f"precision {counts.precision:.1%}, recall {counts.recall:.1%}, F1 {counts.f1:.1%}, of {counts.gold} denied")


if __name__ == "__main__":
    main(sys.argv[1], "--errors" in sys.argv)
