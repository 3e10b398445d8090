"""Names for versions: branches, which move on, and tags, which stay."""

from typing import NamedTuple

from taxotui.models.errors import NotFoundError, WorkspaceError
from taxotui.storage import catalog
from taxotui.storage.rows import BranchRow, DraftStepRow, MergeRow, RefinementRow, TagRow
from taxotui.storage.transaction import Transaction
from taxotui.workflows.project import Project


class Branch(NamedTuple):
    name: str
    version: int
    edits: int
    current: bool


def list_branches(project: Project) -> list[Branch]:
    with project.workspace.read() as tx:
        current = project.row(tx).branch
        rows = tx.rows(BranchRow, taxonomy_id=project.id)
        return [Branch(row.name, row.head, row.steps_done, row.name == current) for row in rows]


def add_branch(project: Project, tx: Transaction, name: str, version: int) -> BranchRow:
    name = catalog.check_ref_name(tx, project.id, name)
    row = BranchRow(taxonomy_id=project.id, name=name, head=version, revision=catalog.new_token())
    tx.add(row)
    return row


def add_numbered_branch(project: Project, tx: Transaction, stem: str, version: int) -> BranchRow:
    """Named `stem`, with a further number if that is taken."""
    taken = {row.name for row in tx.rows(BranchRow, taxonomy_id=project.id)}
    taken |= {row.name for row in tx.rows(TagRow, taxonomy_id=project.id)}
    names = (stem, *(f"{stem}-{number}" for number in range(2, len(taken) + 3)))
    return add_branch(project, tx, next(name for name in names if name not in taken), version)


def create_branch(
    project: Project, name: str, ref: str | int | None = None, *, switch: bool = False
) -> Branch:
    """At `ref`, or at the current branch's latest version. Uncommitted edits stay where they are."""
    with project.workspace.write() as tx:
        row = add_branch(project, tx, name, project.version(tx, ref or project.branch(tx).head).version)
        if switch:
            project.row(tx).branch = row.name
        return Branch(row.name, row.head, 0, switch)


def switch_branch(project: Project, name: str) -> Branch:
    """Each branch has a draft of its own, so nothing needs committing first."""
    with project.workspace.write() as tx:
        row = project.branch(tx, name)
        project.row(tx).branch = row.name
        return Branch(row.name, row.head, row.steps_done, True)


def delete_branch(project: Project, name: str) -> int:
    """Its versions stay. Returns the latest, from which it can be made again."""
    with project.workspace.write() as tx:
        row = project.branch(tx, name)
        head = row.head
        if row.name == project.row(tx).branch:
            raise WorkspaceError(f"{name} is the current branch. Switch to another first.")
        project.clean_head(tx, row)
        owner = {"taxonomy_id": project.id, "branch": name}
        if tx.row(MergeRow, **owner) or tx.row(RefinementRow, status="pending", **owner):
            raise WorkspaceError(f"A review is waiting on {name}. Finish or discard it first.")
        tx.delete(DraftStepRow, **owner)
        tx.delete(BranchRow, taxonomy_id=project.id, name=name)
        return head


def list_tags(project: Project) -> dict[str, int]:
    with project.workspace.read() as tx:
        return {row.name: row.version for row in tx.rows(TagRow, taxonomy_id=project.id)}


def create_tag(project: Project, name: str, ref: str | int | None = None) -> int:
    with project.workspace.write() as tx:
        version = project.version(tx, ref or project.branch(tx).head).version
        tx.add(
            TagRow(taxonomy_id=project.id, name=catalog.check_ref_name(tx, project.id, name), version=version)
        )
        return version


def delete_tag(project: Project, name: str) -> None:
    with project.workspace.write() as tx:
        if not tx.row(TagRow, taxonomy_id=project.id, name=name):
            raise NotFoundError(f"No tag is called “{name}”. See `taxotui tag`.")
        tx.delete(TagRow, taxonomy_id=project.id, name=name)
