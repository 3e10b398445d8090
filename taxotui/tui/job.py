"""The one long run that may be under way, such as a refinement. The app stays usable meanwhile."""

from __future__ import annotations

import asyncio
import threading
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, TypeVar

from taxotui.models.errors import TaxotuiError

if TYPE_CHECKING:
    from taxotui.tui.app import Workbench

Result = TypeVar("Result")
Report = Callable[[str], object]


class Job:
    def __init__(self, app: Workbench) -> None:
        self._app = app
        self.cancel = threading.Event()
        self.progress = ""
        self._ended = asyncio.Event()
        self._ended.set()

    @property
    def running(self) -> bool:
        return not self._ended.is_set()

    def check_free(self) -> None:
        if self.running:
            key = self._app.keymap.label("app.cancel_job")
            raise TaxotuiError(f"A run is in progress. Wait for it, or cancel it with {key}.")

    def start(
        self,
        title: str,
        work: Callable[[Report, threading.Event], Result],
        then: Callable[[Result], Awaitable[None]],
    ) -> None:
        """`work` runs in a thread, and is given a way to report and an event that asks it to stop."""
        self.check_free()
        self._ended.clear()
        self.cancel.clear()
        self._show(title)
        loop = asyncio.get_running_loop()

        def report(progress: str) -> None:
            loop.call_soon_threadsafe(self._show, progress)

        async def run() -> None:
            try:
                await then(await asyncio.to_thread(work, report, self.cancel))
            except TaxotuiError as error:
                self._app.announce(str(error)) if self.cancel.is_set() else self._app.complain(error)
            finally:
                self._ended.set()
                self._app.frame.refresh_bars()

        self._app.run_worker(run(), group="background")

    async def stop(self) -> None:
        self.cancel.set()
        await self._ended.wait()

    def _show(self, progress: str) -> None:
        self.progress = progress
        self._app.frame.refresh_activity()
