"""Merging branches and reverting versions. Conflicts wait in the workspace; half a merge never does."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from taxotui.models.errors import NotFoundError, WorkspaceError
from taxotui.models.taxonomy import likeness
from taxotui.models.taxonomy.diff import differs
from taxotui.models.taxonomy.merge import Conflict, MergeResult, Side, merge
from taxotui.models.taxonomy.taxonomy import Patch, Taxonomy
from taxotui.models.words import count
from taxotui.storage.rows import BranchRow, ImportRow, MergeRow, VersionRow
from taxotui.storage.transaction import Transaction
from taxotui.workflows.history import Version, ancestry
from taxotui.workflows.project import Project


class Sides(NamedTuple):
    base: Taxonomy
    ours: Taxonomy
    theirs: Taxonomy


class WaitingMerge(NamedTuple):
    number: int
    branch: str
    origin: str
    message: str
    conflicts: list[Conflict]
    sides: Sides

    @property
    def unsettled(self) -> int:
        return sum(conflict.choice is None for conflict in self.conflicts)


def merge_branch(
    project: Project, ref: str | int, prefer: Side | None = None, message: str | None = None
) -> Version | WaitingMerge:
    """Brings what `ref` has committed into the current branch."""
    with project.workspace.write() as tx:
        branch, source = project.branch(tx), project.version(tx, ref).version
        ours = project.clean_head(tx, branch)
        rows = {row.version: row for row in tx.rows(VersionRow, taxonomy_id=project.id)}
        shared = max(ancestry(rows, branch.head) & ancestry(rows, source))
        name = f"v{ref}" if isinstance(ref, int) else ref
        if shared == source:
            raise WorkspaceError(f"Nothing to merge: {branch.name} already has everything from {name}.")
        sides = Sides(project.snapshot(tx, shared), ours, project.snapshot(tx, source))
        message = message or f"Merge {name} into {branch.name}"
        return _merge_or_wait(project, tx, branch, sides, prefer, "merge", message, source)


def revert(
    project: Project, ref: str | int, prefer: Side | None = None, message: str | None = None
) -> Version | WaitingMerge:
    """Adds a version that undoes one version and keeps all that came after it."""
    with project.workspace.write() as tx:
        branch, target = project.branch(tx), project.version(tx, ref)
        ours = project.clean_head(tx, branch)
        if target.parent is None:
            raise WorkspaceError("v1 made the whole taxonomy, so it cannot be reverted.")
        rows = {row.version: row for row in tx.rows(VersionRow, taxonomy_id=project.id)}
        if target.version not in ancestry(rows, branch.head):
            raise WorkspaceError(
                f"v{target.version} is not part of {branch.name}. Switch to its branch first."
            )
        sides = Sides(project.snapshot(tx, target.version), ours, project.snapshot(tx, target.parent))
        message = message or f"Revert v{target.version}: {target.message}"
        return _merge_or_wait(project, tx, branch, sides, prefer, "revert", message, target.version)


def _merge_or_wait(
    project: Project, tx: Transaction, branch: BranchRow, sides: Sides, prefer: Side | None,
    origin: str, message: str, source: int,
) -> Version | WaitingMerge:  # fmt: skip
    same = {"taxonomy_id": project.id, "branch": branch.name, "origin": origin, "source": source}
    waiting = tx.row(MergeRow, **same)
    result = merge(*sides, waiting.choices if waiting else None, prefer)
    if result.unsettled:
        row = waiting or hold(project, tx, branch, branch.head, sides, origin, message, source=source)
        return WaitingMerge(row.number, row.branch, origin, row.message, result.conflicts, sides)
    if origin == "revert" and not differs(sides.ours, result.taxonomy):
        raise WorkspaceError(f"Nothing to revert: no change of v{source} is left on {branch.name}.")
    tx.delete(MergeRow, **same)
    return Version.of(project.add_version(tx, branch, result.taxonomy, origin, message, source))


def hold(
    project: Project, tx: Transaction, branch: BranchRow, ours: int, sides: Sides,
    origin: str, message: str, *, source: int | None = None, applied: int | None = None,
    guesses: Sequence[str] = (),
) -> MergeRow:  # fmt: skip
    """Stores a merge's inputs until its conflicts are settled."""
    row = MergeRow(
        taxonomy_id=project.id,
        number=tx.next_number(MergeRow, project.id),
        branch=branch.name,
        origin=origin,
        message=message,
        source=source,
        ours=ours,
        applied=applied,
        base_patch=sides.ours.patch_to(sides.base).to_record(),
        theirs_patch=sides.ours.patch_to(sides.theirs).to_record(),
        guesses=list(guesses),
        choices={},
    )
    tx.add(row)
    return row


def waiting_merges(project: Project) -> list[WaitingMerge]:
    with project.workspace.read() as tx:
        return [_describe(project, tx, row) for row in tx.rows(MergeRow, taxonomy_id=project.id)]


def choose(project: Project, number: int, choices: Mapping[str, Side | None]) -> WaitingMerge:
    """Records which side wins, by conflict id. None takes a choice back."""
    with project.workspace.write() as tx:
        row = _find(project, tx, number)
        row.choices = {id: side for id, side in {**row.choices, **choices}.items() if side}
        return _describe(project, tx, row)


def finish(project: Project, number: int) -> Version | None:
    """Commits a merge whose conflicts are all settled. None if an import's choices change nothing."""
    with project.workspace.write() as tx:
        row = _find(project, tx, number)
        branch = project.branch(tx, row.branch)
        head = project.clean_head(tx, branch)
        sides = _sides(project, tx, row)
        result = _merged(row, sides)
        if result.unsettled:
            raise WorkspaceError(
                f"{count(len(result.unsettled), 'conflict')} still to settle: choose a side."
            )
        taxonomy, origin, message, source = result.taxonomy, row.origin, row.message, row.source
        if row.applied is not None:
            # The import itself is committed already, so only what the choices change is carried over.
            taxonomy = merge(project.snapshot(tx, row.applied), head, taxonomy, prefer="theirs").taxonomy
            taxonomy = likeness.told_apart(taxonomy, sides.base, result.conflicts)
            if row.guesses:
                said = likeness.told_apart(sides.theirs, sides.base, result.conflicts)
                record_import(project, tx, row.applied, project.snapshot(tx, row.applied).patch_to(said))
            message = f"Settle the conflicts of: {message}"
        tx.delete(MergeRow, taxonomy_id=project.id, number=number)
        if origin != "merge" and not differs(head, taxonomy):
            return None
        return Version.of(project.add_version(tx, branch, taxonomy, origin, message, source))


def abandon(project: Project, number: int) -> None:
    with project.workspace.write() as tx:
        _find(project, tx, number)
        tx.delete(MergeRow, taxonomy_id=project.id, number=number)


def _find(project: Project, tx: Transaction, number: int) -> MergeRow:
    if row := tx.row(MergeRow, taxonomy_id=project.id, number=number):
        return row
    raise NotFoundError(f"Merge {number} is no longer waiting. See `taxotui review list`.")


def _sides(project: Project, tx: Transaction, row: MergeRow) -> Sides:
    then = project.snapshot(tx, row.ours)
    base, theirs = (then.patched(Patch.from_record(patch)) for patch in (row.base_patch, row.theirs_patch))
    ours = then if row.applied is not None else project.snapshot(tx, row.branch)
    return Sides(base, ours, theirs)


def _merged(row: MergeRow, sides: Sides) -> MergeResult:
    taxonomy, conflicts = merge(*sides, row.choices)
    return MergeResult(
        taxonomy, conflicts + likeness.questions(sides.base, sides.theirs, row.guesses, row.choices)
    )


def record_import(project: Project, tx: Transaction, version: int, patch: Patch) -> None:
    """What a file said, as a patch to a version. It is the base for merging the file's next release."""
    number = tx.next_number(ImportRow, project.id)
    tx.add(ImportRow(taxonomy_id=project.id, number=number, version=version, patch=patch.to_record()))


def _describe(project: Project, tx: Transaction, row: MergeRow) -> WaitingMerge:
    sides = _sides(project, tx, row)
    conflicts = _merged(row, sides).conflicts
    return WaitingMerge(row.number, row.branch, row.origin, row.message, conflicts, sides)
