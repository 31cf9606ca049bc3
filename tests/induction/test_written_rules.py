"""A written rule fires on just the instances that the learned rule covered."""

import random
from collections import Counter

import numpy as np
import pytest

import rulener
from rulener.induction import rule_writer
from rulener.induction.conditions import Position, pattern
from rulener.induction.corpus_stats import CorpusStats, gather_stats
from rulener.induction.decisions import Decisions
from rulener.induction.drafting import Drafter
from rulener.induction.proposal import Proposal, ProposedRule, Stage
from rulener.induction.raw.candidates import read_instances
from rulener.induction.raw.learning import learn_rules
from rulener.induction.raw.selection import InstancePool
from rulener.induction.raw.templates import MOST_CONDITIONS
from rulener.induction.texts import CorpusText, gather
from rulener.progress import quietly
from tests.induction import invented

SEED = """
list town = ["Gent", "Den Haag", "St. Niklaas"]
list title = ["baas", "eerste minister", "Anna"] ignore case
rule town: LOC(@town)
rule titled: @title "!" PER(Cap)
"""
PIECES = [
    *["Gent", "Den Haag", "St. Niklaas", "Anna", "Smit", "Straße", "Ébène", "KLM", "B2B", "McKay", "Jean-Luc", "J."],
    *["De", "Het", "VEV-voorzitter", "ex-Smit", "O'Brien", "dr.", "van", "van den", "de", "de", "het", "grote", "baas"],
    *["eerste minister", "STRASSE", "12", "3,5", ",", ",", ", de", ".", "!", "?", '"', "’", "(", ")", ":", "\\", "/"],
    *["\n\n", "-", "oud-premier", "猫"],
]


def jumble(chance):
    text = "".join(chance.choice(PIECES) + chance.choice([*"        \n", ""]) for _ in range(400))
    return CorpusText(text, None, [(at, at + 1, chance.choice(["N", "V", "PRP$"])) for at in range(len(text))])


def fired(proposal, rule, texts):
    engine = proposal.with_rules([rule]).engine()
    found = ((number, e) for number, text in enumerate(texts) for e in engine.tag(text.text, pos=text.pos))
    return {(number, entity.start, entity.end) for number, entity in found if entity.rule == rule.name}


def places(instances, rows):
    return {(instances.text[row], instances.start[row], instances.end[row]) for row in rows}


@pytest.mark.parametrize(("has_tails", "has_capitals"), [(True, True), (False, True), (False, False)])
def test_any_conjunction_is_written_exactly(tmp_path, has_tails, has_capitals):
    (tmp_path / "seed.rules").write_text(SEED)
    chance = random.Random(5)
    texts = [jumble(chance) for _ in range(5)]
    shape = CorpusStats(Counter(LOC=1, PER=1), ["de", "grote", "het"], ["de", "van"], ["van"], has_tails, has_capitals)
    proposal = Proposal(rulener.load(tmp_path / "seed.rules"), "proposed.rules", shape, tests_pos=True)
    instances = read_instances(proposal, texts)
    everything = np.arange(len(instances))
    pool, table = InstancePool(instances, np.zeros((len(instances), 1)), everything), instances.matrix(everything)
    kinds = sorted({(one.position, one.kind) for one in instances.conditions})
    assert {position for position, _ in kinds} == set(Position) - {Position.MIDDLE}
    for kind in kinds * 2:
        first = chance.choice([one for one in instances.conditions if (one.position, one.kind) == kind])
        row = chance.choice(pool.covered([first]))
        own = [instances.conditions[column] for column in table[row].indices]
        conditions = {first, *chance.sample(own, chance.randrange(3))}
        conditions |= {one for one in own if one.position is Position.WHOLE and one.kind == "entity"}
        # A full stop has no part of speech to the learner, but passes `[<LOC> & pos=N]` inside an entity.
        in_entity = {one.position for one in conditions if one.kind == "entity"}
        conditions = {one for one in conditions if one.kind != "pos" or one.position not in in_entity}
        rows = pool.covered(conditions)
        rows = rows[(instances.label[rows] == 0) == (instances.label[row] == 0)]
        rule = ProposedRule("probe", "NEW", Stage.CONTEXT, pattern("NEW", conditions, proposal.prefix))
        assert fired(proposal, rule, texts) == places(instances, rows), rule.pattern


def test_learned_and_folded_rules_are_written_exactly(seed):
    texts = gather(invented.documents(40), raw=False, pos=False)
    proposal = Proposal(seed, "proposed.rules", gather_stats(seed, texts))
    instances = read_instances(proposal, texts)
    soft_labels = np.eye(instances.classes)[instances.gold]
    learned = learn_rules(instances, soft_labels, ["LOC", "MISC", "PER"], 0.5, 3, quietly)
    assert any(len(rule.words) > 3 for rule in learned)
    drafter = Drafter(Decisions(), "", set())
    for rule in learned:
        assert len(rule.template.fixed) + bool(rule.words) <= MOST_CONDITIONS
        [written] = drafter.learned(rule, instances.labels[rule.template.label], 1)
        assert fired(proposal, written, texts) == places(instances, rule.rows), written.pattern


def test_names_are_numbered_when_taken():
    taken = {"per", "per_2"}
    assert [rule_writer.unused("per", taken), rule_writer.unused("per", taken)] == ["per_3", "per_4"]
