import json
import re
from pathlib import Path

import pytest
from pygments.token import Error

from rulener.editor.lexer import RulenerLexer
from rulener.language.mistakes import KEYWORDS
from rulener.text.tokens import SHAPES

ROOT = Path(__file__).parents[2]


def kinds(source):
    return [
        (str(kind).removeprefix("Token."), text) for kind, text in RulenerLexer().get_tokens(source) if text.strip()
    ]


def test_every_shipped_rule_file_is_lexed_without_an_error():
    files = [*ROOT.glob("rules/*/*.rules"), *ROOT.glob("grammars/*/*.rules")]
    assert files
    for file in files:
        assert Error not in dict(RulenerLexer().get_tokens(file.read_text("utf-8"))), file


@pytest.mark.parametrize(
    ("source", "piece"),
    [
        ('rule a: X("# list"i) # "b"', ("Literal.String", '"# list"i')),
        ('rule a: X(Cap) # "b"', ("Comment.Single", '# "b"')),
        (r'rule a: X(/[/"]\/#/it)', ("Literal.String.Regex", r'/[/"]\/#/it')),
        ("rule a priority -2: X(last:@nl.list)", ("Name.Variable", "@nl.list")),
        ("rule a priority -2: X(last:Cap)", ("Name.Attribute", "last")),
        ("list a = seen PER.last\n  ignore case", ("Keyword.Pseudo", "case")),
        ("list a = given\nrule b: X(case)", ("Name", "case")),
        ("rule b: X(rules)", ("Name", "rules")),
        ('example "[Anna](PER) \\" zingt"', ("Name.Class", "PER")),
        ("rule a: X(n:Number; a = number(n) / 2 / 3) /b/", ("Literal.Number", "2")),
        ("rule a: X(n:Number; a = number(n) / 2) /b/", ("Literal.String.Regex", "/b/")),
        ("rule a: u:@unit -> X(if not u.list)", ("Keyword", "not")),
        ("rule a: X(Cap; a = (1\nrule b: LineStart X(Cap)", ("Name.Builtin", "LineStart")),
        ('import "a.rules" as vendor without b', ("Name.Namespace", "vendor")),
        ("rule a: X(Cap; a = previous(SECTION).kind)", ("Name.Class", "SECTION")),
        ('example "unclosed\nrule a: X(Upper)', ("Name.Builtin", "Upper")),
    ],
)
def test_pieces(source, piece):
    assert piece in kinds(source)


def test_both_highlighters_know_every_word_of_the_language():
    extension = ROOT / "editors" / "vscode"
    [grammar] = json.loads((extension / "package.json").read_text())["contributes"]["grammars"]
    textmate = json.loads((extension / grammar["path"]).read_text())
    assert textmate["scopeName"] == grammar["scopeName"]
    words = re.findall(r"^\w+: /([a-z]+)\\b/$", (ROOT / "rulener/language/grammar.lark").read_text(), re.MULTILINE)
    assert len(words) > 10
    places = {"priority": "rule a", "without": "import en", "today": 'example "a"', "no": 'example "a" ->'}
    places |= {"as": 'import "a"', "tentative": "phase a"}
    for word in [*KEYWORDS, *SHAPES, *words]:
        assert re.search(rf"[|(:]{word}[|)]", json.dumps(textmate)), word
        source = places.get(word, "list a =") + f" {word}"
        assert kinds(source)[-1][0].startswith(("Keyword", "Name.Builtin")), word
