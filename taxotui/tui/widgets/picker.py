"""An input over a list that follows what is typed."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from textual import events
from textual.containers import Vertical
from textual.widget import Widget
from textual.widgets import Input

from taxotui.models.errors import TaxotuiError
from taxotui.tui.paint import Line
from taxotui.tui.widgets.base import InWorkbench
from taxotui.tui.widgets.rows import ItemRows

Item = TypeVar("Item")
_STEPS = {"down": 1, "ctrl+n": 1, "up": -1, "ctrl+p": -1}


class Picker(InWorkbench, Vertical, Generic[Item]):
    def __init__(
        self, find: Callable[[str], Sequence[Item]], draw: Callable[[Item, int], Line], placeholder: str,
        between: Sequence[Widget] = (), **options: Any,
    ) -> None:  # fmt: skip
        """`find` runs in a thread."""
        self.input = Input(placeholder=placeholder, compact=True, select_on_focus=False)
        self.rows = ItemRows(draw)
        self.rows.can_focus = False
        super().__init__(self.input, *between, self.rows, **options)
        self.find = find
        self.nothing = "Nothing matches."
        self.listed: Callable[[], object] = lambda: None
        self._shown: str | None = None

    async def update(self, text: str | None = None) -> None:
        """Lists what matches the input, having first set it to `text`, if given."""
        if text is not None:
            with self.input.prevent(Input.Changed):
                self.input.value = text
            self.input.cursor_position = len(text)
        self._shown = self.input.value
        try:
            self.rows.empty, items = self.nothing, await asyncio.to_thread(self.find, self._shown)
        except TaxotuiError as error:
            self.rows.empty, items = str(error), ()
        self.rows.show(items, 0)
        self.listed()

    async def on_input_changed(self, event: Input.Changed) -> None:
        event.stop()
        changed = event.input is not self.input or self.input.value != self._shown
        if changed and not self.app.keyboard.more_typed:
            await self.update()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        self.rows.chosen()

    def on_key(self, event: events.Key) -> None:
        steps = _STEPS | {"pagedown": self.rows.page, "pageup": -self.rows.page}
        if event.key in steps:
            event.stop()
            self.rows.step(steps[event.key])


def narrowing(items: Sequence[Item], text: Callable[[Item], str]) -> Callable[[str], Sequence[Item]]:
    """A `find` for a fixed list: those with every word, the earliest match first; else near misses."""
    from rapidfuzz import fuzz

    def find(query: str) -> Sequence[Item]:
        if not (words := query.casefold().split()):
            return items
        named = [(text(item).casefold(), item) for item in items]
        exact = [pair for pair in named if all(word in pair[0] for word in words)]
        exact.sort(key=lambda pair: (pair[0].index(words[0]), pair[0] != query.casefold()))
        near = [pair for pair in named if not exact and fuzz.partial_ratio(query.casefold(), pair[0]) >= 75]
        return [item for _, item in exact or near]

    return find
