"""Read the word lists inside Tesseract's language data (Debian's tesseract-ocr-fra and its like, Apache-2.0).

They were gathered from the web. So they hold inflected forms, but also names in small letters, which need weeding.
"""

import os
import subprocess
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

TESSDATA = Path(os.environ.get("TESSDATA_PREFIX", "/usr/share/tesseract-ocr/5/tessdata"))


@cache
def words(language: str) -> frozenset[str]:
    """The words of a language such as `fra`, in each letter case that they were seen in."""
    with TemporaryDirectory() as folder:
        for command in (
            ["combine_tessdata", "-u", str(TESSDATA / f"{language}.traineddata"), "data."],
            ["dawg2wordlist", "data.lstm-unicharset", "data.lstm-word-dawg", "words.txt"],
        ):
            subprocess.run(command, cwd=folder, check=True, capture_output=True)
        return frozenset(Path(folder, "words.txt").read_text(encoding="utf-8").split())
