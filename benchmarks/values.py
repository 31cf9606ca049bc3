"""What values and conditions cost, against the same rules without them."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import rulener
from benchmarks.setting import Row, Tagger, cue_words, places, rate, speeds, texts

CASES = {
    "values on every entity": (False, False),
    "values on every entity, all of them read": (False, True),
    "values and a condition on every entity": (True, False),
}


def _tagger(cues: list[str], has_values: bool, has_condition: bool = False, reads: bool = False) -> Tagger:
    def clauses(values: str) -> str:
        return f"; {values}" * has_values + ", if length(text) > 0" * has_condition

    rules = [
        "list place = given",
        f"rule place: LOC(p:@place{clauses('id = p.id')})",
        f"rule amount: AMOUNT(n:Number{clauses('cents = number(n) * 100')})",
        *(f'rule cue_{n}: "{cue}" ORG(o:Cap{{1,3}}{clauses("key = lower(o)")})' for n, cue in enumerate(cues)),
    ]
    rows = [{"name": name, "id": number} for number, name in enumerate(places())]
    tag = rulener.compile("\n".join(rules), lists={"place": rows}).tag
    return (lambda text: [entity.values for entity in tag(text)]) if reads else tag


def value_rows(data: Path, runs: int) -> Iterator[Row]:
    corpus = texts(data, "nl")
    cues = cue_words(corpus, 200)
    makers = {what: partial(_tagger, cues, True, *case) for what, case in CASES.items()}
    speed = speeds({"plain": partial(_tagger, cues, False), **makers}, corpus, runs)
    plain = speed.pop("plain")
    for what, ours in speed.items():
        yield Row(what, rate(ours), rate(plain), plain / ours)
