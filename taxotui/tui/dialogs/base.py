"""What all dialogs share: a titled box, a line of keys, and Esc to back out."""

import asyncio
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import ClassVar, Generic, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widget import Widget

from taxotui.tui.keyboard import key_name
from taxotui.tui.keymap import show_key
from taxotui.tui.paint import literal
from taxotui.tui.widgets.bar import Bar
from taxotui.tui.widgets.base import InWorkbench
from taxotui.tui.widgets.rows import Rows

Answer = TypeVar("Answer")
Button = tuple[str, Callable[[], object]]


class Dialog(InWorkbench, ModalScreen[None], Generic[Answer]):
    AUTO_FOCUS: ClassVar[str | None] = ""

    def __init__(self, title: str, classes: str = "") -> None:
        super().__init__()
        self.answer: asyncio.Future[Answer | None] = asyncio.get_running_loop().create_future()
        self.box = Vertical(classes=f"box {classes}")
        self.box.border_title = literal(title.replace("\n", " "))
        self.keys = Bar(classes="keys")

    def content(self) -> Iterable[Widget]:
        raise NotImplementedError

    def buttons(self) -> Mapping[str, Button]:
        """By key, a word and an action. They are listed at the foot, where they can be clicked too."""
        return {}

    def compose(self) -> ComposeResult:
        with self.box:
            yield from self.content()
            yield self.keys

    async def prepare(self) -> None:
        """Called once it is mounted, before any key reaches it."""
        self.show_buttons()
        self.set_focus(next((widget for widget in self.box.query("*") if widget.can_focus), None))

    def show_buttons(self) -> None:
        buttons = {key: button for key, button in self._all_buttons().items() if button[0]}
        parts = [
            p
            for key, (word, _) in buttons.items()
            for p in ((f" {show_key(key)} ", "key bold"), (f"{word} ", ""))
        ]
        self.keys.show(parts, actions=[action for _, action in buttons.values() for _ in range(2)])

    def _all_buttons(self) -> dict[str, Button]:
        buttons = dict(self.buttons())
        buttons.setdefault("escape", ("cancel", partial(self.close, None)))
        return buttons

    def close(self, answer: Answer | None) -> None:
        if not self.answer.done():
            self.answer.set_result(answer)

    def on_key(self, event: events.Key) -> None:
        key, typing = key_name(event), self.app.typing
        if button := self._all_buttons().get("escape" if key == "ctrl+c" and not typing else key):
            event.stop()
            event.prevent_default()
            button[1]()
        elif isinstance(self.focused, Rows) and (command := self.app.keymap.command(key, ["list"])):
            event.stop()
            self.app.run_command(command.id)
