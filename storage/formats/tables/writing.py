"""Writing a table in whichever format is asked for."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import BinaryIO, TextIO

from taxotui.models.errors import FileError
from taxotui.storage.files import atomic_write
from taxotui.storage.formats.source import WORKBOOKS
from taxotui.storage.formats.tables import delimited, objects
from taxotui.storage.formats.tables.reading import JSON_LINES


def save_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """By the file's extension, else as CSV. The file appears whole or not at all."""
    if path.suffix.lower() in (*WORKBOOKS[1:], ".json"):
        raise FileError(f"{path.name} must end in .csv, .tsv, .jsonl, .parquet or .xlsx.")
    with atomic_write(path) as out:
        write_as(path.suffix.lower(), out, header, rows)


def write_as(suffix: str, out: TextIO, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    if suffix == ".xlsx":
        from taxotui.storage.formats.tables import workbook

        workbook.write(_binary(out), header, rows)
    elif suffix == ".parquet":
        from taxotui.storage.formats.tables import parquet

        parquet.write(_binary(out), header, rows)
    elif suffix in JSON_LINES:
        objects.write(out, header, rows)
    else:
        delimited.write_table(out, header, rows, "\t" if suffix == ".tsv" else ",")


def _binary(out: TextIO) -> BinaryIO:
    if not hasattr(out, "buffer") or out.isatty():
        raise FileError("This format is not text. Name a file with -o.")
    return out.buffer
