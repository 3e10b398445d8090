"""Keys are handled strictly in turn.

Textual sends each key on at once, so `rTea⏎` typed quickly, or sent by a script, would run T, e and a as
commands before the rename's input had the focus. Here a key waits until the last one has had its effect.
"""

from __future__ import annotations

import asyncio
from collections import deque
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

from textual import events
from textual.app import App
from textual.widget import Widget

from taxotui.models.errors import TaxotuiError
from taxotui.tui.widgets.rows import Rows

if TYPE_CHECKING:
    from taxotui.tui.app import Workbench

Answer = TypeVar("Answer")
_LEAVES_AN_EDITOR = ("escape", "tab", "shift+tab")


def key_name(event: events.Key) -> str:
    """As a configuration names it: the character, for a key that types one."""
    typed = event.is_printable and event.key != "space" and "+" not in event.key.removeprefix("shift+")
    return event.character or "" if typed else event.key


def takes_text(focused: Widget | None) -> bool:
    """Whatever can have the focus is either a list or an editor of text."""
    return focused is not None and not isinstance(focused, Rows)


class Keyboard:
    def __init__(self, app: Workbench) -> None:
        self._app = app
        self._queue: deque[events.Key | events.Paste | str] = deque()
        self._wake = asyncio.Event()
        self._handling = False
        self._flows: dict[object, asyncio.Future[Any] | None] = {}
        """Commands under way, each with the answer that it awaits from the user, if any."""
        self._give_up: Callable[[], object] | None = None

    def put(self, item: events.Key | events.Paste | str) -> None:
        """A key, pasted text, or the id of a command that was chosen with the mouse or from a menu."""
        if self._give_up and isinstance(item, events.Key) and item.key in ("escape", "ctrl+c"):
            self._queue.clear()
            self._give_up()
        else:
            self._queue.append(item)
            self._wake.set()

    @contextmanager
    def held(self, give_up: Callable[[], object]) -> Iterator[None]:
        """What is typed during a wait is meant for what follows it. Escape drops that, and gives up."""
        self._give_up = give_up
        try:
            yield
        finally:
            self._give_up = None
            self._wake.set()

    @property
    def working(self) -> bool:
        return bool(self._give_up) or any(answer is None or answer.done() for answer in self._flows.values())

    @property
    def idle(self) -> bool:
        return not (self._queue or self._handling or self.working)

    @property
    def more_typed(self) -> bool:
        """Whether the next key is already here, and will change the same input again."""
        return bool(self._queue) and isinstance(self._queue[0], events.Key) and self._queue[0].is_printable

    def start(self, flow: Coroutine[Any, Any, None]) -> None:
        """Runs a command. Later keys wait until it ends or asks something."""
        starting = object()
        self._flows[starting] = None

        async def run() -> None:
            task = asyncio.current_task()
            self._flows[task] = self._flows.pop(starting)
            try:
                await flow
            except TaxotuiError as error:
                self._app.complain(error)
            finally:
                del self._flows[task]
                self._wake.set()

        self._app.run_worker(run(), group="commands")

    async def answer(self, future: asyncio.Future[Answer]) -> Answer:
        """Lets keys through while the calling command waits for the user."""
        task = asyncio.current_task()
        self._flows[task] = future
        self._wake.set()
        try:
            return await future
        finally:
            self._flows[task] = None

    async def pump(self) -> None:
        while True:
            while not self._queue or self.working:
                self._wake.clear()
                await self._wake.wait()
            self._handling = True
            try:
                await self._handle(self._queue.popleft())
            except TaxotuiError as error:
                self._app.complain(error)
            finally:
                self._handling = False

    async def _handle(self, item: events.Key | events.Paste | str) -> None:
        app = self._app
        if isinstance(item, str):
            if app.at_rest:
                app.run_command(item, from_anywhere=True)
            return
        if app.focused is None and app.at_rest:
            app.frame.tab.focus_main()
        typing = app.typing
        if app.at_rest and isinstance(item, events.Paste) and not typing:
            app.frame.tab.pasted(item.text)
            return
        if app.at_rest and isinstance(item, events.Key) and not (typing and self._is_for_editor(item)):
            scopes = app.frame.scopes()
            if command := app.keymap.command(key_name(item), scopes):
                app.dismiss_toasts()
                app.run_command(command.id)
            return
        await App.on_event(app, item)
        await self.drain()

    def _is_for_editor(self, event: events.Key) -> bool:
        editor = self._app.focused
        bound = editor is not None and event.key in editor._bindings.key_to_bindings
        return event.key not in _LEAVES_AN_EDITOR and (event.is_printable or bound or event.key == "enter")

    async def drain(self) -> None:
        """Waits for what a key set off to bubble from the focused widget to the app, and its echo too."""
        app = self._app
        for _ in range(2):
            for node in (app.focused or app.screen).ancestors_with_self:
                reached = asyncio.Event()
                if node.call_later(reached.set):
                    waiter = asyncio.ensure_future(reached.wait())
                    # A widget that is being removed may never get to the message.
                    while not waiter.done() and node.is_running:
                        await asyncio.wait([waiter], timeout=0.05)
                    waiter.cancel()
