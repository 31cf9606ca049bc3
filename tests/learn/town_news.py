"""Made-up news about made-up names, in a language with no pack."""

import json
from random import Random

from rulener.corpus import Document
from rulener.corpus.formats.inline import unmarked

SENTENCES = [
    "Yesterday mayor [{} {}](PER) opened a bridge in [{}](LOC).",
    "The firm [{} Holdings](ORG) hired [{} van {}](PER) last week.",
    "Rain closed the road to [{}](LOC), said mayor [{} {}](PER).",
    "Shares of [{} Holdings](ORG) fell on Monday.",
    "Nobody in [{}](LOC) has seen the ferry since Friday.",
    "The harvest was good this year.",
]
NEW = "Yesterday mayor Quilla Wexmor opened a bridge in Yothby. Shares of Xandry Holdings fell on Monday."
NEW_NAMES = [("Quilla Wexmor", "PER"), ("Yothby", "LOC"), ("Xandry Holdings", "ORG")]
PACK = """
list form = ["Holdings"]
rule firm: ORG(stem:Cap @form)
rule place: ("in" | "to") LOC(Cap)
rule weekday_by_mistake: LOC("Monday" | "Friday")
rule sum: MONEY("$" Number)
"""


def marked_news(count=60, seed=0):
    random = Random(seed)

    def name():
        return "".join(random.choice("bdgklmnprst") + random.choice("aeiou") for _ in range(3)).title()

    return [" ".join(one.format(name(), name(), name()) for one in random.sample(SENTENCES, 3)) for _ in range(count)]


def documents(marked):
    return [Document(number, *unmarked(text)) for number, text in enumerate(marked)]


def json_lines(marked):
    return "".join(json.dumps({"text": one.text, "entities": one.entities}) + "\n" for one in documents(marked))


def names(entities):
    return [(entity.text, entity.label) for entity in entities]
