"""One taxonomy of one workspace: what every use case starts from.

Methods import the taxonomy model where they need it, so `log` and `status` start without Arrow.
"""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from taxotui.models.errors import NotFoundError, UncommittedError
from taxotui.models.taxonomy.change import summarise
from taxotui.models.words import count
from taxotui.storage import catalog
from taxotui.storage.rows import BranchRow, DraftStepRow, TaxonomyRow, VersionRow

if TYPE_CHECKING:
    from taxotui.models.taxonomy.draft import Draft
    from taxotui.models.taxonomy.taxonomy import Taxonomy
    from taxotui.storage.snapshots import Snapshots
    from taxotui.storage.transaction import Transaction
    from taxotui.storage.workspace import Workspace


class Project:
    def __init__(self, workspace: Workspace, row: TaxonomyRow, author: str) -> None:
        self.workspace = workspace
        self.id, self.name = row.id, row.name
        self.author = author

    @staticmethod
    def open(workspace: Workspace, name: str | None, author: str) -> Project:
        with workspace.read() as tx:
            return Project(workspace, catalog.find_taxonomy(tx, name), author)

    @staticmethod
    def create(
        workspace: Workspace,
        tx: Transaction,
        name: str,
        author: str,
        taxonomy: Taxonomy,
        origin: str,
        message: str,
    ) -> Project:
        """A new taxonomy, with its first version."""
        from taxotui.storage.snapshots import write_first

        row = TaxonomyRow(
            id=catalog.new_token(), name=catalog.check_taxonomy_name(tx, name), branch=catalog.MAIN
        )
        project = Project(workspace, row, author)
        branch = BranchRow(taxonomy_id=row.id, name=row.branch, head=1, revision=catalog.new_token())
        version = VersionRow(
            taxonomy_id=row.id,
            version=1,
            parent=None,
            source=None,
            lineage=[1, 1],
            branch=row.branch,
            origin=origin,
            message=message,
            author=author,
            concepts=taxonomy.size,
            summary=summarise({"added": taxonomy.size}),
        )
        tx.add(row, branch, version)
        write_first(tx, version, taxonomy)
        project._snapshots.remember(version, taxonomy)
        return project

    @cached_property
    def _snapshots(self) -> Snapshots:
        from taxotui.storage.snapshots import Snapshots

        return Snapshots()

    def row(self, tx: Transaction) -> TaxonomyRow:
        if (row := tx.row(TaxonomyRow, id=self.id)) is None:
            raise NotFoundError(f"The taxonomy “{self.name}” is no longer in this workspace.")
        self.name = row.name
        return row

    def branch(self, tx: Transaction, name: str | None = None) -> BranchRow:
        """By name, or the one that is checked out."""
        return catalog.find_branch(tx, self.id, name or self.row(tx).branch)

    def version(self, tx: Transaction, ref: str | int) -> VersionRow:
        return catalog.find_version(tx, self.id, ref)

    def snapshot(self, tx: Transaction, ref: str | int) -> Taxonomy:
        if ref == catalog.DRAFT:
            return self.draft(tx, self.branch(tx)).taxonomy
        return self._snapshots.load(tx, self.version(tx, ref))

    def load(self, ref: str | int = catalog.DRAFT) -> Taxonomy:
        with self.workspace.read() as tx:
            return self.snapshot(tx, ref)

    def draft(self, tx: Transaction, branch: BranchRow) -> Draft:
        from taxotui.storage.drafts import read_draft

        return read_draft(tx, branch, self.snapshot(tx, branch.head))

    def clean_head(self, tx: Transaction, branch: BranchRow) -> Taxonomy:
        """The branch's latest version, for an action that would lose or mix in uncommitted edits."""
        draft = self.draft(tx, branch)
        if draft.changes:
            raise UncommittedError(
                f"The draft of {branch.name} has {count(draft.done, 'uncommitted edit')}. "
                "Commit or undo first, then try again."
            )
        return draft.base

    def add_version(
        self,
        tx: Transaction,
        branch: BranchRow,
        taxonomy: Taxonomy,
        origin: str,
        message: str,
        source: int | None = None,
    ) -> VersionRow:
        """Makes `taxonomy` the branch's next version, and empties its draft."""
        from taxotui.models.taxonomy.diff import diff, tally
        from taxotui.models.taxonomy.editing import clean
        from taxotui.storage.snapshots import write_patch

        parent = self.version(tx, branch.head)
        previous = self._snapshots.load(tx, parent)
        changes = diff(previous, taxonomy)
        number = tx.next_number(VersionRow, self.id, "version")
        continues_run = number == parent.version + 1
        version = VersionRow(
            taxonomy_id=self.id,
            version=number,
            parent=parent.version,
            source=source,
            lineage=[*parent.lineage[:-1], number] if continues_run else [*parent.lineage, number, number],
            branch=branch.name,
            origin=origin,
            message=clean(message),
            author=self.author,
            concepts=taxonomy.size,
            summary=summarise(tally(changes)),
        )
        tx.add(version)
        write_patch(tx, version, previous.patch_to(taxonomy), changes)
        tx.delete(DraftStepRow, taxonomy_id=self.id, branch=branch.name)
        branch.head, branch.steps_done, branch.revision = number, 0, catalog.new_token()
        self._snapshots.remember(version, taxonomy)
        return version
