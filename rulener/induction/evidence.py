"""What each proposed rule adds to the corpus, and an example of it that passes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from rulener.corpus.mistakes import Excerpt
from rulener.corpus.scoring import spans_of
from rulener.corpus.writers import inline
from rulener.engine import Engine
from rulener.induction.instances import Array, Instances
from rulener.induction.proposal import Match, ProposedRule, Stage
from rulener.induction.texts import CorpusText
from rulener.inspection.examples import unmarked
from rulener.language.ruleset import Rule
from rulener.matching import PhaseTrace

SHOWN = 25  # matches of a rule
_TRIED = 8  # matches, for an example
_WIDTHS = (30, 60, 300)


def rows_of(instances: Instances, rule: ProposedRule) -> Array:
    numbers = [number for number, own in enumerate(instances.rules) if own and own.name == rule.name]
    return np.flatnonzero(instances.rule == numbers[0]) if numbers else np.zeros(0, int)


def with_evidence(
    rule: ProposedRule, instances: Instances, soft_labels: Array, texts: Sequence[CorpusText]
) -> ProposedRule:
    """`soft_labels` says for each row how likely its label is right. The matches are a fair sample of the names."""
    rows = rows_of(instances, rule)
    distinct = rows[np.sort(np.unique(instances.name[rows], return_index=True)[1])]
    shown = distinct[np.random.RandomState(0).permutation(len(distinct))[:SHOWN]]
    matches = [Match(_excerpt(instances, texts, row, 60), float(soft_labels[row])) for row in shown]
    return replace(rule, support=len(rows), names=len(distinct), matches=matches)


def _excerpt(instances: Instances, texts: Sequence[CorpusText], row: int, width: int) -> Excerpt:
    return Excerpt.of(texts[instances.text[row]].text, int(instances.start[row]), int(instances.end[row]), width)


def example_text(
    rule: ProposedRule, engine: Engine, instances: Instances, soft_labels: Array, texts: Sequence[CorpusText]
) -> str:
    """A short stretch of the corpus in which the rule, on its own, finds a name that is likely right."""
    rows = rows_of(instances, rule)
    likeliest = rows[np.argsort(-soft_labels[rows].round(1), kind="stable")[:_TRIED]]
    for width in _WIDTHS:
        options = []
        for row in likeliest:
            for text in _stretches(rule, instances, texts, row, width):
                if marked(engine, text) and shows(engine, text, rule):
                    options.append((-soft_labels[row].round(1), len(engine.analyse(text).entities), text))
                    break
        if options:
            return min(options, key=lambda option: option[:2])[2]
    return rule.words[0] if rule.stage is Stage.NAMES and rule.words else ""


def shows(engine: Engine, text: str, rule: ProposedRule) -> bool:
    """Whether the rule makes an entity in this text; or the veto stops one."""
    traces: list[PhaseTrace] = []
    entities = engine.analyse(text, traces=traces if rule.is_veto else None).entities
    culprits = (culprit for trace in traces for _, (_, culprit) in trace.losers)
    return rule.name in [*(one.rule for one in entities), *(one.name for one in culprits if isinstance(one, Rule))]


def _stretches(
    rule: ProposedRule, instances: Instances, texts: Sequence[CorpusText], row: int, width: int
) -> Iterator[str]:
    def stretch(row: int) -> str:
        excerpt = _excerpt(instances, texts, row, width)
        return (excerpt.before.removeprefix("…") + excerpt.text + excerpt.after.removesuffix("…")).strip()

    if not rule.is_memory:
        yield stretch(row)
        return
    words = set(instances.names[instances.name[row]].split())
    first, after = np.searchsorted(instances.text, [instances.text[row], instances.text[row] + 1])
    others = (other for other in range(first, after) if instances.label[other] == instances.label[row])
    origins = [other for other in others if instances.rule[other] != instances.rule[row]]
    for other in [other for other in origins if words <= set(instances.names[instances.name[other]].split())][:3]:
        yield f"{stretch(other)}\n\n{stretch(row)}"


def marked(engine: Engine, text: str) -> str | None:
    """The text as an example; None if it has anything that could be mistaken for a mark or would not show."""
    found = engine.analyse(text).entities
    example = inline(text, found)
    plain, spans = unmarked(example)
    return example if plain == text and set(spans) == spans_of(found) and text.replace("\n", "").isprintable() else None
