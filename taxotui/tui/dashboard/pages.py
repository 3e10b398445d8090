"""The Dashboard's pages of figures."""

from collections.abc import Mapping, Sequence

from taxotui.models.metrics.structure import FIGURES, Figures
from taxotui.tui.paint import Line, Part, meter, wrapped
from taxotui.tui.widgets.report import Row, heading, paragraph
from taxotui.workflows.measuring import CAUTION, F1, F1_MEANING, TITLES, Measured, shown

_MEANINGS = {name: figure.meaning for name, figure in FIGURES.items()} | {F1: F1_MEANING}
_SHORT = TITLES | {"top_down": "down", "bottom_up": "up", "nearest_own": "own"}
_ROOM_FOR_MEANINGS = 100


def overview(measured: Measured, width: int) -> list[Row]:
    """On a narrow screen, the meaning of the selected row stands below the pane."""

    def row(line: list[Part], meaning: str, used: int) -> list[Row]:
        first, *rest = wrapped(meaning, width - used) if width >= _ROOM_FOR_MEANINGS else [""]
        return [
            Row([*line, (first, "dim")], about=meaning),
            *(Row([(" " * used + text, "dim")]) for text in rest),
        ]

    rows = []
    for name, title in TITLES.items():
        value = measured.figures[name]
        bar = [(" " * 8, "")] if value is None else meter(max(0.0, value))[:2]
        missing = " There is no classifier for this version." * (name == F1 and value is None)
        rows += row(
            [(f"{title:<12}", ""), *bar, (f" {shown(value):>6}  ", "key")], _MEANINGS[name] + missing, 29
        )
    rows.append(Row([]))
    for title, text, meaning in measured.shape.facts():
        rows += row([(f"{title:<12}", ""), (f"{text:>15}  ", "key")], meaning, 29)
    rows += heading("Concepts on each level")
    most = max(measured.shape.by_depth, default=1)
    for depth, size in enumerate(measured.shape.by_depth, 1):
        bar_text = "█" * max(1, round(size / most * min(40, width - 16)))
        rows.append(Row([(f"{depth:>3} ", "dim"), (bar_text, "link"), (f" {size:,}", "")]))
    return [*rows, Row([]), *paragraph(CAUTION, "dim", width)]


def side_by_side(other: Measured, measured: Measured, width: int) -> list[Row]:
    titles = other.state.title, measured.state.title
    rows = [Row([(f"{'':<12}{titles[0]:>15}{titles[1]:>16}{'change':>8}", "bold")], about=CAUTION)]
    for name, title in TITLES.items():
        was, now = other.figures[name], measured.figures[name]
        line = [(f"{title:<11}", "")]
        for value in (was, now):
            line += [
                (" ", ""),
                *([(" " * 8, "")] if value is None else meter(max(0.0, value))[:2]),
                (f"{shown(value):>7}", "key"),
            ]
        rows.append(
            Row(
                [*line, ("" if was is None or now is None else f"{now - was:>+8.3f}", "")],
                about=_MEANINGS[name],
            )
        )
    for (title, before, _), (_, after, meaning) in zip(
        other.shape.facts(), measured.shape.facts(), strict=True
    ):
        rows.append(Row([(f"{title:<11}", ""), (f"{before:>16}{after:>16}", "key")], about=meaning))
    return [*rows, Row([]), *paragraph(CAUTION, "dim", width)]


def table(points: Mapping[int, Figures], names: Sequence[str], across: str, width: int) -> list[Row]:
    rows = [Row([(f"{across:<8}", "bold"), *titles(names)])]
    return rows + [Row([(f"{x:<8,}", "key"), *cells(figures, names)]) for x, figures in points.items()]


def titles(names: Sequence[str]) -> Line:
    return [(f"{_SHORT[name]:>6}", "bold") for name in names]


def cells(figures: Figures, names: Sequence[str]) -> Line:
    return [("     –" if (value := figures.get(name)) is None else f"{value:>6.2f}", "") for name in names]
