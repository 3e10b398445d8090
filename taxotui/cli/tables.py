"""What the commands that read or write a user's table share."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from taxotui.cli.base import FILE, Context
from taxotui.cli.querying import print_json

if TYPE_CHECKING:
    from taxotui.workflows.exporting import Output

OUTPUT = click.option(
    "-o", "--output", type=FILE, metavar="FILE",
    help="CSV, TSV, JSON Lines, Parquet or xlsx.  [default: CSV on standard output]",
)  # fmt: skip


def reads_table(function: Callable[..., Any]) -> Callable[..., Any]:
    """Adds --encoding and --sheet, and passes them on as `reading`."""

    @click.option("--encoding", help="Such as cp1252.  [default: recognised]")
    @click.option("--sheet", metavar="NAME", help="Of a workbook.  [default: recognised]")
    @wraps(function)
    def with_reading(*arguments: Any, encoding: str | None, sheet: str | None, **options: Any) -> Any:
        from taxotui.storage.formats import ReadOptions

        return function(*arguments, reading=ReadOptions(encoding=encoding, sheet=sheet), **options)

    return with_reading


def output_for(context: Context, source: Path, target: Path | None) -> Output:
    from taxotui.storage.formats.tables import write_table
    from taxotui.workflows.exporting import to_file

    if target:
        return to_file(context.workspace, source, target)
    return print_json if context.as_json else partial(write_table, sys.stdout)
