"""Whole commands, from start to finish, by the wall clock."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median

from benchmarks.setting import Row, commonest, texts
from benchmarks.taggers import CLINICAL

RULENER = [sys.executable, "-m", "rulener"]
FLASHTEXT = """
import json, sys
from flashtext import KeywordProcessor
keywords = KeywordProcessor()
keywords.add_keyword_from_file(sys.argv[1])
for line in open(sys.argv[2], encoding="utf-8"):
    record = json.loads(line)
    print(json.dumps(record | {"entities": keywords.extract_keywords(record["text"], span_info=True)}))
"""


def wall_clock(commands: Sequence[Sequence[str | Path]], runs: int, given: str = "") -> list[float]:
    """The median for each command. They take turns."""

    def once(command: Sequence[str | Path]) -> float:
        start = time.perf_counter()
        subprocess.run(command, input=given.encode(), stdout=subprocess.DEVNULL, check=True)
        return time.perf_counter() - start

    return list(map(median, zip(*(list(map(once, commands)) for _ in range(runs)), strict=True)))


def _saved(file: Path, documents: list[str]) -> tuple[Path, str]:
    file.write_text("".join(json.dumps({"text": text}) + "\n" for text in documents), "utf-8")
    return file, f"{round(sum(len(text.split()) for text in documents), -4):,} words"


def command_rows(data: Path, runs: int) -> Iterator[Row]:
    news = texts(data, "en").warm_up + texts(data, "en").timed
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (drugs := folder / "drugs.txt").write_text(
            "\n".join(commonest(data / "domains/chemical.train.jsonl", "CHEMICAL")), "utf-8"
        )
        (rules := folder / "drugs.rules").write_text(CLINICAL.replace("given", '"drugs.txt"'), "utf-8")
        (line := folder / "line.txt").write_text("Ada Brandt has left Apple for Norvik Steel Ltd in Leeds.\n")
        (short, few), (long, many) = _saved(folder / "short.jsonl", news), _saved(folder / "long.jsonl", news * 10)
        with_pack, with_drugs = [*RULENER, "tag", "-r", "en"], [*RULENER, "tag", "-r", rules]
        flashtext = [sys.executable, "-c", FLASHTEXT, drugs]
        for what, *commands in [
            ("`-r en` on one line, against `import spacy`", [*with_pack, line], [sys.executable, "-c", "import spacy"]),
            (f"the drugs and five rules on {few}, against flashtext", [*with_drugs, short], [*flashtext, short]),
            (f"the same text ten times over, {many}", [*with_drugs, long], [*flashtext, long]),
            (f"`-r en --workers 2` on {few}, against one", [*with_pack, short, "--workers", "2"], [*with_pack, short]),
        ]:
            ours, theirs = wall_clock(commands, runs)
            yield Row(what, f"{ours:.2f} s", f"{theirs:.2f} s", theirs / ours)
