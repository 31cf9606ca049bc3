"""What the user may choose of induction, and whether the corpus allows it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rulener.errors import RulenerError

FEWEST_EXAMPLES = 20  # mentions of a label in raw text
FEWEST_DOCUMENTS = 3


@dataclass(frozen=True)
class Settings:
    rounds: int = 1
    runs: int = 9
    min_precision: float | None = None
    labels: Sequence[str] = ()
    pos: bool = False


def learnable(
    known: Mapping[str, int], settings: Settings, documents: int, notes: list[str], *, is_labelled: bool
) -> list[str]:
    """The labels to learn, given how often each is mentioned. Raises if there is too little to learn from."""
    source = "the corpus marks" if is_labelled else "the seed finds"
    if unknown := sorted(set(settings.labels) - set(known)):
        raise RulenerError(f"{source} no names labelled {unknown[0]}, only {', '.join(sorted(known)) or 'none'}")
    wanted = {label: known[label] for label in sorted(set(settings.labels) or known)}
    # Marked names are worth listing, however few they are.
    labels = [label for label, count in wanted.items() if is_labelled or count >= FEWEST_EXAMPLES]
    few = ", ".join(f"{count} {label}" for label, count in wanted.items() if label not in labels)
    advice = "give more text" + ("" if is_labelled else ", or add names that occur in it to the seed's lists")
    if not documents:
        raise RulenerError("there is no text to learn from; give files or folders of text")
    if not wanted:
        check = "" if is_labelled else "check with `rulener tag` that the seed suits this text, and "
        raise RulenerError(f"{source} no names, so there is nothing to learn from; {check}{advice}")
    if not labels:
        raise RulenerError(f"too little to learn from: {source} {few}, and a label needs {FEWEST_EXAMPLES}; {advice}")
    if documents < FEWEST_DOCUMENTS:
        raise RulenerError(
            f"too little to learn from: rules are checked on held-out documents, which takes {FEWEST_DOCUMENTS} "
            "different ones; give more text, or --per-sentence if each line stands on its own"
        )
    if few:
        notes.append(f"Too few to learn from: {source} {few}, and a label needs {FEWEST_EXAMPLES}; {advice}.")
    return labels
