"""Two panes whose shared border can be dragged, or moved by key."""

from textual import events
from textual.containers import Container
from textual.widget import Widget

from taxotui.tui.widgets.base import InWorkbench


class Split(InWorkbench, Container):
    def __init__(
        self, first: Widget, second: Widget, name: str, percent: int, *, stacked: bool = False
    ) -> None:
        super().__init__(first, second, name=name, classes="stacked" if stacked else "")
        self._first, self._stacked, self.percent = first, stacked, percent

    def on_mount(self) -> None:
        self._apply(self.app.memory.dividers.get(str(self.name), self.percent))

    def resize(self, percent: int) -> None:
        self._apply(percent)
        self.app.memory.dividers[str(self.name)] = self.percent

    def _apply(self, percent: int) -> None:
        self.percent = max(15, min(85, percent))
        setattr(self._first.styles, "height" if self._stacked else "width", f"{self.percent}%")

    def _along(self, event: events.MouseEvent) -> int:
        return (event.screen_offset - self.region.offset)[self._stacked]

    def on_mouse_down(self, event: events.MouseDown) -> None:
        edge = self._first.region.size[self._stacked]
        if self._along(event) in (edge - 1, edge):
            event.stop()
            self.capture_mouse()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self.app.mouse_captured is self:
            self.resize(round(100 * (self._along(event) + 1) / self.region.size[self._stacked]))

    def on_mouse_up(self) -> None:
        self.release_mouse()
