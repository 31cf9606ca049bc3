"""Whatever `tag` writes as gold scores 100 when it is read back."""

import json
from pathlib import Path
from random import Random

import pytest

RULES = r"""
list town = ["Gent", "Den Haag", "St. Louis", "東京"]
rule town: LOC(@town)
rule mail: MAIL(/[\w.+-]+@[\w-]+(\.[\w-]+)+/t)
rule based: NP(Cap) ~ "-" ~ "based"
rule dose: DOSE(Number) "mg"
rule touching: MARK(Punct ~ Punct)
rule after_stop: "." NEXT(Upper+)
rule heading: ^ HEAD(Cap Lower?) $
"""
WORDS = "Gent|Den|Haag|St. Louis|a@b.org|Leeds-based|500mg|1|2|O|B-PER|#|#tag|-DOCSTART-|.|,|(|"
WORDS += "\"|'s|\\|/O|é|e\u0301|😀|東京|co-"
GAPS = ["", " ", " ", " ", " ", "  ", "\n", "\r\n", "\n\n", "\t", "\xa0", "\u200b", "\ufeff", "\u2028", "\x0c", "\r"]
OUTPUTS = {"jsonl": "o.jsonl.gz", "conll": "o.conll", "brat": "o", "label-studio": "o.json", "docbin": "o.spacy"}


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("name", OUTPUTS)
def test_our_own_output_is_perfect_gold(cli, name, seed):
    random, words = Random(seed), [*WORDS.split("|"), "|"]
    texts = [
        "".join(random.choice(GAPS) + random.choice(words) for _ in range(random.randrange(25))) for _ in range(150)
    ]
    Path("a.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    Path("my.rules").write_text(RULES, "utf-8")
    found = sum(len(record["entities"]) for record in cli("tag", "-r", "my.rules", "a.jsonl").records)
    assert cli("tag", "-r", "my.rules", "a.jsonl", "-f", name, "-o", OUTPUTS[name]).code == 0
    result = cli("eval", "-r", "my.rules", OUTPUTS[name], "--json", "--errors")
    assert result.err == ""
    assert (result.records[0]["errors"], result.records[0]["overall"]["correct"]) == ([], found)
    assert found > 100
