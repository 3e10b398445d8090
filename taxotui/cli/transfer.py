"""Commands that read and write files: import and export."""

import io
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from taxotui.cli.base import FILE, Context, cli, command, note
from taxotui.cli.changes import change_lines
from taxotui.cli.tables import reads_table
from taxotui.models.words import count

if TYPE_CHECKING:
    from taxotui.storage.formats import ReadOptions

PREFER = click.option(
    "--prefer",
    type=click.Choice(["ours", "theirs"]),
    help="Settle every conflict for one side, without review.",
)


@command(cli, "import", language="The language that the file is written in.")
@click.argument("file", type=FILE)
@click.option(
    "--name", help="The taxonomy to make, or to make the next version of.  [default: the file's name]"
)
@click.option("-m", "--message", help="The version's message.")
@click.option("--dry-run", is_flag=True, help="Say what would change, and change nothing.")
@PREFER
@click.option(
    "--exported-from",
    metavar="REF",
    help="The version that the file is an edited export of. Sheets say so themselves.",
)
@click.option("--format", metavar="F", help="As for export, or obo or numbered.  [default: recognised]")
@click.option("--separator", help="What stands between the levels of a path.")
@click.option("--key", metavar="COL", help="A table's column of keys.")
@click.option("--parent", metavar="COL", help="A table's column of parents; or prefix, or none.")
@click.option("--label", metavar="COL", help="A table's column of labels.")
@click.option("--levels", metavar="COL,COL…", help="A table's level columns, from the top down.")
@click.option("--path", metavar="COL", help="A table's column of whole paths.")
@click.option(
    "--child", metavar="COL", help="The column of children, where each row is a parent and a child."
)
@click.option("--code-widths", metavar="N,N…", help="The digits of each level, in codes padded with zeros.")
@reads_table
def import_(
    context: Context, file: Path, name: str | None, message: str | None, dry_run: bool, prefer: str | None,
    exported_from: str | None, reading: "ReadOptions", **flags: str | None,
) -> None:  # fmt: skip
    """Make a taxonomy from a file, or its next version.

    Under an existing name the file is merged with your own changes, which it never undoes.
    """
    from taxotui.models.taxonomy.change import summarise
    from taxotui.models.taxonomy.diff import tally
    from taxotui.models.taxonomy.merge import as_side
    from taxotui.workflows.importing import import_source, read_source

    source = read_source(file, reading.with_flags(lang=context.language, **flags))
    done = import_source(
        *(context.workspace, source, name or context.taxonomy, context.config.author),
        message=message,
        prefer=as_side(prefer),
        dry_run=dry_run,
        exported_from=exported_from,
    )
    for text in source.document.notes:
        note(text)
    if done.conflicts:
        note(f"{done.questions} {'would wait' if dry_run else 'to settle'}. See `taxotui review list`.")
    size = f"{count(done.concepts, 'concept')}, {count(done.edges, 'edge')}"
    detail = size if done.is_new else f"{summarise(tally(done.changes))}; {size}"
    if not done.changed:
        lines = [f"{done.name} already has all that {file.name} says; no version was made."]
    elif dry_run:
        lines = [*change_lines(done.changes), f"Would import {done.name}: {detail}"]
    else:
        lines = [f"Imported {done.name} v{done.version}: {detail}"]
    record: dict[str, object] = {
        "taxonomy": done.name,
        "version": done.version,
        "concepts": done.concepts,
        "edges": done.edges,
    }
    record |= {"changed": done.changed, "counts": tally(done.changes), "conflicts": len(done.conflicts)}
    context.report(record, lines)


@command(cli, language="The language to write, in a format that holds only one.")
@click.argument("ref", default="draft")
@click.option(
    "--format", "format_name", metavar="F",
    help="jsonl (lossless), csv, tsv, xlsx, parquet, levels, json, turtle, rdfxml, ntriples, jsonld, "
    "paths, google, shopify, outline or markdown.  [default: by the file's name]",
)  # fmt: skip
@click.option("-o", "--output", type=FILE, metavar="FILE", help="[default: standard output]")
def export(context: Context, ref: str, format_name: str | None, output: Path | None) -> None:
    """Write a version, or the draft, to a file."""
    from taxotui.storage.formats import format_for, write_taxonomy
    from taxotui.workflows.bulk import collector_paused
    from taxotui.workflows.exporting import export_taxonomy

    format_name = format_name or (format_for(output) if output else "jsonl" if context.as_json else None)
    if format_name is None:
        raise click.UsageError("Name a format with --format.", click.get_current_context())
    taxonomy = context.project.load(ref)
    record: dict[str, object] = {"format": format_name, "concepts": taxonomy.size}
    with collector_paused():
        if output:
            notes = export_taxonomy(context.workspace, taxonomy, format_name, output, context.language)
            context.report(record | {"file": output}, f"Wrote {count(taxonomy.size, 'concept')} to {output}")
        elif context.as_json:
            notes = write_taxonomy(taxonomy, format_name, buffer := io.StringIO(), context.language)
            context.report(record | {"text": buffer.getvalue()}, ())
        else:
            notes = write_taxonomy(taxonomy, format_name, sys.stdout, context.language)
    for text in notes:
        note(text)
