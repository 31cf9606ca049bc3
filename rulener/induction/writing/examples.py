"""An example for each rule, and keeping the seed's own examples true."""

from collections.abc import Iterator
from itertools import islice, product

import numpy as np

from rulener.corpus.formats.inline import unmarked
from rulener.corpus.scoring import spans_of
from rulener.corpus.writers import inline
from rulener.engine import Engine
from rulener.induction.evidence import CrossValidation
from rulener.induction.proposal import Proposal, ProposedRule
from rulener.inspection.examples import Outcome, run_examples
from rulener.language.ruleset import Rule
from rulener.matching import PhaseTrace
from rulener.text.forms import spaced

_TRIED = 12  # matches of a rule
_WIDTHS = (30, 80)  # characters on each side


def can_run_examples(engine: Engine) -> bool:
    return not engine.matcher.tested_pos or engine.model is not None


def with_example(rule: ProposedRule, engine: Engine, evidence: CrossValidation) -> ProposedRule:
    """A short stretch of the corpus that shows the rule at work. It has as few other entities as may be."""
    if rule.is_switch_off:
        return rule
    finds, is_right = evidence.finds_of(rule)
    rows = np.argsort(-is_right.round(1), kind="stable")[
        : np.sum(is_right.round(1) >= min(0.5, is_right.max(initial=0)))
    ]
    names = evidence.table.texts(finds.start[rows], finds.end[rows])
    row_of = dict(islice(dict(zip(names, rows.tolist(), strict=True)).items(), _TRIED))
    texts = [
        (name, text)
        for width in _WIDTHS
        for name, row in row_of.items()
        for text in _stretches(rule, evidence, int(finds.start[row]), int(finds.end[row]), width)
    ]
    texts += [(word, word) for word in rule.words[:_TRIED] if rule.is_name_list]
    known = evidence.finds.take(
        np.flatnonzero(np.array(evidence.table.labels)[evidence.finds.label] == rule.label)[:_TRIED]
    )
    others = [*row_of, *evidence.table.texts(known.start, known.end)]
    # The lists have the names of the corpus, and find them first. A name made of their words still reaches the rule.
    changed = (
        (new, text.replace(name, new)) for other, (name, text) in product(others, texts) for new in _like(name, other)
    )
    for tried, is_quoted in ((texts, True), (changed, False)):
        shown = (_marked(engine, text) for name, text in tried if _shows(engine, text, name, rule))
        if options := list(islice(filter(None, shown), _TRIED)):
            return rule.changed(example=min(options, key=lambda one: one.count("](")), is_quoted=is_quoted)
    return rule.changed(example=next(filter(None, (_marked(engine, text) for _, text in texts)), None))


def _like(name: str, other: str) -> list[str]:
    """With the first or the last word of another name. A first word alone, such as San, is seldom a name."""
    own, others = name.split(), other.split()
    with_last = " ".join([*own[:-1], others[-1]])
    return [" ".join([others[0], *own[1:]]), with_last] if own[1:] else [with_last]


def _stretches(rule: ProposedRule, evidence: CrossValidation, start: int, end: int, width: int) -> Iterator[str]:
    def stretch(start: int, end: int) -> str:
        excerpt = evidence.excerpt(start, end, width)
        return (excerpt.before.removeprefix("…") + excerpt.text + excerpt.after.removesuffix("…")).strip()

    if not rule.is_memory:
        yield stretch(start, end)
        return
    finds, table = evidence.finds, evidence.table
    others = finds.take((evidence.passage_at(finds.start) == evidence.passage_at(start)) & (finds.rule != rule.name))
    origins = (row for row, text in enumerate(table.texts(others.start, others.end)) if table.corpus[start:end] in text)
    for row in islice(origins, 2):
        yield f"{stretch(others.start[row], others.end[row])}\n\n{stretch(start, end)}"


def _shows(engine: Engine, text: str, name: str, rule: ProposedRule) -> bool:
    """Whether the rule finds this name in the text; or the veto stops something."""
    traces: list[PhaseTrace] = []
    entities = engine.analyse(text, traces=traces if rule.is_veto else None).entities
    culprits = (culprit for trace in traces for _, (_, culprit) in trace.losers if isinstance(culprit, Rule))
    return rule.name in [*(one.rule for one in entities if one.text == name), *(one.name for one in culprits)]


def _marked(engine: Engine, text: str) -> str | None:
    """The text as an example; None if it has anything that could be mistaken for a mark or would not show."""
    found = engine.analyse(text).entities
    plain, spans = unmarked(marked := inline(text, found))
    return marked if plain == text and set(spans) == spans_of(found) and text.replace("\n", "").isprintable() else None


def within_examples(proposal: Proposal, notes: list[str]) -> Proposal:
    """Without the rules, or the entries of their lists, that break one of the seed's examples."""
    while any(not one.pack for one in proposal.seed.rules.examples) and can_run_examples(engine := proposal.engine()):
        open_rules = {rule.name: rule for rule in proposal.rules if not rule.is_accepted}
        open_rules |= {name: rule for rule in open_rules.values() if rule.is_switch_off for name in rule.words}
        faults = (
            fault for outcome in run_examples(engine).failures for fault in _faults(engine, proposal.seed, outcome)
        )
        if not (fault := next((fault for fault in faults if fault[0] in open_rules), None)):
            break
        name, entries, reason = fault
        culprit = open_rules[name]
        unwanted = [word for word in culprit.words if word in entries and not culprit.is_in_budget]
        shorter = culprit.changed(words=[word for word in culprit.words if word not in unwanted])
        others = (rule for rule in proposal.rules if rule is not culprit or (unwanted and shorter.words))
        proposal = proposal.with_rules([shorter if rule is culprit else rule for rule in others])
        subject = f"Kept {name}" if culprit.is_switch_off else f"Left out {repr(unwanted[0]) if unwanted else name}"
        if (note := f"{subject}: {reason}.") not in notes:
            notes.append(note)
    return proposal


def _faults(engine: Engine, seed: Engine, outcome: Outcome) -> Iterator[tuple[str, set[str], str]]:
    """Each rule that spoils an example, the entries by which it does, and how."""
    place = f"the example at {outcome.example.place.file}:{outcome.example.place.line}"
    for entity in outcome.found:
        if (entity.start, entity.end, entity.label) not in outcome.wanted:
            entries = {spaced(entity.text), *(entry["name"] for entry in entity.entries)}
            yield entity.rule, entries, f"{place} does not mark [{entity.text}]({entity.label})"
    document, before = engine.analyse(outcome.text), seed.analyse(outcome.text).entities
    for start, end, label in sorted(set(outcome.wanted) - spans_of(outcome.found)):
        reason = f"{place} marks [{outcome.text[start:end]}]({label})"
        if veto := document.vetoed_by(*document.tokens_at(start, end), label):
            yield veto.name, {spaced(outcome.text[start:end])}, reason
        yield from ((one.rule, {one.rule}, reason) for one in before if (one.start, one.end) == (start, end))
