"""Writing a taxonomy or a changelog to a file, which appears whole or stays as it was."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

from taxotui.models.errors import FileError
from taxotui.models.taxonomy.change import Change
from taxotui.models.taxonomy.changelog import as_markdown
from taxotui.models.taxonomy.taxonomy import Taxonomy
from taxotui.storage.files import atomic_write
from taxotui.storage.formats import write_taxonomy
from taxotui.storage.formats.tables import save_table
from taxotui.storage.workspace import Workspace
from taxotui.workflows.bulk import collector_paused

Output = Callable[[Sequence[str], Iterable[Sequence[object]]], object]
"""Writes a header and rows."""


def check_target(workspace: Workspace, path: Path) -> Path:
    if path.resolve() in (workspace.path, workspace.log_path):
        raise FileError(f"{path} is the workspace itself. Write to another file.")
    return path


def to_file(workspace: Workspace, source: Path, target: Path) -> Output:
    """For rows that are made from the user's own file, which must stay as it is."""
    if target.resolve() == source.resolve():
        raise FileError(f"{target} is the file that is being read. Write to another.")
    return partial(save_table, check_target(workspace, target))


def export_taxonomy(
    workspace: Workspace, taxonomy: Taxonomy, format: str, path: Path, language: str | None = None
) -> list[str]:
    """Says what the format could not hold."""
    with collector_paused(), atomic_write(check_target(workspace, path)) as out:
        return write_taxonomy(taxonomy, format, out, language)


def export_changelog(workspace: Workspace, title: str, changes: Sequence[Change], path: Path) -> None:
    export_text(workspace, as_markdown(title, changes), path)


def export_text(workspace: Workspace, text: str, path: Path) -> None:
    with atomic_write(check_target(workspace, path)) as out:
        out.write(text)
