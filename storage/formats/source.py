"""A file that is being read, and what the user said of it."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from taxotui.models.errors import FileError
from taxotui.storage.files import file_error, read_text

DEEPEST = 10_000
"""The most levels that an imported hierarchy may have."""
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_FENCED = re.compile(r"(\n*)```\w*(\n.*\n)```\s*", re.DOTALL)
_FLAGS = {"lang": "language"} | {
    name: f"{name}_column" for name in ("key", "parent", "label", "path", "child")
}


@dataclass(frozen=True)
class ReadOptions:
    format: str | None = None
    language: str | None = None
    """The language of the file's untagged texts."""
    encoding: str | None = None
    sheet: str | None = None
    """Of a workbook."""
    separator: str | None = None
    """Between the labels of a path list."""
    key_column: str | None = None
    parent_column: str | None = None
    label_column: str | None = None
    levels: tuple[str, ...] = ()
    """The level columns, from the top down."""
    path_column: str | None = None
    child_column: str | None = None
    """Says that each row is a pair of a parent and a child."""
    code_widths: tuple[int, ...] = ()
    """How many characters each level adds to a code that is padded with zeros."""

    def with_flags(self, **flags: str | None) -> "ReadOptions":
        """From text, under the names that the command line has for them. Blank clears one."""
        changes: dict[str, Any] = {_FLAGS.get(flag, flag): text or None for flag, text in flags.items()}
        for name in changes.keys() & {"levels", "code_widths"}:
            changes[name] = tuple(filter(None, map(str.strip, (changes[name] or "").split(","))))
        if not all(re.fullmatch("[1-9][0-9]?", width) for width in changes.get("code_widths", ())):
            raise FileError("--code-widths takes a number for each level, such as 2,2,2.")
        if "code_widths" in changes:
            changes["code_widths"] = tuple(map(int, changes["code_widths"]))
        return replace(self, **changes)

    @property
    def columns(self) -> list[str]:
        """Every column that the user named."""
        named = self.key_column, self.parent_column, self.label_column, self.path_column, self.child_column
        return [name for name in (*named, *self.levels) if name]


@dataclass(frozen=True)
class Source:
    path: Path
    options: ReadOptions

    @cached_property
    def text(self) -> str:
        """Read once, since the file may be a pipe, and only if asked for, since it may not be text."""
        text = read_text(self.path, self.options.encoding)
        if fenced := _FENCED.fullmatch(text):  # As copied from a chat. Lines keep their numbers.
            text = fenced[1] + fenced[2]
        if not text.strip(" \t\n,;"):  # A spreadsheet saves its blank cells too.
            raise self.error("the file is empty. Check that it was saved.")
        return text

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @property
    def unit(self) -> str:
        """What a place in the file is called."""
        return (
            "entry"
            if self.suffix == ".json"
            else "row"
            if self.suffix in (*WORKBOOKS, ".parquet")
            else "line"
        )

    def error(self, message: str, line: int | None = None) -> FileError:
        return file_error(self.path, message, line, self.unit)
