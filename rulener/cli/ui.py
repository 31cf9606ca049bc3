"""`rulener ui`"""

import os
import threading
import webbrowser
from contextlib import suppress
from dataclasses import replace
from typing import Annotated

import typer

from rulener.cli.options import InputOptions, LabelOptions, RuleOptions, list_entries
from rulener.cli.progress import progress
from rulener.cli.terminal import counted, safe
from rulener.corpus import Document
from rulener.errors import RuleError, RulenerError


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
    from rulener.workbench.api import Workbench
    from rulener.workbench.collection import DocumentCollection
    from rulener.workbench.corrections import Corrections
    from rulener.workbench.drafts import LoadOptions
    from rulener.workbench.rule_files import STARTER, RuleFiles, corrections_file, first_file, is_learned

    if corrections and not corrections.lower().endswith(".jsonl"):
        raise RulenerError(f"--corrections takes a name that ends in .jsonl, not {corrections}")
    rule_files = RuleFiles(*first_file(rules.rules or []))
    is_new = not rule_files.open(rule_files.first)["exists"]
    lists = {name: list_entries(file) for name, file in rules.list_files.items()}
    labels = tuple(rules.given_labels or ())
    options = LoadOptions(lists or None, labels, rules.day, rules.hard_lines, rules.model, rules.threshold)
    kept = Corrections(os.path.realpath(corrections or corrections_file(rule_files.first)))
    corpus = (reading if files else InputOptions()).corpus(files or [str(STARTER / "sample.jsonl")], gold=True)
    # A folder of text may hold what the workbench wrote.
    others = (file for file in corpus.files if os.path.realpath(file) != kept.path)
    corpus.files = [file for file in others if not is_learned(rule_files.first, file)]
    with listen(port) as listener:
        with progress(corpus, corpus) as read:
            documents: list[Document] = [replace(one, word_spans=None, pos=None) for one in read]
        if any(document.entities for document in documents):
            with suppress(RuleError):  # Rules that do not load are for the page to show.
                relabel = mapping.apply(corpus, options.load(options.source(rule_files.draft({}))))
                documents = list(map(relabel, documents))
        collection = DocumentCollection(documents, kept, reading.read_options(gold=True))

        def announce(address: str) -> None:
            name = "a new file, " * is_new + os.path.basename(rule_files.first)
            print(safe(f"Rules: {name}. Text: {counted(len(collection.documents), 'document')}."))
            print("The workbench is at this address, until you press Ctrl-C:")
            print(address, flush=True)
            if not no_browser:
                threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

        serve(Workbench(rule_files, collection, options), listener, announce)
