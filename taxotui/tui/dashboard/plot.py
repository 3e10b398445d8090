"""Lines of figures over versions, levels or training steps."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rich.style import Style
from textual.app import ComposeResult
from textual.containers import Vertical
from textual_plot import HiResMode, PlotWidget

from taxotui.models.metrics.structure import Figures
from taxotui.tui.paint import Part
from taxotui.tui.widgets.bar import Bar
from taxotui.tui.widgets.base import InWorkbench
from taxotui.workflows.measuring import TITLES

# Each line has a mark of its own, so that colour is not all that tells them apart.
_PENS = (("●", "link"), ("▲", "warn"), ("■", "good"), ("◆", "bad"), ("✚", "dim"))
_MOST_TICKS = 6


class Chart(NamedTuple):
    points: Mapping[int, Figures]
    names: Sequence[str]
    across: str


class _Canvas(PlotWidget, can_focus=False):
    pass


class Plot(InWorkbench, Vertical):
    def __init__(self) -> None:
        super().__init__(classes="pane")
        self.legend, self.canvas = Bar(), _Canvas(allow_pan_and_zoom=False)
        self.display = False

    def compose(self) -> ComposeResult:
        yield from (self.legend, self.canvas)

    def on_mount(self) -> None:
        self.canvas.margin_left, self.canvas.margin_top, self.canvas.margin_bottom = 6, 0, 2

    def draw(self, chart: Chart | None) -> None:
        self.display = chart is not None
        if chart is None:
            return
        canvas, xs, legend, values = self.canvas, list(chart.points), list[Part](), list[float]()
        canvas.clear()
        # The first is drawn last, so that nothing hides it.
        for name, (mark, colour) in reversed(list(zip(chart.names, _PENS, strict=False))):
            if known := {x: y for x in xs if (y := chart.points[x].get(name)) is not None}:
                style = str(self.app.palette.style(colour, Style()))
                canvas.plot([*known], [*known.values()], line_style=style, hires_mode=HiResMode.BRAILLE)
                canvas.scatter([*known], [*known.values()], marker=mark, marker_style=style)
                legend.insert(0, (f" {mark} {TITLES[name]} ", colour))
                values += known.values()
        margin = (xs[-1] - xs[0]) / 25 or 1
        canvas.set_xlimits(xs[0] - margin, xs[-1] + margin)
        canvas.set_xticks(xs[:: -(-len(xs) // _MOST_TICKS)])
        canvas.set_ylimits(min([0, *values]), 1.02)
        canvas.set_yticks([0, 0.5, 1])
        self.legend.show(legend)
        self.border_subtitle = f"by {chart.across}"
