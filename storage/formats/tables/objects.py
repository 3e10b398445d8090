"""JSON objects as rows: one a line, or all in one list."""

import io
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TextIO

from taxotui.storage.formats.source import Source
from taxotui.storage.formats.tables.cells import Records, as_text

Objects = Iterable[tuple[int, Mapping[str, Any]]]


def records(objects: Callable[[], Objects]) -> Records:
    """The objects are gone through twice, as any of them may bring a new field."""
    names = list(dict.fromkeys(name for _, fields in objects() for name in fields))
    if names:
        yield 0, [name.strip() for name in names]
    for number, fields in objects():
        if any(row := [as_text(fields.get(name)) for name in names]):
            yield number, row


def in_lines(source: Source, blocks: Iterator[str]) -> Objects:
    for number, line in enumerate((line for block in blocks for line in io.StringIO(block)), 1):
        if line.strip():
            try:
                fields = json.loads(line, parse_float=str)
                # An escaped half of a surrogate pair is valid JSON, but not text.
                if "\\u" in line:
                    json.dumps(fields, ensure_ascii=False).encode()
            except (ValueError, RecursionError):
                fields = None
            if not isinstance(fields, dict):
                raise source.error("this is not a whole JSON object. Write one on each line.", number)
            yield number, fields


def in_list(source: Source, value: object) -> Objects:
    if not (isinstance(value, list) and all(isinstance(item, dict) for item in value)):
        raise source.error("this is not a list of JSON objects. Write one object for each row.")
    return enumerate(value, 1)


def write(out: TextIO, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in rows:
        out.write(json.dumps(dict(zip(header, row, strict=True)), ensure_ascii=False) + "\n")
