"""Background work of which only the newest request matters."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from taxotui.models.errors import TaxotuiError

if TYPE_CHECKING:
    from taxotui.tui.app import Workbench

Result = TypeVar("Result")


class Latest:
    """One job runs at a time. Requests that were overtaken are skipped, and their results dropped."""

    def __init__(self, app: Workbench) -> None:
        self._app = app
        self._next: tuple[Callable[[], Any], Callable[[Any], None]] | None = None
        self._done = asyncio.Event()
        self._done.set()

    def request(self, job: Callable[[], Result], then: Callable[[Result], None]) -> None:
        """`job` runs in a thread, and `then` back on the screen's."""
        self._next = job, then
        if self._done.is_set():
            self._done.clear()
            self._app.run_worker(self._work(), group="background")

    def forget(self) -> None:
        """Drops whatever is under way."""
        if not self._done.is_set():
            self._next = (lambda: None), (lambda _: None)

    async def finished(self) -> None:
        await self._done.wait()

    async def _work(self) -> None:
        try:
            await self._app.drawn.wait()
            while self._next:
                (job, then), self._next = self._next, None
                try:
                    result = await asyncio.to_thread(job)
                except TaxotuiError as error:
                    self._app.tell(str(error), "bad")
                else:
                    if self._next is None and self._app.is_running:
                        then(result)
        finally:
            self._done.set()
