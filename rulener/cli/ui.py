"""`rulener ui`"""

import os
import threading
import webbrowser
from typing import Annotated

import typer

from rulener.cli.options import InputOptions, LabelOptions, RuleOptions, list_entries
from rulener.cli.progress import progress
from rulener.cli.terminal import complain, counted, safe
from rulener.errors import RulenerError


def run(
    files: Annotated[
        list[str] | None,
        typer.Argument(metavar="FILES", help="Files and folders; sample text if there are none.", show_default=False),
    ] = None,
    *,
    rules: RuleOptions,
    corrections: Annotated[
        str | None,
        typer.Option(metavar="FILE.jsonl", help="Where corrections are kept.  [default: beside the rules]"),
    ] = None,
    port: Annotated[int | None, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free port.")] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
    reading: InputOptions,
    mapping: LabelOptions,
) -> None:
    """Write, try, correct and learn rules in the browser."""
    from rulener.workbench.server import listen, serve  # first, as it says which extra is missing  # isort: skip
    from rulener.parallel.jobs import pickled_with_code
    from rulener.workbench.api import Workbench
    from rulener.workbench.collection import DocumentCollection
    from rulener.workbench.corrections import Corrections
    from rulener.workbench.drafts import LoadOptions
    from rulener.workbench.rule_files import STARTER, RuleFiles, corrections_file, first_file, is_learned
    from rulener.workbench.uploads import readers_warnings

    if corrections and not corrections.lower().endswith(".jsonl"):
        raise RulenerError(f"--corrections takes a name that ends in .jsonl, not {corrections}")
    rule_files = RuleFiles(*first_file(rules.rules or []))
    is_new = not rule_files.open(rule_files.first)["exists"]
    lists = {name: list_entries(file) for name, file in rules.list_files.items()}
    labels = tuple(rules.given_labels or ())
    functions = pickled_with_code(rules.functions) if rules.functions else b""
    options = LoadOptions(lists or None, labels, rules.day, rules.hard_lines, rules.model, rules.threshold, functions)
    kept = Corrections(os.path.realpath(corrections or corrections_file(rule_files.first)))
    corpus = (reading if files else InputOptions()).corpus(files or [str(STARTER / "sample.jsonl")], gold=True)
    # A folder of text may hold what the workbench wrote.
    others = (file for file in corpus.files if os.path.realpath(file) != kept.path)
    corpus.files = [file for file in others if not is_learned(rule_files.first, file)]
    mapped = mapping.chosen
    with listen(port) as listener:
        with readers_warnings() as warnings, progress(corpus, corpus) as read:
            collection = DocumentCollection(read, kept, mapped)
        for warning in warnings:
            complain("warning", warning)
        workbench = Workbench(rule_files, collection, options, reading.read_options(gold=True), warnings)

        def announce(address: str) -> None:
            name = "a new file, " * is_new + os.path.basename(rule_files.first)
            print(safe(f"Rules: {name}. Text: {counted(len(collection.documents), 'document')}."))
            print("The workbench is at this address, until you press Ctrl-C:")
            print(address, flush=True)
            if not no_browser:
                threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

        serve(workbench, listener, announce)
