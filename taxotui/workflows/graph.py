"""The lines that join versions in a log."""

from collections.abc import Sequence

from taxotui.workflows.history import Version


def draw_graph(versions: Sequence[Version]) -> list[str]:
    """A row of equal width for each version, which must be newest first."""
    awaited: list[int | None] = []
    rows = []
    for version in versions:
        arriving = [lane for lane, number in enumerate(awaited) if number == version.version]
        own = arriving[0] if arriving else _free_lane(awaited)
        marks = dict.fromkeys(arriving[1:], "╯") | {own: "●"}
        awaited[own] = version.version
        for parent in version.parents[1:]:
            if parent in awaited:
                lane = awaited.index(parent)
                marks[lane] = "┤" if lane > own else "├"
            else:
                lane = _free_lane(awaited)
                marks[lane], awaited[lane] = "╮" if lane > own else "╭", parent
        low, high = min(marks), max(marks)
        cells = []
        for lane, number in enumerate(awaited):
            crossed = low < lane < high
            passing = ("─" if crossed else " ") if number is None else ("┼" if crossed else "│")
            mark = marks.get(lane, passing)
            cells.append({"╯": "┴", "╮": "┬"}.get(mark, mark) if crossed else mark)
            cells.append("─" if low <= lane < high else " ")
        rows.append("".join(cells).rstrip())
        for lane in arriving:
            awaited[lane] = None
        awaited[own] = version.parent
    width = max(map(len, rows), default=0)
    return [row.ljust(width) for row in rows]


def _free_lane(awaited: list[int | None]) -> int:
    if None not in awaited:
        awaited.append(None)
    return awaited.index(None)
