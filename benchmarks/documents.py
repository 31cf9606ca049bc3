"""What `rulener redact` takes to write PDF files and scans of real text: python -m benchmarks.documents FILE.jsonl"""

import argparse
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path
from statistics import median

import pypdfium2

from rulener.corpus import Corpus, ReadOptions
from tests.corpus import samples

LINES_ON_A_PAGE = 60
# getrusage would give the peak of the parent, which a child inherits. The time includes Tesseract's.
REDACT = """
import os, sys, rulener
rulener.Redactor("en").redact_files(sys.argv[1], sys.argv[2])
print(sum(os.times()[:4]), open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


def _pdf(text: str, pages: int) -> bytes:
    plain = text.encode("cp1252", "ignore").decode("cp1252").translate(dict.fromkeys(b"()\\"))
    lines = [line for paragraph in plain[: 8000 * pages].splitlines() for line in textwrap.wrap(paragraph, 105)]
    starts = range(0, pages * LINES_ON_A_PAGE, LINES_ON_A_PAGE)
    return samples.pdf(*(samples.lines(*lines[start : start + LINES_ON_A_PAGE]) for start in starts))


def _scan(pdf: bytes, file: Path) -> None:
    first, *others = (page.render(scale=200 / 72, grayscale=True).to_pil() for page in pypdfium2.PdfDocument(pdf))
    first.save(file, resolution=200, save_all=True, append_images=others)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.documents", description=__doc__)
    parser.add_argument("corpus", metavar="FILE.jsonl", help="English text, of 3 million characters or more")
    parser.add_argument("--pages", type=int, nargs="*", default=[10, 100, 400])
    parser.add_argument("--scanned", type=int, nargs="*", default=[5])
    parser.add_argument("--runs", type=int, default=3, help="each figure is the median of this many")
    given = parser.parse_args()
    text = "\n".join(document.text for document in Corpus([given.corpus], ReadOptions(gold=False)))
    print("| Input | CPU time | Peak memory | Output |\n|---|--:|--:|--:|")
    for pages, kind in [*((count, "PDF") for count in given.pages), *((count, "scan") for count in given.scanned)]:
        with tempfile.TemporaryDirectory() as folder:
            file, output = Path(folder, "a.pdf"), Path(folder, "out.pdf")
            file.write_bytes(_pdf(text, pages))
            if kind == "scan":
                _scan(file.read_bytes(), file)
            command = [sys.executable, "-W", "ignore", "-c", REDACT, file, output]
            runs = (subprocess.check_output(command).split() for _ in range(given.runs))
            seconds, kilobytes = (median(map(float, column)) for column in zip(*runs, strict=True))
            size = output.stat().st_size / 1e6
        print(f"| {kind}, {pages} pages | {seconds:.0f} s | {kilobytes / 1000:.0f} MB | {size:.1f} MB |", flush=True)


if __name__ == "__main__":
    main()
