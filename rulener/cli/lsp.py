"""`rulener lsp`"""

import sys
from typing import Annotated

import typer

from rulener.cli.options import GivenFunctions, GivenLabels


def run(
    given_labels: GivenLabels = None,
    given_functions: GivenFunctions = None,
    stdio: Annotated[bool, typer.Option("--stdio", hidden=True)] = True,  # many clients pass it unasked
) -> None:
    """Serve an editor, over standard input and output."""
    from rulener.editor.server import create_server

    with open(sys.stdout.fileno(), "wb", closefd=False) as output:  # pygls closes the stream that it is given
        create_server(tuple(given_labels or ()), tuple(given_functions or ())).start_io(stdout=output)
