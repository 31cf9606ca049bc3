"""Compiles the kernel with Cython, where there is a C compiler. Without one, the same source runs as it is.

A module is compiled if it has a `.pxd` file beside it, which gives the C types of its classes and loops.
Set RULENER_PURE=1 to compile nothing.
"""

import os
import shutil
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from setuptools import Distribution, Extension
from setuptools.errors import CCompilerError, ExecError, PlatformError

DIRECTIVES = {
    "language_level": 3,
    "annotation_typing": False,  # Annotations are for mypy: to Cython, `list` would refuse a subclass.
    "nonecheck": True,
    "auto_pickle": False,
    "binding": False,
}
FLAGS = [] if os.name == "nt" else ["-O2", "-g0"]


def _built(extensions: list[Extension], folder: Path) -> list[Path]:
    command: Any = Distribution({"ext_modules": extensions}).get_command_obj("build_ext")
    command.build_lib, command.build_temp, command.parallel = str(folder / "lib"), str(folder / "temp"), os.cpu_count()
    command.ensure_finalized()
    command.run()
    return list(map(Path, command.get_outputs()))


def can_compile(folder: Path) -> bool:
    """Asked first, so that a fault in the kernel fails the build and is not taken for a missing compiler."""
    (probe := folder / "probe.c").write_text(
        "#include <Python.h>\nPyMODINIT_FUNC PyInit_probe(void) { return NULL; }\n"
    )
    try:
        _built([Extension("probe", [str(probe)])], folder)
    except (CCompilerError, ExecError, PlatformError):
        return False
    return True


def compile_kernel(root: Path, folder: Path) -> dict[Path, Path]:
    """Builds in `folder`. Gives each compiled module, and where it belongs under `root`."""
    from Cython.Build import cythonize

    sources = [path.with_suffix(".py").relative_to(root) for path in sorted(root.glob("rulener/**/*.pxd"))]
    modules = [Extension(".".join(one.with_suffix("").parts), [str(one)], extra_compile_args=FLAGS) for one in sources]
    options = {"compiler_directives": DIRECTIVES, "nthreads": os.cpu_count() or 0, "quiet": True}
    in_c = cythonize(modules, build_dir=str(folder / "c"), **options)
    in_c.sort(key=lambda module: -os.path.getsize(module.sources[0]))  # so that no core is left with a long one
    return {path: path.relative_to(folder / "lib") for path in _built(in_c, folder)}


class KernelHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root, self._folder = Path(self.root), Path(tempfile.mkdtemp())
        if version == "editable":  # An old compiled module would hide its source.
            for old in (*root.glob("rulener/**/*.so"), *root.glob("rulener/**/*.pyd")):
                old.unlink()
        if os.environ.get("RULENER_PURE") or not can_compile(self._folder):
            self.app.display_warning("The kernel is not compiled: rulener will work, at less than half its speed.")
            return
        self.app.display_waiting("Compiling the kernel ...")
        for built, place in compile_kernel(root, self._folder).items():
            if version == "editable":
                shutil.copy(built, root / place)
            else:
                build_data["force_include"][str(built)] = place.as_posix()
                build_data["pure_python"], build_data["infer_tag"] = False, True

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
