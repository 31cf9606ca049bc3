import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture
def python(tmp_path):
    """Run Python afresh, with the entry points of pyproject.toml even if the checkout is not installed."""
    groups = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["entry-points"]
    (metadata := tmp_path / "site" / "rulener-0.dist-info").mkdir(parents=True)
    (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: rulener\nVersion: 0\n")
    lines = (line for group, named in groups.items() for line in [f"[{group}]", *map(" = ".join, named.items())])
    (metadata / "entry_points.txt").write_text("\n".join(lines))
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(metadata.parent), str(ROOT)]), "PYTHONUTF8": "1"}

    def run(*arguments, code=0):
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8")
        assert done.returncode == code, done.stderr
        return done.stderr if code else done.stdout

    return run
