"""Rebuild derived lists: `python -m scripts.gazetteers [FOLDER ...]`, with requirements.txt installed."""

import argparse
import importlib

from .common import GAZETTEERS


def main() -> None:
    # The shared lists come first, because the packs are weeded against them.
    known = ["common", *sorted(path.name for path in GAZETTEERS.iterdir() if path.is_dir() and path.name != "common")]
    parser = argparse.ArgumentParser(prog="python -m scripts.gazetteers", description="Rebuild the derived lists.")
    parser.add_argument("folders", nargs="*", metavar="FOLDER", help=f"any of {', '.join(known)}; all by default")
    wanted = parser.parse_args().folders or known
    if unknown := sorted(set(wanted) - set(known)):
        parser.error(f"no such folder in gazetteers/: {', '.join(unknown)}")
    for folder in known:
        if folder in wanted:
            importlib.import_module(f"{__package__}.{folder}").build()


if __name__ == "__main__":
    main()
