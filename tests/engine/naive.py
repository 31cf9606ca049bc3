"""A slow matcher that follows the language reference line by line.

It shares only the parser and the interpreter of expressions with the engine.
"""

from dataclasses import dataclass, field, replace
from functools import cache
from itertools import combinations, pairwise, product

import regex

from rulener.language import syntax
from rulener.language.ruleset import Options
from tests.engine.naive_text import (
    fold,
    has_shape,
    is_capital,
    is_entry,
    is_exact_entry,
    is_small,
    pieces,
    readings,
    tokenise,
    without_endings,
    written,
)

END = ("end",)


@dataclass(eq=False)
class Found:
    first: int
    after: int
    label: str
    rule: object
    parts: dict
    program: object = None
    taken: list = field(default_factory=list)
    values: dict = field(default_factory=dict)
    has_typo: bool = False
    adds: bool = False
    times: dict = field(default_factory=dict)  # each span of each part
    context: dict = field(default_factory=dict)  # the parts outside the label
    taken_outside: list = field(default_factory=list)


class Names:
    """What the names in an expression mean for a mark."""

    def __init__(self, paragraph, found):
        self.paragraph, self.found, self.values, self.today = paragraph, found, {}, None
        self.text = paragraph.text_of(found.first, found.after)

    def part(self, name):
        return self.paragraph.text_of(*self.found.parts[name]) if name in self.found.parts else None

    def field(self, part, name, _):
        first, after = self.found.parts.get(part, (0, 0))
        return next((f.values[name] for f in self.found.taken if first <= f.first < after and name in f.values), None)

    def outside(self):
        parts = {name: span for name, span in self.found.context.items() if span}
        return Names(self.paragraph, replace(self.found, parts=parts, taken=self.found.taken_outside))

    def context_part(self, name):
        return self.outside().part(name)

    def context_field(self, *names):
        return self.outside().field(*names)

    def previous(self, label, value):
        start = self.paragraph.tokens[self.found.first].start
        for end, other, text, values in reversed(self.paragraph.earlier):
            if end <= start and label in (other, "_"):
                return values.get(value) if value else text
        return None


class Paragraph:
    """`tokens` are pieces, and `wholes` has each token that has several by the first of them."""

    def __init__(self, unsplit, rules, text):
        self.tokens, self.wholes, self.rules, self.text, self.facts = [], {}, rules, text, []
        for token in unsplit:
            if len(parts := pieces(token, text)) > 1:
                self.wholes[len(self.tokens)] = len(self.tokens) + len(parts), token
            self.tokens += parts
        self.forms, size = {token.form for token in unsplit}, len(self.tokens)
        self.found, self.vetoes, self.entries = [], [], {}
        self.starts, self.ends = set(), {size}
        self.edges = {size, *(k for k in range(size) if not self.tokens[k].at_seam)}
        self.may_start, self.may_end = set(self.edges), set(self.edges)
        self.joints = {k for k in range(size) if self.tokens[k].is_joint}
        self.spans = [(i, j) for i in range(size) for j in range(i + 1, size + 1)]
        self.find_sentences()

    def units(self, i):
        """The ends of the whole token, and then of the piece, that start at i."""
        return [self.wholes[i][0], i + 1] if i in self.wholes else [i + 1]

    def extent(self, found):
        left, right = max(k for k in self.edges if k <= found.first), min(k for k in self.edges if k >= found.after)
        return sum(left <= k < right for k in self.edges), found.after - found.first - (right - left)

    def text_of(self, first, after):
        return self.text[self.tokens[first].start : self.tokens[after - 1].end]

    def find_sentences(self):
        tokens = self.tokens
        lists = [self.rules.lists[name] for name in self.rules.abbreviations]
        whole = [(i, j) for i, j in self.spans if {i, j} <= self.edges]
        hits = [(i, j) for i, j in whole if any(is_entry(tokens[i:j], one.names, one.options) for one in lists)]

        def is_mark(k):
            after_initial = (
                tokens[k].glued
                and k - 1 in self.edges
                and len(tokens[k - 1].form) == 1
                and is_capital(tokens[k - 1].form)
            )
            excused = after_initial or any(i <= k < j for i, j in hits)
            return tokens[k].form in "!?…。" or (tokens[k].form == "." and not excused)

        firsts, k = [0], 0
        while k < len(tokens):
            end = k + 1
            if is_mark(k):
                while end < len(tokens) and tokens[end].glued and (is_mark(end) or tokens[end].form in "\"')]"):
                    end += 1
                following = next((token.form for token in tokens[end:] if token.form not in "\"'(["), "")
                is_caseless = following[:1].isalpha() and not is_small(following) and tokens[k].form != "…"
                is_certain = end == len(tokens) or any(token.form == "。" for token in tokens[k:end])
                if is_certain or (not tokens[end].glued and (is_capital(following) or is_caseless)):
                    for token in tokens[k:end]:
                        token.is_stop = True
                    self.ends |= {k, end}
                    firsts.append(end)
            k = end
        for first in firsts:
            for k in range(first, len(tokens)):
                self.starts.add(k)
                if not has_shape(tokens[k].form, "Punct"):
                    break

    def _spells(self, node, i, j):
        tokens = self.tokens[i:j]
        if isinstance(node, syntax.EntityRef):
            return any((f.first, f.after) == (i, j) and node.name in (f.label, "_") for f in self.found)
        if isinstance(node, syntax.Text):
            return is_entry(tokens, [node.value], Options(ignore_case=node.ignore_case))
        if isinstance(node, syntax.ListRef):
            if i in self.wholes and j < self.wholes[i][0]:  # `prefixes any` does not span the pieces of a cut token.
                tokens = [replace(tokens[0], at_seam=True), *tokens[1:]]
            return is_entry(tokens, self.entries[node.name], self.rules.lists[node.name].options)
        if node.spans_tokens and (tokens[0].is_joint or (tokens[-1].is_joint and not tokens[-1].form[0].isalpha())):
            return False
        is_one_token = (i in self.wholes and self.wholes[i][0] == j) or j == i + 1
        texts = readings(tokens)[: 1 if is_one_token else None]
        return any(regex.fullmatch(node.source, text, regex.I if node.ignore_case else 0) for text in texts)

    def _test(self, node, k, end):
        """Whether a token or piece passes; whether it does by lying in a match or entity; in an entity; in an entry."""
        if isinstance(node, syntax.Shape):
            return has_shape(written(self.tokens[k:end]), node.name), False, False, False
        if isinstance(node, syntax.Expression) and not node.spans_tokens:
            return self.spells(node, k, end), False, False, False
        if isinstance(node, syntax.Not):
            return not self.test(node.body, k, end)[0], False, False, False
        if isinstance(node, syntax.Group | syntax.OneToken):
            passes, *how = zip(*(self.test(child, k, end) for child in syntax.children(node)), strict=True)
            holds = any(passes) if isinstance(node, syntax.Choice) else all(passes)
            return holds, *(holds and any(one) for one in how)
        is_entity, is_piece = isinstance(node, syntax.EntityRef), not {k, end} <= self.edges
        around = [(i, j) for i, j in self.spans if i <= k and end <= j]
        if not is_entity and (is_piece or not self.takes_pieces(node)):  # Only a match that cuts a token holds pieces.
            around = [run for run in around if ({*run} <= self.edges) != is_piece]
        within = any(self.spells(node, *run) for run in around)
        return within, within, within and is_entity, within and isinstance(node, syntax.Text | syntax.ListRef)

    def is_free(self, i, j, rule):
        return rule is None or not any(
            f.first < j and i < f.after and f.rule.priority >= rule.priority for f in self.found
        )

    def ends_of(self, node, i, inside):
        """Where a test or phrase that starts at i can end, longest first."""
        if isinstance(node, syntax.Text | syntax.ListRef | syntax.EntityRef) or getattr(node, "spans_tokens", False):
            ends = [j for j in range(len(self.tokens), i, -1) if self.spells(node, i, j)]
            return [j for j in ends if isinstance(node, syntax.EntityRef) or self.is_free(i, j, inside)]
        ends = []
        for end in self.units(i) if i < len(self.tokens) else ():
            passes, named, entity, spelled = self.test(node, i, end)
            may_take = (named or not self.tokens[i].is_stop) and (spelled or i not in self.joints)
            ends += [end] if passes and may_take and (entity or self.is_free(i, end, inside)) else []
        return ends

    def takes_pieces(self, node):
        if isinstance(node, syntax.ListRef):
            return self.rules.lists[node.name].options.pieces
        inner = [] if isinstance(node, syntax.Not) else list(map(self.takes_pieces, syntax.children(node)))
        return any(inner) and (isinstance(node, syntax.Both) or all(inner))

    def holds(self, node, i):
        if isinstance(node, syntax.Anchor):
            token = self.tokens[i] if i < len(self.tokens) else None
            line = token is None or token.starts_line
            lines = {"LineStart": line and token is not None, "LineEnd": line and i > 0}
            return ({"^": i in self.starts, "$": i in self.ends, "~": token and token.glued} | lines)[node.name]
        body = ((node.body, None),)
        if takes_no_token(node.body):
            return bool(self.ways(body, i, None)) != node.negative
        if node.behind:
            return any(i in self.ways(body, k, None, k not in self.may_start) for k in range(i + 1)) != node.negative
        return bool(self.ways((*body, END), i, None)) != node.negative

    def _ways(self, todo, i, rule, owes=False, is_excused=False):
        """For each place where `todo` can end, the events of the most preferred way there.

        A match that starts at a seam `owes` an account of the token's start; one that `is_excused` may end at a seam.
        """
        if not todo:
            return {} if owes else {i: ()}
        if todo[0] is END:
            return {i: ()} if not owes and (is_excused or i in self.may_end) else {}
        (node, inside), rest = todo[0], todo[1:]

        def then(*steps, at=i, owes=owes, is_excused=is_excused):
            return self.ways((*((step, inside) for step in steps), *rest), at, rule, owes, is_excused)

        if isinstance(node, tuple) and node[0] == "progress":
            return then() if i > node[1] else {}
        if isinstance(node, tuple):
            return {end: ((*node, i), *events) for end, events in then().items()}
        if isinstance(node, syntax.PartScope):
            return then(("enter", node.parts), *node.items, ("leave", node.parts))
        if isinstance(node, syntax.Sequence):
            return then(*node.items)
        if isinstance(node, syntax.Part):
            return then(("open", node.name), node.body, ("close", node.name))
        if isinstance(node, syntax.Anchor | syntax.Look):
            if not self.holds(node, i):
                return {}
            if isinstance(node, syntax.Anchor) or node.negative or takes_no_token(node.body):
                return then()
            return then(owes=False) if node.behind else then(is_excused=True)
        if isinstance(node, syntax.Gap):
            return then() or then(syntax.Shape(node.place, "Any"), node)
        if isinstance(node, syntax.Choice):
            options = [then(item) for item in node.items]
        elif isinstance(node, syntax.Repeat):
            fewer = syntax.Repeat(node.place, node.body, max(0, node.least - 1), node.most and node.most - 1)
            progress = [("progress", i)] if node.most is None and not node.least else []
            options = [then(node.body, *progress, fewer)] if node.most != 0 else []
            options += [] if node.least else [then()]
        elif isinstance(node, syntax.Label):
            as_context = rule.is_veto or rule.fact
            steps = [(step, None if as_context else rule) for step in (("open", node), node.body, ("close", node))]
            options = [] if as_context else [then(("stands", node), syntax.EntityRef(node.place, node.name))]
            if node.name == "_" and not as_context:
                brackets = self.ways(tuple((step, None) for step, _ in steps), i, rule)
                return options[0] if brackets else {}
            options.append(self.ways((*steps, *rest), i, rule, owes, is_excused))
        else:
            options, free = [], self.takes_pieces(node)
            for j in self.ends_of(node, i, inside) if free or not owes else ():
                notes = [("takes", None, i)] if isinstance(node, syntax.EntityRef) or self.test(node, i, j)[2] else []
                if isinstance(node, syntax.ListRef):
                    entries, listed = self.entries[node.name], self.rules.lists[node.name]
                    notes += [] if is_exact_entry(self.tokens[i:j], entries, listed.options) else [("typo", None, i)]
                after = then(at=j, owes=False, is_excused=free)
                options.append({end: (*notes, *events) for end, events in after.items()})
        return {end: events for option in reversed(options) for end, events in option.items()}

    def marked_by(self, events, rule):
        opened, times, taken, has_typo = [], {}, [], False
        times_outside, taken_outside, scopes, marks = times, taken, [], []
        for action, what, position in events:
            if action == "stands":
                after = next(f.after for f in self.found if f.first == position)
                steps = tuple((step, None) for step in (("open", what), what.body, ("close", what)))
                for found in self.marked_by(self.ways(steps, position, rule).get(after, ()), rule):
                    marks.append(replace(found, adds=True, taken_outside=taken_outside))
            elif action == "enter":
                scopes.append((position, len(marks)))
            elif action == "leave":
                first, number = scopes.pop()
                for found, name in product(marks[number:], what):
                    spans = [span for span in times_outside.get(name, ()) if span[0] >= first]
                    found.context.setdefault(name, spans and (min(spans)[0], spans[-1][1]))
            elif action == "takes":
                taken += [f for f in self.found if f.first == position]
            elif action == "typo":
                has_typo = True
            elif action == "open":
                opened.append(position)
                times, taken, has_typo = (times, taken, has_typo) if isinstance(what, str) else ({}, [], False)
            elif isinstance(what, str):
                if (first := opened.pop()) < position:
                    times.setdefault(what, []).append((first, position))
            else:
                if (first := opened.pop()) < position:
                    parts = {name: (min(spans)[0], spans[-1][1]) for name, spans in times.items()}
                    found = Found(first, position, what.name, rule, parts, getattr(what, "program", None), taken)
                    marks.append(replace(found, has_typo=has_typo, times=times, taken_outside=taken_outside))
                times, taken = times_outside, taken_outside
        return marks

    def one_for_each(self, fact):
        standing, taken = ([(f.first, f.after) for f in some] for some in (self.found, fact.taken))
        choices = {}
        for name, spans in fact.times.items():
            if name in fact.rule.series_parts:
                entities = [one for one in taken if any(i <= one[0] and one[1] <= j for i, j in spans)]
            else:
                entities = spans if set(spans) <= set(standing) and len(set(spans)) == len(spans) else taken
                entities = [one for one in entities if one in spans]
            if len(set(entities)) > 1:
                choices[name] = sorted(set(entities))
        names = sorted(choices, key=choices.get)
        for spans in product(*map(choices.get, names)):
            yield replace(fact, parts=fact.parts | dict(zip(names, spans, strict=True)))

    def marks(self, rule):
        for start in range(len(self.tokens)):
            ways = self.ways(((rule.pattern, None), END), start, rule, start not in self.may_start)
            for end in sorted(ways, reverse=True):
                marks = self.marked_by(ways[end], rule)
                marks = [one for fact in marks for one in self.one_for_each(fact)] if rule.fact else marks
                passing = [f for f in marks if not (f.program and f.program.failed_condition(Names(self, f)))]
                if len(passing) == len(marks) or (rule.fact and passing):
                    for found in passing:
                        found.values = found.program.evaluate(Names(self, found)) if found.program else {}
                        yield start, found
                    break

    def arguments(self, fact):
        return {name: f for name, span in fact.parts.items() for f in self.found if span == (f.first, f.after)}

    def add_facts(self, facts):
        for fact in facts:
            rivals = (f for f in facts if f is not fact and f.rule is fact.rule)
            around = (f for f in rivals if f.first <= fact.first and fact.after <= f.after)
            if not any(self.arguments(other) == self.arguments(fact) for other in around):
                self.facts.append((fact, self.arguments(fact)))

    def run(self, rules, entries):
        self.entries, self.ways, self.spells, self.test = entries, *map(cache, (self._ways, self._spells, self._test))
        marks = [mark for rule in rules for mark in self.marks(rule)]
        self.add_facts([found for _, found in marks if found.rule.fact])
        for _, new in sorted(marks, key=lambda m: (m[1].rule.priority, -m[1].rule.order, -m[0])):
            if new.adds:
                next(old for old in self.found if old.first == new.first).values.update(new.values)
        marks = [mark for mark in marks if not (mark[1].adds or mark[1].rule.fact)]
        self.vetoes += [found for _, found in marks if found.rule.is_veto]
        marks.sort(key=lambda m: (m[1].first, m[1].has_typo, m[1].rule.order, m[0]))
        marks.sort(key=lambda m: (m[1].rule.priority, self.extent(m[1])), reverse=True)
        accepted = []
        for _, new in marks:
            vetoed = any(
                v.first <= new.first and new.after <= v.after and v.label in (new.label, "_") for v in self.vetoes
            )
            splits = any(old.first < edge < old.after for old in self.found for edge in (new.first, new.after))
            if not (new.rule.is_veto or vetoed or splits or any(overlap(new, other) for other in accepted)):
                accepted.append(new)
        kept = [old for old in self.found if not any(overlap(old, new) for new in accepted)]
        self.found = sorted(kept + accepted, key=lambda found: found.first)
        for new in accepted:
            self.may_start.add(new.first)
            self.may_end.add(new.after)
            for first, (after, _) in self.wholes.items():
                self.joints -= set(
                    range(first, after) if first < new.first < after or first < new.after < after else ()
                )


def takes_no_token(node):
    if isinstance(node, syntax.Group):
        return all(map(takes_no_token, node.items))
    return isinstance(node, syntax.Anchor | syntax.Look)


def overlap(a, b):
    return a.first < b.after and b.first < a.after


def remembered(source, options, paragraphs):
    forms = {form for paragraph in paragraphs for form in paragraph.forms}
    for paragraph in paragraphs:
        for found in paragraph.found:
            span = found.parts.get(source.part) if source.part else (found.first, found.after)
            if found.label != source.label or not span:
                continue
            tokens = paragraph.tokens[span[0] : span[1]]
            name = written(tokens)
            names = [name, name[0].upper() + name[1:]]
            words = [token.form for token in tokenise(name)[0] if is_capital(token.form)] if source.partial else []
            if len(words) <= 6:
                picks = [pick for size in range(1, 7) for pick in combinations(words, size)]
            else:
                picks = [words[i:j] for i, j in combinations(range(len(words) + 1), 2)]
            parts = [" ".join(pick) for pick in picks if len(pick) > 1 or pick[0].lower() not in forms]
            for one in names + parts:
                whole, is_single = fold(one, options), one not in names and " " not in one
                for stem in without_endings(whole, options):
                    if (stem == whole or stem[-1] not in "-'") and not (is_single and stem.lower() in forms):
                        yield stem


def tag(rules, text):
    """Each entity as (start, end, label, rule, parts, values, children), and each fact with arguments for children."""
    paragraphs = [Paragraph(tokens, rules, text) for tokens in tokenise(text)]
    for phase in rules.phases.values():
        entries = {
            name: one.names + [seen for m in one.memories for seen in remembered(m.source, one.options, paragraphs)]
            for name, one in rules.lists.items()
        }
        earlier = [
            (p.tokens[f.after - 1].end, f.label, p.text_of(f.first, f.after), dict(f.values))
            for p in paragraphs
            for f in p.found
        ]
        for paragraph in paragraphs:
            paragraph.earlier = earlier
            paragraph.run(phase, entries)

    def summary(p, f, last):
        parts = {name: p.text_of(*span) for name, span in f.parts.items()}
        return p.tokens[f.first].start, p.tokens[f.after - 1].end, f.label, f.rule.name, parts, f.values, last

    entities = [
        summary(p, f, [p.text_of(c.first, c.after) for c in f.taken if (c.first, c.after) != (f.first, f.after)])
        for p in paragraphs
        for f in p.found
    ]
    facts = [
        summary(p, f, {name: p.text_of(one.first, one.after) for name, one in arguments.items()})
        for p in paragraphs
        for f, arguments in p.facts
    ]
    assert all(a[1] <= b[0] for a, b in pairwise(entities))
    return entities, sorted(facts, key=lambda fact: fact[:4])
