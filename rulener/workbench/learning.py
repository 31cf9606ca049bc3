"""Induction and its review, as `rulener induce --review` does them. All of this happens in a `StoppableProcess`."""

import os
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from typing import TYPE_CHECKING, Literal

from rulener.corpus import Document
from rulener.engine import Engine
from rulener.errors import RuleError, RulenerError
from rulener.extras import needs_extra
from rulener.language import syntax
from rulener.language.parser import parse
from rulener.progress import Progress
from rulener.workbench.disk import check_writable, content_of, version_of
from rulener.workbench.drafts import Draft, LoadOptions
from rulener.workbench.rule_files import is_learned, learned_file
from rulener.workbench.views import Json, counts_view

if TYPE_CHECKING:
    from rulener.induction.proposal import Proposal
    from rulener.induction.saving import Destination
    from rulener.workbench.proposals import ProposalCards

Decision = Literal["accept", "reject", "undo"]


class LearningSession:
    def __init__(self, options: LoadOptions, progress: Progress) -> None:
        self._options, self._progress = options, progress
        self._cards: ProposalCards | None = None

    def learn(self, draft: Draft, documents: Sequence[Document], raw: bool) -> Json:
        self._progress("Starting", 0, None)
        with needs_extra("learn"):
            from rulener.induction.decisions import Decisions
            from rulener.induction.inducer import Inducer
            from rulener.induction.texts import gather
            from rulener.workbench.proposals import ProposalCards

        self._cards = None
        seed, self._destination, passed = self._seed_and_destination(draft)
        self._note_decisions()
        check_writable(self._destination.decisions, self._version)
        texts, decisions = gather(documents, raw=raw, pos=False), Decisions.load(self._destination.decisions)
        self._inducer = Inducer(seed, texts, self._destination.path, None, decisions, self._progress)
        known = {one.path for one in decisions.earlier}
        decisions.earlier += [Decisions.load(one.decisions) for one in passed if one.decisions not in known]
        self._review = self._inducer.review(self._inducer.learn())
        if not self._review.learned.rules:
            self._inducer.finish(self._review.rules)  # which notes why there are none
        self._cards = ProposalCards(self._review)
        return self._view()

    def _seed_and_destination(self, draft: Draft) -> tuple[Engine, "Destination", list["Destination"]]:
        """Learned rules are replaced, unless the user has edited them. The last item has the files passed over."""
        from rulener.induction.saving import Destination

        source, passed = self._options.source(draft), list[Destination]()
        if is_learned(draft.root, draft.root) and Destination(draft.root).is_untouched:
            imports = [node for node in parse(source.text, source.file)[0] if isinstance(node, syntax.ImportFile)]
            if len(imports) == 1:
                source = self._options.source(replace(draft, root=source.files.locate(source.folder, imports[0].name)))
        seed = self._options.load(source)
        outputs = (Destination(learned_file(draft.root, number), [*seed.source.files.texts]) for number in count(1))
        while os.path.exists((output := next(outputs)).path) and (
            output.path in output.inputs or not output.is_untouched
        ):
            passed.append(output)
        output.check()
        return seed, output, passed

    def edit(self, name: str, version: str, pattern: str) -> Json:
        """Tries another pattern on the corpus. It counts once the rule is accepted."""
        cards = self._open_cards()
        cards.edited[name] = self._review.edited(cards.rule(name, version), pattern)
        return self._view()

    def decide(self, name: str, version: str, decision: Decision) -> Json:
        cards = self._open_cards()
        cards.rule(name, version)
        check_writable(self._destination.decisions, self._version)
        cards.decide(name, decision)
        self._note_decisions()
        return self._view()

    def drop(self, name: str, word: str, is_dropped: bool) -> Json:
        """It is about that word alone, so it needs no version."""
        rule = self._open_cards().rule(name, None)
        check_writable(self._destination.decisions, self._version)
        (self._review.drop if is_dropped else self._review.undo)(rule, [word])
        self._note_decisions()
        return self._view()

    def finish(self) -> Json:
        """Writes the rules that were not rejected."""
        if name := next(iter(self._open_cards().edited), None):
            raise RulenerError(f"you have changed {name}; accept it or undo the change first")
        proposal = self._inducer.finish(self._review.rules) if self._can_use() else None
        if not (proposal and (proposal.rules or proposal.adds_to_seed)):
            raise RulenerError("there are no rules to use, so nothing was written")
        self._check_that_it_loads(proposal)
        self._destination.save(proposal)
        return {"rules": len(proposal.rules), "path": self._destination.path}

    def _can_use(self) -> bool:
        review = self._review
        return bool(review.rules) or (review.proposal.adds_to_seed and not review.rejected)

    def _check_that_it_loads(self, proposal: "Proposal") -> None:
        """With the user's rules as they are now, which may have changed during the review."""
        draft = Draft(path := self._destination.path)
        lists = {
            draft.files().locate(os.path.dirname(path), name): text for name, text in proposal.list_files().items()
        }
        try:
            self._options.load(self._options.source(draft.with_texts(lists | {path: proposal.text()})))
        except RuleError as error:
            advice = "Nothing was written; learn again, and your decisions still hold"
            raise RulenerError(
                f"these rules do not load on top of yours as they are now: {error.reason}. {advice}"
            ) from None

    def _note_decisions(self) -> None:
        self._version = version_of(content_of(self._destination.decisions))

    def _open_cards(self) -> "ProposalCards":
        if not self._cards:
            raise RulenerError("there are no proposed rules any more; learn again, and your decisions still hold")
        return self._cards

    def _view(self) -> Json:
        return {
            "rules": self._open_cards().views(),
            "canUse": self._can_use(),
            "notes": [*dict.fromkeys(self._inducer.notes)],
            "scores": [counts_view(name, counts) for name, counts in self._inducer.scores.items()],
        }
