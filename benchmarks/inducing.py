"""Running `rulener induce` or `train` as a user does, and what that costs."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    """Of CPU time."""
    megabytes: float


def induce(seed: Path | str, corpus: Sequence[Path], output: Path, *options: str) -> Cost:
    return cost_of("induce", "-r", seed, *corpus, "-o", output, *options)


def cost_of(*arguments: Path | str) -> Cost:
    command = [sys.executable, "-m", "rulener", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(printed)
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
