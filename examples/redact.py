"""Replace the names of people with [PER 1], [PER 2] ..., the same number for the same person.

python examples/redact.py letters/ --rules en > redacted.jsonl

No rule set finds every name. Have the result read before it leaves your hands.
"""

import argparse
import json
import re
import sys
from collections.abc import Collection

import rulener
from rulener.corpus import Corpus, ReadOptions


def redact(text: str, entities: list[rulener.Entity], labels: Collection[str] = ("PER",)) -> str:
    aliases: dict[str, str] = {}
    pieces, position = [], 0
    for entity in entities:
        if entity.label in labels:
            full_name = (entity.antecedent or entity).text  # "Jones" goes back to "Maria Jones"
            alias = aliases.setdefault(full_name, f"[{entity.label} {len(set(aliases.values())) + 1}]")
            pieces += [text[position : entity.start], aliases.setdefault(entity.text, alias)]
            position = entity.end
    pieces.append(text[position:])
    if aliases:
        # A name may also stand where the rules saw something else, as in "Jones Street".
        known = re.compile(rf"\b(?:{'|'.join(map(re.escape, sorted(aliases, key=len, reverse=True)))})\b")
        pieces[::2] = [known.sub(lambda name: aliases[name[0]], piece) for piece in pieces[::2]]
    return "".join(pieces)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="*", help="files and folders; standard input if there are none")
    parser.add_argument("--rules", default="en", help="a pack or a .rules file")
    parser.add_argument("--labels", default="PER", help="with commas between them")
    arguments = parser.parse_args()
    engine, labels = rulener.load(arguments.rules), set(re.split(r"[,\s]+", arguments.labels.strip().upper()))
    if unknown := labels - engine.rules.labels:  # a slip here would leave every name in place
        parser.error(f"these rules find no {', '.join(sorted(unknown))}")
    # Documents are numbered, as a file's name or a record's id may hold a name too.
    for number, document in enumerate(Corpus(arguments.files, ReadOptions(gold=False)), 1):
        print(json.dumps({"id": number, "text": redact(document.text, engine.tag(document.text), labels)}))


if __name__ == "__main__":
    try:
        main()
    except rulener.RulenerError as error:
        sys.exit(f"error: {error}")
