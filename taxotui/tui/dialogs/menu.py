"""The drop-down menus."""

from collections.abc import Iterable, Mapping
from functools import partial

from textual import events
from textual.widget import Widget

from taxotui.tui.commands import COMMANDS, MENUS, Command
from taxotui.tui.dialogs.base import Button, Dialog
from taxotui.tui.paint import Line, literal, spread
from taxotui.tui.widgets.rows import ItemRows

_STARTS = [sum(len(name) + 2 for name in MENUS[:index]) for index in range(len(MENUS) + 1)]


class _Items(ItemRows[Command]):
    def sideways(self, direction: int) -> None:
        assert isinstance(self.screen, Menu)
        self.screen.open(self.screen.index + direction)

    def clicked(self, index: int, x: int, event: events.Click) -> None:
        self.move_to(index)
        self.chosen()

    def on_mouse_move(self, event: events.MouseEvent) -> None:
        if offset := event.get_content_offset(self):
            self.cursor = max(0, min(offset.y + self.scroll_offset.y, self.count - 1))
            self.refresh()


class Menu(Dialog[Command]):
    def __init__(self, index: int) -> None:
        super().__init__("")
        self.index = index
        self._items = _Items(self._draw)
        self._items.chosen = self._choose

    def content(self) -> Iterable[Widget]:
        return [self._items]

    def buttons(self) -> Mapping[str, Button]:
        keymap = self.app.keymap
        shortcuts = {
            key: ("", partial(self.close, c)) for c in self._items.items for key in keymap.by_command[c.id]
        }
        closers = dict.fromkeys(keymap.by_command["app.menu"], ("", partial(self.close, None)))
        return {**shortcuts, **closers, "enter": ("", self._choose)}

    async def prepare(self) -> None:
        await super().prepare()
        self.open(self.index)

    def open(self, index: int) -> None:
        self.index = index % len(MENUS)
        commands = [command for command in COMMANDS.values() if command.menu == MENUS[self.index]]
        width = max((len(c.title) + len(self.app.keymap.labels(c.id)) for c in commands), default=0) + 8
        self.box.border_title = literal(MENUS[self.index])
        styles = self.box.styles
        styles.width, styles.height = width, min(len(commands) + 2, self.app.size.height - 1)
        styles.offset = (max(0, min(_STARTS[self.index], self.app.size.width - width)), 1)
        self._items.show(commands, 0)

    def _choose(self) -> None:
        self.close(self._items.item)

    def _draw(self, command: Command, width: int) -> Line:
        return spread([(command.title, "")], [(self.app.keymap.labels(command.id) + " ", "key")], width)

    def on_click(self, event: events.Click) -> None:
        if event.screen_y == 0 and event.screen_x < _STARTS[-1]:
            self.open(sum(start <= event.screen_x for start in _STARTS) - 1)
        elif not self.box.region.contains_point(event.screen_offset):
            self.close(None)
