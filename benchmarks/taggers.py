"""The same job for rulener and its peers: a list, and rules such as `"word" ORG(Cap{1,3})`."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import rulener

Spans = set[tuple[int, int, str]]

CLINICAL = """
list names = given ignore case
rule drug:      DRUG(@names)
rule dose:      DOSE(Number ("mg" | "ml" | "mcg"))
rule share:     SHARE(Number ("%" | "percent"))
rule doctor:    ("Dr" | "Prof") "."? PER(Cap+)
rule hospital:  ORG(Cap+ "Hospital")
rule diagnosis: "diagnosed with" PROBLEM(Word{1,3})
"""
RUSSIAN = """
list names = given ignore case
rule body:     ORG(@names)
rule distance: DISTANCE(Number ("км" | "м"))
rule share:    SHARE(Number ("%" | "процентов"))
rule doctor:   ("доктор" | "профессор") PER(Cap+)
rule region:   LOC(Cap+ "области")
rule named:    "под названием" TITLE(Word{1,3})
"""


def rule_file(cues: Sequence[str] = (), options: str = "", more: str = "") -> str:
    rules = [f'rule cue_{number}: "{cue}" ORG(Cap{{1,3}})' for number, cue in enumerate(cues)]
    return "\n".join([f"list place = given {options}", "rule place: LOC(@place)", *rules, more])


def with_rulener(places: Sequence[str], cues: Sequence[str] = (), options: str = "", more: str = "") -> rulener.Engine:
    return rulener.compile(rule_file(cues, options, more), lists={"place": places})


@cache
def _phrase_matcher(language: str, places: tuple[str, ...]) -> tuple[Any, Any, int]:
    """It is slow to make, so runs share it, and its vocabulary: to spaCy, the timed text's words are new only once."""
    import spacy
    from spacy.matcher import PhraseMatcher

    nlp = spacy.blank(language)
    phrases = PhraseMatcher(nlp.vocab)
    phrases.add("LOC", list(nlp.tokenizer.pipe(places)))
    return nlp, phrases, nlp.vocab.add_flag(lambda text: text[:1].isupper())


def with_spacy(language: str, places: tuple[str, ...], cues: Sequence[str] = ()) -> Callable[[str], list]:
    import spacy
    from spacy.matcher import Matcher
    from spacy.tokens import Span
    from spacy.util import filter_spans

    nlp, phrases, capital = _phrase_matcher(language, places)
    # The default cache is full after the list; a fresh, larger one is spaCy at its best.
    nlp.tokenizer = spacy.blank(language, vocab=nlp.vocab).tokenizer
    nlp.tokenizer.max_cache_size = 1_000_000
    matcher = Matcher(nlp.vocab, validate=False)
    for cue in cues:
        matcher.add("ORG", [[{"ORTH": cue}, {capital: True, "OP": "{1,3}"}]])

    def tag(text: str) -> list:
        document = nlp.make_doc(text)
        spans = phrases(document, as_spans=True)
        if cues:
            spans += [Span(document, start + 1, end, label) for label, start, end in matcher(document)]
        return filter_spans(spans)

    return tag


def with_flashtext(names: Sequence[str], ignore_case: bool = False) -> Callable[[str], list]:
    from flashtext import KeywordProcessor

    keywords = KeywordProcessor(case_sensitive=not ignore_case)
    keywords.add_keywords_from_list(list(names))
    return lambda text: keywords.extract_keywords(text, span_info=True)


def with_ahocorasick(places: Sequence[str]) -> Callable[[str], list]:
    """A bare scan in Rust, which knows nothing of words: the limit for a list."""
    from ahocorasick_rs import AhoCorasick, MatchKind

    return AhoCorasick(places, matchkind=MatchKind.LeftmostLongest).find_matches_as_indexes


def spans_of(found: list) -> Spans:
    """The output of any of these taggers, in one shape."""

    def span(one: object) -> tuple[int, int, str]:
        if isinstance(one, rulener.Entity):
            return one.start, one.end, one.label
        return (one[1], one[2], "LOC") if isinstance(one, tuple) else (one.start_char, one.end_char, one.label_)

    return set(map(span, found))


def agreement(ours: Callable[[str], list], theirs: Callable[[str], list], texts: list[str]) -> float:
    """The share of all spans found that both taggers find."""
    pairs = [(spans_of(ours(text)), spans_of(theirs(text))) for text in texts]
    return sum(len(a & b) for a, b in pairs) / sum(len(a | b) for a, b in pairs)
