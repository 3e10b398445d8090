"""SQL over the history: ready questions, and results as text and files."""

import json
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from pathlib import Path
from typing import TextIO

import pyarrow as pa

from taxotui.models.errors import FileError
from taxotui.storage.files import atomic_path, atomic_write
from taxotui.storage.formats.tables import write_table
from taxotui.storage.workspace import Workspace
from taxotui.workflows.exporting import check_target

_MOST_BYTES_KEPT = 1 << 30


def collect(result: pa.RecordBatchReader) -> tuple[pa.Table, bool]:
    """As much of a result as is sensible to hold in memory, and whether that is all of it."""
    batches: list[pa.RecordBatch] = []
    size = 0
    for batch in result:
        if size > _MOST_BYTES_KEPT:
            return pa.Table.from_batches(batches), False
        batches.append(batch)
        size += batch.nbytes
    return pa.Table.from_batches(batches, result.schema), True


def quoted(text: str) -> str:
    """As an SQL literal."""
    return "'" + text.replace("'", "''") + "'"


def values(column: pa.Array) -> list[object]:
    try:
        return list(column.to_pylist())
    except (OverflowError, ValueError):
        # Python has no date for the likes of 'infinity'.
        return ["(out of range)"] * len(column)


def rows(batches: Iterable[pa.RecordBatch]) -> Iterator[tuple[object, ...]]:
    for batch in batches:
        yield from zip(*map(values, batch.columns), strict=True)


def plain(value: object) -> object:
    """What JSON cannot hold, as a number or text."""
    if isinstance(value, Decimal):
        return int(value) if value == value.to_integral_value() else float(value)
    return value.isoformat() if isinstance(value, date | time) else str(value)


def cell_text(value: object) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds")
    if isinstance(value, list | dict | bool):
        return json.dumps(value, ensure_ascii=False, default=plain)
    return str(value)


def write_csv(out: TextIO, names: Sequence[str], batches: Iterable[pa.RecordBatch]) -> None:
    write_table(out, names, ([cell_text(value) for value in row] for row in rows(batches)))


def export_result(workspace: Workspace, result: pa.RecordBatchReader, path: Path) -> int:
    """Says how many rows it wrote."""
    path, sizes = check_target(workspace, path), []

    def counted(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            sizes.append(batch.num_rows)
            yield batch

    if path.suffix.lower() == ".csv":
        with atomic_write(path) as out:
            write_csv(out, result.schema.names, counted(result))
    elif path.suffix.lower() == ".parquet":
        import pyarrow.parquet

        try:
            with (
                atomic_path(path) as partial,
                pyarrow.parquet.ParquetWriter(partial, result.schema) as writer,
            ):
                for batch in counted(result):
                    writer.write_batch(batch)
        except pa.ArrowNotImplementedError as error:
            raise FileError(
                f"Parquet cannot hold a column of this result: {error}. Cast it to text."
            ) from None
    else:
        raise FileError(f"{path.name} must end in .csv or .parquet.")
    return sum(sizes)
