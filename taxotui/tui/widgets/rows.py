"""A list that draws only the rows in view, so its length costs nothing."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from textual import events
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from taxotui.tui.paint import Line, Part, literal, wrapped
from taxotui.tui.widgets.base import InWorkbench
from taxotui.tui.widgets.framing import ROWS_KEPT, Framing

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
        self._lines_by_index: dict[int, tuple[Part, ...]] = {}
        self._framing: Framing | None = None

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
        # Told of a new size, Textual lays the whole screen out again; only scrolling needs to know.
        self.set_reactive(ScrollView.virtual_size, Size(0, count))
        self._scroll_update(self.virtual_size)
        self.cursor = max(0, min(self.cursor if cursor is None else cursor, count - 1))
        self._keep_in_view(top)
        self.redraw()

    def redraw(self) -> None:
        self._lines_by_index.clear()
        self.refresh()

    def redraw_top(self, count: int, rows: int) -> None:
        """For a list that is in view whole, before and after. The blank rows below it stay as they are."""
        self.count = count
        self._lines_by_index.clear()
        self.refresh(Region(0, 0, self.size.width, rows))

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

    def render_lines(self, crop: Region) -> list[Strip]:
        top, thumb = self.styles.gutter.top, self._thumb()
        if (frame := self._framing) is None or frame.outer != self.outer_size.width:
            frame = self._framing = Framing(self, self.app.palette, self._edge(top))
            self._lines_by_index.clear()
        rows = range(top, top + self.size.height if frame.width > 0 else 0)
        strips = [
            frame.around(*self.row_at(y - top, frame.width), y - top in thumb) if y in rows else self._edge(y)
            for y in crop.line_range
        ]
        return strips if crop.column_span == (0, frame.outer) else [s.crop(*crop.column_span) for s in strips]

    def _edge(self, y: int) -> Strip:
        return super().render_lines(Region(0, y, self.outer_size.width, 1))[0]

    def _thumb(self) -> range:
        """The rows that the scrollbar marks."""
        height = self.size.height
        if self.count <= height:
            return range(0)
        size = max(1, height * height // self.count)
        start = round((height - size) * self.scroll_offset.y / (self.count - height))
        return range(start, start + size)

    def _on_scrollbar(self, event: events.MouseEvent) -> bool:
        return bool(self._thumb()) and event.screen_x == self.content_region.right - 1

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if self._on_scrollbar(event):
            event.stop()
            self.capture_mouse()
            self.on_mouse_move(event)

    def on_mouse_move(self, event: events.MouseEvent) -> None:
        if self.app.mouse_captured is self:
            share = (event.screen_y - self.content_region.y) / max(1, self.size.height - 1)
            self.scroll_to(y=round(share * self.max_scroll_y), animate=False, immediate=True)

    def on_mouse_up(self) -> None:
        self.release_mouse()

    def render_line(self, y: int) -> Strip:
        return Strip.blank(self.size.width, self.rich_style)

    def row_at(self, y: int, width: int) -> tuple[tuple[Part, ...], str]:
        """Its parts, and the style of the whole."""
        index = y + self.scroll_offset.y
        if index >= self.count:
            advice = ["", *wrapped(self.empty, width - 4)] if not self.count else []
            return (("  " + advice[y], "dim"),) if y < len(advice) else (), ""
        under = ""
        if self.shows_cursor and index == self.cursor:
            under = "cursor" if self.has_focus or not self.can_focus else "resting"
        if (line := self._lines_by_index.get(index)) is None:
            if len(self._lines_by_index) > ROWS_KEPT:
                self._lines_by_index.clear()
            line = self._lines_by_index[index] = tuple(self.line(index, width - 1))
        return (("▌" if under else " ", "link"), *line), under

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._framing = None

    def on_resize(self) -> None:
        self.reset(self.count)

    def on_focus(self) -> None:
        self.redraw()

    def on_blur(self) -> None:
        self.redraw()

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if (
            offset
            and not self._on_scrollbar(event)
            and (index := offset.y + self.scroll_offset.y) < self.count
        ):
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
