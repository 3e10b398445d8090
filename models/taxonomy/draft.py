"""A version with uncommitted edits on top, which can be undone and redone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from taxotui.models.errors import EditError
from taxotui.models.taxonomy.change import Change
from taxotui.models.taxonomy.diff import diff
from taxotui.models.taxonomy.editing import Edit, apply_edits
from taxotui.models.taxonomy.taxonomy import Patch, Taxonomy
from taxotui.models.words import count


class Step(NamedTuple):
    """What one undo takes back."""

    token: str
    """Tells this step from any that another writer made."""
    description: str
    patch: Patch


@dataclass(frozen=True, eq=False)
class Draft:
    branch: str
    head: int
    base: Taxonomy
    taxonomy: Taxonomy
    steps: tuple[Step, ...] = ()
    done: int = 0
    """How many of the steps are in effect; the rest were undone."""

    @cached_property
    def changes(self) -> list[Change]:
        return diff(self.base, self.taxonomy) if self.done else []

    @property
    def last_step(self) -> Step:
        if not self.done:
            raise EditError(f"Nothing to undo since v{self.head}. To go further back, roll back.")
        return self.steps[self.done - 1]

    @property
    def next_step(self) -> Step:
        if self.done == len(self.steps):
            raise EditError("Nothing to redo.")
        return self.steps[self.done]

    def edited(self, edits: Sequence[Edit], token: str, description: str | None = None) -> "Draft":
        """With the edits as one step; or this same draft, if they change nothing."""
        taxonomy, descriptions = apply_edits(self.taxonomy, edits)
        if not (patch := self.taxonomy.patch_to(taxonomy)):
            return self
        others = f", and {count(len(edits) - 1, 'more edit')}" if len(edits) > 1 else ""
        step = Step(token, description or descriptions[0] + others, patch)
        return replace(self, taxonomy=taxonomy, steps=(*self.steps[: self.done], step), done=self.done + 1)

    def undone(self) -> "Draft":
        patch, earlier = self.last_step.patch, [step.patch for step in self.steps[: self.done - 1]]
        concepts = {**dict.fromkeys(patch.concepts), **self.base.many(patch.concepts)}
        attributes = {name: self.base.attributes.get(name) for name in patch.attributes}
        for older in earlier:
            concepts |= {id: older.concepts[id] for id in older.concepts.keys() & concepts.keys()}
            attributes |= {
                name: older.attributes[name] for name in older.attributes.keys() & attributes.keys()
            }
        return replace(self, taxonomy=self.taxonomy.patched(Patch(concepts, attributes)), done=self.done - 1)

    def redone(self) -> "Draft":
        return replace(self, taxonomy=self.taxonomy.patched(self.next_step.patch), done=self.done + 1)
