"""Writes the pages that derive from the code, and the screenshot: `make docs`."""

import asyncio
import inspect
import os
import re
import tempfile
from pathlib import Path

import click

from taxotui.cli import cli
from taxotui.models.quality.catalogue import CHECKS
from taxotui.storage.workspace import Workspace
from taxotui.tui.commands import COMMANDS, SCOPES
from taxotui.workflows.demo import prepare_demo
from tests.tui.driver import running

DOCS = Path(__file__).parents[2] / "docs"
MARK = "<!-- `make docs` writes the rest of this page. -->"


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines)


def keys():
    for scope, title in SCOPES.items():
        commands = [command for command in COMMANDS.values() if command.scope == scope]
        rows = [(" ".join(f"`{key}`" for key in c.keys), c.title.rstrip("…"), f"`{c.id}`") for c in commands]
        yield f"## {title}"
        yield table(("Keys", "Command", "Id"), rows)


def commands(group=cli, parent=None):
    parent = parent or click.Context(cli, info_name="taxotui")
    for name in group.list_commands(parent):
        command = group.commands[name]
        context = click.Context(command, info_name=name, parent=parent)
        usage = " ".join([context.command_path, *command.collect_usage_pieces(context)[1:]])
        yield f"{'##' if group is cli else '###'} `{usage}`"
        yield inspect.cleandoc(command.help).replace("\b\n", "")
        records = [
            p.get_help_record(context)
            for p in command.params
            if isinstance(p, click.Option) and p.name not in ("as_json", "help")
        ]
        if options := [
            f"- `{flag}` {' '.join(text.split())}".rstrip() for flag, text in filter(None, records)
        ]:
            yield "\n".join(options)
        if isinstance(command, click.Group):
            yield from commands(command, context)


def checks():
    yield table(("Check", "Severity", "Finding"), [(f"`{name}`", *check) for name, check in CHECKS.items()])


PAGES = {"keys.md": keys, "commands.md": commands, "checks.md": checks}


def page(name):
    introduction = (DOCS / name).read_text(encoding="utf-8").partition(MARK)[0]
    return introduction + "\n\n".join([MARK, *PAGES[name]()]) + "\n"


async def screenshot(folder):
    workspace = Workspace(Path(folder) / "demo.duckdb")
    prepare_demo(workspace, "you")
    async with running(workspace, size=(110, 28)) as user:
        await user.go("Skillets")
        await user.type("MFrying Pans\n")
        await user.go("Sm. Appl.")
        await user.type("rSmall Appliances\n")
        await user.go("Cafetières")
        await user.type("mSmall Appliances\n")
        await user.do("list.first")
        await user.go("Casserole Dishes")
        user.app.clear_notifications()
        await user.pilot.pause(0.5)
        picture = user.app.export_screenshot(title="taxotui", simplify=True)
    # The picture fetches nothing: it uses the reader's own monospace font.
    return re.sub(r"@font-face {.*?}\s*|<!--.*?-->", "", picture, flags=re.DOTALL)


if __name__ == "__main__":
    for name in PAGES:
        (DOCS / name).write_text(page(name), encoding="utf-8")
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update({f"XDG_{name}_HOME": folder for name in ("CONFIG", "DATA", "STATE")})
        (DOCS / "screenshot.svg").write_text(asyncio.run(screenshot(folder)), encoding="utf-8")
