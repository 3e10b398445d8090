"""A pane of prose and figures that is laid out for its width, and whose rows may lead somewhere."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from taxotui.tui.paint import Line, wrapped
from taxotui.tui.widgets.rows import ItemRows

Item = TypeVar("Item")


class Row(NamedTuple):
    line: Line
    concept_id: str | None = None
    about: object = None


LayOut = Callable[[int], Sequence[Row]]


def paragraph(text: str, style: str, width: int) -> Iterator[Row]:
    return (Row([(line, style)]) for line in wrapped(text, width))


def heading(text: str) -> list[Row]:
    return [Row([]), Row([(text, "bold underline")])]


class Contents(ItemRows[Row | Item]):
    """Rows from a `LayOut`, or else a list of items that may be of any length."""

    _lay_out: LayOut | None = None

    def present(self, content: LayOut | Sequence[Item], cursor: int | None = None) -> None:
        self._lay_out = content if callable(content) else None
        self.show(content(max(20, self.size.width - 2)) if callable(content) else content, cursor)

    def on_resize(self) -> None:
        if self._lay_out:
            self.present(self._lay_out)
