"""Versions: making them, listing them and going back to them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from taxotui.models.errors import WorkspaceError
from taxotui.storage.proposals import count_open_proposals
from taxotui.storage.rows import BranchRow, MergeRow, TagRow, VersionRow
from taxotui.storage.transaction import Transaction
from taxotui.workflows.project import Project

if TYPE_CHECKING:
    from taxotui.models.taxonomy.change import Change
    from taxotui.models.taxonomy.taxonomy import Taxonomy


@dataclass(frozen=True)
class Version:
    version: int
    parent: int | None
    parents: list[int]
    branch: str
    origin: str
    message: str
    author: str
    created_at: datetime
    concepts: int
    summary: str
    branches: tuple[str, ...] = ()
    """The branches that end here."""
    tags: tuple[str, ...] = ()

    @staticmethod
    def of(row: VersionRow, branches: Iterable[str] = (), tags: Iterable[str] = ()) -> Version:
        return Version(
            *(row.version, row.parent, row.parents, row.branch, row.origin, row.message, row.author),
            *(row.created_at.astimezone(), row.concepts, row.summary, tuple(branches), tuple(tags)),
        )


class Status(NamedTuple):
    taxonomy: str
    branch: str
    version: int
    concepts: int
    edits: list[str]
    changes: list[Change]
    waiting: int
    """Proposals and merges that wait for review."""


class Comparison(NamedTuple):
    old: Taxonomy
    new: Taxonomy
    changes: list[Change]


class Blame(NamedTuple):
    version: Version | None
    """None for a change in the draft."""
    change: Change


def status(project: Project) -> Status:
    with project.workspace.read() as tx:
        branch = project.branch(tx)
        waiting = _count_waiting(project, tx)
        if not branch.steps_done:
            concepts = project.version(tx, branch.head).concepts
            return Status(project.name, branch.name, branch.head, concepts, [], [], waiting)
        draft = project.draft(tx, branch)
    edits = [step.description for step in draft.steps[: draft.done]]
    return Status(project.name, draft.branch, draft.head, draft.taxonomy.size, edits, draft.changes, waiting)


def count_waiting(project: Project) -> int:
    with project.workspace.read() as tx:
        return _count_waiting(project, tx)


def _count_waiting(project: Project, tx: Transaction) -> int:
    terms = tx.sql(
        f"SELECT count(*) FROM _placements WHERE taxonomy_id = {project.id:d} AND NOT concluded"
    ).fetchall()
    return (
        count_open_proposals(tx, project.id)
        + len(tx.rows(MergeRow, taxonomy_id=project.id))
        + int(terms[0][0])
    )


def log(project: Project, ref: str | None = None) -> list[Version]:
    """Newest first: every version, or those that lead to `ref`."""
    names: dict[tuple[str, int], list[str]] = {}
    with project.workspace.read() as tx:
        for branch in tx.rows(BranchRow, taxonomy_id=project.id):
            names.setdefault(("branch", branch.head), []).append(branch.name)
        for tag in tx.rows(TagRow, taxonomy_id=project.id):
            names.setdefault(("tag", tag.version), []).append(tag.name)
        rows = {row.version: row for row in tx.rows(VersionRow, taxonomy_id=project.id)}
        shown = rows.keys() if ref is None else ancestry(rows, project.version(tx, ref).version)
        return [
            Version.of(rows[number], names.get(("branch", number), ()), names.get(("tag", number), ()))
            for number in sorted(shown, reverse=True)
        ]


def ancestry(rows: Mapping[int, VersionRow], version: int) -> set[int]:
    """The version and all that went into it, through merges too."""
    found = {version}
    for number in range(version, 0, -1):
        if number in found:
            found.update(rows[number].parents)
    return found


def commit(project: Project, message: str) -> Version:
    if not message.strip():
        raise WorkspaceError("A version needs a message that says why it was made.")
    with project.workspace.write() as tx:
        branch = project.branch(tx)
        draft = project.draft(tx, branch)
        if not draft.changes:
            raise WorkspaceError(f"Nothing to commit: the draft is the same as v{draft.head}.")
        return Version.of(project.add_version(tx, branch, draft.taxonomy, "edit", message))


def rollback(project: Project, ref: str | int, message: str | None = None) -> Version:
    """Adds a version equal to an older one. Nothing is erased."""
    with project.workspace.write() as tx:
        branch, target = project.branch(tx), project.version(tx, ref)
        head = project.clean_head(tx, branch)
        taxonomy = project.snapshot(tx, target.version)
        if not head.patch_to(taxonomy):
            raise WorkspaceError(
                f"Nothing to roll back: {branch.name} is already the same as v{target.version}."
            )
        message = message or f"Roll back to v{target.version}"
        return Version.of(project.add_version(tx, branch, taxonomy, "rollback", message, target.version))


def compare(project: Project, old: str | int | None, new: str | int) -> Comparison:
    """With `old` None, against what `new` was made from."""
    from taxotui.models.taxonomy.diff import diff
    from taxotui.models.taxonomy.taxonomy import Taxonomy

    with project.workspace.read() as tx:
        if old is None:
            old = project.branch(tx).head if new == "draft" else project.version(tx, new).parent
        after = project.snapshot(tx, new)
        before = Taxonomy.of((), after.attributes) if old is None else project.snapshot(tx, old)
    return Comparison(before, after, diff(before, after))


def blame(project: Project, concept_id: str, ref: str | int = "draft") -> list[Blame]:
    """Who changed a concept on the way to `ref`, when and why; newest first."""
    from taxotui.storage.snapshots import concept_changes

    with project.workspace.read() as tx:
        draft = project.draft(tx, project.branch(tx)) if ref == "draft" else None
        rows = {row.version: row for row in tx.rows(VersionRow, taxonomy_id=project.id)}
        ancestors = ancestry(rows, draft.head if draft else project.version(tx, ref).version)
        entries, seen = [], set()
        for number, change in concept_changes(tx, project.id, concept_id):
            # A merge repeats the changes of the branch that it brings in, whose authors deserve the blame.
            repeated = rows[number].origin == "merge" and (change.kind, change.field, change.after) in seen
            if number in ancestors and not repeated:
                entries.append(Blame(Version.of(rows[number]), change))
                seen.add((change.kind, change.field, change.after))
    entries += [
        Blame(None, change) for change in (draft.changes if draft else ()) if change.concept_id == concept_id
    ]
    return entries[::-1]
