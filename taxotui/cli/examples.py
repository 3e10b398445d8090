"""Commands about labelled texts."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from taxotui.cli.base import FILE, Context, aligned, comma_list, command, group, note
from taxotui.cli.editing import Editing
from taxotui.cli.tables import OUTPUT, reads_table
from taxotui.models.words import count

if TYPE_CHECKING:
    from taxotui.models.taxonomy.taxonomy import Taxonomy
    from taxotui.workflows.examples import Placed

examples = group("examples", "Import, browse, correct and export labelled texts.", "count")
_IDS = click.argument("ids", nargs=-1)
_UNDER = click.option("--under", metavar="CONCEPT", help="Those of this concept and its descendants.")
_STRANDED = click.option("--stranded", is_flag=True, help="Those that a split or a removal left behind.")
_SHOWN_IN = "The language to show labels in."


@command(examples, "import", language="The language of the labels.  [default: the main one]")
@click.argument("file", type=FILE)
@click.option("--text", required=True, metavar="COL", help="The column of texts.")
@click.option(
    "--labels", required=True, metavar="COL,COL…",
    help="Level columns, or one of keys, paths or labels, with | between several.",
)  # fmt: skip
@click.option("--split", metavar="COL", help="A column that says train, validation or test.")
@click.option("--id", metavar="COL", help="A column by which later files update these rows.")
@click.option("--group", metavar="COL", help="Rows that share this stay in one split.")
@click.option("--create", is_flag=True, help="Commit missing concepts, or the whole taxonomy.")
@click.option("--skip", is_flag=True, help="Leave out rows with no text, or a missing or unknown label.")
@click.option(
    "--test-share", type=click.FloatRange(0, 0.9), default=0.2, show_default=True,
    help="Of the rows that have no split.",
)  # fmt: skip
@click.option("--seed", type=int, default=0, help="For drawing the split.")
@click.option("--name", help="The taxonomy, as -t.")
@reads_table
def import_(
    context: Context, file: Path, text: str, labels: str, split: str | None, id: str | None,
    group: str | None, name: str | None, **options: Any,
) -> None:  # fmt: skip
    """Import labelled texts from CSV, TSV, JSON Lines, Parquet or xlsx."""
    from taxotui.workflows.example_import import Columns, ExampleOptions, import_examples

    if not comma_list(labels):
        raise click.UsageError("--labels names no column.", click.get_current_context())
    done = import_examples(
        *(context.workspace, file, name or context.taxonomy, context.config.author),
        Columns(text, comma_list(labels), split, id, group),
        ExampleOptions(language=context.language, **options),
    )
    for line in done.notes:
        note(line)
    context.report(done._asdict(), done.summary)


def _selected(
    context: Context, taxonomy: Taxonomy, under: str | None, stranded: bool, ids: tuple[str, ...] = ()
) -> list[Placed]:
    from taxotui.models.taxonomy.lookup import find_concept
    from taxotui.workflows import examples

    chosen = examples.placed_in(taxonomy, examples.stored_examples(context.project))
    if ids:
        chosen = examples.with_ids(chosen, ids)
    if under:
        chosen = examples.under(taxonomy, chosen, find_concept(taxonomy, under, context.config.language))
    return [example for example in chosen if example.standing.stranded or not stranded]


@command(examples, "count")
@click.argument("ref", default="draft")
def count_(context: Context, ref: str) -> None:
    """Count the examples by split, and those that need reassigning."""
    from collections import Counter

    found = _selected(context, context.project.load(ref), None, False)
    splits = Counter(str(example.stored.split) for example in found)
    stranded = sum(example.standing.stranded for example in found)
    lines = [count(len(found), "example") + "".join(f" · {n:,} {split}" for split, n in splits.most_common())]
    lines += [f"{stranded:,} to reassign; see `taxotui examples list --stranded`"] * bool(stranded)
    context.report({"examples": len(found), "splits": splits, "stranded": stranded}, lines)


@command(examples, "list", language=_SHOWN_IN)
@click.argument("ref", default="draft")
@_UNDER
@_STRANDED
@click.option("--limit", type=click.IntRange(1), help="How many to print.")
def list_(context: Context, ref: str, under: str | None, stranded: bool, limit: int | None) -> None:
    """List examples, with a version's labels."""
    from taxotui.workflows.examples import HEADER, as_rows

    taxonomy = context.project.load(ref)
    rows = as_rows(taxonomy, _selected(context, taxonomy, under, stranded)[:limit], context.config.language)
    records: list[dict[str, Any]] = [dict(zip(HEADER, row, strict=True)) for row in rows]
    shown = [(r["id"], r["split"], r["to_reassign"] or r["path"], r["text"][:100]) for r in records]
    context.report(records, () if context.as_json else aligned(shown) or "No example matches.")


@command(examples, reports=False, language=_SHOWN_IN)
@click.argument("ref", default="draft")
@_UNDER
@_STRANDED
@OUTPUT
def export(context: Context, ref: str, under: str | None, stranded: bool, output: Path | None) -> None:
    """Write examples, with a version's labels, as CSV, TSV, JSON Lines, Parquet or xlsx."""
    from taxotui.storage.formats.tables import write_table
    from taxotui.workflows.examples import HEADER, as_rows, export_examples

    taxonomy, language = context.project.load(ref), context.config.language
    chosen = _selected(context, taxonomy, under, stranded)
    if output:
        export_examples(context.project, taxonomy, chosen, output, language)
        context.report(None, f"Wrote {count(len(chosen), 'example')} to {output}")
    else:
        write_table(sys.stdout, HEADER, as_rows(taxonomy, chosen, language))


@command(examples)
@_IDS
@_UNDER
@_STRANDED
@click.option("--to", multiple=True, required=True, metavar="CONCEPT", help="May be repeated.")
def reassign(
    context: Context, ids: tuple[str, ...], under: str | None, stranded: bool, to: tuple[str, ...]
) -> None:
    """Give examples other labels, as an edit of the draft."""
    from taxotui.workflows.examples import reassignment

    if not (ids or under or stranded):
        raise click.UsageError("Give examples' ids, --under or --stranded.", click.get_current_context())
    e = Editing(context)
    e.apply(reassignment(_selected(context, e.taxonomy, under, stranded, ids), map(e.id, to)))


@command(examples)
@_IDS
@_UNDER
@_STRANDED
@click.option("--yes", is_flag=True, help="Confirm it.")
def delete(context: Context, ids: tuple[str, ...], under: str | None, stranded: bool, yes: bool) -> None:
    """Delete examples for good: those named, or else all."""
    from taxotui.workflows.examples import delete_examples

    chosen = _selected(context, context.project.load(), under, stranded, ids)
    if not yes:
        raise click.ClickException(
            f"This would delete {count(len(chosen), 'example')} from every version. Pass --yes to do it."
        )
    delete_examples(context.project, chosen)
    context.report({"deleted": len(chosen)}, f"Deleted {count(len(chosen), 'example')}")
