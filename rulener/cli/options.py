"""Options that several commands share.

A command takes a whole group by naming its class, `def run(rules: RuleOptions, reading: InputOptions)`, so a field
added to a group here becomes an option of every such command.
"""

import inspect
import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, is_dataclass
from datetime import datetime
from functools import partial
from typing import Annotated, Any

import typer

from rulener.cli.terminal import complain, prompt_for_input
from rulener.corpus import Corpus, InputFormat, ReadOptions
from rulener.corpus.labels import LabelMap, labels_of
from rulener.corpus.output import refuse_to_overwrite
from rulener.engine import Engine
from rulener.errors import InputError, Place, RulenerError
from rulener.inspection.subject import given_lists
from rulener.language import limits
from rulener.language.list_files import entries_of_file, text_of_file
from rulener.language.resolve import Source
from rulener.language.ruleset import Functions, NameList
from rulener.lazy import cached_property
from rulener.loading import engine_for, source_of

Files = Annotated[
    list[str] | None,
    typer.Argument(metavar="FILES", help="Files and folders; standard input if there are none.", show_default=False),
]
RulesArgument = Annotated[
    str | None, typer.Argument(metavar="RULES", help="A .rules file or a pack; the same as -r.", show_default=False)
]
GivenLabels = Annotated[
    list[str] | None,
    typer.Option("--given-label", metavar="LABEL", help="A label of entities that an application passes in."),
]
GivenFunctions = Annotated[
    list[str] | None,
    typer.Option("--given-function", metavar="NAME", help="A function that an application passes in."),
]
FunctionFiles = Annotated[
    list[str] | None,
    typer.Option("--functions", metavar="FILE.py", help="Run this file, and let the rules call its functions."),
]


@dataclass(frozen=True)
class RuleOptions:
    rules: Annotated[
        list[str] | None,
        typer.Option("--rules", "-r", metavar="RULES", help="A .rules file, or a pack such as nl. Repeatable."),
    ] = None
    hard_lines: Annotated[bool, typer.Option("--hard-lines", help="Every line break ends a sentence.")] = False
    lists: Annotated[
        list[str] | None,
        typer.Option("--list", metavar="NAME=FILE", help="The entries of a `given` list, from a list file or table."),
    ] = None
    given_labels: GivenLabels = None
    model: Annotated[
        str | None,
        typer.Option("--model", metavar="FILE", help="A model from `rulener train`; it runs after the rules."),
    ] = None
    threshold: Annotated[
        float | None,
        typer.Option(metavar="0..1", help="The confidence that a model's entity needs.  [default: 0.4]"),
    ] = None
    today: Annotated[
        datetime | None,
        typer.Option(formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help="The day that `today` stands for in the rules."),
    ] = None
    function_files: FunctionFiles = None

    @cached_property
    def functions(self) -> Functions:
        if not self.function_files:
            return {}
        from rulener.cli.functions import functions_in

        return functions_in(self.function_files)

    @property
    def day(self) -> str | None:
        return self.today.date().isoformat() if self.today else None

    def name(self) -> str:
        return ", ".join(self.names())

    def names(self, argument: str | None = None) -> list[str]:
        """The rule sets that were named, with -r or as an argument."""
        names = [*(self.rules or []), *filter(None, [argument])]
        if not names and self.model:
            return [self.model]
        if not names:
            raise RulenerError("name the rules to use: -r FILE.rules, or a shipped pack such as -r nl")
        return names

    def source(self, names: list[str] | None = None, *, lists_are_optional: bool = False) -> Source:
        """The rules of -r, or other rules, with the lists of --list. An optional list that is not given is empty."""
        names = names or self.names()
        source = Source("") if names == [self.model] and not self.rules else source_of(names)
        source.today, source.functions = self.day, self.functions
        lists = {name: list_entries(file) for name, file in self.list_files.items()}
        if lists_are_optional and lists:
            lists = {name: [] for name in given_lists(source)} | lists
        source.lists = None if lists_are_optional and not lists else lists
        source.given_labels = tuple(self.given_labels or ())
        return source

    def load(self, source: Source | None = None) -> Engine:
        """The engine for -r, or for another source with the same options."""
        return engine_for(source or self.source(), self.hard_lines, self.model, self.threshold)

    def files(self, engine: Engine) -> list[str]:
        """The rule, list and model files behind an engine."""
        return [
            *engine.source.files.texts,
            *self.list_files.values(),
            *filter(None, [self.model, *(self.function_files or ())]),
        ]

    @property
    def list_files(self) -> dict[str, str]:
        files: dict[str, str] = {}
        for option in self.lists or []:
            name, _, file = option.partition("=")
            if not name or not file:
                raise RulenerError(f"--list takes NAME=FILE, such as --list customer=customers.csv, not {option!r}")
            if name in files:
                raise RulenerError(f"--list {name} is given twice")
            files[name] = file
        return files


def list_entries(file: str, column: str | None = None) -> list[str | dict[str, Any]]:
    """A list file's entries, as an application would pass them."""
    with open(file, "rb") as stream:
        data = stream.read(limits.LIST_FILE_BYTES + 1)
    if len(data) > limits.LIST_FILE_BYTES:
        raise InputError(f"a list file may have at most {limits.LIST_FILE_BYTES // 1_000_000} MB", file)
    found = NameList(file, Place(file, 1, 1), None)
    entries_of_file(text_of_file(data, file), file, column, found)
    if not any(found.columns):
        return [*found.names]
    return [{key: cell for key, cell in found.row(n).items() if key != "list"} for n in range(len(found.names))]


@dataclass(frozen=True)
class InputOptions:
    input_format: Annotated[
        InputFormat | None,
        typer.Option(case_sensitive=False, help="By default, each file's name or first lines tell."),
    ] = None
    text_field: Annotated[
        str, typer.Option(metavar="NAME", help="The column or field with the text; data.body is a nested field.")
    ] = "text"
    per_sentence: Annotated[
        bool, typer.Option("--per-sentence", help="Each sentence of a column corpus, or line of a text, is a document.")
    ] = False
    encoding: Annotated[
        str, typer.Option(metavar="NAME", help="For input that is not UTF-8, such as windows-1252.")
    ] = "utf-8"
    main_content: Annotated[
        bool, typer.Option("--main-content", help="Of a web page, read only the article and not the menus.")
    ] = False
    skip_unreadable: Annotated[
        bool, typer.Option("--skip-unreadable", help="Warn of a file that cannot be read, and go on to the next.")
    ] = False
    ocr_language: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Tesseract's language for scans, such as deu or deu+eng.  [default: eng]"),
    ] = None

    def read_options(self, *, gold: bool) -> ReadOptions:
        return ReadOptions(
            self.input_format,
            self.encoding,
            self.text_field,
            self.per_sentence,
            gold,
            self.main_content,
            self.skip_unreadable,
            self.ocr_language,
        )

    def corpus(self, paths: Sequence[str] | None, *, gold: bool = False) -> Corpus:
        if not paths:
            prompt_for_input()
        corpus = Corpus(paths or (), self.read_options(gold=gold))
        refuse_to_overwrite(sys.stdout, corpus.files)  # `tag . > out.jsonl` would read its own output without end
        return corpus


@dataclass(frozen=True)
class LabelOptions:
    label_map: Annotated[
        list[str] | None,
        typer.Option("--map", metavar="GOLD=OURS", help="Read a gold label as another; GOLD=O leaves it out."),
    ] = None

    @property
    def chosen(self) -> dict[str, str]:
        chosen = {}
        for pair in comma_separated(self.label_map):
            gold, _, ours = map(str.strip, pair.partition("="))
            if not gold or not re.fullmatch(r"\w[\w -]*", ours):
                raise RulenerError(f"--map takes GOLD=OURS, such as --map NORP=MISC, not {pair!r}")
            chosen[gold] = ours
        return chosen

    def apply(self, corpus: Corpus, engine: Engine) -> LabelMap:
        """From here on, the corpus gives its gold under the labels of the engine."""
        corpus.relabel = labels = LabelMap(labels_of(engine), self.chosen, partial(complain, "note"))
        return labels


def comma_separated(options: Sequence[str] | None) -> list[str]:
    """The values of an option that may be repeated, or have commas."""
    return [value for option in options or () for value in map(str.strip, option.split(",")) if value]


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """The command as typer wants it: each parameter that is a dataclass gives way to its fields."""
    groups: dict[str, Any] = {}
    parameters: list[inspect.Parameter] = []
    for name, parameter in inspect.signature(command, eval_str=True).parameters.items():
        if isinstance(parameter.annotation, type) and is_dataclass(parameter.annotation):
            groups[name] = parameter.annotation
            parameters += inspect.signature(parameter.annotation, eval_str=True).parameters.values()
        else:
            parameters.append(parameter)

    def run(**values: Any) -> None:
        built = {name: group(*map(values.pop, group.__match_args__)) for name, group in groups.items()}
        try:
            command(**values, **built)
        except BrokenPipeError:
            raise BrokenPipeError from None  # without its errno, or typer would report it as a failure

    signature = inspect.Signature([parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in parameters])
    run.__dict__["__signature__"] = signature
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    run.__doc__ = command.__doc__
    return run
