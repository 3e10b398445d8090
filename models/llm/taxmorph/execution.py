"""Carries out as many of some changes as can be, in an order that works."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from taxotui.models.errors import EditError
from taxotui.models.llm.taxmorph.proposal import Proposal
from taxotui.models.llm.taxmorph.wish import Wish
from taxotui.models.taxonomy import edits
from taxotui.models.taxonomy.concept import ROOT
from taxotui.models.taxonomy.taxonomy import Scratch, Taxonomy

Step = Wish | Proposal

_ORDER = {kind: at for at, kind in enumerate(("added", "renamed", "updated", "moved", "split", "merged"))}
NEW_LEAF = "Nothing goes under it, and a refinement adds no leaves."


def carry_out(
    taxonomy: Taxonomy, steps: Sequence[Step], in_effect: Collection[int] = ()
) -> tuple[Taxonomy, dict[int, str]]:
    """The result, and by number why each step that is not part of it failed."""
    steps = sorted(steps, key=lambda step: _ORDER[step.kind])
    # Reading the concepts in one go is far faster than letting each edit fetch its own.
    ids = (id for step in steps for id in (step.concept_id, step.target_id) if id)
    loaded = Scratch(taxonomy)
    loaded.overlay.update(taxonomy.many(set(ids)))
    failures: dict[int, str] = {}
    while True:
        attempt = _Attempt(loaded, in_effect)
        failures |= attempt.run([step for step in steps if step.number not in failures])
        if not (childless := attempt.childless_additions()):
            return attempt.scratch.finish(), failures
        failures |= dict.fromkeys(childless, NEW_LEAF)


class _Attempt:
    def __init__(self, taxonomy: Taxonomy, in_effect: Collection[int]) -> None:
        self.scratch = Scratch(taxonomy)
        self.done = set(in_effect)
        self.additions: list[Step] = []
        self.merged_into: dict[str, str] = {}

    def run(self, steps: list[Step]) -> dict[int, str]:
        """Goes over the steps until no more succeed, since one may clear the way for an earlier one."""
        while True:
            failures = {step.number: cause for step in steps if (cause := self._try(step))}
            if len(failures) == len(steps):
                return failures
            steps = [step for step in steps if step.number in failures]

    def childless_additions(self) -> list[int]:
        childless: dict[str, int] = {}
        for step in reversed(self.additions):
            id = step.concept_id or ROOT
            if all(child in childless for child in self.scratch.children(id)):
                childless[id] = step.number
        return list(childless.values())

    def _try(self, step: Step) -> str | None:
        for number in step.needs:
            if number not in self.done:
                return f"It depends on proposal {number}, which cannot be applied."
        try:
            for edit in map(self._redirected, step.edits):
                edit.apply(self.scratch)
                if isinstance(edit, edits.Merge):
                    self.merged_into[edit.concept] = edit.into
        except EditError as error:
            return str(error)
        self.done.add(step.number)
        if step.kind == "added":
            self.additions.append(step)
        return None

    def _redirected(self, edit: edits.Edit) -> edits.Edit:
        """The edit as it has to read after the merges so far."""
        if isinstance(edit, edits.Move):
            return edits.Move(edit.concept, self._heir(edit.parent))
        if isinstance(edit, edits.Merge):
            return replace(edit, into=self._heir(edit.into))
        return edit

    def _heir(self, id: str) -> str:
        while id in self.merged_into:
            id = self.merged_into[id]
        return id
