"""The naive matcher's tokens, seams and list entries, as the language reference describes them."""

import re
import unicodedata
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import pairwise, product

import regex

PLAIN = str.maketrans("’‘“”„\u2010\u2011", '\'\'"""--', "\u00ad\u200b\ufeff") | {ord("ﬁ"): "fi"}
BREAK = re.compile("[-\u2010\u2011\u00ad][ \t]*(\r\n|[\r\n])[ \t]*")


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
    starts_line: bool = False
    is_break: bool = False  # the hyphen of a word that is broken at a line's end
    runs: list = field(default_factory=list)
    at_seam: bool = False
    is_joint: bool = False


def is_unspaced(character):
    return unicodedata.name(character, "").startswith(("CJK UNIFIED", "HIRAGANA", "THAI CHARACTER"))


def is_run(form):
    return form[0].isalnum() and not is_unspaced(form[0])


def break_at(text, index):
    found = BREAK.match(text, index)
    before = "".join(c for c in text[:index] if unicodedata.category(c)[0] != "M")
    return found if found and is_small(before[-1:]) and is_small(text[found.end() :]) else None


def runs_in(text):
    """Runs of letters and digits, and single other characters. None stands for a blank line."""
    runs, gap, skipped = [], "\n", 0
    for index, character in enumerate(text):
        plain = character.translate(PLAIN)
        if index < skipped:
            continue
        if broken := break_at(text, index):
            runs.append(Token("", index, index + 1, True, is_break=True))
            skipped = broken.end()
        elif plain.isspace():
            gap += plain
        elif plain:
            is_mark = unicodedata.category(plain[0])[0] == "M"
            if not gap and not runs[-1].is_break and (is_mark or (is_run(plain) and is_run(runs[-1].form))):
                runs[-1].form, runs[-1].end = runs[-1].form + plain, index + 1
            else:
                breaks = len(re.findall("\r\n|\r|\n", gap))
                runs += [None] * (breaks > 1)
                runs.append(Token(plain, index, index + 1, not gap, starts_line=breaks > 0))
            gap = ""
    return runs


def joins(runs, index):
    """Whether the mark at `index` joins its neighbours into one token."""
    left, mark, right = runs[index - 1 : index + 2]
    if not (left and mark and right and mark.glued and right.glued):
        return False
    if mark.is_break:
        return True
    a, b, before = left.form, right.form, index - 1
    if not (a and b and is_run(a) and is_run(b)):
        return False
    while before > 1 and runs[before - 1] and runs[before - 1].is_break:
        a = runs[before := before - 2].form + a
    differ = (is_capital(a) and is_small(b)) or (is_small(a) and is_capital(b))
    return (mark.form in ("-", "'") and not differ) or (mark.form in ".,:" and a[-1].isdecimal() and b[0].isdecimal())


def tokenise(text):
    """The tokens of each paragraph."""
    runs, paragraphs = runs_in(text), [[]]
    joined = {index + n for index in range(1, len(runs) - 1) if joins(runs, index) for n in (0, 1)}
    for index, (dot, digits) in enumerate(pairwise(runs)):
        if dot and digits and dot.form == "." and digits.glued and digits.form[:1].isdecimal():
            joined |= set() if dot.glued and runs[index - 1].form[:1].isalnum() else {index + 1}
    for index, run in enumerate(runs):
        if run is None:
            paragraphs.append([])
            continue
        if index not in joined:
            paragraphs[-1].append(replace(run, form="", runs=[]))
        token = paragraphs[-1][-1]
        token.form, token.end, token.runs = compared(token.form + run.form), run.end, [*token.runs, run]
    return [paragraph for paragraph in paragraphs if paragraph]


def pieces(token, text):
    """A token cut at its seams. One that is broken at a soft hyphen stays whole."""
    if len(token.runs) == 1 and not is_run(token.form):
        return [token]
    if any(run.is_break and text[run.start] == "\u00ad" for run in token.runs):
        return [token]
    found, goes_on = [], False
    for run in token.runs:
        if run.is_break or run.form in ("-", "'"):
            found.append(replace(run, form=run.form or "-", is_joint=True))
            goes_on = False
            continue
        digits = regex.match(r"\d+(?=\p{L})", run.form)
        visible = [at for at in range(run.start, run.end) if text[at].translate(PLAIN)]
        head = replace(run, form=digits[0], end=visible[digits.end() - 1] + 1) if digits else replace(run)
        if goes_on:
            found[-1].form, found[-1].end = found[-1].form + head.form, head.end
        else:
            found.append(head)
        if digits:
            found.append(Token(run.form[digits.end() :], visible[digits.end()], run.end, True, is_joint=True))
        goes_on = True
    for number, piece in enumerate(found):
        piece.form, piece.at_seam = compared(piece.form), number > 0
    return found


def readings(tokens):
    """The text of some tokens, with and without each hyphen at which a word within them is broken."""
    parts = []
    for number, token in enumerate(tokens):
        parts.append([""] if token.glued else [" "])
        if token.is_break:
            parts.append(["", "-"] if 0 < number < len(tokens) - 1 else ["- "])
        else:
            parts += [["", "-"] if run.is_break else [run.form] for run in token.runs or [token]]
    return [compared("".join(choice)).strip() for choice in product(*parts)]


def written(tokens):
    return readings(tokens)[0]


@cache
def fold(text, options):
    text = " ".join(compared(text).split())
    text = re.sub("[İı]", "i", text).casefold() if options.ignore_case else text
    text = unicodedata.normalize("NFD", text)
    kept = (c for c in text if not (options.ignore_accents and unicodedata.category(c)[0] == "M"))
    return unicodedata.normalize("NFC", "".join(kept))


@cache
def tight(text):
    return regex.sub(r" ?([^\p{L}\p{N}\p{M} ]|\p{Han}) ?", r"\1", text)


@cache
def is_one_edit(text, entry):
    """Whether one letter of one word differs."""
    words, wanted = (regex.findall(r"(?V1)[[\p{L}\p{N}\p{M}]--\p{Han}]+|\S", one) for one in (text, entry))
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
    return any(spells_entry(text, tokens[0], entries, options) for text in readings(tokens))


def is_exact_entry(tokens, entries, options):
    return is_entry(tokens, entries, replace(options, fuzzy=False))


def spells_entry(text, token, entries, options):
    first = options.any_prefix and (token if token.at_seam else tokenise(text)[0][0]).form
    text = fold(text, options)
    starts = [len(prefix) for prefix in (fold(one, options) for one in options.prefixes) if text.startswith(prefix)]
    if options.any_prefix:
        starts += range(len(fold(first, options)))
    stems = [stem for n in {0, *starts} if text[n : n + 1].strip() for stem in without_endings(text[n:], options)]
    return any(
        tight(stem) == tight(fold(entry, options))
        or (options.fuzzy and len(entry) >= 6 and is_one_edit(stem, fold(entry, options)))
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
        "Number": bool(re.fullmatch(r"\.?\d+([.,:]\d+)*", form)),
        "Punct": not any(c.isalnum() for c in form),
        "Any": True,
    }[shape]
