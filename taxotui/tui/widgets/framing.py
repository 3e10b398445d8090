"""Puts a pane's sides around its rows, and keeps the results by their content.

Textual would style and frame every row anew for each key, which takes most of a frame's time.
"""

from functools import lru_cache

from rich.segment import Segment
from textual.strip import Strip
from textual.widget import Widget

from taxotui.tui.paint import Line, Palette

ROWS_KEPT = 500


class Framing:
    def __init__(self, pane: Widget, palette: Palette, blank: Strip) -> None:
        """`blank` is an empty row as Textual draws it."""
        left, self.outer = pane.styles.gutter.left, pane.outer_size.width
        self.width = pane.size.width - 1
        """Of a row. The scrollbar takes one cell."""
        self._left, self._right = list(blank.crop(0, left)), list(blank.crop(left + self.width + 1))
        self._palette, self._base = palette, pane.rich_style
        self._filters, self._background = pane.get_line_filters(), pane.background_colors[1]
        self.around = lru_cache(ROWS_KEPT)(self._around)

    def _around(self, line: Line, under: str, thumb: bool) -> Strip:
        segments = self._palette.segments(line, self.width, self._base, under)
        segments.append(Segment("█" if thumb else " ", self._palette.style("faint", self._base)))
        for line_filter in self._filters:
            segments = line_filter.apply(segments, self._background)
        return Strip([*self._left, *segments, *self._right], self.outer)
