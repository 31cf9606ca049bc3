"""The engine against spaCy's matchers and flashtext, and the packs against spaCy."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import rulener
from benchmarks.setting import CORPORA, Row, cue_words, places, rate, speeds, texts
from benchmarks.taggers import agreement, with_flashtext, with_rulener, with_spacy


def engine_rows(data: Path, runs: int) -> Iterator[Row]:
    corpus = texts(data, "nl")
    few, many = cue_words(corpus, 200), cue_words(corpus, 1000)
    makers = {
        "list": lambda: with_rulener(places()).tag,
        "few": lambda: with_rulener(places(), few).tag,
        "many": lambda: with_rulener(places(), many).tag,
        "PhraseMatcher": partial(with_spacy, "nl", places()),
        "Matcher": partial(with_spacy, "nl", places(), few),
        "flashtext": partial(with_flashtext, places()),
    }
    speed = speeds(makers, corpus, runs)
    for what, ours, theirs, chart in [
        ("100,000 places, against spaCy's PhraseMatcher", "list", "PhraseMatcher", "a list: PhraseMatcher"),
        ("100,000 places, against flashtext", "list", "flashtext", "a list: flashtext"),
        ("with 200 rules, against spaCy's Matcher", "few", "Matcher", "a list and 200 rules: Matcher"),
    ]:
        same = agreement(makers[ours](), makers[theirs](), corpus.timed)
        ratio = speed[ours] / speed[theirs]
        yield Row(f"{what} ({same:.0%} of spans the same)", rate(speed[ours]), rate(speed[theirs]), ratio, chart)
    yield Row(
        "with 1,000 rules, against our 200", rate(speed["many"]), rate(speed["few"]), speed["many"] / speed["few"]
    )


def pack_rows(data: Path, runs: int) -> Iterator[Row]:
    import spacy

    for language in CORPORA:
        corpus = texts(data, language)
        makers = {
            "pack": lambda language=language: rulener.load(language).tag,
            "Matcher": partial(with_spacy, language, places(), cue_words(corpus, 200)),
        }
        for name in spacy.util.get_installed_models():
            if name.startswith(f"{language}_"):
                makers[name] = partial(spacy.load, name, enable=["ner"])
        speed = speeds(makers, corpus, runs)
        ours = speed.pop("pack")
        for name, theirs in speed.items():
            other = "spaCy with the places and 200 rules" if name == "Matcher" else f"the NER of {name}"
            chart = f"the {language} pack: {name}"
            yield Row(f"`{language}`, against {other}", rate(ours), rate(theirs), ours / theirs, chart)
