"""Cells as text, and keeping a spreadsheet from taking text for something else."""

import json
import re
from collections.abc import Iterator
from datetime import datetime, time

from taxotui.storage.formats.quoting import join_list

Record = tuple[int, list[str]]
"""A row that is not blank, after its place in the file."""
Records = Iterator[Record]
"""From the header on."""

# What a spreadsheet would run as a formula, or change: 007, 1.10, 1e5, 3/4, very long numbers.
# Text that already looks guarded by an apostrophe gets another, so that reading can always drop one.
_NEEDS_GUARD = re.compile(
    r"'*(?:[=+@\t\r]|-(?![1-9]\d*\Z)|(?:0\d+|\d+\.\d*0|\d+[eE]\d+|\d\d?[-/]\d\d?|\d{12,})\Z)"
).match


def guarded(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell and _NEEDS_GUARD(cell) else cell


def unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _NEEDS_GUARD(cell) else cell


def as_text(value: object) -> str:
    """A typed value as it would be typed. Workbooks and data frames keep whole numbers as floats."""
    if isinstance(value, str):
        return value.strip()
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, bytes):
        return value.decode(errors="replace").strip()
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    if isinstance(value, list) and not any(isinstance(item, list | dict) for item in value):
        return join_list(filter(None, map(as_text, value)))
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str) if value else ""
    return str(value)
