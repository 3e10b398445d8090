"""Backing a workspace up, and reading all of it to see that it is whole."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from taxotui.models.errors import FileError
from taxotui.storage.files import atomic_path
from taxotui.storage.transaction import Transaction
from taxotui.storage.workspace import Workspace

# Each gives rows that refer to a version.
_DANGLING = {
    "a branch is at a version that is missing": "(SELECT taxonomy_id, head AS version FROM _branches)",
    "a tag names a version that is missing": "_tags",
    "concepts belong to a version that is missing": "_concepts",
    "a version's parent is missing": "(SELECT taxonomy_id, coalesce(parent, 1) AS version FROM _versions)",
}


def back_up(workspace: Workspace, target: Path) -> Workspace:
    """The copy is a workspace like any other. Its file appears last, so one that exists is whole."""
    copy = Workspace(target)
    if taken := next((path for path in (copy.path, copy.log_path, copy.models_path) if path.exists()), None):
        raise FileError(f"{taken} exists already. Name a new file for the backup.")
    partial = None
    try:
        with atomic_path(copy.path) as temporary:
            partial = Workspace(temporary)
            workspace.copy_to(temporary)
            with partial.write() as tx:  # Closing it folds its log in.
                read_everything(tx)
            if workspace.models_path.is_dir():
                shutil.copytree(
                    workspace.models_path, copy.models_path, ignore=shutil.ignore_patterns(".*", "lock")
                )
    except BaseException:
        shutil.rmtree(copy.models_path, ignore_errors=True)
        if partial:
            partial.log_path.unlink(missing_ok=True)
        raise
    return copy


def read_everything(tx: Transaction) -> None:
    """DuckDB verifies the checksum of each block that it reads."""
    for (table,) in tx.sql(
        "SELECT table_name FROM duckdb_tables() WHERE starts_with(table_name, '_')"
    ).fetchall():
        tx.sql(f'SELECT bit_xor(hash(COLUMNS(*))) FROM "{table}"').fetchall()


def dangling(tx: Transaction) -> Iterator[str]:
    for fault, rows in _DANGLING.items():
        if tx.sql(
            f"FROM {rows} AS referring ANTI JOIN _versions USING (taxonomy_id, version) LIMIT 1"
        ).fetchall():
            yield fault
