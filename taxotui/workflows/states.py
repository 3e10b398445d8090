"""A version or the draft, loaded, with what measuring and checking both need of it."""

from dataclasses import dataclass
from functools import cached_property

from taxotui.models.taxonomy.arrays import Tree
from taxotui.models.taxonomy.change import Change
from taxotui.models.taxonomy.draft import Draft
from taxotui.models.taxonomy.taxonomy import Taxonomy
from taxotui.storage.catalog import DRAFT
from taxotui.workflows import examples
from taxotui.workflows.project import Project


@dataclass(frozen=True)
class State:
    project: Project
    taxonomy: Taxonomy
    version: int
    uncommitted: tuple[Change, ...] = ()
    """On top of that version."""

    @staticmethod
    def at(project: Project, ref: str | int = DRAFT) -> "State":
        with project.workspace.read() as tx:
            if ref == DRAFT:
                return State.of_draft(project, project.draft(tx, project.branch(tx)))
            return State(project, project.snapshot(tx, ref), project.version(tx, ref).version)

    @staticmethod
    def of_draft(project: Project, draft: Draft) -> "State":
        return State(project, draft.taxonomy, draft.head, tuple(draft.changes))

    @property
    def title(self) -> str:
        return "draft" if self.uncommitted else f"v{self.version}"

    @cached_property
    def tree(self) -> Tree:
        return Tree(self.taxonomy)

    @cached_property
    def examples(self) -> examples.Counts:
        return examples.counts_in(self.taxonomy, examples.labelling(self.project))
