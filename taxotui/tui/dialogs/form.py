"""A list of settings and actions, each with a key of its own."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from textual.widget import Widget

from taxotui.tui.dialogs.base import Button, Dialog
from taxotui.tui.dialogs.questions import explanation
from taxotui.tui.paint import Line
from taxotui.tui.widgets.rows import ItemRows


class Field(NamedTuple):
    key: str
    title: str
    value: str | None = None
    """None for an action."""


class Form(Dialog[str]):
    """The answer is the key of the chosen row; the caller acts on it, and may ask again."""

    def __init__(self, title: str, about: str, fields: Sequence[Field], above: Sequence[Widget] = ()) -> None:
        super().__init__(title)
        self._above, self._fields = [*explanation(about), *above], fields
        self._rows = ItemRows(_draw)
        self._rows.styles.height = len(fields)
        self._rows.chosen = self._choose

    def content(self) -> Iterable[Widget]:
        return [*self._above, self._rows]

    async def prepare(self) -> None:
        await super().prepare()
        self._rows.show(self._fields)

    def buttons(self) -> Mapping[str, Button]:
        shortcuts = {field.key: ("", partial(self.close, field.key)) for field in self._fields}
        return {"enter": ("choose", self._choose), **shortcuts}

    def _choose(self) -> None:
        self.close(self._fields[self._rows.cursor].key)


def _draw(field: Field, _: int) -> Line:
    if field.value is None:
        return [(f"{field.key}  ", "key bold"), (field.title, "bold")]
    return [(f"{field.key}  ", "key bold"), (f"{field.title:<15}", "dim"), (field.value, "")]
