"""Training runs: a row in the workspace, a folder beside it, and figures that SQL can read."""

import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from taxotui.storage.rows import TrainingRunRow
from taxotui.storage.transaction import Transaction
from taxotui.storage.workspace import Workspace


class Figure(NamedTuple):
    name: str
    value: float
    step: int | None = None
    depth: int | None = None
    concept_id: str | None = None


def runs_folder(workspace: Workspace, taxonomy_id: int) -> Path:
    return workspace.models_path / str(taxonomy_id)


def run_folder(workspace: Workspace, taxonomy_id: int, number: int) -> Path:
    return runs_folder(workspace, taxonomy_id) / str(number)


def write_figures(tx: Transaction, run: TrainingRunRow, figures: Iterable[Figure]) -> None:
    import pyarrow as pa

    delete_figures(tx, run)
    if rows := [figure._asdict() | {"encoder": run.encoder} for figure in figures]:
        table = pa.Table.from_pylist(rows)
        tx.append("_metrics", table, taxonomy_id=run.taxonomy_id, version=run.version, run=run.number)


def delete_figures(tx: Transaction, run: TrainingRunRow) -> None:
    tx.sql(f"DELETE FROM _metrics WHERE taxonomy_id = {run.taxonomy_id:d} AND run = {run.number:d}")


def remove_folder(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
