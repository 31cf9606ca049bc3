"""`rulener lsp`"""

import sys
from typing import Annotated

import typer

from rulener.cli.options import GivenLabels


def run(
    given_labels: GivenLabels = None,
    stdio: Annotated[bool, typer.Option("--stdio", hidden=True)] = True,  # many clients pass it unasked
) -> None:
    """Serve an editor, over standard input and output."""
    from rulener.editor.server import create_server

    with open(sys.stdout.fileno(), "wb", closefd=False) as output:  # pygls closes the stream that it is given
        create_server(tuple(given_labels or ())).start_io(stdout=output)
