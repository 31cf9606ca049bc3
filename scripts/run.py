"""Run a command in this checkout's own environment, `.venv`, which is set up first if need be.

    python scripts/run.py rulener tag -r nl examples/article.txt
    python scripts/run.py pytest

It needs only Python. The versions come from requirements.lock.
"""

import compileall
import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
LOCK = ROOT / "requirements.lock"


def requirements(command: list[str]) -> list[str]:
    """Tagging needs only the core; anything else gets every extra and the tools."""
    import tomllib

    if command[0] == "rulener":
        return ["--editable", str(ROOT)]
    groups = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["dependency-groups"]
    measures = any(word.startswith("benchmarks") for word in command)
    return ["--editable", f"{ROOT}[all]", *groups["dev"], *(groups["benchmarks"] if measures else [])]


def set_up(wanted: list[str]) -> None:
    recipe = repr(wanted).encode() + LOCK.read_bytes() + (ROOT / "pyproject.toml").read_bytes()
    for declared in sorted(ROOT.glob("rulener/**/*.pxd")):  # A change to the kernel has it compiled again.
        recipe += declared.read_bytes() + declared.with_suffix(".py").read_bytes()
    done = ENVIRONMENT / f"installed-{hashlib.sha256(recipe).hexdigest()[:16]}"
    if done.exists():
        return
    compiles = "" if os.environ.get("RULENER_PURE") else " and compiling the engine, which takes up to a minute"
    print(f"Installing into {ENVIRONMENT}{compiles}. Later commands start at once.", file=sys.stderr)
    if not shutil.which("pip", path=PROGRAMS):
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    install = [PROGRAMS / "python", "-m", "pip", "install", "--quiet", "--constraint", LOCK, *wanted]
    if subprocess.run(install, stdin=subprocess.DEVNULL, stdout=sys.stderr).returncode:
        sys.exit("The installation failed; see the messages above.")
    compileall.compile_dir(ROOT / "rulener", quiet=1)  # pip leaves this undone for a checkout
    done.touch()


def main(command: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036  (this script is what meets an older Python)
        sys.exit("rulener needs Python 3.11 or later.")
    if not command:
        sys.exit(__doc__)
    set_up(requirements(command))
    path = f"{PROGRAMS}{os.pathsep}{os.environ.get('PATH', '')}"
    if not (program := shutil.which(command[0], path=path)):
        sys.exit(f"There is no command '{command[0]}'.")
    try:
        return subprocess.run([program, *command[1:]], env=os.environ | {"PATH": path}).returncode
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
