"""Opening a workspace for editing."""

from typing import NamedTuple

from taxotui.storage.workspace import Stamp, Workspace
from taxotui.workflows.editor import Editor
from taxotui.workflows.project import Project
from taxotui.workflows.taxonomies import list_taxonomies


class Opened(NamedTuple):
    workspace: Workspace
    stamp: Stamp
    """From just before it was read."""
    editor: Editor | None
    """None if it has no taxonomy yet."""


def open_project(project: Project) -> Opened:
    return Opened(project.workspace, project.workspace.stamp(), Editor(project))


def open_workspace(workspace: Workspace, author: str, name: str | None, last: str | None) -> Opened:
    """On the named taxonomy, else on the `last` one if that is still there, else on the first."""
    blank = Opened(workspace, workspace.stamp(), None)
    if name is None and not workspace.exists:
        return blank
    with workspace.read():
        if name is None:
            names = [listing.name for listing in list_taxonomies(workspace)]
            name = last if last in names else next(iter(names), None)
        return blank if name is None else open_project(Project.open(workspace, name, author))
