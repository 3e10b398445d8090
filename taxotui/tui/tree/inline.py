"""Inputs that stand within the Tree tab: the label being typed in its row, and the search panel."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from textual import events
from textual.widget import Widget
from textual.widgets import Input

from taxotui.models.taxonomy.search import Hit
from taxotui.tui.paint import Line
from taxotui.tui.widgets.base import InWorkbench
from taxotui.tui.widgets.picker import Picker


class Asks(InWorkbench, Widget):
    """Appears, takes the focus, and waits for one of its `endings`, which are keys."""

    endings: tuple[str, ...] = ("enter", "escape")
    _answer: asyncio.Future[str] | None = None

    async def ask(self, input: Input) -> str:
        """The key that ended it, or `blur` if the user clicked elsewhere."""
        with self.staying():
            return await self.next_ending(input)

    async def next_ending(self, input: Input) -> str:
        frame = self.app.frame
        self._answer = asyncio.get_running_loop().create_future()
        self.display = frame.asking = True
        frame.set_focus(input, scroll_visible=False)
        return await self.app.keyboard.answer(self._answer)

    @contextmanager
    def staying(self) -> Iterator[None]:
        """Through several endings, since handing the focus back and forth restyles the screen."""
        frame = self.app.frame
        before = frame.focused
        try:
            yield
        finally:
            frame.asking = False
            if frame.focused is None or self in frame.focused.ancestors:
                frame.set_focus(before, scroll_visible=False)
            self.display = False

    def end(self, key: str) -> None:
        if self._answer and not self._answer.done():
            self._answer.set_result(key)

    def on_key(self, event: events.Key) -> None:
        if event.key in self.endings:
            event.stop()
            event.prevent_default()
            self.end(event.key)

    def on_descendant_blur(self) -> None:
        focused = self.app.frame.focused
        if self._answer and self.app.app_focus and not (focused and self in focused.ancestors):
            self.end("blur")


class RowEditor(Asks):
    endings = ("enter", "escape", "tab", "shift+tab")

    def __init__(self) -> None:
        self.input = Input(compact=True, select_on_focus=False)
        super().__init__(self.input, id="inline")
        self.adding = False


class Finder(Asks, Picker[Hit]):
    def __init__(self, draw: Callable[[Hit, int], Line]) -> None:
        super().__init__(lambda _: (), draw, "Label, synonym or key", id="finder", classes="pane")
        self.nothing = ""
