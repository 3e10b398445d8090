"""How text reaches the screen. Nothing here parses markup, so users' text is always literal."""

from collections.abc import Mapping, Sequence
from functools import cache

from rich.cells import cell_len, chop_cells, set_cell_size
from rich.segment import Segment
from rich.style import Style
from textual.color import Color
from textual.content import Content

from taxotui.models.words import printable

Part = tuple[str, str]
"""Text, and the names of its styles, such as `dim` or `added bold`."""
Line = Sequence[Part]

_COLOURS = {
    "key": "text-accent",
    "link": "text-primary",
    "good": "text-success",
    "bad": "text-error",
    "warn": "text-warning",
    "added": "text-success",
    "split": "text-success",
    "removed": "text-error",
    "merged": "text-error",
    "moved": "text-primary",
    "reordered": "text-primary",
    "renamed": "text-warning",
    "updated": "text-warning",
    "deprecated": "text-warning",
}


class Palette:
    def __init__(self, variables: Mapping[str, str]) -> None:
        """From a theme's CSS variables."""
        colours = {name: Color.parse(variables[name]) for name in ("background", "foreground", "primary")}
        background, foreground, primary = colours.values()
        self._styles = {
            name: Style(color=Color.parse(variables[v]).rich_color) for name, v in _COLOURS.items()
        }
        if background.ansi is None:
            self._styles |= {
                "dim": Style(color=background.blend(foreground, 0.62).rich_color),
                "faint": Style(color=background.blend(foreground, 0.22).rich_color),
                "cursor": Style(bgcolor=background.blend(primary, 0.38).rich_color, bold=True),
                "resting": Style(bgcolor=background.blend(foreground, 0.12).rich_color),
            }
        else:
            self._styles |= {
                "faint": Style(dim=True),
                "cursor": Style(reverse=True),
                "resting": Style(underline=True),
            }
        self.style = cache(self._style)

    def _style(self, names: str, base: Style) -> Style:
        return sum((self._styles.get(name) or Style.parse(name) for name in names.split()), base)

    def segments(self, line: Line, width: int, base: Style, under: str = "") -> list[Segment]:
        """Exactly `width` cells. `under` styles the whole line."""
        base = self.style(under, base)
        return [Segment(text, self.style(names, base)) for text, names in padded(line, width) if text]


def literal(text: str) -> Content:
    """For Textual's own widgets, which read a plain string as markup."""
    return Content("\n".join(map(printable, text.split("\n"))))


def width_of(line: Line) -> int:
    return sum(cell_len(printable(text)) for text, _ in line)


def padded(line: Line, width: int) -> list[Part]:
    """Printable, and exactly this wide: filled with spaces, or cut short with an ellipsis."""
    parts = [(printable(text[: width * 4 + 4]), names) for text, names in line if text]
    if (spare := width - sum([cell_len(text) for text, _ in parts])) >= 0:
        return [*parts, (" " * spare, "")]
    kept: list[Part] = []
    room = width - 1
    for text, names in parts:
        if cell_len(text) > room:
            return [*kept, (set_cell_size(text, room) + "…", names)] if width > 0 else []
        kept.append((text, names))
        room -= cell_len(text)
    return kept


def spread(left: Line, right: Line, width: int) -> list[Part]:
    """`right` is kept whole at the right edge, and `left` gets the rest."""
    return [*padded(left, max(0, width - width_of(right))), *right]


def meter(share: float) -> list[Part]:
    """A bar and its figure, in 14 cells."""
    filled = round(8 * share)
    return [("█" * filled, "link"), ("░" * (8 - filled), "faint"), (f" {share:.2f} ", "key")]


def tail(text: str, width: int) -> str:
    """The end of a path that is too long, since that says the most."""
    text = printable(text)
    if cell_len(text) <= width:
        return text
    return "…" + set_cell_size(text[::-1], width - 1)[::-1] if width > 0 else ""


def wrapped(text: str, width: int) -> list[str]:
    width, lines = max(width, 2), []
    for paragraph in text.split("\n"):
        line, used = "", -1
        for word in printable(paragraph).split(" "):
            for piece in chop_cells(word, width) if cell_len(word) > width else [word]:
                if used >= 0 and used + 1 + cell_len(piece) > width:
                    lines.append(line)
                    line, used = "", -1
                line, used = f"{line} {piece}" if used >= 0 else piece, used + 1 + cell_len(piece)
        lines.append(line)
    return lines
