"""What a name looks like in this corpus. Everything that depends on the language is counted here."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from rulener.engine import Engine
from rulener.induction.texts import CorpusText, is_label
from rulener.learn.features import CaseCounts
from rulener.matching import FULL_STOP, Analysis
from rulener.text.forms import without_case
from rulener.text.tokens import CAP, NUMBER, WORD

COMMON_WORDS = 30_000
FUNCTION_WORDS = 40
LONGEST_LINK = 2  # tokens

Known = list[tuple[int, int, str]]


@dataclass
class CorpusStats:
    labels: Counter[str]
    """How many known names each label has. Labels for amounts and dates are no names."""
    common_words: list[str]
    function_words: list[str]
    links: list[str]
    """What may stand between the words of one name: `van der`, `&`."""
    has_tails: bool
    """Whether a name takes in a small word after a hyphen: `MTI-nek`."""
    has_capitals: bool
    """Without them, a name is a run of uncommon words."""


def gather_stats(engine: Engine, texts: Iterable[CorpusText]) -> CorpusStats:
    tally = _Tally()
    for text in texts:
        document = engine.analyse(text.text, pos=text.pos, with_sentences=True)
        if text.gold is None:
            known = [(found.first, found.after, found.entity.label) for found in document.found.values()]
        else:
            known = [(*document.tokens_at(start, end), label) for start, end, label in text.gold]
        tally.add(document, [name for name in known if name[0] < name[1]], text.gold is not None)
    return tally.result()


@dataclass
class _Tally:
    cases: CaseCounts = field(default_factory=CaseCounts)
    forms: Counter[str] = field(default_factory=Counter)
    in_names: Counter[str] = field(default_factory=Counter)
    entities: Counter[str] = field(default_factory=Counter)
    names: Counter[str] = field(default_factory=Counter)
    capitalised: int = 0
    joins: Counter[str] = field(default_factory=Counter)
    separates: Counter[str] = field(default_factory=Counter)
    tails: int = 0

    def add(self, document: Analysis, known: Known, is_gold: bool) -> None:
        forms = document.forms
        self.cases.add(document)
        self.forms.update(forms)
        for first, after, label in known:
            self.entities[label] += 1
            bits = document.features[first:after]
            if not bits[0] & WORD or (not bits[0] & CAP and any(one & NUMBER for one in bits)):
                continue
            self.names[label] += 1
            self.in_names.update(map(without_case, forms[first:after]))
            self.capitalised += any(one & CAP for one in bits)
            for token in range(first, after):
                if document.is_capitalised(token) and (link := _link_after(document, token)):
                    (self.joins if token + 1 < after else self.separates)[link] += 1
                if is_gold and document.is_capitalised(token) and _has_tail(document, token):
                    self.tails += 1 if token + 1 < after else -1

    def result(self) -> CorpusStats:
        labels = Counter({x: n for x, n in self.names.items() if is_label(x) and 2 * n > self.entities[x]})
        has_capitals = self.capitalised >= 0.8 * self.names.total()
        if has_capitals:
            words = Counter({w: n for w, n in self.cases.small.items() if n >= self.cases.capital_inside[w]})
        else:
            words = Counter()
            for form, count in self.forms.items():
                words[without_case(form)] += count
            words = Counter({w: n for w, n in words.items() if n >= 5 and n > 10 * self.in_names[w]})
        common = [word for word, _ in words.most_common() if word.isalpha()][:COMMON_WORDS]
        links = [link for link, count in self.joins.items() if count >= 3 and count > 1.5 * self.separates[link]]
        has_tails = has_capitals and self.tails >= 0
        return CorpusStats(
            labels, sorted(common), sorted(common[:FUNCTION_WORDS]), sorted(links), has_tails, has_capitals
        )


def _link_after(document: Analysis, token: int) -> str | None:
    """The few tokens between this capitalised word and the next."""
    for after in range(token + 1, token + 2 + LONGEST_LINK):
        bits, form = document.features[after], document.forms[after]
        if bits & CAP:
            return " ".join(document.forms[token + 1 : after])
        if not (form.isalpha() or form in ("&", "'", "/", "+")) or bits & FULL_STOP:
            break
    return None


def _has_tail(document: Analysis, token: int) -> bool:
    is_hyphen = document.forms[token + 1] == "-" and document.touches_previous(token + 1)
    return is_hyphen and document.touches_previous(token + 2) and document.is_lower_case(token + 2)
