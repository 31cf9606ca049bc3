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
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="write the learned files there, to read them")
    arguments = parser.parse_args()
    data, seed = arguments.data, arguments.seed
    crf_scores: dict[str, float] = {}
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        folder.mkdir(exist_ok=True)
        parts = {
            "labels": lambda: induction_labels.domains(data, seed, arguments.only, folder, crf_scores),
            "packs": lambda: induction_labels.on_packs(data, arguments.only, folder),
            "raw": lambda: induction_raw.weak_seed(data, seed, folder),
            "terms": lambda: induction_raw.terms(data, folder),
            "languages": lambda: induction_raw.languages(data, folder),
            "raw-at-scale": lambda: induction_raw.at_scale(data, seed, folder),
            "models": lambda: model_accuracy.domains(data, arguments.only, folder, crf_scores),
            "models-on-packs": lambda: model_accuracy.on_packs(data, arguments.only),
            "hungarian-model": lambda: model_accuracy.hungarian_news(data),
            "million": lambda: induction_labels.a_million_words(data, folder),
        }
        for part in arguments.parts:
            parts[part]()
            print()


if __name__ == "__main__":
    main()
