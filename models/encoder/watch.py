"""How slow work reports its progress and learns that it should stop."""

import time
from collections.abc import Callable
from threading import Event
from typing import NamedTuple

from taxotui.models.encoder.errors import CancelledError


class Progress(NamedTuple):
    stage: str
    done: int
    total: int | None
    seconds_left: float | None
    """For this stage, once there is a pace to go by."""


class Watch:
    def __init__(self, on_progress: Callable[[Progress], None] | None = None, cancel: Event | None = None):
        self._on_progress = on_progress
        self._cancel = cancel
        self._latest = Progress("", 0, None, None)
        self._started, self._done_at_start = 0.0, 0

    def report(self, stage: str, done: int = 0, total: int | None = None) -> None:
        """Raises CancelledError if the caller has asked to stop."""
        if self._cancel and self._cancel.is_set():
            raise CancelledError("Cancelled.")
        if not self._on_progress:
            return
        now, left = time.monotonic(), None
        if stage != self._latest.stage or done < self._latest.done:
            self._started, self._done_at_start = now, done
        if total and done > self._done_at_start:
            left = (now - self._started) * max(total - done, 0) / (done - self._done_at_start)
        self._latest = Progress(stage, done, total, left)
        self._on_progress(self._latest)

    def silent(self) -> "Watch":
        """For a step inside a stage: it can be cancelled, but reports nothing."""
        return Watch(cancel=self._cancel)


UNWATCHED = Watch()
