"""An invented corpus: names are made of random syllables, so only their contexts tell what they are."""

import itertools
import json
import random
from pathlib import Path

from rulener.corpus.documents import Document
from rulener.corpus.formats.inline import unmarked
from rulener.corpus.scoring import Scores
from rulener.induction.inducer import Inducer
from rulener.induction.labels.running_text import RunningText
from rulener.induction.settings import Settings
from rulener.induction.table import TokenTable
from rulener.induction.texts import gather
from rulener.progress import quietly

SENTENCES = [
    "The plan is good, says {PER}.",
    "We met professor {PER} last week.",
    "They asked minister {PER} about the plan.",
    "Last week doctor {PER} left early.",
    "We heard coach {PER} on the radio.",
    "The fair was held in {LOC} last week.",
    "They sailed to {LOC} and stayed.",
    "The ferry from {LOC} was late.",
    "They like the {MISC} cheese.",
    "We saw a {MISC} film on the radio.",
    "Early on, the ferry was good and we stayed.",
    "Good plan, they say, and the fair is late.",
]
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
_chance = random.Random(0)
_words = list(dict.fromkeys("".join(_chance.choices(SYLLABLES, k=3)).title() for _ in range(2400)))
NAMES = {"PER": _words[:900], "LOC": _words[900:1800], "MISC": [word + "ish" for word in _words[1800:2100]]}
SEED = """\
list person = "people.txt"
list town = "towns.txt"
rule person: PER(@person)
rule town: LOC(@town)
"""


def documents(count, seed=1, sentences=SENTENCES):
    chance = random.Random(seed)

    def sentence():
        names = {label: f"[{chance.choice(own)}]({label})" for label, own in NAMES.items()}
        return chance.choice(sentences).format(**names)

    marked = (" ".join(sentence() for _ in range(16)) for _ in range(count))
    return [Document(number, *unmarked(text)) for number, text in enumerate(marked)]


def write_seed(folder):
    """It knows half of the people and places."""
    Path(folder, "people.txt").write_text("\n".join(NAMES["PER"][::2]))
    Path(folder, "towns.txt").write_text("\n".join(NAMES["LOC"][::2]))
    Path(folder, "seed.rules").write_text(SEED)
    return Path(folder, "seed.rules")


def write_corpus(path, documents):
    records = ({"text": document.text, "entities": document.entities} for document in documents)
    Path(path).write_text("".join(json.dumps(record) + "\n" for record in records))


def scores(engine, documents):
    result = Scores()
    for document in documents:
        result.add(document.entities, engine.tag(document.text))
    return result


def learn(seed, documents, raw=False, **settings):
    texts = gather(documents, raw=raw, pos=settings.get("pos", False))
    inducer = Inducer(seed, texts, "proposed.rules", Settings(runs=2, **settings))
    return inducer.finish(inducer.learn()), inducer.notes


def running_text(seed, texts):
    return RunningText(TokenTable(seed, [list(map(Document, itertools.count(), texts))], False, quietly))
