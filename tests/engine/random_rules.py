"""Random rules and texts over a few words, so that they often match."""

WORDS = ["Aa", "Bb", "CC", "aa", "de", "van", "Orvel", "orvel", "Örvel", "Orvelde", "Marrow", "Marorw", "A", "7", "1,5"]
WORDS += ["7de", "Aa-Bb", "aa-de", "7-7de", "de'aa", "Orvel-Aa-7", "Or-\nvel", "aa-\nde", ".7", "东京", "京"]
MARKS = [".", ".", ",", "-", "'", "’", '"', "(", ")", "!", "。"]
GAPS = [" "] * 12 + [""] * 3 + ["  ", "\n", "\n\n", "\u00a0", " \u200b ", "\u00ad"]
ENTRIES = [
    "Aa",
    "Aa Bb",
    "Bb Aa Bb",
    "de",
    "van de",
    "Orvel",
    "Aa-Bb",
    "A.",
    "Aa. Bb",
    "Marrow",
    "Aa Marrow",
    "de.",
    "7",
    "东京",
    "-",
    "7de",
    "aa-de",
]
OPTIONS = ["ignore case", "ignore accents", "fuzzy", "suffixes @ends", "prefixes @starts", "prefixes any", "pieces"]
SHAPES = ["Cap", "Cap", "Cap", "Lower", "Upper", "Word", "Number", "Punct", "Any", "Any"]
EXPRESSIONS = [
    r"/[A-Z]\w/",
    "/a+|de/i",
    r"/\W/",
    r"/.*(el|de)/",
    r"/A.{1,3}b?/i",
    r"/\w+ \w+\b/t",
    r"/Aa\W+\bB\w$/t",
    r"/\d[\d ,.]*/t",
    r"/(?!aa\b).{2,5}/t",
]
PREAMBLE = 'list ends = ["de", "-de", "\'aa", "a>7", "l>lde", "de-Aa"]\nlist starts = ["de", "de-", "Aa-", "van-de"]\n'
MACROS = {"twice(a)": "{0} {0}", "either(a, b)": "{0} | {1}", "series(a, b)": "{0} ({1} {0})*"}
PREAMBLE += "".join(f"let {head} = {body.format('a', 'b')}\n" for head, body in MACROS.items())


def text(random, most=14):
    pieces = (
        random.choice(random.choice([WORDS, WORDS, WORDS, MARKS, ENTRIES])) for _ in range(random.randint(0, most))
    )
    return random.choice(["", "", " ", "\ufeff"]) + "".join(piece + random.choice(GAPS) for piece in pieces)


class Writer:
    """With `calls`, it writes calls of macros where it would otherwise write what they come to."""

    def __init__(self, random, calls=True):
        self.calls = calls
        self.random, self.labels, self.lists = random, [], ["one", "two"]

    def pick(self, *choices):
        return self.random.choice(choices)

    def options(self):
        return " ".join(option for option in OPTIONS if self.random.random() < 0.25)

    def entries(self):
        return ", ".join(f'"{entry}"' for entry in self.random.sample(ENTRIES, self.random.randint(1, 5)))

    def atom(self):
        string = f'"{self.pick(*ENTRIES, ".", "-", ",")}"{self.pick("", "", "i")}'
        entity = f"<{self.pick(*self.labels, '_')}>" if self.labels else "Cap"
        return self.pick(*SHAPES, *[string, f"@{self.pick(*self.lists)}"] * 3, entity, entity, self.pick(*EXPRESSIONS))

    def test(self, depth):
        if depth == 0 or self.random.random() < 0.3:
            return self.pick("", "", "!") + self.atom()
        return f"{self.pick('', '', '!')}({self.test(depth - 1)} {self.pick('&', '|')} {self.test(depth - 1)})"

    def call(self, *arguments):
        head, body = self.pick(*MACROS.items())
        if self.calls:
            return f"{head.partition('(')[0]}({', '.join(arguments[: head.count(',') + 1])})"
        return f"({body.format(*(f'({one})' for one in arguments))})"

    def solid(self, depth, parts):
        """A pattern that takes at least one token."""
        kind = self.random.randrange(9) if depth else self.random.randrange(3)
        if kind < 3:
            return self.atom() if kind < 2 else f"[{self.test(2)}]"
        if kind == 3:
            return f"({self.solid(depth - 1, parts)} | {self.solid(depth - 1, parts)})"
        if kind == 4:
            return f"({self.solid(depth - 1, parts)}{self.pick('+', '{1,2}', '{2}', '{2,}')})"
        if kind == 6:
            seam = self.pick('"-"', '"-"', '"de"', '"\'"', '["-" | "de"]')
            return f"({self.solid(depth - 1, parts)} {seam} {self.pick('', self.solid(depth - 1, parts))})"
        if kind == 7 and self.random.random() < 0.5:
            return self.call(self.solid(depth - 1, parts), self.solid(depth - 1, parts))
        if kind == 5 and parts:
            return f"({self.pick('p', 'q')}:{self.solid(depth - 1, parts)})"
        return "({} {})".format(*self.random.sample([self.solid(depth - 1, parts), self.loose(depth - 1, parts)], 2))

    def loose(self, depth, parts=False):
        kind = self.random.randrange(7)
        if kind < 2:
            return self.solid(depth, parts) + self.pick("?", "*", "{0,2}")
        if kind == 2:
            return self.pick("^", "$", "~", "LineStart", "LineEnd")
        if kind < 5:
            body = self.pick(self.solid(depth, False), self.loose(max(0, depth - 1)))
            return f"{self.pick('(?=', '(?!', '(?<=', '(?<!')} {body})"
        return self.solid(depth, parts)

    def clauses(self, body):
        parts = [name for name in "pqc" if f"({name}:" in body]
        name = self.pick("text", *parts)
        values = [f"v = {self.pick(name, f'length({name})', 'true')}", f"w = {self.random.randrange(9)}"]
        values += [f"x = {part}.v" for part in parts[:1] if f"({part}:<" in body]
        values += [f"y = previous({self.pick(*self.labels, '_')}){self.pick('', '.v', '.w')}"] if self.labels else []
        conditions = [f"if length({name}) {self.pick('<', '<', '>', '!=')} {self.random.randrange(1, 9)}"]
        return ", ".join(self.random.sample(values + conditions, self.random.randint(1, 3)))

    def label(self, name, body):
        return f"{name}({body}; {self.clauses(body)})" if self.random.random() < 0.4 else f"{name}({body})"

    def with_context(self, name):
        """A label that reads a part outside it."""
        part, body = f"(c:{self.atom()})", self.solid(1, False)
        items = [f"{name}({body}; u = c, {self.clauses(part)})", part + self.pick("", "", "?", "+")]
        both = " ".join(self.random.sample(items, 2))
        return self.pick(both, f"({both})+", self.call(both, self.atom()))

    def fact(self, name):
        entity = self.pick("<_>", "<_>", "Any") if self.labels else "Cap"
        several = self.pick(f"((p:{entity}) Any?)+", f"(p:{entity}+)", f"((p:{entity}) (q:{entity})?)+")
        items = [self.pick(self.solid(1, True), f"(p:{self.atom()})", several), self.pick("", "...", self.loose(1))]
        body = " ".join([*items, self.pick("", f"(q:{self.atom()})")])
        return f"rule {name}: {body} -> X{self.pick('', f'({self.clauses(body)})')}"

    def rule(self, name, made):
        if self.random.random() < 0.12:
            return self.fact(name)
        is_veto = self.random.random() < 0.15
        label = self.pick("X", "Y", "_") if is_veto else self.pick("X", "Y")
        body = self.solid(2, True) + self.pick(*[""] * 6, " ...", f" ... {self.atom()}", "?")
        marked = self.label(label, body)
        repeated = f"({self.label(label, self.solid(1, True))} {self.loose(0)})+"
        two = f"{marked} {self.loose(0)} {label}({self.atom()})"
        items = [self.pick(*[marked] * 5, repeated, two, self.with_context(label))]
        if adds := self.labels and not is_veto and self.random.random() < 0.1:
            items = [f"_({self.pick('<_>', self.solid(1, False))}; z = text, {self.clauses('')})"]
        items = [self.pick("", "", self.loose(2), f"{self.atom()} ..."), *items, self.pick("", "", self.loose(2))]
        if is_veto:
            return f"veto {name}: {' '.join(items)}"
        made += [] if adds else [label]
        return f"rule {name} priority {self.pick(0, 0, 0, 1, 2, -1)}: {' '.join(items)}"


def rules(random, calls=True):
    writer = Writer(random, calls)
    lines = [PREAMBLE, *(f"list {name} = [{writer.entries()}] {writer.options()}" for name in writer.lists)]
    lines.append(writer.pick("", "", "abbreviations @one"))
    for phase in range(random.randint(1, 3)):
        made = []
        lines.append(f"phase p{phase}")
        lines += [writer.rule(f"r{phase}_{number}", made) for number in range(random.randint(1, 3))]
        writer.labels += made
        if made:
            options = writer.options()
            lines.append(f"list seen{phase} = seen {made[0]} {writer.pick('', 'partial')} {options}")
            writer.lists += [f"seen{phase}"] * 2
    return "\n".join(lines)
