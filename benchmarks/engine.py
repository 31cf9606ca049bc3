"""Users' rules against flashtext, spaCy's matchers and a bare Aho-Corasick scan; the packs, and spaCy's model."""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

import rulener
from benchmarks.commands import RULENER, wall_clock
from benchmarks.setting import PACKS, Row, Texts, commonest, cue_words, places, rate, seconds, speeds, texts
from benchmarks.taggers import CLINICAL, RUSSIAN, agreement, with_ahocorasick, with_flashtext, with_rulener, with_spacy

ARTICLES_FOR_A_MODEL = 40  # It is slow, and has next to nothing to warm up.


def _row(what: str, ours: float, theirs: float, chart: str | None = None) -> Row:
    return Row(what, rate(ours), rate(theirs), ours / theirs, chart)


def rule_rows(data: Path, runs: int) -> Iterator[Row]:
    corpus = texts(data, "nl")
    cues = cue_words(corpus, 200)
    makers = {
        "list": lambda: with_rulener(places()).tag,
        "flashtext": partial(with_flashtext, places()),
        "spaCy's PhraseMatcher": partial(with_spacy, "nl", places()),
        "ahocorasick-rs": partial(with_ahocorasick, places()),
        "rules": lambda: with_rulener(places(), cues).tag,
        "spaCy's Matcher": partial(with_spacy, "nl", places(), cues),
    }
    speed = speeds(makers, corpus, runs)
    for what, ours, theirs in [
        ("100,000 places", "list", "flashtext"),
        ("100,000 places", "list", "spaCy's PhraseMatcher"),
        ("100,000 places", "list", "ahocorasick-rs"),
        ("the places and 200 rules", "rules", "spaCy's Matcher"),
    ]:
        same = agreement(makers[ours](), makers[theirs](), corpus.timed)
        title = f"{what}, against {theirs} ({same:.0%} of spans the same)"
        yield _row(title, speed[ours], speed[theirs], f"{what}: {theirs}")
    for what, language, rules, names in [
        ("1,000 drugs and five rules", "en", CLINICAL, commonest(data / "domains/chemical.train.jsonl", "CHEMICAL")),
        ("1,000 names and five rules in Russian", "ru", RUSSIAN, commonest(data / "domains/ru.train.jsonl", "ORG")),
    ]:
        makers = {
            "ours": lambda rules=rules, names=names: rulener.compile(rules, lists={"names": names}).tag,
            "theirs": partial(with_flashtext, names, ignore_case=True),
        }
        speed = speeds(makers, texts(data, language), runs)
        yield _row(f"{what}, against flashtext on the list alone", *speed.values(), f"{what}: flashtext")


def pack_table(data: Path, runs: int) -> Iterator[list[str]]:
    yield ["Pack", "Words to warm up on", "`tag`", "`load`", "`rulener tag` on one line"]
    for pack in PACKS:
        corpus = texts(data, pack)
        speed = speeds({pack: lambda pack=pack: rulener.load(pack).tag}, corpus, runs)[pack]
        loading = median(seconds(partial(rulener.load, pack)) for _ in range(runs))
        (command,) = wall_clock([[*RULENER, "tag", "-r", pack]], runs, corpus.timed[0][:100])
        warm_up = round(sum(len(text.split()) for text in corpus.warm_up), -3)
        yield [f"`{pack}`", f"{warm_up:,}", rate(speed), f"{loading:.2f} s", f"{command:.2f} s"]


def model_rows(data: Path, runs: int, model: str) -> Iterator[Row]:
    import spacy

    from rulener.corpus import Corpus
    from rulener.learn.model import Model
    from rulener.learn.training import train

    try:
        nlp = spacy.load(model, enable=["ner"])
    except OSError:
        sys.exit(f"spaCy cannot load '{model}'. Install it, name its folder with --model, or leave it out with --only.")
    news = texts(data, "en")
    corpus = Texts(news.warm_up, news.timed[:ARTICLES_FOR_A_MODEL])
    trained = train(rulener.load("en"), list(Corpus([data / "en/uner-ewt.train.iob2"]))).to_bytes()
    makers = {
        "`en`": lambda: rulener.load("en").tag,
        "`en` with a model of its own": lambda: rulener.load("en", model=Model.from_bytes(trained)).tag,
    }
    (theirs,) = speeds({"": lambda: nlp}, Texts(corpus.warm_up[:3], corpus.timed), runs).values()
    for what, ours in speeds(makers, corpus, runs).items():
        other = f"spaCy's {nlp.meta['lang']}_{nlp.meta['name']}"
        yield _row(f"{what}, against {other}", ours, theirs, f"the English pack: {other}" if what == "`en`" else None)
