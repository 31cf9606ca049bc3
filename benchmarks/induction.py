"""All that is claimed for induction: python -m benchmarks.induction DATA SEED

SEED is a weak Dutch rule file. Rules are learned from the train files by the command line, with its defaults, and
scored on the dev files, which it never reads.
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks import induction_labels, induction_raw, model_accuracy

PARTS = ("labels", "packs", "raw", "terms", "languages", "models", "models-on-packs", "hungarian-model", "million")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("seed", type=Path)
    parser.add_argument("--parts", nargs="+", choices=[*PARTS, "raw-at-scale"], default=PARTS)
    parser.add_argument("--only", nargs="+", choices=induction_labels.DOMAINS, default=induction_labels.DOMAINS)
    arguments = parser.parse_args()
    data, seed = arguments.data, arguments.seed
    crf_scores: dict[str, float] = {}
    with tempfile.TemporaryDirectory() as name:
        parts = {
            "labels": lambda: induction_labels.domains(data, seed, arguments.only, Path(name), crf_scores),
            "packs": lambda: induction_labels.on_packs(data, arguments.only, Path(name)),
            "raw": lambda: induction_raw.weak_seed(data, seed, Path(name)),
            "terms": lambda: induction_raw.terms(data, Path(name)),
            "languages": lambda: induction_raw.languages(data, Path(name)),
            "raw-at-scale": lambda: induction_raw.at_scale(data, seed, Path(name)),
            "models": lambda: model_accuracy.domains(data, arguments.only, Path(name), crf_scores),
            "models-on-packs": lambda: model_accuracy.on_packs(data, arguments.only),
            "hungarian-model": lambda: model_accuracy.hungarian_news(data),
            "million": lambda: induction_labels.a_million_words(data, Path(name)),
        }
        for part in arguments.parts:
            parts[part]()
            print()


if __name__ == "__main__":
    main()
