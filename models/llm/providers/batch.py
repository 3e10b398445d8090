"""Sends requests and waits for their replies. Every callback runs on the caller's thread."""

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass

from taxotui.models.llm.providers.budget import Budget
from taxotui.models.llm.providers.connection import Connection
from taxotui.models.llm.providers.errors import LlmError
from taxotui.models.llm.providers.interrupt import deferred_interrupt
from taxotui.models.llm.providers.keys import read_key
from taxotui.models.llm.providers.profile import Profile
from taxotui.models.llm.providers.records import Call, Request
from taxotui.models.llm.providers.scheduler import Progress, Scheduler

__all__ = ["Batch", "Progress", "run_batch"]

_POLL_SECONDS = 0.05
_PROGRESS_SECONDS = 0.1


@dataclass(frozen=True)
class Batch:
    calls: tuple[Call | None, ...]
    """One for each request, in their order; None if it never started."""
    stopped: LlmError | None
    """Why the batch was stopped, if it was. A single cut-off or refusal is only in its call."""
    spent_usd: float
    """Includes what had been spent before."""


def run_batch(
    profile: Profile,
    requests: Sequence[Request],
    *,
    on_call: Callable[[int, Call], object] | None = None,
    on_progress: Callable[[Progress], object] | None = None,
    cancel: threading.Event | None = None,
    cap_usd: float | None = None,
    spent_usd: float = 0.0,
) -> Batch:
    """Runs until every request has ended or the batch is stopped. Failures are returned, not raised.

    `on_call(index, call)` comes once for each request that was started, however it ended, and
    before another takes its place. Setting `cancel`, or Ctrl+C on the main thread, hangs up on the
    requests in flight; any other stop lets them finish. If a callback raises, the batch hangs up
    and the exception is passed on.
    """
    if not requests:
        return Batch((), None, spent_usd)
    try:
        key = read_key(profile)
    except LlmError as error:
        return Batch((None,) * len(requests), error, spent_usd)
    budget = Budget(profile, cap_usd, spent_usd)
    scheduler = Scheduler(profile, key, requests, budget, on_call)
    reporter = _Reporter(on_progress)

    with deferred_interrupt() as interrupted, closing(Connection(profile, key)) as connection:
        while scheduler.busy:
            if interrupted.is_set() or (cancel is not None and cancel.is_set()):
                scheduler.cancel()
            else:
                scheduler.collect(0 if scheduler.start_next(connection) else _POLL_SECONDS)
            reporter.offer(scheduler.progress(), final=not scheduler.busy)

    calls = tuple(scheduler.calls.get(index) for index in range(len(requests)))
    return Batch(calls, scheduler.stopped, budget.spent_usd)


class _Reporter:
    """Passes progress on when it has changed, and no more often than a screen can use."""

    def __init__(self, on_progress: Callable[[Progress], object] | None) -> None:
        self._on_progress = on_progress
        self._last: Progress | None = None
        self._due = 0.0

    def offer(self, progress: Progress, *, final: bool) -> None:
        if self._on_progress and progress != self._last and (final or time.monotonic() >= self._due):
            self._on_progress(progress)
            self._last, self._due = progress, time.monotonic() + _PROGRESS_SECONDS
