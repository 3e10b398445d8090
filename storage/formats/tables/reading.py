"""A table with its header, whole or as a stream."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from operator import itemgetter
from pathlib import Path

from taxotui.storage.files import rereadable, text_blocks
from taxotui.storage.formats.headers import level_of, squash
from taxotui.storage.formats.source import WORKBOOKS, ReadOptions, Source
from taxotui.storage.formats.tables import delimited, objects
from taxotui.storage.formats.tables.cells import Record, Records
from taxotui.storage.formats.tables.layout import Expected

JSON_LINES = (".jsonl", ".ndjson")


@dataclass(frozen=True)
class Headed:
    source: Source
    header: list[str]
    header_line: int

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


@dataclass(frozen=True)
class Table(Headed):
    rows: list[list[str]]
    """Stripped, as wide as the header, and none of them blank."""
    lines: list[int]

    def line(self, row: int) -> int:
        """The line of the file on which a row starts."""
        return self.lines[row]

    def cells(self, column: int) -> list[str]:
        return list(map(itemgetter(column), self.rows))


@dataclass(frozen=True)
class Stream(Headed):
    rows: Iterator[list[str]]
    total: int | None
    """About how many rows there are."""


def read_table(path: Path, options: ReadOptions | None = None, expect: Sequence[str] = ()) -> Table:
    """`expect` names columns that the caller knows of, which helps to find the header under a title."""
    return parse_table(Source(path, options or ReadOptions()), _expecting(expect))


def parse_table(source: Source, expected: Expected) -> Table:
    if source.suffix != ".parquet":
        return table_of(source, _records(source, source.path, lambda: iter([source.text]), expected))
    with rereadable(source.path) as file:
        return table_of(source, _records(source, file, lambda: iter(()), expected))


def table_of(source: Source, records: Records) -> Table:
    header_line, header = _header(source, records)
    body = list(_evened(source, header, records))
    rows = list(map(itemgetter(1), body))
    # Spreadsheets leave blank columns behind, and people leave the odd column without a name.
    kept = [column for column, name in enumerate(header) if name or any(row[column] for row in rows)]
    if len(kept) < len(header):
        header, *rows = ([row[column] for column in kept] for row in (header, *rows))
    return Table(source, _named(header), header_line, rows, list(map(itemgetter(0), body)))


@contextmanager
def stream_table(
    path: Path, options: ReadOptions | None = None, expect: Sequence[str] = ()
) -> Iterator[Stream]:
    """In flat memory, but for a workbook or a JSON list."""
    with rereadable(path) as file:
        source = Source(file, options or ReadOptions())
        blocks = partial(text_blocks, file, source.options.encoding)
        records = _records(source, file, blocks, _expecting(expect))
        line, header = _header(source, records)
        rows = map(itemgetter(1), _evened(source, header, records))
        yield Stream(source, _named(header), line, rows, _size(source, blocks, line))


def _expecting(names: Sequence[str]) -> Expected:
    known = set(map(squash, names))
    return Expected(lambda name: squash(name) in known, 1 if len(known) == 1 else 2)


def _records(source: Source, file: Path, blocks: Callable[[], Iterator[str]], expected: Expected) -> Records:
    if source.suffix in WORKBOOKS:
        from taxotui.storage.formats.tables import workbook

        return workbook.records(source, expected)
    if source.suffix == ".parquet":
        from taxotui.storage.formats.tables import parquet

        return parquet.records(source, file)
    if source.suffix == ".json" and source.text.lstrip().startswith("["):
        from taxotui.storage.formats.json_values import parse_json

        return objects.records(partial(objects.in_list, source, parse_json(source)))
    if source.suffix in (*JSON_LINES, ".json"):
        return objects.records(lambda: objects.in_lines(source, blocks()))
    return delimited.records(source, blocks(), expected)


def _size(source: Source, blocks: Callable[[], Iterator[str]], header_line: int) -> int | None:
    if source.suffix == ".parquet":
        from taxotui.storage.formats.tables import parquet

        return parquet.size(source.path)
    if source.suffix in (*WORKBOOKS, ".json"):
        return None
    return max(1, sum(block.count("\n") for block in blocks()) - header_line)


def _header(source: Source, records: Records) -> Record:
    if (header := next(records, None)) is None:
        raise source.error("the table is empty. Check that it was saved.")
    return header


def _named(header: Sequence[str]) -> list[str]:
    return [name or f"column {number}" for number, name in enumerate(header, 1)]


def _evened(source: Source, header: list[str], records: Records) -> Records:
    """A row may have spare blank cells, and may stop short of nameless or level columns."""
    width = len(header)
    needed = max((n for n, name in enumerate(header, 1) if name and level_of(name) is None), default=0)
    for record in records:
        if len(row := record[1]) != width:
            if len(row) < needed or any(row[width:]):
                remedy = (
                    "Add the missing ones."
                    if len(row) < width
                    else "Quote any cell that holds the delimiter."
                )
                raise source.error(
                    f"the header has {width} cells, but this row has {len(row)}. {remedy}", record[0]
                )
            row[:] = row[:width] + [""] * (width - len(row))
        yield record
