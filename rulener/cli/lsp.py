"""`rulener lsp`"""

import sys
from contextlib import redirect_stdout
from typing import Annotated

import typer

from rulener.cli.options import FunctionFiles, GivenFunctions, GivenLabels


def run(
    given_labels: GivenLabels = None,
    given_functions: GivenFunctions = None,
    function_files: FunctionFiles = None,
    stdio: Annotated[bool, typer.Option("--stdio", hidden=True)] = True,  # many clients pass it unasked
) -> None:
    """Serve an editor, over standard input and output."""
    from rulener.cli.functions import functions_in
    from rulener.editor.server import create_server
    from rulener.inspection.subject import stand_ins

    # pygls closes the stream that it is given, and what the user's functions print must not get into it.
    with open(sys.stdout.fileno(), "wb", closefd=False) as output, redirect_stdout(sys.stderr):
        functions = {**stand_ins(given_functions or ()), **functions_in(function_files or ())}
        create_server(tuple(given_labels or ()), functions).start_io(stdout=output)
