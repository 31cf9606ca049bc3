"""A slow matcher that follows the language reference line by line.

It shares only the parser and the interpreter of expressions with the engine.
"""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import cache
from itertools import combinations, pairwise

import regex

from rulener.language import syntax
from rulener.language.ruleset import Options

PLAIN = str.maketrans("’‘“”„\u2010\u2011", '\'\'"""--', "\u00ad\u200b\ufeff")


def compared(text):
    return unicodedata.normalize("NFC", text.translate(PLAIN))


def is_capital(text):
    return bool(text) and unicodedata.category(text[0]) in ("Lu", "Lt")


def is_small(text):
    return bool(text) and unicodedata.category(text[0]) == "Ll"


@dataclass
class Token:
    form: str
    start: int
    end: int
    glued: bool
    is_stop: bool = False


def tokenise(text):
    """The tokens of each paragraph."""
    paragraphs, runs, gap = [[]], [], " "
    for index, character in enumerate(text):
        plain = character.translate(PLAIN)
        if plain.isspace():
            gap += plain
        elif plain:
            is_mark = unicodedata.category(plain)[0] == "M"
            if not gap and (is_mark or (plain.isalnum() and runs[-1].form[0].isalnum())):
                runs[-1].form, runs[-1].end = runs[-1].form + plain, index + 1
            else:
                if len(re.findall("\r\n|\r|\n", gap)) > 1:
                    runs.append(None)
                runs.append(Token(plain, index, index + 1, not gap))
            gap = ""
    joins = set()
    for index, (left, mark, right) in enumerate(zip(runs, runs[1:], runs[2:], strict=False)):
        if (
            left
            and mark
            and right
            and mark.glued
            and right.glued
            and left.form[0].isalnum()
            and right.form[0].isalnum()
        ):
            a, b = left.form, right.form
            differ = (is_capital(a) and is_small(b)) or (is_small(a) and is_capital(b))
            if (mark.form in "-'" and not differ) or (mark.form in ".,:" and a[-1].isdecimal() and b[0].isdecimal()):
                joins |= {index + 1, index + 2}
    for index, run in enumerate(runs):
        if run is None:
            paragraphs.append([])
        elif index in joins:
            paragraphs[-1][-1].form, paragraphs[-1][-1].end = paragraphs[-1][-1].form + run.form, run.end
        else:
            paragraphs[-1].append(run)
    for token in (token for paragraph in paragraphs for token in paragraph):
        token.form = compared(token.form)
    return [paragraph for paragraph in paragraphs if paragraph]


def written(tokens):
    return "".join(("" if token.glued else " ") + token.form for token in tokens).strip()


def fold(text, options):
    text = " ".join(compared(text).split())
    text = unicodedata.normalize("NFD", text.casefold() if options.ignore_case else text)
    kept = (c for c in text if not (options.ignore_accents and unicodedata.category(c)[0] == "M"))
    return unicodedata.normalize("NFC", "".join(kept))


def tight(text):
    return regex.sub(r" ?([^\p{L}\p{N}\p{M} ]) ?", r"\1", text)


def slips(text, entry):
    """Whether one letter of one word differs."""
    words, wanted = (regex.findall(r"[\p{L}\p{N}\p{M}]+|\S", one) for one in (text, entry))
    different = [(a, b) for a, b in zip(words, wanted, strict=False) if a != b]
    if len(words) != len(wanted) or len(different) != 1:
        return False
    a, b = sorted(different[0], key=len)
    for i in range(len(b)):
        if b[i].isalpha() and b[:i] + b[i + 1 :] == a:
            return True
        is_other_letter = len(a) == len(b) and (a[i] + b[i]).isalpha() and a[i].casefold() != b[i].casefold()
        if is_other_letter and a[:i] + b[i] + a[i + 1 :] == b:
            return True
        if a != b and a[i : i + 2].isalpha() and a[:i] + a[i : i + 2][::-1] + a[i + 2 :] == b:
            return True
    return False


def without_endings(text, options):
    yield text
    for ending in options.suffixes:
        old, _, new = fold(ending, options).rpartition(">")
        if text.endswith(new) and (stem := text.removesuffix(new) + old) and not stem.endswith(" "):
            yield stem


def is_entry(tokens, entries, options):
    text = fold(written(tokens), options)
    starts = [len(prefix) for prefix in (fold(one, options) for one in options.prefixes) if text.startswith(prefix)]
    if options.any_prefix:
        starts += range(len(fold(tokens[0].form, options)))
    stems = [stem for n in {0, *starts} if text[n : n + 1].strip() for stem in without_endings(text[n:], options)]
    return any(
        tight(stem) == tight(fold(entry, options))
        or (options.fuzzy and len(entry) >= 6 and slips(stem, fold(entry, options)))
        for entry in entries
        for stem in stems
    )


def has_shape(form, shape):
    has_letter = any(c.isalpha() for c in form)
    return {
        "Cap": is_capital(form),
        "Lower": is_small(form),
        "Upper": any(map(is_capital, form)) and not any(map(is_small, form)),
        "Word": has_letter,
        "Number": bool(re.fullmatch(r"\d+([.,:]\d+)*", form)),
        "Punct": not any(c.isalnum() for c in form),
        "Any": True,
    }[shape]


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
    adds: bool = False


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


class Paragraph:
    def __init__(self, tokens, rules, text):
        self.tokens, self.rules, self.text, self.facts = tokens, rules, text, []
        self.found, self.vetoes, self.entries = [], [], {}
        self.starts, self.ends = set(), {len(tokens)}
        self.spans = [(i, j) for i in range(len(tokens)) for j in range(i + 1, len(tokens) + 1)]
        self.find_sentences()

    def text_of(self, first, after):
        return self.text[self.tokens[first].start : self.tokens[after - 1].end]

    def find_sentences(self):
        tokens = self.tokens
        lists = [self.rules.lists[name] for name in self.rules.abbreviations]
        hits = [(i, j) for i, j in self.spans if any(is_entry(tokens[i:j], one.names, one.options) for one in lists)]

        def is_mark(k):
            after_initial = tokens[k].glued and len(tokens[k - 1].form) == 1 and is_capital(tokens[k - 1].form)
            excused = after_initial or any(i <= k < j for i, j in hits)
            return tokens[k].form in "!?…" or (tokens[k].form == "." and not excused)

        firsts, k = [0], 0
        while k < len(tokens):
            end = k + 1
            if is_mark(k):
                while end < len(tokens) and tokens[end].glued and (is_mark(end) or tokens[end].form in "\"')]"):
                    end += 1
                following = next((token.form for token in tokens[end:] if token.form not in "\"'(["), "")
                if end == len(tokens) or (not tokens[end].glued and is_capital(following)):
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

    def spells(self, node, i, j):
        tokens = self.tokens[i:j]
        if isinstance(node, syntax.EntityRef):
            return any((f.first, f.after) == (i, j) and node.name in (f.label, "_") for f in self.found)
        if isinstance(node, syntax.Text):
            return is_entry(tokens, [node.value], Options(ignore_case=node.ignore_case))
        if isinstance(node, syntax.ListRef):
            return is_entry(tokens, self.entries[node.name], self.rules.lists[node.name].options)
        return bool(regex.fullmatch(node.source, written(tokens), regex.I if node.ignore_case else 0))

    def test(self, node, k):
        """Whether token k passes; whether it does by lying in a string, list or entity; and by lying in an entity."""
        if isinstance(node, syntax.Shape):
            return has_shape(self.tokens[k].form, node.name), False, False
        if isinstance(node, syntax.Expression) and not node.spans_tokens:
            return self.spells(node, k, k + 1), False, False
        if isinstance(node, syntax.Not):
            return not self.test(node.body, k)[0], False, False
        if isinstance(node, syntax.Group | syntax.OneToken):
            passes, named, entity = zip(*(self.test(child, k) for child in syntax.children(node)), strict=True)
            holds = any(passes) if isinstance(node, syntax.Choice) else all(passes)
            return holds, holds and any(named), holds and any(entity)
        within = any(self.spells(node, i, j) for i, j in self.spans if i <= k < j)
        return within, within, within and isinstance(node, syntax.EntityRef)

    def is_free(self, k, rule):
        return rule is None or not any(f.first <= k < f.after and f.rule.priority >= rule.priority for f in self.found)

    def ends_of(self, node, i, inside):
        """Where a test or phrase that starts at i can end, longest first."""
        if isinstance(node, syntax.Text | syntax.ListRef | syntax.EntityRef) or getattr(node, "spans_tokens", False):
            ends = [j for j in range(len(self.tokens), i, -1) if self.spells(node, i, j)]
            anywhere = isinstance(node, syntax.EntityRef)
            return [j for j in ends if anywhere or all(self.is_free(k, inside) for k in range(i, j))]
        if i == len(self.tokens):
            return []
        passes, named, entity = self.test(node, i)
        return (
            [i + 1] if passes and (named or not self.tokens[i].is_stop) and (entity or self.is_free(i, inside)) else []
        )

    def holds(self, node, i):
        if isinstance(node, syntax.Anchor):
            glued = i < len(self.tokens) and self.tokens[i].glued
            return {"^": i in self.starts, "$": i in self.ends, "~": glued}[node.name]
        if node.behind:
            return any(i in self.ways(((node.body, None),), k, None) for k in range(i + 1)) != node.negative
        return bool(self.ways(((node.body, None),), i, None)) != node.negative

    def _ways(self, todo, i, rule):
        """For each place where `todo` can end, the events of the most preferred way there."""
        if not todo:
            return {i: ()}
        (node, inside), rest = todo[0], todo[1:]

        def then(*steps, at=i):
            return self.ways((*((step, inside) for step in steps), *rest), at, rule)

        if isinstance(node, tuple) and node[0] == "progress":
            return then() if i > node[1] else {}
        if isinstance(node, tuple):
            return {end: ((*node, i), *events) for end, events in then().items()}
        if isinstance(node, syntax.Sequence):
            return then(*node.items)
        if isinstance(node, syntax.Part):
            return then(("open", node.name), node.body, ("close", node.name))
        if isinstance(node, syntax.Anchor | syntax.Look):
            return then() if self.holds(node, i) else {}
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
            options.append(self.ways((*steps, *rest), i, rule))
        else:
            options = [then(at=j) for j in self.ends_of(node, i, inside)]
            if options and (isinstance(node, syntax.EntityRef) or self.test(node, i)[2]):
                options = [{end: (("takes", None, i), *events) for end, events in one.items()} for one in options]
        return {end: events for option in reversed(options) for end, events in option.items()}

    def marked_by(self, events, rule):
        opened, parts, taken = [], {}, []
        for action, what, position in events:
            if action == "stands":
                after = next(f.after for f in self.found if f.first == position)
                steps = tuple((step, None) for step in (("open", what), what.body, ("close", what)))
                for found in self.marked_by(self.ways(steps, position, rule).get(after, ()), rule):
                    found.adds = True
                    yield found
            elif action == "takes":
                taken += [f for f in self.found if f.first == position]
            elif action == "open":
                opened.append(position)
                parts, taken = (parts, taken) if isinstance(what, str) else ({}, [])
            elif (first := opened.pop()) < position and isinstance(what, str):
                parts[what] = (min(first, parts.get(what, [first])[0]), position)
            elif first < position:
                yield Found(first, position, what.name, rule, dict(parts), getattr(what, "program", None), [*taken])

    def marks(self, rule):
        for start in range(len(self.tokens)):
            ways = self.ways(((rule.pattern, None),), start, rule)
            for end in sorted(ways, reverse=True):
                marks = list(self.marked_by(ways[end], rule))
                if not any(f.program and f.program.failed_condition(Names(self, f)) for f in marks):
                    for found in marks:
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
        self.entries, self.ways = entries, cache(self._ways)
        marks = [mark for rule in rules for mark in self.marks(rule)]
        self.add_facts([found for _, found in marks if found.rule.fact])
        for _, new in sorted(marks, key=lambda m: (m[1].rule.priority, -m[1].rule.order, -m[0])):
            if new.adds:
                next(old for old in self.found if old.first == new.first).values.update(new.values)
        marks = [mark for mark in marks if not (mark[1].adds or mark[1].rule.fact)]
        self.vetoes += [found for _, found in marks if found.rule.is_veto]
        marks.sort(key=lambda m: (-m[1].rule.priority, m[1].first - m[1].after, m[1].first, m[1].rule.order, m[0]))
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


def overlap(a, b):
    return a.first < b.after and b.first < a.after


def remembered(source, options, paragraphs):
    forms = {token.form for paragraph in paragraphs for token in paragraph.tokens}
    for paragraph in paragraphs:
        for found in paragraph.found:
            span = found.parts.get(source.part) if source.part else (found.first, found.after)
            if found.label != source.label or not span:
                continue
            tokens = paragraph.tokens[span[0] : span[1]]
            name = written(tokens)
            names = [name, name[0].upper() + name[1:]]
            words = [token.form for token in tokens if is_capital(token.form)] if source.partial else []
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
        for paragraph in paragraphs:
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
