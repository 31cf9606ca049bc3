"""A learned rule in the rule language, under a name that says what it catches."""

from collections.abc import Sequence

from rulener.induction.conditions import Condition, Position, written_test
from rulener.induction.labelled.error_driven import Step
from rulener.induction.labelled.shapes import PartKind, ShapePart
from rulener.induction.rule_writer import INLINE, MARKS, PLACES, as_name

_POSITIONS = {"^": ("opening", "mid_sentence"), "$": ("closing", "not_closing"), "~": ("touching", "apart")}


def filler(step: Step, words: Sequence[str], name: str) -> str:
    """The test for the rule's words: a few stand in the pattern, and more in a list of the rule's name."""
    slot = step.choice.template.slot
    if slot is None or len(words) > INLINE:
        return f"@{name}"
    if slot.kind != "word":
        return f"/.*{words[0]}/" if len(words) == 1 else f"/.*({'|'.join(words)})/"  # letters only
    tests = [written_test(f"word={word}") for word in words]
    return tests[0] if len(tests) == 1 else f"({' | '.join(tests)})"


def pattern(step: Step, label: str, own: str) -> str:
    """`own` is the test for the rule's list: its words, or its memory."""
    (conditions, slot), parts = step.choice.template, step.pool.shape.parts
    at: dict[Position, list[Condition]] = {position: [] for position in Position}
    for condition in (*conditions, *([Condition(slot.position, own, step.choice.are_exceptions)] if slot else [])):
        at[condition.position].append(condition)
    edges = [(at[Position.FIRST], []), *[(at[Position.MIDDLE], [])] * (len(parts) == 3), ([], at[Position.LAST])]
    if len(parts) == 1:
        edges = [(at[Position.FIRST], at[Position.LAST])]
    body = [_around("=", at[Position.WHOLE])]
    body += [_part(part, first, last, own) for part, (first, last) in zip(parts, edges, strict=True)]
    before = _context(at[Position.SECOND_BEFORE], at[Position.BEFORE], "<")
    after = _context(at[Position.SECOND_AFTER], at[Position.AFTER], "")
    opening, closing = (" ".join(map(_position, at[position])) for position in (Position.OPENING, Position.CLOSING))
    return _joined(*before, opening, f"{label}({_joined(*body)})", closing, *reversed(after))


def _joined(*pieces: str) -> str:
    return " ".join(filter(None, pieces))


def _position(condition: Condition) -> str:
    return f"(?! {condition.feature})" if condition.is_negated else condition.feature


def _token(conditions: Sequence[Condition], base: str = "Any") -> str:
    if base == "Any" and len(conditions) == 1 and not conditions[0].is_negated:
        return conditions[0].feature
    tests = ["!" * one.is_negated + _bare(one.feature) for one in sorted(conditions, key=lambda one: one.is_negated)]
    return f"[{' & '.join([base] * (base != 'Any') + tests)}]" if tests else base


def _bare(test: str) -> str:
    return test[1:-1] if test[0] == "[" else test


def _around(look: str, conditions: Sequence[Condition]) -> str:
    return " ".join(f"(?{look.replace('=', '!') if one.is_negated else look} {one.feature})" for one in conditions)


def _part(part: ShapePart, first: list[Condition], last: list[Condition], own: str) -> str:
    if part.kind is PartKind.TOKEN:
        return _token(first + last, part.pattern)
    written = own if part.kind is PartKind.SEEN else part.pattern
    if part.kind is PartKind.ENTITY:
        labelled = (one.feature for one in first + last if one.feature.startswith("[<") and not one.is_negated)
        written = _bare(said := min(labelled, default=written))
        first, last = ([one for one in edge if one.feature != said] for edge in (first, last))
    return _joined(_around("=", first), written, _around("<=", last))


def _context(far: list[Condition], near: list[Condition], side: str) -> list[str]:
    """From the outside in. What must be there is written as context, and what must not as a look-around."""
    if any(not one.is_negated for one in far):
        return [_token(far), _token(near)]
    is_needed = any(not one.is_negated for one in near)
    looks = []
    for one in far:
        tokens = [one.feature, *["Any"] * (not is_needed)]
        looks.append(f"(?{side}! {' '.join(tokens if side else reversed(tokens))})")
    return [*looks, _token(near) if is_needed else _around(f"{side}=", near)]


def telling_name(step: Step, label: str, words: Sequence[str], prefix: str) -> str:
    """What it does to which spans, and by what: `per_after_says_etc`, `disease_extended_left`."""
    (conditions, slot), parts = step.choice.template, step.pool.shape.parts
    kinds = [part.kind for part in parts]
    if PartKind.SEEN in kinds:
        return as_name([label, "in_part" if parts[0].pattern.endswith(" partial") else "again"])
    if kinds == [PartKind.ENTITY]:
        action = "relabelled"
    elif PartKind.JOINED in kinds or kinds.count(PartKind.ENTITY) == 2:
        action = "joined"
    elif PartKind.ENTITY in kinds:
        action = "extended_right" if kinds[0] is PartKind.ENTITY else "extended_left"
    else:
        action = ""
    reasons: list[str] = []
    action = "compound" if PartKind.HYPHEN in kinds else action
    if slot and not step.choice.are_exceptions:
        reasons += [PLACES[slot.position], MARKS.get(words[0], words[0]), "etc" * (len(words) > 1)]
    for position, test, is_negated in sorted(
        conditions, key=lambda one: (one.is_negated, one.position is Position.WHOLE)
    ):
        if reasons or (is_negated and position in PLACES):
            break
        if position in PLACES:
            known = step.pool.features.classes.get(test)
            word = MARKS.get(test[1:-1]) or (test[1:].removesuffix("i") if test[0] == '"' else "pattern")
            title = (known.title or test.lstrip("@").removeprefix(prefix)) if known else word
            reasons += [PLACES[position], "cue" if title.startswith(("before_", "after_")) else title]
        elif position is Position.WHOLE:
            reasons += ["short" if is_negated else "of_several_words"]
        else:
            reasons += [_POSITIONS[test][is_negated]]
    subject = action or ("" if reasons else parts[0].pattern.removeprefix(prefix).removeprefix(f"{label.lower()}_"))
    return as_name([label, subject, *reasons, "with_exceptions" * step.choice.are_exceptions])
