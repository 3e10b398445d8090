"""What is open in the app, kept in step with the disk. All its slow work runs in threads."""

from __future__ import annotations

import asyncio
import gc
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from taxotui.models.errors import BusyError, NotFoundError, TaxotuiError
from taxotui.models.taxonomy.draft import Draft, Step
from taxotui.models.taxonomy.editing import Edit
from taxotui.workflows.editor import Editor
from taxotui.workflows.opening import Opened
from taxotui.workflows.project import Project

if TYPE_CHECKING:
    from taxotui.tui.app import Workbench

Result = TypeVar("Result")
_POLL_SECONDS = 0.4
_COLLECTION_THRESHOLDS = 3000, 5, 2000
"""A full collection is long enough to be felt, so it is rare."""


class Desk:
    def __init__(self, app: Workbench, opened: Opened) -> None:
        self._app = app
        self.workspace, self._seen, self._editor = opened
        self.trouble: str | None = None
        """Why the last attempt to save failed."""
        self._edited = asyncio.Event()

    @property
    def is_open(self) -> bool:
        return self._editor is not None

    @property
    def editor(self) -> Editor:
        if self._editor is None:
            raise NotFoundError("No taxonomy is open. Start or import one from the File menu.")
        return self._editor

    @property
    def project(self) -> Project:
        return self.editor.project

    @property
    def draft(self) -> Draft:
        return self.editor.draft

    @property
    def unsaved(self) -> int:
        return self._editor.unsaved if self._editor else 0

    async def open(self, load: Callable[[], Opened]) -> None:
        await self.save()
        opened = await asyncio.to_thread(load)
        self._app.frame.note_place()
        self.workspace, self._seen, self._editor = opened
        await self.show()

    async def show(self) -> None:
        await self._app.frame.opened()
        # The loaded columns live as long as the taxonomy is open; rescanning them would stall keys.
        gc.freeze()
        gc.set_threshold(*_COLLECTION_THRESHOLDS)

    async def edit(self, *edits: Edit, description: str | None = None) -> Step | None:
        step = await self.change(lambda editor: editor.edit(*edits, description=description))
        self._app.tell(step.description if step else "Nothing changed.", undoable=bool(step))
        return step

    async def change(self, action: Callable[[Editor], Result]) -> Result:
        """Changes the draft in memory and shows it; it is saved a moment later."""
        result = await asyncio.to_thread(action, self.editor)
        try:
            await self._app.frame.draft_changed()
        finally:
            self._edited.set()
        return result

    async def run(self, workflow: Callable[[Project], Result]) -> Result:
        """Runs a workflow on the saved state, then shows what it did."""
        await self.save()
        result = await asyncio.to_thread(workflow, self.project)
        await self._catch_up()
        return result

    async def record(self, workflow: Callable[[Project], Result]) -> Result:
        """Runs a workflow that touches no draft or version, and whose caller shows the result."""
        result = await self._write(partial(workflow, self.project))
        self._app.frame.count_waiting()
        return result

    async def _write(self, work: Callable[[], Result]) -> Result:
        """Without later taking its own write for another program's."""
        result, self._seen = await asyncio.to_thread(self.workspace.stamped, work, self._seen)
        return result

    async def save(self) -> None:
        if not self.unsaved:
            return
        try:
            refused = await self._write(self.editor.save)
        except TaxotuiError as error:
            self.trouble = str(error)
            raise
        else:
            self.trouble = None
        finally:
            self._app.frame.refresh_bars()
        for refusal in refused:
            self._app.complain(f"The draft was changed elsewhere, and an edit no longer fits. {refusal}")
        await self._app.frame.draft_changed()

    async def keep_in_step(self) -> None:
        """Saves after every edit, retrying while it cannot, and takes in what other programs write."""
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._edited.wait(), _POLL_SECONDS)
            self._edited.clear()
            known_trouble = self.trouble
            try:
                await self.save()
                if self._app.keyboard.idle and self.workspace.stamp() != self._seen:
                    await self._notice_others()
            except TaxotuiError as error:
                if not self.unsaved and not isinstance(error, BusyError):
                    self._seen = self.workspace.stamp()
                    self._app.complain(error)
                elif self.unsaved and not known_trouble:
                    self._app.complain(f"Not saved yet, and trying again. {error}")

    async def _notice_others(self) -> None:
        if not self.is_open:
            self._seen = self.workspace.stamp()
            if self._app.at_rest:
                self._app.keyboard.start(self._app.open_workspace(self.workspace))
            return
        try:
            if await self._catch_up():
                self._app.tell("The draft was changed outside the app, and has been reloaded.")
        except NotFoundError as error:
            self._app.complain(error)
            self._editor = None
            await self._app.frame.opened()

    async def _catch_up(self) -> bool:
        seen = self.workspace.stamp()
        changed = await asyncio.to_thread(self.editor.refresh)
        self._seen = seen
        await self._app.frame.draft_changed()
        await self._app.frame.workspace_changed()
        return changed
