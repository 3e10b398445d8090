"""Progress on standard error: one changing line in a terminal, and a line now and then in a log."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

from taxotui.cli.base import say
from taxotui.models.encoder.errors import CancelledError
from taxotui.models.encoder.watch import Watch
from taxotui.models.words import printable
from taxotui.workflows.progress import describe

_TERMINAL_SECONDS, _LOG_SECONDS = 0.1, 15


@contextmanager
def progress_line() -> Iterator[Callable[[str], None]]:
    in_terminal = sys.stderr.isatty()
    due = time.monotonic() + (0 if in_terminal else _LOG_SECONDS)

    def draw(text: str) -> None:
        click.echo(f"\r\x1b[K{printable(text)}", err=True, nl=False, color=True)

    def show(text: str) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + (_TERMINAL_SECONDS if in_terminal else _LOG_SECONDS)
            draw(text) if in_terminal else say(text, err=True)

    try:
        yield show
    finally:
        if in_terminal:
            draw("")


@contextmanager
def watched(cancel: threading.Event | None = None) -> Iterator[Watch]:
    try:
        with progress_line() as show:
            yield Watch(lambda progress: show(describe(progress)), cancel)
    except CancelledError as error:
        say(str(error), err=True)
        raise click.Abort from None
