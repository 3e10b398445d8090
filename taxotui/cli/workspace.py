"""Commands about the workspace and the settings."""

import json

import click

from taxotui.cli.base import Context, aligned, cli, command, group, open_app
from taxotui.models.words import count


@command(cli, reports=False)
@click.option("--reset", is_flag=True, help="Discard what was done to the sample, and start again.")
def demo(context: Context, reset: bool) -> None:
    """Open the app on a sample shop, in a workspace of its own."""
    from taxotui.workflows.demo import demo_path, prepare_demo

    if reset and context.db:
        raise click.UsageError("--reset is for the demo's own workspace, so it does not go with --db.")
    context.db = context.db or demo_path()
    context.taxonomy = prepare_demo(context.workspace, context.config.author, reset=reset).name
    open_app(context)


@command(cli, "list")
def list_(context: Context) -> None:
    """List the taxonomies of the workspace."""
    from taxotui.workflows.taxonomies import list_taxonomies

    found = list_taxonomies(context.workspace)
    rows = [
        (
            t.name,
            t.branch,
            f"v{t.version}" + f" + {count(t.edits, 'edit')}" * bool(t.edits),
            count(t.concepts, "concept"),
        )
        for t in found
    ]
    nothing = [f"{context.workspace.path} has no taxonomy yet. Start one with `taxotui import FILE`."]
    context.report([listing._asdict() for listing in found], aligned(rows) or nothing)


taxonomy = group("taxonomy", "Start, rename and delete taxonomies.")


@command(taxonomy, language="Its main language.")
@click.argument("name")
def new(context: Context, name: str) -> None:
    """Start an empty taxonomy."""
    from taxotui.workflows.taxonomies import create_taxonomy

    project = create_taxonomy(context.workspace, name, context.config.author, context.language)
    context.report({"taxonomy": project.name, "version": 1}, f"Started {project.name}")


@command(taxonomy)
@click.argument("name")
@click.argument("new_name")
def rename(context: Context, name: str, new_name: str) -> None:
    """Give a taxonomy another name."""
    from taxotui.workflows.taxonomies import rename_taxonomy

    context.taxonomy = name
    rename_taxonomy(context.project, new_name)
    context.report({"taxonomy": context.project.name}, f"Renamed {name} to {context.project.name}")


@command(taxonomy)
@click.argument("name")
@click.option("--yes", is_flag=True, help="Confirm it.")
def delete(context: Context, name: str, yes: bool) -> None:
    """Delete a taxonomy and all its history, for good."""
    from taxotui.workflows.history import log
    from taxotui.workflows.taxonomies import delete_taxonomy

    context.taxonomy = name
    versions = count(len(log(context.project)), "version")
    if not yes:
        raise click.ClickException(
            f"This would delete {name} and its {versions} for good. Pass --yes to do it."
        )
    delete_taxonomy(context.project)
    context.report({"taxonomy": name}, f"Deleted {name} and its {versions}")


@command(cli)
@click.option("--init", is_flag=True, help="Write a commented starter file, unless there is one.")
@click.option("--keys", is_flag=True, help="List every command's keys too.")
def config(context: Context, init: bool, keys: bool) -> None:
    """Show each setting and where it comes from."""
    from taxotui.config import user_file
    from taxotui.tui.keymap import Keymap
    from taxotui.workflows.starter import write_starter

    if init:
        path = context.config_file or user_file()
        write_starter(path, Keymap({}).by_command)
        context.report({"file": path}, f"Wrote {path}")
        return
    settings = {key: (value, source) for key, value, source in context.config.settings()}
    for id, bound in Keymap(context.config.keys).by_command.items() if keys else ():
        settings.setdefault(f"keys.{id}", (list(bound), "default"))
    rows = [
        (key, "(not set)" if value is None else json.dumps(value, ensure_ascii=False), source)
        for key, (value, source) in settings.items()
    ]
    context.report(
        {key: {"value": value, "source": source} for key, (value, source) in settings.items()}, aligned(rows)
    )
