"""Runs a heavy workflow in a process of its own, so that it cannot stall or crash the screen.

A plain subprocess, since multiprocessing's spawn fails inside a running Textual app.
"""

import os
import pickle
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any, TypeVar

from taxotui.models.encoder.errors import CancelledError, ModelError
from taxotui.models.encoder.watch import Progress, Watch
from taxotui.models.errors import TaxotuiError
from taxotui.storage.workspace import Workspace
from taxotui.workflows.project import Project

Result = TypeVar("Result")
_REPORT_SECONDS = 0.1
_GRACE_SECONDS = 15


def apart(
    project: Project,
    workflow: Callable[..., Result],
    on_progress: Callable[[Progress], object],
    cancel: threading.Event,
) -> Result:
    """Calls `workflow(project, watch=…)`, which must pickle. Closing the child's input cancels it."""
    # -P keeps the user's own modules in the current folder from shadowing ours.
    command, pipe = [sys.executable, "-P", "-m", __name__], subprocess.PIPE
    with (
        tempfile.TemporaryFile() as noise,
        subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=noise, start_new_session=True) as child,
    ):
        assert child.stdin and child.stdout
        threading.Thread(target=_pass_on, args=(cancel, child), daemon=True).start()
        with suppress(EOFError, BrokenPipeError, ValueError, pickle.UnpicklingError):
            _send(child.stdin, (project.workspace.path, project.name, project.author, workflow))
            while isinstance(message := pickle.load(child.stdout), Progress):
                on_progress(message)
            if isinstance(message, TaxotuiError):
                raise message
            result: Result = message
            return result
        if cancel.is_set():
            raise CancelledError("Cancelled.")
        status = child.wait()
        noise.seek(0)
        last_words = noise.read().decode(errors="replace").strip().rpartition("\n")[2]
        cause = "it was killed, perhaps for want of memory" if status < 0 else last_words
        raise ModelError(f"The background process ended early: {cause}")


def _pass_on(cancel: threading.Event, child: "subprocess.Popen[bytes]") -> None:
    while child.poll() is None:
        if cancel.wait(_REPORT_SECONDS) and child.stdin:
            with suppress(OSError):
                child.stdin.close()
            try:
                child.wait(_GRACE_SECONDS)
            except subprocess.TimeoutExpired:
                child.kill()
            return


def _send(pipe: IO[bytes], message: Any) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _serve() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Libraries print.
    path, name, author, workflow = pickle.load(sys.stdin.buffer)
    if hasattr(os, "nice"):
        os.nice(10)
    cancel, due = threading.Event(), 0.0

    def await_hang_up() -> None:
        os.read(0, 1)
        cancel.set()

    def report(progress: Progress) -> None:
        nonlocal due
        if time.monotonic() >= due or not progress.done:
            due = time.monotonic() + _REPORT_SECONDS
            with suppress(BrokenPipeError):
                _send(replies, progress)

    threading.Thread(target=await_hang_up, daemon=True).start()
    try:
        outcome = workflow(Project.open(Workspace(path), name, author), watch=Watch(report, cancel))
    except TaxotuiError as error:
        outcome = error
    with suppress(BrokenPipeError):
        _send(replies, outcome)


if __name__ == "__main__":
    _serve()
