"""Commands about labelled texts."""

from pathlib import Path

import click

from taxotui.cli.base import FILE, Context, comma_list, command, group
from taxotui.models.words import count

examples = group("examples", "Labelled texts.")


@command(examples, "import")
@click.argument("file", type=FILE)
@click.option("--text", required=True, metavar="COL", help="The column of texts.")
@click.option(
    "--labels", required=True, metavar="COL,COL…", help="Level columns, or one of keys, paths or labels."
)
@click.option("--split", metavar="COL", help="A column that says train, validation or test.")
@click.option(
    "--create", is_flag=True, help="Commit missing concepts, or the whole taxonomy, from the labels."
)
@click.option("--name", help="The taxonomy, as -t.")
def import_examples(
    context: Context, file: Path, text: str, labels: str, split: str | None, create: bool, name: str | None
) -> None:
    """Import labelled texts from a table."""
    from taxotui.workflows import examples

    done = examples.import_examples(
        *(context.workspace, file, name or context.taxonomy, context.config.author),
        text=text,
        labels=comma_list(labels),
        split=split,
        create=create,
    )
    line = f"Added {count(done.examples, 'example')} to {done.taxonomy}"
    line += f"; {done.already_there:,} were there already" if done.already_there else ""
    line += (
        f"; v{done.version} has {count(done.concepts_created, 'new concept')}"
        if done.concepts_created
        else ""
    )
    context.report(done._asdict(), line)
