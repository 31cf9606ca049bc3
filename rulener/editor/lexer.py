"""A Pygments lexer for rule files. editors/vscode has the same as a TextMate grammar."""
# mypy: allow-untyped-calls

from pygments.lexer import RegexLexer, bygroups, include, words
from pygments.token import Comment, Keyword, Name, Number, Operator, Punctuation, String, Text, Whitespace

from rulener.language.mistakes import KEYWORDS
from rulener.text.tokens import SHAPES

_NAME = r"\w+(?:\.\w+)?"
_LABEL = r"(?:[A-Z][A-Z0-9_]*|_)\b"
_LIST_WORDS = [
    "column",
    "given",
    "seen",
    "partial",
    "ignore",
    "case",
    "accents",
    "fuzzy",
    "suffixes",
    "prefixes",
    "any",
    "pieces",
]
_NEXT_STATEMENT = words(KEYWORDS, prefix="(?=", suffix=r"\b)")
_STRING = r'"(?:\\.|[^"\\\n])*(?:"(?:i\b)?)?'


class RulenerLexer(RegexLexer):
    name = "rulener"
    aliases = ("rulener",)
    filenames = ("*.rules",)

    tokens = {  # noqa: RUF012
        "root": [
            (rf"(list)(\s+)({_NAME})", bygroups(Keyword, Whitespace, Name.Variable), "list"),
            (
                rf"(import)(\s+)({_NAME})(\s+)(without)\b",
                bygroups(Keyword, Whitespace, Name.Namespace, Whitespace, Keyword),
            ),
            (
                rf"(import)(\s*)({_STRING})(\s*)(as\b)(\s*)(\w*)(\s*)((?:without\b)?)",
                bygroups(
                    Keyword, Whitespace, String, Whitespace, Keyword, Whitespace, Name.Namespace, Whitespace, Keyword
                ),
            ),
            (
                rf"(phase)(\s+)({_NAME})(\s+)(tentative)\b",
                bygroups(Keyword, Whitespace, Name.Namespace, Whitespace, Keyword),
            ),
            (rf"(import|phase)(\s+)({_NAME})", bygroups(Keyword, Whitespace, Name.Namespace)),
            (r"(rule)(\s+)(\w+)(\s+)(priority)\b", bygroups(Keyword, Whitespace, Name.Function, Whitespace, Keyword)),
            (r"(rule|veto|let)(\s+)(\w+)", bygroups(Keyword, Whitespace, Name.Function)),
            (r'(example)(\s*)(")', bygroups(Keyword, Whitespace, String), "example"),
            (words(KEYWORDS, suffix=r"\b"), Keyword),
            (r"(->)(\s*)(no)\b", bygroups(Operator, Whitespace, Keyword)),
            include("pattern"),
        ],
        "list": [
            (_NEXT_STATEMENT, Text, "#pop"),
            (words(_LIST_WORDS, suffix=r"\b"), Keyword.Pseudo),
            include("pattern"),
        ],
        "example": [
            (r'(")(\s+)(today)\b', bygroups(String, Whitespace, Keyword), "#pop"),
            (r'"|$', String, "#pop"),
            (r"(\])(\()([A-Z][A-Z0-9_]*)(\))", bygroups(String.Interpol, String.Interpol, Name.Class, String.Interpol)),
            (r"\[", String.Interpol),
            (r'\\.|[^"\\\[\]\n]+|.', String),
        ],
        "clauses": [
            (_NEXT_STATEMENT, Text, "#pop"),
            (r"\(", Punctuation, "#push"),
            (r"\)", Punctuation, "#pop"),
            (r"\s+", Whitespace),
            (r"#.*", Comment.Single),
            (_STRING, String),
            (rf"@{_NAME}", Name.Variable),
            (r"\d*\.?\d+\b", Number),
            (r"\.\w*|\w+(?=\s*=(?!=))", Name.Attribute),
            (r"(?:if|and|or|not)\b", Keyword),
            (r"(?:text|today|true|false)\b", Name.Constant),
            (r"\w+(?=\s*\()", Name.Function),
            (_LABEL, Name.Class),
            (r"\w+", Name),
            (r"[-+*/]|[=!<>]=?", Operator),
            (r",", Punctuation),
        ],
        "pattern": [
            (r";", Punctuation, "clauses"),
            (
                r"(->)(\s*)(\w+)(\s*)(\()",
                bygroups(Operator, Whitespace, Name.Class, Whitespace, Punctuation),
                "clauses",
            ),
            (r"\s+", Whitespace),
            (r"#.*", Comment.Single),
            (_STRING, String),
            (r"/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n])++/[a-z]*", String.Regex),
            (rf"@{_NAME}", Name.Variable),
            (r"(pos)(\s*)(=)(\s*)(\w*)", bygroups(Name.Builtin, Whitespace, Operator, Whitespace, Name.Constant)),
            (words([*SHAPES, "LineStart", "LineEnd"], suffix=r"\b"), Name.Builtin),
            (_LABEL, Name.Class),
            (r"[-+]?\d+\b", Number.Integer),
            (r"\w+(?=\s*:)", Name.Attribute),
            (_NAME, Name),
            (r"\(\?<?[=!]|\.\.\.|->|[-+]?=|[?*+|&!^$~]", Operator),
            (r"[][(){}<>,:.]", Punctuation),
        ],
    }
