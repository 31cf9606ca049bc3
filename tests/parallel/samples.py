"""Rules that give entities every kind of detail, texts for them, and a cluster."""

import json
import os
import random
import signal
from pathlib import Path

RULES = """
list first_name = ["Anna", "Luc", "Zoë"]
list town = given
list surname = seen PER.last

rule full_name: PER(first:@first_name last:Cap)
rule town: LOC(@town)
rule club: ORG("FC" [@town]+)
rule number: NUMBER(Number; half = number(text) / 2, day = today)
phase memory
rule surname_again: PER(@surname)
rule speaker: PER(<PER>; speaks = true) "zegt"
rule visit: who:<PER> "in"? where:<LOC> -> VISIT(town = upper(where))
rule local: LOCAL("in" <LOC>)
"""
TOWNS = [{"name": "Gent", "code": 9000}, {"name": "Gent", "code": 1}, {"name": "Den Haag", "code": 2500}]
GOLD = "".join(
    json.dumps({"text": f"dat zegt minister {a}{b} vandaag", "entities": [[18, 24, "PER"]]}) + "\n"
    for a in ("Bak", "Vis", "Mol", "Kok", "Dek", "Pet")
    for b in ("ker", "ser", "ers", "man", "sen")
)
"""Enough to train a model that finds the name after `minister`."""
_WORDS = ["Anna Smit", "Luc Peeters", "Zoë Smit", "Smit", "Peeters", "Gent", "FC Den Haag", "in", "zegt", ".", "\n\n"]


def texts(count, seed=0):
    chance = random.Random(seed)
    return [" ".join([*chance.choices(_WORDS, k=chance.randrange(12)), str(n)]) if n % 9 else "" for n in range(count)]


def plain(results):
    return [[entity.to_dict() for entity in (*entities, *getattr(entities, "facts", ()))] for entities in results]


class Trap:
    """Stands in for a model, so that it runs in the worker. It logs each process that loads it or tags."""

    def __init__(self, folder):
        self.folder = Path(folder)

    def __setstate__(self, state):
        self.__dict__.update(state)
        self.note("loaded")

    def note(self, name):
        with open(self.folder / name, "a") as log:
            print(os.getpid(), file=log)

    def noted(self, name):
        return list(map(int, (self.folder / name).read_text().split())) if (self.folder / name).exists() else []

    def pos_tags(self, document):
        return None

    def complete(self, document, matcher):
        self.note("tagged")
        if document.text == "die" or (document.text == "die once" and not self.noted("died")):
            self.note("died")
            os.kill(os.getpid(), signal.SIGKILL)
        return document.entities


def local_cluster(workers=2):
    from distributed import LocalCluster

    return LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},  # its health routes listen even with no dashboard
        silence_logs=50,
    )
