"""`rulener train`"""

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from rulener.cli.options import InputOptions, RuleOptions
from rulener.cli.stages import stages
from rulener.cli.terminal import counted, safe
from rulener.corpus import Corpus, Document, ReadOptions
from rulener.corpus.output import whole_path
from rulener.errors import RulenerError
from rulener.language.resolve import Source
from rulener.learn.learners import DEFAULT_SELECTION, Learner
from rulener.progress import Progress

if TYPE_CHECKING:
    from rulener.learn.training_set import TrainingSet


def run(
    files: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="CORPUS",
            help="Labelled files and folders, or raw text for the rules to tag; - is standard input.",
            show_default=False,
        ),
    ] = None,
    *,
    output: Annotated[str, typer.Option("--output", "-o", metavar="FILE.model", help="Write the model here.")],
    rules: RuleOptions,
    learner: Annotated[Learner, typer.Option(case_sensitive=False, help="The kind of model.")] = Learner.CRF,
    select: Annotated[
        int | None,
        typer.Option(
            min=1,
            metavar="N",
            help=f"For all but crf: keep the N best features by chi-squared.  [default: {DEFAULT_SELECTION}]",
        ),
    ] = None,
    pos: Annotated[
        list[str] | None,
        typer.Option("--pos", metavar="CORPUS", help="Also learn parts of speech, from a corpus that has them."),
    ] = None,
    ignore_labels: Annotated[
        bool, typer.Option("--ignore-labels", help="Learn from what the rules tag, even if the corpus has labels.")
    ] = False,
    reading: InputOptions,
) -> None:
    """Train a statistical model that runs after the rules, or without any."""
    from rulener.learn import training

    if rules.model or rules.threshold is not None:
        raise RulenerError("--model and --threshold are for using a model; name the one to train with -o")
    if select and learner is Learner.CRF:
        raise RulenerError("--select is for --learner tree, mlp, svm and vote; the CRF drops useless features itself")
    if os.path.exists(output) and not os.path.isfile(output):
        raise RulenerError(f"cannot write {output}: name a file, such as news.model")
    corpus = reading.corpus(files, gold=not ignore_labels) if files or not pos else None
    if corpus:
        training.require_extra(learner)
    tagged = Corpus(pos, ReadOptions(encoding=reading.encoding, gold=False)) if pos else None
    engine = rules.load(None if rules.rules or rules.lists else Source(""))
    inputs = [*(corpus.inputs if corpus else ()), *(tagged.inputs if tagged else ()), *rules.files(engine)]
    _refuse_to_replace_other_files(output)
    report = []
    with whole_path(output, inputs) as draft, stages() as show:
        counts = training.count_pos(engine, _shown(tagged, "Reading parts of speech", show)) if tagged else None
        if corpus:
            training_set = training.prepare(engine, _shown(corpus, "Reading the corpus", show), counts)
            fitted = training.fit(training_set, learner, select or DEFAULT_SELECTION, show)
            draft.write_bytes(training.assemble(training_set, learner, fitted, counts).to_bytes())
            report.append(_learned(training_set, learner))
            if training_set.unlabelled:
                report.append(
                    f"{counted(training_set.unlabelled, 'document')} without labels only added word statistics."
                )
        elif counts:
            draft.write_bytes(training.pos_model(counts).to_bytes())
        if counts:
            report.append(f"Learned the parts of speech of {counted(len(counts.tags), 'word')}.")
    print(safe("\n".join([*report, f"Wrote {output}; use it with --model."])))


def _refuse_to_replace_other_files(output: str) -> None:
    """`-o corpus/*.conll`, with the model's name forgotten, must not cost a file of the corpus."""
    if os.path.isfile(output) and os.path.getsize(output) and not output.lower().endswith(".model"):
        with open(output, "rb") as stream:
            if b"manifest.json" not in stream.read(64):
                raise RulenerError(f"{output} exists and is not a model; write to another file")


def _shown(corpus: Corpus, stage: str, show: Progress) -> Iterator[Document]:
    size = corpus.size
    for document in corpus:
        show(stage, corpus.bytes_read, size)
        yield document


def _learned(training_set: "TrainingSet", learner: Learner) -> str:
    names = counted(training_set.counts.total(), "name") + (" that the rules found" if training_set.from_rules else "")
    labels = ", ".join(f"{label} {count:,}" for label, count in training_set.counts.most_common())
    return f"Trained {learner.value} on {counted(len(training_set.examples), 'document')} with {names}: {labels}."
