"""A list that draws only the rows in view, so its length costs nothing."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from textual import events
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from taxotui.tui.paint import Line, literal, wrapped
from taxotui.tui.widgets.base import InWorkbench

Item = TypeVar("Item")
_CONTEXT_ROWS = 2


class Rows(InWorkbench, ScrollView, can_focus=True, inherit_bindings=False):
    scopes: tuple[str, ...] = ("list",)
    shows_cursor = True

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.count = 0
        self.cursor = 0
        self.empty = ""
        """What to say when there are no rows."""
        self.moved: Callable[[], object] = lambda: None
        self.chosen: Callable[[], object] = lambda: None
        """Called for a double click."""
        self._strips: dict[tuple[int, str], Strip] = {}

    def line(self, index: int, width: int) -> Line:
        raise NotImplementedError

    def set_title(self, title: str, subtitle: str = "") -> None:
        if (title, subtitle) != getattr(self, "_titles", None):
            self._titles = title, subtitle
            self.border_title = literal(title.replace("\n", " "))
            self.border_subtitle = literal(subtitle.replace("\n", " "))

    def reset(self, count: int, cursor: int | None = None, top: int | None = None) -> None:
        """Redraws, with this many rows. `top` is the first to have in view."""
        self.count = count
        # Told of a new size, Textual lays the whole screen out again; only the scrollbar needs to know.
        self.set_reactive(ScrollView.virtual_size, Size(0, count))
        self._scroll_update(self.virtual_size)
        self.cursor = max(0, min(self.cursor if cursor is None else cursor, count - 1))
        self._keep_in_view(top)
        self.redraw()

    def redraw(self) -> None:
        self._strips.clear()
        self.refresh()

    def move_to(self, index: int) -> None:
        old, self.cursor = self.cursor, max(0, min(index, self.count - 1))
        self._keep_in_view()
        if self.cursor != old:
            self.refresh_line(old)
            self.refresh_line(self.cursor)
            self.moved()

    def step(self, rows: int) -> None:
        if self.shows_cursor:
            self.move_to(self.cursor + rows)
        else:
            self.scroll_to(y=self.scroll_y + rows, animate=False, immediate=True)

    def sideways(self, direction: int) -> None:
        """Left is -1 and right is 1."""

    def clicked(self, index: int, x: int, event: events.Click) -> None:
        self.move_to(index)
        if event.chain == 2:
            self.chosen()

    @property
    def page(self) -> int:
        return max(1, self.size.height - 1)

    def _keep_in_view(self, top: int | None = None) -> None:
        if not (height := self.size.height):
            return
        margin = min(_CONTEXT_ROWS, (height - 1) // 2)
        top = round(self.scroll_y) if top is None else top
        if not top - height < self.cursor < top + 2 * height:
            top = self.cursor - height // 2
        top = min(max(top, self.cursor + margin - height + 1), self.cursor - margin)
        self.scroll_target_y = self.scroll_y = max(0, min(top, self.count - height))

    def render_line(self, y: int) -> Strip:
        index, width = y + self.scroll_offset.y, self.scrollable_content_region.width
        palette, base = self.app.palette, self.rich_style
        if index >= self.count:
            advice = ["", *wrapped(self.empty, width - 4)] if not self.count else []
            return palette.strip([("  " + advice[y], "dim")] if y < len(advice) else (), width, base)
        under = ""
        if self.shows_cursor and index == self.cursor:
            under = "cursor" if self.has_focus or not self.can_focus else "resting"
        if (strip := self._strips.get((index, under))) is None:
            if len(self._strips) > 2000:
                self._strips.clear()
            line = [("▌" if under else " ", "link"), *self.line(index, width - 1)]
            strip = self._strips[index, under] = palette.strip(line, width, base, under)
        return strip

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._strips.clear()

    def on_resize(self) -> None:
        self.reset(self.count)

    def on_focus(self) -> None:
        self.redraw()

    def on_blur(self) -> None:
        self.redraw()

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset and (index := offset.y + self.scroll_offset.y) < self.count:
            self.clicked(index, offset.x - 1, event)


class ItemRows(Rows, Generic[Item]):
    """A row for each item of a sequence."""

    def __init__(self, draw: Callable[[Item, int], Line], **options: Any) -> None:
        super().__init__(**options)
        self.draw = draw
        self.items: Sequence[Item] = ()

    def show(self, items: Sequence[Item], cursor: int | None = None) -> None:
        self.items = items
        self.reset(len(items), cursor)

    @property
    def item(self) -> Item | None:
        return self.items[self.cursor] if self.items else None

    def line(self, index: int, width: int) -> Line:
        return self.draw(self.items[index], width)


class Page(Rows):
    """Text to scroll through, laid out for the width that there is."""

    shows_cursor = False

    def __init__(self, lay_out: Callable[[int], Sequence[Line]] = lambda _: (), **options: Any) -> None:
        super().__init__(**options)
        self._lay_out = lay_out
        self._lines: Sequence[Line] = ()

    def show(self, lay_out: Callable[[int], Sequence[Line]]) -> None:
        self._lay_out = lay_out
        self._lines = lay_out(max(10, self.size.width - 3))
        self.reset(len(self._lines), 0, 0)

    def on_resize(self) -> None:
        self.show(self._lay_out)

    def line(self, index: int, width: int) -> Line:
        return self._lines[index]
