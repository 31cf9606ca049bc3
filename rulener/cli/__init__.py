"""The `rulener` command. Each subcommand is the function `run` of a module here, imported only when it is used."""

import atexit
import gc
import os
import signal
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Annotated, NoReturn

from rulener.errors import RuleError, RulenerError

if TYPE_CHECKING:
    import typer

COMMANDS = {
    "tag": "rulener.cli.tag",
    "redact": "rulener.cli.redact",
    "restore": "rulener.cli.restore",
    "names": "rulener.cli.names",
    "test": "rulener.cli.test",
    "check": "rulener.cli.check",
    "eval": "rulener.cli.evaluate",
    "find": "rulener.cli.find",
    "explain": "rulener.cli.explain",
    "induce": "rulener.cli.induce",
    "train": "rulener.cli.train",
    "convert": "rulener.cli.convert",
    "ui": "rulener.cli.ui",
    "lsp": "rulener.cli.lsp",
}
_INTERRUPTED, _PIPE_CLOSED, _TERMINATED = 130, 141, 143  # as shells report these signals


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    # Lists and automata live as long as the process, so the collector need not keep walking them, least of all at exit.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    try:
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(_TERMINATED))  # so that drafts are cleared away
        _run(list(sys.argv[1:] if arguments is None else arguments))
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)


def _run(arguments: list[str]) -> NoReturn:
    from rulener.cli.terminal import complain, prepare_streams

    prepare_streams()
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: complain("warning", message)
            try:
                _app(arguments[:1] if arguments and arguments[0] in COMMANDS else COMMANDS)(arguments, "rulener")
            finally:
                sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes once more as it exits
        sys.exit(_PIPE_CLOSED)
    except RulenerError as error:
        for problem in error.errors if isinstance(error, RuleError) else [error]:
            complain("error", problem)
    except OSError as error:
        complain("error", f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error)
    sys.exit(1)


def _app(names: Sequence[str] | dict[str, str]) -> "typer.core.TyperGroup":
    import typer

    from rulener.cli.options import with_option_groups

    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
    )

    def show_version(wanted: bool) -> None:
        if wanted:
            from importlib.metadata import version

            from rulener.cli.terminal import safe
            from rulener.language.packs import installed_packs, is_shipped
            from rulener.matching import IS_COMPILED

            print(f"rulener {version('rulener')} ({'compiled' if IS_COMPILED else 'not compiled'})")
            for pack in installed_packs():
                note = " (ignored: a shipped pack has that name)" * is_shipped(pack.name)
                print(safe(f"pack {pack.name}, from {pack.distribution}{note}"))
            raise typer.Exit

    @app.callback()
    def rulener(
        version: Annotated[bool, typer.Option("--version", callback=show_version, help="Show the version.")] = False,
    ) -> None:
        """Find names in text with rules that people can read."""

    for name in names:
        app.command(name)(with_option_groups(import_module(COMMANDS[name]).run))
    return typer.main.get_group(app)
