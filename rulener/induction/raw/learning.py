"""From instances, and what is believed of them, to rules."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from rulener.induction.conditions import Condition, Position
from rulener.induction.instances import FOLDS, NONE, Array, Instances
from rulener.induction.raw.selection import InstancePool, LearnedRule, select
from rulener.induction.raw.templates import Template, cue_templates, recurring, shape_templates
from rulener.progress import Progress, tracked

SURE = 0.65  # the precision from which a rule runs before memory, or may change a label
_BAND = 0.12  # rules are taken in bands of precision, best first
MOST_ROWS = 150_000
_FEWEST_POSITIVES = 8


def learn_rules(
    instances: Instances,
    soft_labels: Array,
    labels: Sequence[str],
    threshold: float,
    runs: int,
    progress: Progress,
    form: str | None = None,
) -> list[LearnedRule]:
    """Rules that change an entity's label, and then rules for the open candidates.

    `form` is the macro that found the candidates, if they are not runs of capitals.
    """
    sure = max(SURE, threshold)
    bands = [*np.arange(sure, threshold + 0.05, -_BAND).tolist(), threshold]
    is_sampled = instances.text // FOLDS % (len(instances) // MOST_ROWS + 1) == 0
    is_open = instances.label == NONE
    tagged = np.flatnonzero(is_sampled & ~is_open)
    # A rule that changes a label must say which.
    entities = [(one,) for one in instances.conditions if one.position is Position.WHOLE and one.kind == "entity"]
    learned = []
    for step, rows, subjects, thresholds in (
        ("Correcting to", tagged, entities, [sure]),
        (
            "Learning",
            np.flatnonzero(is_sampled & is_open),
            [(Condition(Position.WHOLE, f"form={form}"),) if form else ()],
            bands,
        ),
    ):
        templates: list[Template] = []
        for label in map(instances.labels.index, labels):
            own = rows[instances.label[rows] != label]
            if (soft_labels[own, label] >= thresholds[-1]).sum() >= _FEWEST_POSITIVES:
                each_run = recurring(instances, soft_labels, own, label, runs)
                each_run = tracked(each_run, f"{step} {instances.labels[label]}", runs, progress)
                templates += chain(cue_templates(label), *each_run)
                templates += shape_templates(label, instances, form) if step == "Learning" else []
        whole = (_about(one, subject) for one in filter(_is_sound, templates) for subject in subjects)
        learned += (
            select(InstancePool(instances, soft_labels, rows), list(dict.fromkeys(whole)), thresholds)
            if templates
            else []
        )
    return learned


def _about(template: Template, subject: tuple[Condition, ...]) -> Template:
    is_said = any(condition.position is Position.WHOLE for condition in template.fixed)
    return template if is_said else template._replace(fixed=(*template.fixed, *subject))


def _is_sound(template: Template) -> bool:
    """What stands beyond a token that is left free is mostly chance, and so is the length of all but an acronym."""
    kinds = {condition.kind for condition in template.fixed}
    if "length" in kinds and "Upper" not in kinds:
        return False
    positions = {condition.position for condition in (*template.fixed, template.slot) if condition}
    pairs = ((Position.SECOND_BEFORE, Position.BEFORE), (Position.SECOND_AFTER, Position.AFTER))
    return all(near in positions for far, near in pairs if far in positions)
