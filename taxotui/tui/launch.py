"""Starts the app. The workspace is read on one core while Textual is loaded on another."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor

from taxotui.config import Config
from taxotui.storage.workspace import Workspace
from taxotui.tui.memory import Memory
from taxotui.workflows.opening import Opened, open_workspace

PATIENCE = 2.0
"""How many seconds the app waits for another program to release a workspace."""


def load(workspace: Workspace, name: str | None, config: Config, memory: Memory) -> Opened:
    return open_workspace(workspace, config.author, name, memory.workspaces.get(str(workspace.path)))


def run_app(config: Config, taxonomy: str | None) -> int:
    """Faults that can be known beforehand are raised before the screen is taken over."""
    # At its usual 60 frames a second, Textual would hold every key back by up to 17 ms.
    os.environ.setdefault("TEXTUAL_FPS", "500")
    # Background threads then hand the interpreter back within a fraction of a frame.
    sys.setswitchinterval(0.001)
    memory = Memory.load()
    with ThreadPoolExecutor(1) as pool:
        loading = pool.submit(load, Workspace(config.db, PATIENCE), taxonomy, config, memory)
        from taxotui.tui.app import Workbench

    app = Workbench(config, memory, loading.result())
    app.run()
    if app.desk.unsaved and app.return_code:
        app.desk.editor.save()
    return app.return_code or 0
