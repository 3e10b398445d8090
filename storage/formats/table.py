"""The one reader and the one writer of delimited tables. Every cell is text."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from operator import itemgetter
from pathlib import Path
from typing import TextIO

from taxotui.storage.formats.headers import level_of, squash
from taxotui.storage.formats.layout import Layout, find_layout
from taxotui.storage.formats.source import ReadOptions, Source

csv.field_size_limit(2**31 - 1)

# What a spreadsheet would run as a formula, or change: 007, 1.10, 1e5, 3/4, very long numbers.
# Text that already looks guarded by an apostrophe gets another, so that reading can always drop one.
_NEEDS_GUARD = re.compile(
    r"'*(?:[=+@\t\r]|-(?![1-9]\d*\Z)|(?:0\d+|\d+\.\d*0|\d+[eE]\d+|\d\d?[-/]\d\d?|\d{12,})\Z)"
).match


@dataclass(frozen=True)
class Table:
    source: Source
    header: list[str]
    rows: list[list[str]]
    """Stripped, as wide as the header, and none of them blank."""
    lines: list[int]
    header_line: int

    def line(self, row: int) -> int:
        """The line of the file on which a row starts."""
        return self.lines[row]

    def cells(self, column: int) -> list[str]:
        return list(map(itemgetter(column), self.rows))

    def column(self, name: str) -> int:
        """The index of a column, forgiving of case and spaces."""
        for spell in (str.strip, squash):
            found = [column for column, title in enumerate(self.header) if spell(title) == spell(name)]
            if len(found) > 1:
                raise self.source.error(f"two columns are called “{name}”. Rename one.", self.header_line)
            if found:
                return found[0]
        raise self.source.error(f"there is no column “{name}”. Choose from {self.names}.", self.header_line)

    @property
    def names(self) -> str:
        """The columns, for a message."""
        shown = [f"“{name[:40]}”" for name in self.header[:30]]
        return ", ".join(shown + ["…"] * (len(self.header) > len(shown)))


def read_table(path: Path, encoding: str | None = None, expect: Sequence[str] = ()) -> Table:
    """`expect` names columns that the caller knows of, which helps to find the header under a title."""
    names = set(map(squash, expect))
    source = Source(path, ReadOptions(encoding=encoding))
    return parse_table(source, lambda name: squash(name) in names, 1 if len(names) == 1 else 2)


def parse_table(source: Source, is_expected: Callable[[str], bool], enough: int = 2) -> Table:
    usual_delimiter = "\t" if source.path.suffix.lower() == ".tsv" else ","
    layout = find_layout(source.text, is_expected, enough, usual_delimiter)
    rows, lines = _records(source, layout)
    if not rows:
        raise source.error("the table is empty. Check that it was saved.")
    if "'" in source.text:
        for row in rows:
            if "'" in "".join(row):
                row[:] = [cell[1:] if cell[:1] == "'" and _NEEDS_GUARD(cell) else cell for cell in row]
    header, header_line = rows.pop(0), lines.pop(0)
    if set(map(len, rows)) - {len(header)}:
        _even_out(source, header, rows, lines)
    # Spreadsheets leave blank columns behind, and people leave the odd column without a name.
    kept = [column for column, name in enumerate(header) if name or any(row[column] for row in rows)]
    if len(kept) < len(header):
        header, *rows = ([row[column] for column in kept] for row in (header, *rows))
    header = [name or f"column {number}" for number, name in enumerate(header, 1)]
    return Table(source, header, rows, lines, header_line)


def _records(source: Source, layout: Layout) -> tuple[list[list[str]], list[int]]:
    """The rows that are not blank, from the header on, and their lines."""
    text = source.text.split("\n", layout.header_line - 1)[-1]
    if (
        '" ' in text
    ):  # The strict reader, which notices unclosed quotes, objects to a space after a closed one.
        edge = re.escape(layout.delimiter)
        text = re.sub(rf'(?<![^{edge}\n]) *("(?:[^"]++|"")*+") *(?![^{edge}\n])', itemgetter(1), text)
    reader = csv.reader(io.StringIO(text), delimiter=layout.delimiter, skipinitialspace=True, strict=True)
    rows, lines, line = [], [], layout.header_line
    try:
        for record in reader:
            if any(row := [cell.strip() for cell in record]):
                rows.append(row)
                lines.append(line)
            line = layout.header_line + reader.line_num
    except csv.Error:
        message = 'a cell opens with a quote (") but does not end with one. Close it, and double any inside.'
        raise source.error(message, line) from None
    return rows, lines


def _even_out(source: Source, header: list[str], rows: list[list[str]], lines: list[int]) -> None:
    """A row may have spare blank cells, and may stop short of nameless or level columns."""
    width = len(header)
    needed = max((n for n, name in enumerate(header, 1) if name and level_of(name) is None), default=0)
    for row, line in zip(rows, lines, strict=True):
        if len(row) < needed or any(row[width:]):
            remedy = (
                "Add the missing ones." if len(row) < width else "Quote any cell that holds the delimiter."
            )
            raise source.error(f"the header has {width} cells, but this row has {len(row)}. {remedy}", line)
        row[:] = row[:width] + [""] * (width - len(row))


def write_table(
    out: TextIO, header: Sequence[str], rows: Iterable[Sequence[object]], delimiter: str = ","
) -> None:
    """Text that a spreadsheet would run or change gets a leading apostrophe, which `read_table` drops."""
    csv.writer(out, delimiter=delimiter, lineterminator="\n").writerows(
        [f"'{cell}" if isinstance(cell, str) and cell and _NEEDS_GUARD(cell) else cell for cell in row]
        for row in chain([header], rows)
    )
