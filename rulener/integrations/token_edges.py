"""Where spaCy's English tokenizer cuts a text, said in the rule language, so that converted rules cut it there too."""

import regex

from rulener.language.syntax import quote

# What spaCy cuts off the end of a number.
UNITS = (
    *("km", "m", "dm", "cm", "mm", "ha", "µm", "nm", "yd", "in", "ft", "kg", "g", "mg", "µg", "t", "lb", "oz", "kmh"),
    *("mph", "hPa", "Pa", "mbar", "mb", "MB", "kb", "KB", "gb", "GB", "tb", "TB", "T", "G", "M", "K"),
)
_RUN = r"[\pL\pN\pM]++"
# A mark at which spaCy does not cut, with the character before it: a look-behind would slow all tagging.
_JOINT = (
    r"[\pL\pN\pM](?:[&@_#%$|\\;!?(\[]|[+*^](?=\pL)|\.(?!\p{Lu})|[\/:<>=](?=\d)|'(?![sS]\b))"
    r"|[\p{Lu}\d]\.|\pL[-+*^,–—](?=\d)|\d(?:,|[–—](?=\d))"
)
EMAIL = r"\w[\w.+-]*+@[\w-]+(?:\.[\w-]+)+"
URL = r"(?:https?:\/\/|www\.)[^ ]*[\w\/]"
JOINED = rf"(?:[@+]?(?>[\pL\pN\pM]*(?:{_JOINT}))+{_RUN}|[@+]{_RUN}|(?:\p{{Lu}}\.)+|{EMAIL}|{URL}|\.\.+|--+)"
"""A token of spaCy's that has punctuation in it."""
_ONE_TOKEN = regex.compile(rf"{_RUN}\.?|{JOINED}\.?|'[sS]|-{_RUN}|{_RUN}\++|.")

MARKS = f"list spacy_mark = [{', '.join(map(quote, ['-', *'.!?…', *UNITS]))}]"
EDGES = rf"""# The rest makes the rules above cut text as spaCy's English tokenizer does.
# spaCy cuts co-owner, 41-207 and 500mg, and keeps B-52, AT&T and desk@example.org whole.
list spacy_unit = [{", ".join(map(quote, UNITS))}]
let joined = /{JOINED}/t
let piece  = Any | "-" | "'" | @spacy_unit
let before = (piece ~)*
let after  = (~ piece)*
let letter_end = before /.*\pL/
let number = /\d.*/ after
let inside_token = (?<= [joined]) ~ (?= [joined])
  | (?<= letter_end) (?= ~ "-" ~ number) | (?<= letter_end ~ "-") (?= ~ number)
  | (?<= before [!Punct]) (?= ~ "'" ~ [Word & !"s"i] after) | (?<= before [!Punct] ~ "'") (?= ~ Word after)
let edge  = (?! inside_token)
let start = (?<= before) edge
let end   = edge (?= after)"""
TOKEN = rf"""{MARKS}
let token = [!/.*(?:-\pL|\d-\d|'[sS]$).*|[\d.,]+(?:{"|".join(UNITS)})/ | @spacy_mark]"""


def is_one_token(text: str) -> bool:
    return _ONE_TOKEN.fullmatch(text) is not None
