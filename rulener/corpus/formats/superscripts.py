"""Raised text: a footnote's mark is set apart from its word, while the ending of `1st` or `Mme` stays attached."""

import re

# Noncharacters, which a reader puts around raised text.
START, END = "\ufdd0", "\ufdd1"
_RAISED = re.compile(f"{START}([^{START}{END}]*+){END}")


def set_apart(text: str) -> str:
    if START not in text:
        return text
    return _RAISED.sub(_spaced, text.replace(END + START, "")).replace(START, "").replace(END, "")


def _spaced(raised: re.Match[str]) -> str:
    before, after = (
        raised.string[max(0, raised.start() - 3) : raised.start()],
        raised.string[raised.end() : raised.end() + 1],
    )
    follows_a_word = len(before) == 3 and before.isalpha() and before[-1].islower()
    if not raised[1] or (raised[1].isalpha() and before[-1:].isalnum() and not follows_a_word):
        return raised[1]
    return " " * before[-1:].isalnum() + raised[1] + " " * after.isalnum()
