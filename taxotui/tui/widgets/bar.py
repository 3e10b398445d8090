"""One line of styled text, whose parts can be clicked."""

from collections.abc import Callable, Sequence

from textual import events
from textual.strip import Strip
from textual.widget import Widget

from taxotui.tui.paint import Line, spread, width_of
from taxotui.tui.widgets.base import InWorkbench


class Bar(InWorkbench, Widget):
    left: Line = ()
    right: Line = ()
    _actions: Sequence[Callable[[], object] | None] = ()

    def show(self, left: Line, right: Line = (), actions: Sequence[Callable[[], object] | None] = ()) -> None:
        """`actions` go with the parts of `left`."""
        self._actions = actions
        if (left, right) != (self.left, self.right):
            self.left, self.right = left, right
            self.refresh()

    def render_line(self, y: int) -> Strip:
        width = self.size.width
        return Strip(
            self.app.palette.segments(spread(self.left, self.right, width), width, self.rich_style), width
        )

    def on_click(self, event: events.Click) -> None:
        x = event.x
        for part, action in zip(self.left, self._actions, strict=False):
            x -= width_of([part])
            if x < 0:
                if action:
                    action()
                return
