"""A file that is being read, and what the user said of it."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from taxotui.models.errors import FileError
from taxotui.storage.files import file_error, read_text


@dataclass(frozen=True)
class ReadOptions:
    format: str | None = None
    language: str | None = None
    """The language of the file's untagged texts."""
    encoding: str | None = None
    separator: str | None = None
    """Between the labels of a path list."""
    key_column: str | None = None
    parent_column: str | None = None
    label_column: str | None = None
    levels: tuple[str, ...] = ()
    """The level columns, from the top down."""

    @property
    def columns(self) -> list[str]:
        """Every column that the user named."""
        return [
            name for name in (self.key_column, self.parent_column, self.label_column, *self.levels) if name
        ]


@dataclass(frozen=True)
class Source:
    path: Path
    options: ReadOptions

    @cached_property
    def text(self) -> str:
        """Read once, since the file may be a pipe, and only if asked for, since it may not be text."""
        text = read_text(self.path, self.options.encoding)
        if not text.strip(" \t\n,;"):  # A spreadsheet saves its blank cells too.
            raise self.error("the file is empty. Check that it was saved.")
        return text

    def error(self, message: str, line: int | None = None) -> FileError:
        return file_error(self.path, message, line)
