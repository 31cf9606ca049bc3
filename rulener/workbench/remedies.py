"""The changes to the rules that take one click. Each lists its ways, the gentlest first, for `first_that_works`."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count, takewhile

from rulener.corpus import Span
from rulener.corpus.formats.inline import unmarked
from rulener.corpus.scoring import spans_of
from rulener.corpus.writers import inline
from rulener.engine import Engine
from rulener.entity import Entity
from rulener.errors import RuleError, RulenerError
from rulener.language import syntax
from rulener.language.imports import MAIN_PHASE
from rulener.language.syntax import quote
from rulener.workbench.edits import RuleEditor
from rulener.workbench.losses import ALWAYS, marks_entities
from rulener.workbench.passages import passage_around

_NEVER, _HERE, _NOT_HERE = "never_marked", "here", "not_here"
_ALWAYS_COMMENT = "These names get their label after the other rules have run, so that longer names stay whole."
_WORDS_OF_EXAMPLE = 25  # on each side
_WORDS_OF_CONTEXT = 3  # on each side; enough to tell most mentions of a name apart


class Remedies:
    """For one span of a text, under the rules of an engine."""

    def __init__(self, engine: Engine, text: str, span: Span) -> None:
        self._engine, self._text, self._span = engine, text, span
        self._name = " ".join(text[span.start : span.end].split())

    def first_that_works(self, ways: Iterable[RuleEditor], load: Callable[[dict[str, str]], Engine]) -> dict[str, str]:
        """The changed files. Afterwards the span has its label or, if it has none, is no entity."""
        for editor in ways:
            try:
                there = self._there(load(editor.changed))
            except RuleError:
                continue
            within = {one for one in spans_of(there) if self._span.start <= one.start and one.end <= self._span.end}
            if self._span in within if self._span.label else not within:
                return editor.changed
        raise RulenerError("no simple change to the rules does that; the reasons below say what is in the way")

    def always(self) -> Iterator[RuleEditor]:
        """Labels the name wherever it is no part of a longer one. If it is here, a rule for this context does it."""
        label, name = self._span.label, f"{ALWAYS}_{self._span.label.lower()}"
        own = (rule for rule in self._engine.rules.rules.values() if rule.pack is None)
        priority = 1 + max([0, *(rule.priority for rule in own if not re.match(f"({ALWAYS}|{_HERE})_", rule.name))])
        editor = self._without_earlier_choice()
        if any(editor.named(syntax.ListStatement, name)):
            editor.add_entry(name, self._name)
        else:
            rule = f"rule {name} priority {priority}: {label}(@{name})"
            self._add_after_the_entities(editor, f"list {name} = [{quote(self._name)}]\n{rule}")
        yield editor
        for veto in self._in_context(editor, _NOT_HERE):
            editor.remove(veto)
        yield editor
        editor.append_in_phase(MAIN_PHASE, f"rule {_free(editor, _HERE)} priority {priority}: {self._pattern(label)}")
        yield editor

    def never(self) -> Iterator[RuleEditor]:
        editor = self._without_earlier_choice()
        if any(editor.named(syntax.ListStatement, _NEVER)):
            editor.add_entry(_NEVER, self._name)
        else:
            editor.append_in_phase(MAIN_PHASE, f"list {_NEVER} = [{quote(self._name)}]\nveto {_NEVER}: _(@{_NEVER})")
        yield editor

    def not_here(self) -> Iterator[RuleEditor]:
        editor = RuleEditor(self._engine.source)
        editor.append_in_phase(MAIN_PHASE, f"veto {_free(editor, _NOT_HERE)}: {self._pattern(syntax.ANY_LABEL)}")
        yield editor

    def winning(self, name: str) -> Iterator[RuleEditor]:
        """Gives a rule a priority above its rivals', or lets it run before them, or both."""
        rules = self._engine.rules.rules
        rivals = [rules[one.rule] for one in self._there(self._engine) if one.rule in rules]
        priority = 1 + max([0, *(rival.priority for rival in rivals if rival.pack is None)])
        for is_raised, is_moved in (True, False), (False, True), (True, True):
            editor = RuleEditor(self._engine.source)
            for rule in editor.named(syntax.RuleStatement, re.escape(name)) if is_raised else ():
                editor.set_priority(rule, max(priority, rule.priority))
            for rule in editor.named(syntax.RuleStatement, re.escape(name)) if is_moved else ():
                editor.move_to_phase(rule, MAIN_PHASE)
            yield editor

    def example(self) -> str:
        """The span's sentence as an `example`, with what the rules find around it."""
        start, end = self._around(_WORDS_OF_EXAMPLE)
        sentence, own = self._text[start:end], Span(self._span.start - start, self._span.end - start, self._span.label)
        others = (one for one in spans_of(self._engine.tag(sentence)) if one.end <= own.start or own.end <= one.start)
        spans = sorted([*others, own] if own.label else others)
        marked = inline(sentence, spans)
        if unmarked(marked) != (sentence, spans):
            raise RulenerError("this sentence has brackets that an example would read as marks; write a shorter one")
        return f"example {quote(marked)}"

    def _there(self, engine: Engine) -> Sequence[Entity]:
        return [one for one in engine.tag(self._text) if one.start < self._span.end and self._span.start < one.end]

    def _without_earlier_choice(self) -> RuleEditor:
        """A list that is left empty goes, with its rule."""
        editor = RuleEditor(self._engine.source)
        for node in reversed([*editor.named(syntax.ListStatement, rf"{ALWAYS}_\w+|{_NEVER}")]):
            listed = node.sources[0]
            if node.operator != "=" or not isinstance(listed, syntax.Inline) or self._name not in listed.entries:
                continue
            uses = sum(one.name == node.name for one in self._engine.rules.references)
            rules = [*editor.named(syntax.RuleStatement, node.name)]
            if len(listed.entries) == len(node.sources) == len(rules) == uses == 1:
                editor.remove(rules[0])
                editor.remove(next(editor.named(syntax.ListStatement, node.name)))
            else:
                editor.remove_entry(listed, self._name)
        for rule in self._in_context(editor, _HERE):
            editor.remove(rule)
        return editor

    def _in_context(self, editor: RuleEditor, stem: str) -> Iterator[syntax.RuleStatement]:
        """The rules that `_pattern` made for this name, the last first."""
        for rule in reversed([*editor.named(syntax.RuleStatement, rf"{stem}_\d+")]):
            marked = (node.body for node in syntax.walk(rule.pattern) if isinstance(node, syntax.Label))
            if any(isinstance(body, syntax.Text) and body.value == self._name for body in marked):
                yield rule

    def _add_after_the_entities(self, editor: RuleEditor, lines: str) -> None:
        """In a phase after the last that marks entities, and before those that only link them."""
        phases = self._engine.rules.phases
        linking = [*takewhile(lambda name: not any(map(marks_entities, phases[name])), reversed(phases))]
        if existing := next(editor.named(syntax.PhaseStatement, ALWAYS), None):
            end = editor.extent(existing)[1]
            editor.substitute(existing.place.file, end, end, f"\n{lines}")
        elif (later := next(editor.named(syntax.PhaseStatement, "|".join(linking)), None)) and phases[later.name]:
            above = editor.text(later.place.file)[: editor.extent(later)[0]]
            start = len(re.sub(r"(?m)(^#.*\n)+\Z", "", above))  # Its comment stays with it.
            editor.substitute(later.place.file, start, start, f"# {_ALWAYS_COMMENT}\nphase {ALWAYS}\n{lines}\n\n")
        else:
            editor.append_in_phase(ALWAYS, lines, _ALWAYS_COMMENT)

    def _pattern(self, label: str) -> str:
        """The name between the words that stand beside it here."""
        start, end = self._around(_WORDS_OF_CONTEXT)
        before, after = self._text[start : self._span.start].split(), self._text[self._span.end : end].split()
        sides = [quote(" ".join(words)) if words else edge for words, edge in ((before, "^"), (after, "$"))]
        return f"{sides[0]} {label}({quote(self._name)}) {sides[1]}"

    def _around(self, most_words: int) -> tuple[int, int]:
        """The span and the words beside it, within its sentence."""
        shift, end = passage_around(self._text, self._span.start, self._span.end)
        sentences = self._engine.analyse(self._text[shift:end], with_sentences=True).sentences()
        start, end = self._span.start - shift, self._span.end - shift
        words = [word for one in sentences if one and one[0][0] < end and start < one[-1][1] for word in one]
        before = [left for left, _ in words if left < start][-most_words:]
        after = [right for _, right in words if right > end][:most_words]
        return min([start, *before]) + shift, max([end, *after]) + shift


def _free(editor: RuleEditor, stem: str) -> str:
    taken = {rule.name for rule in editor.named(syntax.RuleStatement, rf"{stem}_\d+")}
    return next(name for number in count(1) if (name := f"{stem}_{number}") not in taken)
