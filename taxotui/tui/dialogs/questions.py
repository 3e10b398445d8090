"""The plain dialogs: a line of text, several lines, a choice by key, a pick from a list, a page to read."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import TypeVar

from textual import events
from textual.widget import Widget
from textual.widgets import Input, Static, TextArea

from taxotui.models.words import printable
from taxotui.tui.dialogs.base import Button, Dialog
from taxotui.tui.paint import Line, literal
from taxotui.tui.widgets.picker import Picker, narrowing
from taxotui.tui.widgets.rows import Page

Item = TypeVar("Item")


def explanation(text: str) -> list[Widget]:
    return [Static(literal(text), classes="explanation")] if text else []


class AskLine(Dialog[str]):
    """The answer is never blank, unless `optional`."""

    def __init__(
        self, title: str, about: str = "", value: str = "", *, verb: str = "OK", optional: bool = False,
        above: Sequence[Widget] = (),
    ) -> None:  # fmt: skip
        super().__init__(title)
        self._above, self._verb, self._optional, self._value = (
            [*explanation(about), *above],
            verb,
            optional,
            value,
        )
        self.input = Input(printable(value), compact=True)

    def content(self) -> Iterable[Widget]:
        return [*self._above, self.input]

    def buttons(self) -> Mapping[str, Button]:
        return {"enter": (self._verb, self._submit)}

    def _submit(self) -> None:
        typed = self.input.value
        if typed.strip() or self._optional:
            self.close(self._value if typed == printable(self._value) else typed.strip())


class _Lines(TextArea):
    enter_submits = False

    async def _on_key(self, event: events.Key) -> None:
        if event.key == "enter" and self.enter_submits:
            event.prevent_default()
        elif event.key == "ctrl+j":
            self.insert("\n")


class AskText(Dialog[str]):
    """For prose, Enter saves. For a `listing`, Enter starts a line, and saves when that line is empty."""

    def __init__(self, title: str, about: str = "", value: str = "", *, listing: bool = False) -> None:
        super().__init__(title)
        self._about, self._value, self._listing = about, value, listing
        self._shown = "\n".join(map(printable, value.expandtabs(4).split("\n"))) + "\n" * bool(
            listing and value
        )
        self.area = _Lines(self._shown, compact=True, soft_wrap=not listing)
        self.area.enter_submits = True

    def content(self) -> Iterable[Widget]:
        return [*explanation(self._about), self.area]

    async def prepare(self) -> None:
        await super().prepare()
        self.area.move_cursor(self.area.document.end)

    def buttons(self) -> Mapping[str, Button]:
        if self._listing:
            return {"enter": ("next line, twice to save", self._enter), "ctrl+s": ("save", self._submit)}
        return {
            "enter": ("save", self._submit),
            "ctrl+j": ("new line", lambda: None),
            "ctrl+s": ("", self._submit),
        }

    def _enter(self) -> None:
        if self.area.cursor_at_last_line and not self.area.text.split("\n")[-1].strip():
            self._submit()
        else:
            self.area.insert("\n")

    def _submit(self) -> None:
        self.close(self._value if self.area.text == self._shown else self.area.text.rstrip())


class Confirm(Dialog[str]):
    """The answer is the key of one of `choices`, which give each key's word."""

    def __init__(
        self, title: str, about: str, choices: Mapping[str, str], below: Sequence[Widget] = ()
    ) -> None:
        super().__init__(title)
        self._content, self._choices = [*explanation(about), *below], choices

    def content(self) -> Iterable[Widget]:
        return self._content

    def buttons(self) -> Mapping[str, Button]:
        buttons = {key: (word, partial(self.close, key)) for key, word in self._choices.items()}
        if "enter" not in buttons:
            return buttons
        return {"y": ("", partial(self.close, "enter")), "n": ("", partial(self.close, None)), **buttons}


class Pick(Dialog[Item]):
    def __init__(
        self, title: str, find: Callable[[str], Sequence[Item]], draw: Callable[[Item, int], Line],
        about: str = "", placeholder: str = "Type to filter",
    ) -> None:  # fmt: skip
        super().__init__(title, "tall")
        self._about = about
        self.picker = Picker(find, draw, placeholder)
        self.picker.rows.chosen = self.choose

    @staticmethod
    def among(title: str, options: Mapping[Item, str], about: str = "") -> "Pick[Item]":
        """From a few options, each with its words."""
        dialog = Pick(
            title, narrowing(list(options), options.__getitem__), lambda item, _: [(options[item], "")], about
        )
        dialog.box.remove_class("tall")
        dialog.picker.styles.height = min(len(options), 12) + 3
        return dialog

    def content(self) -> Iterable[Widget]:
        return [*explanation(self._about), self.picker]

    async def prepare(self) -> None:
        await super().prepare()
        await self.picker.update()

    def buttons(self) -> Mapping[str, Button]:
        return {"enter": ("choose", self.choose)}

    def choose(self) -> None:
        if (item := self.picker.rows.item) is not None:
            self.close(item)


class Read(Dialog[None]):
    def __init__(self, title: str, lay_out: Callable[[int], Sequence[Line]]) -> None:
        super().__init__(title, "tall")
        self._page = Page(lay_out)

    def content(self) -> Iterable[Widget]:
        return [self._page]

    def buttons(self) -> Mapping[str, Button]:
        close = partial(self.close, None)
        return {"escape": ("close", close), **dict.fromkeys(("q", "?", "enter"), ("", close))}
