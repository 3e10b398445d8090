"""Choosing a file by typing its path, with the folder listed below."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from taxotui.models.errors import FileError
from taxotui.tui.app import Workbench
from taxotui.tui.dialogs.base import Button
from taxotui.tui.dialogs.questions import Confirm, Pick
from taxotui.tui.paint import Line, spread


class Entry(NamedTuple):
    text: str
    """What the input holds once this is chosen; a folder's ends with a separator."""
    name: str
    note: str

    @property
    def is_folder(self) -> bool:
        return self.text.endswith(os.sep)

    @property
    def path(self) -> Path:
        return Path(os.path.expanduser(self.text))  # noqa: PTH111 - pathlib's raises for an unknown ~user


class PickFile(Pick[Entry]):
    def __init__(self, title: str, *, suggestion: str = "", may_be_new: bool = False) -> None:
        super().__init__(title, self._entries, _draw, f"In {Path.cwd()}", "Type a name or a path")
        self._suggestion, self._may_be_new = suggestion, may_be_new

    async def prepare(self) -> None:
        await super().prepare()
        await self.picker.update(self._suggestion)
        self.picker.input.select_all()

    def buttons(self) -> Mapping[str, Button]:
        return {"enter": ("choose", self.choose), "tab": ("complete", self._complete)}

    def choose(self) -> None:
        entry = self.picker.rows.item
        if entry and entry.is_folder:
            self._complete(entry)
        else:
            super().choose()

    def _complete(self, entry: Entry | None = None) -> None:
        rows = self.picker.rows
        if entry := entry or next(
            (item for item in rows.items[rows.cursor :] if item.note != "new file"), None
        ):
            self.app.keyboard.start(self.picker.update(entry.text))

    def _entries(self, typed: str) -> Sequence[Entry]:
        folder, _, name = typed.rpartition(os.sep)
        prefix = typed[: len(typed) - len(name)]
        try:
            with os.scandir(Entry(prefix or ".", "", "").path) as listing:
                found = [item for item in listing if name.casefold() in item.name.casefold()]
        except (OSError, ValueError) as error:
            raise FileError(
                f"Cannot list {folder or 'this folder'}: {getattr(error, 'strerror', error)}."
            ) from None
        found = [item for item in found if name.startswith(".") or not item.name.startswith(".")]
        found.sort(key=lambda item: (item.name != name, not item.is_dir(), item.name.casefold()))
        entries = [
            Entry(prefix + item.name + os.sep, item.name + os.sep, "") if item.is_dir()
            else Entry(prefix + item.name, item.name, _size(item))
            for item in found
        ]  # fmt: skip
        if name in ("", ".."):
            entries.insert(0, Entry(os.path.join(os.path.normpath(prefix + ".."), ""), "../", "up"))  # noqa: PTH118
        elif self._may_be_new and not any(item.name == name for item in found):
            entries.insert(0, Entry(typed, name, "new file"))
        return entries


async def ask_target(app: Workbench, title: str, suggestion: str) -> Path | None:
    """A file to write; an existing one only once the user has agreed to replace it."""
    entry = await app.ask(PickFile(title, suggestion=suggestion.replace(os.sep, "-"), may_be_new=True))
    if entry is None:
        return None
    question = Confirm("Replace the file?", f"{entry.path} exists already.", {"enter": "replace"})
    if os.path.lexists(entry.path) and await app.ask(question) is None:
        return None
    return entry.path


def _size(item: os.DirEntry[str]) -> str:
    return f"{item.stat().st_size / 1000:,.0f} kB" if item.is_file() else ""


def _draw(entry: Entry, width: int) -> Line:
    return spread([(entry.name, "link" if entry.is_folder else "")], [(f" {entry.note} ", "dim")], width)
