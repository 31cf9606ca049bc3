"""What each feature costs, against the same job without it."""

import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import rulener
from benchmarks import checkouts
from benchmarks.inducing import induce
from benchmarks.setting import Row, Tagger, Texts, cue_words, places, rate, speeds, texts
from benchmarks.taggers import with_rulener
from rulener.corpus import Corpus

ENDINGS = 'list ending = ["s", "se", "er", "ers", "aar", "aren", "\'s", "-centrum", "a>aanse", "ië>ische"]'
OF_RULES = {
    "`fuzzy` on the places": ("fuzzy", ""),
    "`suffixes` on the places": ("suffixes @ending", ENDINGS),
    "`prefixes any` on the places": ("prefixes any", ""),
    "`ignore case ignore accents` on the places": ("ignore case ignore accents", ""),
    "a phase with `seen ... partial`": ("", "list known = seen ORG partial\nphase memory\nrule again: ORG(@known)"),
    "three `/.../t`": (
        "",
        r"rule mail: MAIL(/[\w.]+@\w+(\.\w+)+/t) rule code: CODE(/[A-Z]{2}-\d{4}\/\d+/t)"
        r" rule sum: MONEY(/\d[\d.,]* ?(mln|miljoen|euro|frank)/t)",
    ),
    "a rule with four look-arounds": (
        "",
        'rule lone: (?<! ^) (?<= Lower Any?) PER(Cap) (?! Cap | ",") (?= Any{0,5} Lower)',
    ),
}
ARTICLES_OF_NEWS = 400


def _rows(makers: dict[str, Callable[[], Tagger]], corpus: Texts, runs: int) -> Iterator[Row]:
    """The first of the `makers` is the one without."""
    (_, plain), *others = speeds(makers, corpus, runs).items()
    return (Row(what, rate(speed), rate(plain), plain / speed) for what, speed in others)


def _of_rules(data: Path, runs: int) -> Iterator[Row]:
    corpus = texts(data, "nl")
    cues = cue_words(corpus, 200)
    features = {"": (), **OF_RULES}
    return _rows({what: lambda f=f: with_rulener(places(), cues, *f).tag for what, f in features.items()}, corpus, runs)


def _reading_values() -> Tagger:
    tag = rulener.load("en").tag
    return lambda text: [entity.values for entity in tag(text)]


def _of_the_pack(data: Path, runs: int) -> Iterator[Row]:
    makers = {
        "": lambda: rulener.load("en").tag,
        "`en`: reading every entity's values": _reading_values,
        "`en` with `en.measures`": lambda: rulener.load("en.measures").tag,
        "`en` with `en.negation`": lambda: rulener.compile("import en\nimport en.negation").tag,
        "`Redactor.redact`, against tagging with `en`": lambda: rulener.Redactor("en").redact,
    }
    return _rows(makers, Texts.of(texts(data, "en").warm_up[:ARTICLES_OF_NEWS]), runs)


def _of_learned_rules(data: Path, runs: int) -> Iterator[Row]:
    train, dev = (data / f"domains/restaurant.{part}.jsonl" for part in ("train", "dev"))
    with tempfile.TemporaryDirectory() as folder:
        (empty := Path(folder, "empty.rules")).touch()
        induce(empty, [train], learned := Path(folder, "learned.rules"))
        makers = {
            "": lambda: rulener.load("en").tag,
            "rules induced from restaurant queries, against `en` on those": lambda: rulener.load(learned).tag,
        }
        return _rows(makers, Texts(*([one.text for one in Corpus([file])] for file in (train, dev))), runs)


def feature_rows(data: Path, runs: int) -> Iterator[Row]:
    for rows in (_of_rules, _of_the_pack, _of_learned_rules, checkouts.uncompiled_rows):
        yield from rows(data, runs)
