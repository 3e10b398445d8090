"""Training runs: listing them, choosing one for a version, and deleting them."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from filelock import FileLock, Timeout

from taxotui.models.errors import NotFoundError, WorkspaceError
from taxotui.models.words import count
from taxotui.storage import catalog
from taxotui.storage import runs as store
from taxotui.storage.rows import TrainingRunRow, VersionRow
from taxotui.workflows.history import ancestry
from taxotui.workflows.project import Project

if TYPE_CHECKING:
    from taxotui.models.encoder.training.run import Run

RUNNING, INTERRUPTED, FINISHED = "running", "interrupted", "finished"


class ListedRun(NamedTuple):
    run: int
    version: int
    uncommitted_edits: int
    """Those of the draft, if it was trained on that."""
    recipe: str
    encoder: str
    status: str
    macro_f1: float | None
    """On the test split."""
    seconds: float | None
    created_at: datetime
    folder: Path

    @property
    def trained_on(self) -> str:
        return f"v{self.version}" + f" + {count(self.uncommitted_edits, 'edit')}" * bool(
            self.uncommitted_edits
        )

    @property
    def outcome(self) -> str:
        return self.status if self.macro_f1 is None else f"F1 {self.macro_f1:.3f}"

    def open(self) -> Run:
        from taxotui.models.encoder.training.run import Run

        if not self.folder.is_dir():
            raise NotFoundError(
                f"The files of run {self.run} are not in {self.folder.parent.parent}. "
                "Put that folder back beside the workspace, or train again."
            )
        return Run(self.folder)


def training_lock(folder: Path) -> FileLock:
    """Held by whichever process trains the run, and dropped by the system if that dies."""
    return FileLock(folder / "lock", blocking=False)


def list_runs(project: Project) -> list[ListedRun]:
    """Newest first."""
    with project.workspace.read() as tx:
        rows = tx.rows(TrainingRunRow, taxonomy_id=project.id)
    listed = []
    for row in reversed(rows):
        folder = store.run_folder(project.workspace, project.id, row.number)
        status = FINISHED if row.status == FINISHED else RUNNING if _is_training(folder) else INTERRUPTED
        listed.append(
            ListedRun(
                *(row.number, row.version, row.uncommitted_edits, row.recipe, row.encoder, status),
                *(row.macro_f1, row.seconds, row.created_at.astimezone(), folder),
            )
        )
    return listed


def find_run(project: Project, number: int) -> ListedRun:
    if found := next((listed for listed in list_runs(project) if listed.run == number), None):
        return found
    raise NotFoundError(f"There is no run {number}. See `taxotui model list`.")


def choose_run(project: Project, ref: str | int = catalog.DRAFT, number: int | None = None) -> ListedRun:
    """The run of that `number`; else the newest of `ref`, or of the nearest version that led to it."""
    if number is not None:
        if (found := find_run(project, number)).status != FINISHED:
            raise NotFoundError(
                f"Run {number} has not finished. `taxotui train --resume {number}` does that."
            )
        return found
    with project.workspace.read() as tx:
        branch, rows = project.branch(tx), tx.rows(VersionRow, taxonomy_id=project.id)
        version = branch.head if ref == catalog.DRAFT else project.version(tx, ref).version
        is_version = ref != catalog.DRAFT or not branch.steps_done
        line = ancestry({row.version: row for row in rows}, version)
    runs: Sequence[ListedRun] = [r for r in list_runs(project) if r.status == FINISHED and r.version in line]
    if not runs:
        raise NotFoundError(f"No classifier has been trained for v{version}. `taxotui train` makes one.")
    return max(
        runs, key=lambda r: (r.version, is_version and r.version == version and not r.uncommitted_edits)
    )


def delete_run(project: Project, number: int) -> None:
    if (listed := find_run(project, number)).status == RUNNING:
        raise WorkspaceError(f"Run {number} is still training. Cancel it first.")
    with project.workspace.write() as tx:
        store.delete_figures(tx, tx.one(TrainingRunRow, taxonomy_id=project.id, number=number))
        tx.delete(TrainingRunRow, taxonomy_id=project.id, number=number)
    store.remove_folder(listed.folder)


def _is_training(folder: Path) -> bool:
    if not folder.is_dir():
        return False
    try:
        with training_lock(folder):
            return False
    except OSError as error:
        return isinstance(error, Timeout)
