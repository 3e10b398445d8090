"""Commands that map one version's concepts to another's: crosswalk, relabel."""

import sys
from pathlib import Path
from typing import Any

import click

from taxotui.cli.base import FILE, Context, cli, command, note
from taxotui.cli.querying import print_json
from taxotui.cli.tables import OUTPUT, output_for, reads_table
from taxotui.models.words import count

_WAYS = click.Choice(["key", "path", "label", "slug", "id"])
_LANGUAGE = "The language of paths, labels and slugs."


@command(cli, language=_LANGUAGE)
@click.argument("a")
@click.argument("b", default="draft")
@click.option("--by", type=_WAYS, help="A slug is /a/b.  [default: key if all have one, else path]")
@click.option("--changed", is_flag=True, help="Only where old and new differ, as redirects need.")
@click.option(
    "--format", "format_name", type=click.Choice(["csv", "skos", "turtle", "rdfxml", "ntriples", "jsonld"]),
    help="For standard output.  [default: csv]",
)  # fmt: skip
@click.option("-o", "--output", type=FILE, metavar="FILE", help="A table or SKOS, by its extension.")
def crosswalk(
    context: Context,
    a: str,
    b: str,
    by: str | None,
    changed: bool,
    format_name: str | None,
    output: Path | None,
) -> None:
    """Map each concept of version A to where it stands in B, with the reason."""
    from taxotui.storage.formats.tables import write_table
    from taxotui.workflows import crosswalks, exporting

    found = crosswalks.Crosswalk(context.project.load(a), context.project.load(b), context.language)
    skos = {"skos": "turtle", "csv": None}.get(format_name or "csv", format_name)
    if output and skos:
        exporting.export_text(context.workspace, found.as_skos(skos), output)
    elif output:
        crosswalks.export_crosswalk(context.workspace, found, output, by, changed=changed)
    elif skos:
        context.report({"text": found.as_skos(skos)}, ()) if context.as_json else sys.stdout.write(
            found.as_skos(skos)
        )
    elif context.as_json:
        print_json(crosswalks.HEADER, found.rows(by or found.usual_way(), changed=changed))
    else:
        write_table(sys.stdout, crosswalks.HEADER, found.rows(by or found.usual_way(), changed=changed))
    if output:
        context.report({"file": output}, f"Wrote the crosswalk from {a} to {b} to {output}")


@command(cli, language=_LANGUAGE)
@click.argument("file", type=FILE)
@click.option("--column", required=True, metavar="COL", help="The one that names concepts.")
@click.option("--from", "a", required=True, metavar="REF", help="The version that the file follows now.")
@click.option("--to", "b", default="draft", show_default=True, metavar="REF")
@click.option("--by", type=_WAYS, help="[default: whichever the column holds]")
@click.option("--keep-unknown", is_flag=True, help="Leave values that cannot be mapped as they are.")
@OUTPUT
@reads_table
def relabel(
    context: Context, file: Path, column: str, a: str, b: str, output: Path | None, **how: Any
) -> None:
    """Bring a column of your own data from one version to another."""
    from taxotui.workflows import crosswalks

    found = crosswalks.Crosswalk(context.project.load(a), context.project.load(b), context.language)
    done = crosswalks.relabel(found, file, column, output_for(context, file, output), **how)
    if done.left:
        note(f"Left {count(sum(done.left.values()), 'row')} unmapped; for example, {next(iter(done.left))}.")
    line = f"Changed {done.changed:,} of {count(done.rows, 'row')}, by {done.by}"
    context.report(done._asdict() | {"file": output}, f"{line}. Wrote {output}") if output else note(line)
