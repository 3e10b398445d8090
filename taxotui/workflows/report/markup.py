"""HTML in which every string is text, unless it was made here."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape

from taxotui.models.words import printable

_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00")
_DASHES = ("none", "7 3", "2 3", "9 3 2 3", "4 4")
_WIDTH, _HEIGHT, _LEFT, _RIGHT, _TOP, _BOTTOM = 440, 260, 40, 16, 34, 40


class Html(str):
    pass


def tag(name: str, *children: object, **attributes: object) -> Html:
    opening = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(str(v))}"' for key, v in attributes.items()
    )
    inner = "".join(child if isinstance(child, Html) else escape(printable(str(child))) for child in children)
    return Html(f"<{name}{opening}>{inner}</{name}>" + "\n" * (name in ("tr", "p", "h2", "section")))


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Html:
    head = tag("tr", *(tag("th", title) for title in header))
    return tag("table", head, *(tag("tr", *(tag("td", cell) for cell in row)) for row in rows))


def line_chart(series: Mapping[str, Mapping[int, float]], across: str) -> Html:
    """Values up to 1. Lines differ in dashes as well as in colour."""
    xs = sorted({x for points in series.values() for x in points})
    low = min([0.0, *(y for points in series.values() for y in points.values())])

    def place(x: float, y: float) -> tuple[float, float]:
        along = (x - xs[0]) / (xs[-1] - xs[0]) if len(xs) > 1 else 0.5
        up = (y - low) / (1 - low)
        return round(_LEFT + along * (_WIDTH - _LEFT - _RIGHT), 1), round(
            _HEIGHT - _BOTTOM - up * (_HEIGHT - _TOP - _BOTTOM), 1
        )

    parts = [tag("text", across, x=_WIDTH / 2, y=_HEIGHT - 4, text_anchor="middle")]
    for level in (0, 0.25, 0.5, 0.75, 1):
        y = place(xs[0], level)[1]
        parts.append(tag("line", x1=_LEFT, x2=_WIDTH - _RIGHT, y1=y, y2=y, stroke="#8884"))
        parts.append(tag("text", f"{level:g}", x=_LEFT - 8, y=y + 4, text_anchor="end"))
    for x in xs[:: -(-len(xs) // 8)]:
        parts.append(tag("text", f"{x:,}", x=place(x, 0)[0], y=_HEIGHT - _BOTTOM + 16, text_anchor="middle"))
    for number, (name, points) in enumerate(series.items()):
        colour, left = _COLOURS[number % len(_COLOURS)], _LEFT + number * (_WIDTH - _LEFT) // len(series)
        pen = {
            "stroke": colour,
            "stroke_width": 2,
            "stroke_dasharray": _DASHES[number % len(_DASHES)],
            "fill": "none",
        }
        placed = {x: place(x, y) for x, y in points.items()}
        parts.append(tag("polyline", points=" ".join(f"{x},{y}" for x, y in placed.values()), **pen))
        for at, (cx, cy) in placed.items():
            parts.append(
                tag("circle", tag("title", f"{name} {points[at]:.3f}"), cx=cx, cy=cy, r=3, fill=colour)
            )
        parts += [
            tag("line", x1=left, x2=left + 20, y1=12, y2=12, **pen),
            tag("text", name, x=left + 24, y=16),
        ]
    return tag(
        "svg",
        *parts,
        viewBox=f"0 0 {_WIDTH} {_HEIGHT}",
        font_size=12,
        role="img",
        aria_label=f"{', '.join(series)} by {across}",
    )
