"""The `sql` command."""

import json
import math
import sys
from collections.abc import Iterable, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path

import click

from taxotui.cli.base import FILE, Context, aligned, cli, command, say, text_of
from taxotui.models.words import count

_ALIGNED_TOGETHER = 5000


@command(cli)
@click.argument("query")
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")
@click.option("-o", "--output", type=FILE, metavar="FILE", help="Write a .csv or .parquet file.")
def sql(context: Context, query: str, as_csv: bool, output: Path | None) -> None:
    """Query the history with read-only SQL; - reads the query from standard input.

    The views are taxonomies, versions, branches, tags, changes, refinements, proposals, placements,
    llm_calls, examples, training_runs and metrics. concepts_at(taxonomy, version) gives any version.
    """
    from taxotui.storage.console import Console
    from taxotui.workflows import queries

    with (
        closing(Console(context.workspace)) as console,
        console.query(text_of(Path("-")) if query == "-" else query) as result,
    ):
        names, rows = result.schema.names, queries.rows(result)
        if output:
            written = queries.export_result(context.workspace, result, output)
            context.report({"file": output, "rows": written}, f"Wrote {count(written, 'row')} to {output}")
        elif context.as_json:
            print_json(names, rows)
        elif as_csv:
            queries.write_csv(sys.stdout, names, result)
        else:
            block = [names, *(list(map(queries.cell_text, row)) for row in islice(rows, _ALIGNED_TOGETHER))]
            while block:
                for line in aligned(block):
                    say(line)
                block = [list(map(queries.cell_text, row)) for row in islice(rows, _ALIGNED_TOGETHER)]


def print_json(names: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Row by row, so that a large result needs little memory."""
    from taxotui.workflows.queries import plain

    keys = [f"{name}_{names[:i].count(name)}" if name in names[:i] else name for i, name in enumerate(names)]
    opening = "["
    for row in rows:
        record = dict(zip(keys, map(_finite, row), strict=True))
        sys.stdout.write(opening + json.dumps(record, ensure_ascii=False, default=plain))
        opening = ",\n"
    sys.stdout.write("[]\n" if opening == "[" else "]\n")


def _finite(value: object) -> object:
    return None if isinstance(value, float) and not math.isfinite(value) else value
