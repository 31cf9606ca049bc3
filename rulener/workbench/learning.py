"""Induction and its review, as `rulener induce --review` does them. All of this happens in a `StoppableProcess`."""

import os
from collections.abc import Sequence
from dataclasses import asdict
from itertools import count
from typing import TYPE_CHECKING

from rulener.corpus import Document
from rulener.errors import RulenerError
from rulener.extras import needs_extra
from rulener.progress import Progress
from rulener.workbench.disk import check_writable, content_of, version_of
from rulener.workbench.drafts import Draft, LoadOptions
from rulener.workbench.rule_files import learned_file
from rulener.workbench.views import Json, counts_view

if TYPE_CHECKING:
    from rulener.induction.proposal import ProposedRule

_MATCHES_SHOWN = 50


class LearningSession:
    def __init__(self, options: LoadOptions, progress: Progress) -> None:
        self._options, self._progress = options, progress
        self._edited: dict[str, ProposedRule] = {}
        self._has_proposal = False

    def learn(self, first: Draft, latest: Draft, documents: Sequence[Document], raw: bool) -> Json:
        """Rules that were learned before are replaced, unless the user has edited them: then `latest` is the seed."""
        self._progress("Starting", 0, None)
        with needs_extra("learn"):
            from rulener.induction.decisions import Decisions
            from rulener.induction.inducer import Inducer
            from rulener.induction.saving import Destination
            from rulener.induction.texts import gather

        self._has_proposal, self._edited = False, {}
        for number in count(1):
            seed = self._options.load(self._options.source(first if number == 1 else latest))
            output = learned_file(first.root, number)
            self._destination = destination = Destination(output, [*seed.source.files.texts])
            try:
                destination.check()
                break
            except RulenerError:
                if not os.path.exists(output):
                    raise
        self._note_decisions()
        check_writable(destination.decisions, self._version)
        texts, decisions = gather(documents, raw=raw, pos=False), Decisions.load(destination.decisions)
        self._inducer = Inducer(seed, texts, output, None, decisions, self._progress)
        self._review = self._inducer.review(self._inducer.learn())
        self._has_proposal = True
        return self._view()

    def edit(self, name: str, pattern: str, words: list[str]) -> Json:
        """Tries a changed rule on the corpus. The change counts once the rule is accepted."""
        rule = self._rule(name)
        if (changed := self._review.edited(rule, pattern, words)) is not rule:
            self._edited[name] = changed
        return self._view()

    def decide(self, name: str, accept: bool) -> Json:
        rule = self._rule(name)
        check_writable(self._destination.decisions, self._version)
        (self._review.accept if accept else self._review.reject)(rule)
        self._note_decisions()
        self._edited.pop(name, None)
        return self._view()

    def finish(self) -> Json:
        """Writes the rules that were not rejected."""
        self._check_proposal()
        proposal = self._inducer.finish(self._review.rules)
        self._destination.save(proposal)
        return {"rules": len(proposal.rules), "path": self._destination.path}

    def _note_decisions(self) -> None:
        self._version = version_of(content_of(self._destination.decisions))

    def _check_proposal(self) -> None:
        if not self._has_proposal:
            raise RulenerError("there are no proposed rules any more; learn again, and your decisions still hold")

    def _rule(self, name: str) -> "ProposedRule":
        self._check_proposal()
        for rule in self._review.waiting:
            if rule.name == name:
                return self._edited.get(name, rule)
        raise RulenerError(f"the rule {name} has already been decided")

    def _view(self) -> Json:
        return {
            "rules": [self._rule_view(self._edited.get(rule.name, rule)) for rule in self._review.rules],
            "isLabelled": self._inducer.is_labelled,
            "notes": self._inducer.notes,
            "scores": [counts_view(name, counts) for name, counts in self._inducer.scores.items()],
        }

    def _rule_view(self, rule: "ProposedRule") -> Json:
        from rulener.induction.proposal import describe

        return {
            "label": rule.label,
            "name": rule.name,
            "pattern": rule.pattern,
            "isVeto": rule.is_veto,
            "words": rule.words,
            "hasList": rule.has_list,
            "evidence": describe(rule),
            "isAccepted": rule.is_accepted,
            "isEdited": rule.name in self._edited,
            "matches": [
                asdict(excerpt) | {"soft_label": float(soft_label)}
                for excerpt, soft_label in rule.matches[:_MATCHES_SHOWN]
            ],
        }
