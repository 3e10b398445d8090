"""The application: it starts the parts, runs commands and asks their questions."""

import asyncio
import inspect
import threading
from functools import partial
from importlib import import_module
from typing import Any, TypeVar

from rich.traceback import Traceback
from textual import events
from textual.app import App
from textual.screen import Screen
from textual.theme import BUILTIN_THEMES

from taxotui.config import Config
from taxotui.models.errors import ConfigError, TaxotuiError
from taxotui.models.words import printable
from taxotui.storage.workspace import Workspace
from taxotui.tui.commands import COMMANDS
from taxotui.tui.desk import Desk
from taxotui.tui.dialogs.base import Dialog
from taxotui.tui.frame import TABS, Frame
from taxotui.tui.job import Job
from taxotui.tui.keyboard import Keyboard, takes_text
from taxotui.tui.keymap import Keymap
from taxotui.tui.launch import load
from taxotui.tui.memory import Memory, store
from taxotui.tui.paint import Palette
from taxotui.workflows.opening import Opened

Answer = TypeVar("Answer")
THEMES = {"dark": "textual-dark", "light": "textual-light"}
_REMEMBER_SECONDS = 2


class Workbench(App[None], inherit_bindings=False):
    TITLE = "taxotui"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False

    def __init__(self, config: Config, memory: Memory, opened: Opened) -> None:
        super().__init__()
        self.config, self.memory = config, memory
        self.keymap = Keymap(config.keys)
        self.keyboard = Keyboard(self)
        self.desk = Desk(self, opened)
        self.job = Job(self)
        self.leaving = threading.Event()
        """Tells threads that the app has ended."""
        self.drawn = asyncio.Event()
        """Set once the first screen is up. Background work waits for that."""
        self.frame = Frame()
        self.animation_level = "none"
        self._remembered = ""
        theme = THEMES.get(config.theme or "", config.theme)
        if theme is not None and theme not in BUILTIN_THEMES:
            raise ConfigError(
                f"There is no theme “{theme}”. Choose from: {', '.join([*THEMES, *BUILTIN_THEMES])}."
            )
        self.set_theme(
            theme or (self.memory.theme if self.memory.theme in BUILTIN_THEMES else THEMES["dark"])
        )

    def set_theme(self, name: str | None) -> None:
        self.theme = name or self.theme
        self.palette = Palette(self.get_css_variables())

    def get_default_screen(self) -> Screen[Any]:
        return self.frame

    def on_mount(self) -> None:
        self.keyboard.start(self._begin())
        self.run_worker(self.keyboard.pump(), group="services")
        self.set_interval(_REMEMBER_SECONDS, self.remember)

    def on_unmount(self) -> None:
        self.job.cancel.set()
        self.leaving.set()

    async def _begin(self) -> None:
        try:
            with self.batch_update():
                await self.frame.ready.wait()
                await self.frame.mount_tab("tree")
                await self.desk.show()
        finally:
            self.frame.call_after_refresh(self.drawn.set)
            self.run_worker(self.desk.keep_in_step(), group="services")

    async def open_workspace(self, workspace: Workspace, name: str | None = None) -> None:
        """On the named taxonomy, else the one that was last open there."""
        await self.desk.open(partial(load, workspace, name, self.config, self.memory))

    async def remember(self) -> None:
        self.frame.note_place()
        if (dump := self.memory.dump()) != self._remembered:
            self._remembered = dump
            await asyncio.to_thread(store, dump)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            self.keyboard.put(event)
        else:
            await super().on_event(event)

    @property
    def at_rest(self) -> bool:
        """Whether no question is open, so that keys are commands."""
        return self.screen is self.frame and not self.frame.asking

    @property
    def typing(self) -> bool:
        return takes_text(self.focused)

    def run_command(self, id: str, *, from_anywhere: bool = False) -> None:
        command = COMMANDS[id]
        handler = getattr(import_module(f"taxotui.tui.{command.module}"), id.partition(".")[2])

        async def on_its_tab() -> None:
            await self.frame.show(command.scope)
            self.run_command(id)

        if from_anywhere and command.scope in TABS and command.scope != self.frame.tab.id:
            self.keyboard.start(on_its_tab())
        elif inspect.iscoroutine(flow := handler(self)):
            self.keyboard.start(flow)

    async def ask(self, dialog: Dialog[Answer]) -> Answer | None:
        """None if the user backed out."""
        await self.push_screen(dialog)
        await dialog.prepare()
        try:
            return await self.keyboard.answer(dialog.answer)
        finally:
            if self.is_running and self.screen is dialog:
                await self.pop_screen()

    def tell(self, message: str, style: str = "", *, undoable: bool = False) -> None:
        """In the status bar."""
        hint = f"  {self.keymap.label('app.undo')} undoes" if undoable else ""
        self.frame.status.show([(" " + message, style)], [(hint + " ", "dim")])

    def announce(self, message: str) -> None:
        self.tell(message)
        self.notify(printable(message), markup=False, timeout=3)

    def dismiss_toasts(self) -> None:
        if self._notifications:
            self.clear_notifications()

    def complain(self, problem: TaxotuiError | str) -> None:
        self.tell(str(problem), "bad")
        self.dismiss_toasts()
        self.notify(printable(str(problem)), severity="error", markup=False, timeout=6)

    def _handle_exception(self, error: Exception) -> None:
        # Textual would print every local variable, and one of them may hold an API key.
        cause = getattr(error, "error", error)
        self._return_code, self._exception = 1, self._exception or error
        self._exception_event.set()
        self.panic(Traceback.from_exception(type(cause), cause, cause.__traceback__))
