"""A query's result. It stays in Arrow, and only the cells in view become text."""

from typing import Any

import pyarrow as pa
from rich.cells import cell_len
from textual import events

from taxotui.tui.paint import Line, Part, padded
from taxotui.tui.widgets.rows import Rows
from taxotui.workflows.queries import cell_text, values

_SAMPLED = 200
_WIDEST = 48
_GAP = 2


class Grid(Rows):
    """Row 0 is the header, which stays in view."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.table: pa.Table | None = None
        self.column = 0
        self._first = 0
        self._widths: list[int] = []

    @staticmethod
    def measure(table: pa.Table) -> list[int]:
        """From the first rows, and from others spread up to the last."""
        spread_out = range(table.num_rows - 1, _SAMPLED, -max(1, table.num_rows // _SAMPLED))
        sample = pa.concat_tables([table.slice(0, _SAMPLED), *(table.slice(row, 1) for row in spread_out)])
        return [
            min(_WIDEST, max(4, *(cell_len(cell_text(value)[:_WIDEST]) for value in [name, *values(column)])))
            for name, column in zip(table.column_names, sample.columns, strict=True)
        ]

    def show(self, table: pa.Table | None, widths: list[int]) -> None:
        self.table, self._widths, self.column, self._first = table, widths, 0, 0
        self.reset(0 if table is None else table.num_rows + 1, 1, 0)

    @property
    def row(self) -> list[tuple[str, object]]:
        """The cursor's cells, each with its column's name."""
        if self.table is None or self.cursor == 0:
            return []
        return list(zip(self.table.column_names, self._cells(self.cursor), strict=True))

    def _cells(self, index: int) -> list[object]:
        assert self.table is not None
        return [values(column)[0] for column in self.table.slice(index - 1, 1).columns]

    def move_to(self, index: int) -> None:
        super().move_to(max(1, index))

    def sideways(self, direction: int) -> None:
        self.column = max(0, min(self.column + direction, len(self._widths) - 1))
        self._first = min(self._first, self.column)
        while self._first < self.column and self._span(self._first, self.column) > self.size.width - 2:
            self._first += 1
        self.redraw()

    def _span(self, first: int, last: int) -> int:
        return sum(width + _GAP for width in self._widths[first : last + 1])

    def clicked(self, index: int, x: int, event: events.Click) -> None:
        columns = range(self._first, len(self._widths))
        self.column = next((column for column in columns if x < self._span(self._first, column)), self.column)
        self.redraw()
        super().clicked(index, x, event)

    def row_at(self, y: int, width: int) -> tuple[tuple[Part, ...], str]:
        if y or not self.count:
            return super().row_at(y, width)
        return ((" ", ""), *self.line(0, width - 1)), ""

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self.refresh()

    def line(self, index: int, width: int) -> Line:
        assert self.table is not None
        cells = self.table.column_names if index == 0 else self._cells(index)
        line: list[Part] = []
        for column in range(self._first, len(cells)):
            value, room = cells[column], self._widths[column]
            if column == len(cells) - 1 and isinstance(value, str):
                room = max(
                    room, width - self._span(self._first, column - 1) - _GAP if column else width - _GAP
                )
            text, style = ("NULL", "dim") if value is None else (cell_text(value), "")
            if index == 0:
                style = "key bold" + " underline" * (column == self.column)
            # A number that is cut short would read as another, so it overflows its column instead.
            is_number = isinstance(value, int | float) and not isinstance(value, bool)
            line += [(text.rjust(room), style)] if is_number else padded([(text, style)], room)
            line.append((" " * _GAP, ""))
            if self._span(self._first, column) > width:
                break
        return line
