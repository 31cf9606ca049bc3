"""`rulener train`"""

import os
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from rulener.cli.comparison import print_comparison
from rulener.cli.options import InputOptions, LabelOptions, RuleOptions
from rulener.cli.stages import stages
from rulener.cli.terminal import counted, safe
from rulener.corpus import Corpus, Document, ReadOptions
from rulener.corpus.output import whole_path
from rulener.corpus.suffixes import check_suffix
from rulener.errors import RulenerError
from rulener.language.resolve import Source
from rulener.learn.learners import DEFAULT_SELECTION, Learner
from rulener.progress import Progress

if TYPE_CHECKING:
    from rulener.learn.examples import TrainingCorpus
    from rulener.learn.validation import ModelChoice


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
    mapping: LabelOptions,
) -> None:
    """Train a statistical model, on top of rules or alone."""
    from rulener.learn import examples, fitting, training

    if rules.model or rules.threshold is not None:
        raise RulenerError("--model and --threshold are for using a model; name the one to train with -o")
    if select and learner is Learner.CRF:
        raise RulenerError("--select is for --learner tree, mlp, svm and vote; the CRF drops useless features itself")
    if os.path.exists(output) and not os.path.isfile(output):
        raise RulenerError(f"cannot write {output}: name a file, such as news.model")
    corpus = reading.corpus(files, gold=not ignore_labels) if files or not pos else None
    if corpus:
        training.require_extra()
    tagged = Corpus(pos, ReadOptions(encoding=reading.encoding, gold=False)) if pos else None
    engine = rules.load(None if rules.rules or rules.lists else Source(""))
    inputs = [*(corpus.inputs if corpus else ()), *(tagged.inputs if tagged else ()), *rules.files(engine)]
    _refuse_to_replace_other_files(output)
    check_suffix(output, "model")
    prepared = choice = None
    with whole_path(output, inputs) as draft, stages() as show:
        counts = training.count_pos(engine, _shown(tagged, "Reading parts of speech", show)) if tagged else None
        if corpus:
            mapping.apply(corpus, engine)
            prepared = examples.prepare(engine, _shown(corpus, "Reading the corpus", show), counts, show)
            model, choice = training.train_on(prepared, learner, select or DEFAULT_SELECTION, show)
            draft.write_bytes(model.to_bytes())
        elif counts:
            draft.write_bytes(fitting.pos_model(counts).to_bytes())
    if prepared:
        _print_corpus(prepared, learner)
        if not prepared.from_rules:
            _print_choice(choice, bool(engine.rules.labels))
    if counts:
        print(f"Learned the parts of speech of {counted(len(counts.tags), 'word')}.")
    print(safe(f"Wrote {output}; use it with --model."))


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


def _print_corpus(corpus: "TrainingCorpus", learner: Learner) -> None:
    counts = Counter(label for example in corpus.examples for _, _, label in example.names)
    names = counted(counts.total(), "name") + (" that the rules found" if corpus.from_rules else "")
    labels = ", ".join(f"{label} {count:,}" for label, count in counts.most_common())
    print(safe(f"Trained {learner.value} on {counted(corpus.documents, 'document')} with {names}: {labels}."))
    if corpus.unlabelled:
        print(f"{counted(len(corpus.unlabelled), 'document')} without labels only added word statistics and classes.")


def _print_choice(choice: "ModelChoice | None", has_rules: bool) -> None:
    if choice is None:
        print("There is too little text to hold any out, so the model was not scored.")
        return
    rules = {"the rules alone": choice.rules} if has_rules else {}
    if choice.model.gold:
        print_comparison({**rules, "a dictionary of the names": choice.dictionary, "the model": choice.model})
    for note in choice.notes:
        print(note)
    if choice.ignores_pack:
        print("The labels contradict the pack, so the model does not use what the pack finds.")
    if choice.biases.adds_nothing:
        source = "the names that it has seen" if choice.biases.dictionary else "what the rules find"
        print(f"Nothing that it learned scored better, so the model gives only {source}. Label more text.")
    elif choice.biases.rules:
        print("The model gives extra weight to what the pack finds.")
