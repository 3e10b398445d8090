"""Parquet, a batch at a time."""

from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from taxotui.storage.formats.source import Source
from taxotui.storage.formats.tables.cells import Records, as_text

_BATCH = 8192


def records(source: Source, file: Path) -> Records:
    try:
        with file.open("rb") as stream:
            table = pq.ParquetFile(stream)
            yield 0, [name.strip() for name in table.schema_arrow.names]
            batches = (batch.columns for batch in table.iter_batches(_BATCH))
            values = (row for batch in batches for row in zip(*(c.to_pylist() for c in batch), strict=True))
            for number, row in enumerate(values, 1):
                if any(cells := list(map(as_text, row))):
                    yield number, cells
    except (pa.ArrowException, OSError, ValueError) as error:
        cause = str(error).partition("\n")[0].rstrip(".")
        raise source.error(f"this cannot be read as Parquet ({cause}). Write it again.") from None


def size(file: Path) -> int:
    return int(pq.read_metadata(file).num_rows)


def write(out: BinaryIO, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """The first batch settles each column's type. One that is empty there is text."""
    rest = iter(rows)
    batch = list(islice(rest, _BATCH))
    types = [pa.infer_type([row[column] for row in batch]) for column in range(len(header))]
    types = [pa.string() if pa.types.is_null(kind) else kind for kind in types]
    schema = pa.schema(zip(header, types, strict=True))
    with pq.ParquetWriter(out, schema) as writer:
        while batch:
            writer.write_table(pa.table(list(map(list, zip(*batch, strict=True))), names=header).cast(schema))
            batch = list(islice(rest, _BATCH))
