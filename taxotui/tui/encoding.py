"""What the parts of the app that embed labels share."""

import asyncio
import threading
import time
from collections.abc import Callable, Iterable
from typing import TypeVar

from textual.widget import Widget
from textual.widgets import Static

from taxotui.models.encoder.embedding.runtime import usable_cores
from taxotui.models.encoder.errors import CancelledError
from taxotui.models.encoder.watch import Progress, Watch
from taxotui.tui.app import Workbench
from taxotui.tui.dialogs.base import Dialog
from taxotui.tui.paint import literal
from taxotui.workflows.measuring import Lens
from taxotui.workflows.progress import describe

Result = TypeVar("Result")
_REPORT_SECONDS, _UNNOTICED_SECONDS = 0.1, 0.4


def lens_of(app: Workbench) -> Lens:
    """It leaves a core to the screen."""
    tab = app.frame.tree_tab
    language = tab.taxonomy.translation(tab.language)
    return Lens(
        app.config.encoder, language=language, device=app.config.device, threads=max(1, usable_cores() - 1)
    )


def watch_on(show: Callable[[str], object], cancel: threading.Event) -> Watch:
    """For work in a thread. `show` is called on the screen's."""
    loop, due = asyncio.get_running_loop(), 0.0

    def report(progress: Progress) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + _REPORT_SECONDS
            loop.call_soon_threadsafe(show, describe(progress))

    return Watch(report, cancel)


class _Waiting(Dialog[bool]):
    def __init__(self, title: str) -> None:
        super().__init__(title)
        self.text = Static("…")

    def content(self) -> Iterable[Widget]:
        return [self.text]


async def waited_for(app: Workbench, title: str, work: Callable[[Watch], Result]) -> Result | None:
    """If it takes a while, shows its progress. None if the user backs out."""
    dialog, cancel = _Waiting(title), threading.Event()
    watch = watch_on(
        lambda text: dialog.text.update(literal(text)) if dialog.text.is_attached else None, cancel
    )
    task = asyncio.ensure_future(asyncio.to_thread(work, watch))
    task.add_done_callback(lambda _: dialog.close(True))
    try:
        await asyncio.wait([task], timeout=_UNNOTICED_SECONDS)
        with app.keyboard.held(lambda: dialog.close(None)):
            return task.result() if task.done() or await app.ask(dialog) else None
    except CancelledError:
        return None
    finally:
        cancel.set()
        task.add_done_callback(lambda done: done.cancelled() or done.exception())
