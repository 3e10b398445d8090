"""What all commands share: the global options, the workspace that they name, and output."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from taxotui.models.words import printable

if TYPE_CHECKING:
    from taxotui.config import Config
    from taxotui.storage.workspace import Workspace
    from taxotui.workflows.project import Project

FILE = click.Path(path_type=Path, readable=False)
# Each adds its commands to `cli` when it is imported.
_COMMAND_MODULES = (
    "browsing crosswalk editing examples expanding history measuring naming "
    "querying refining reviewing serving training transfer upkeep workspace"
)


class LazyModule:
    """Stands for a module until it is first used."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, attribute: str) -> Any:
        return getattr(import_module(self._name), attribute)


class Context:
    db: Path | None = None
    taxonomy: str | None = None
    config_file: Path | None = None
    language: str | None = None
    as_json = False

    @cached_property
    def config(self) -> Config:
        from taxotui.config import load_config
        from taxotui.tui.keymap import Keymap

        config = load_config(self.config_file, db=self.db, language=self.language)
        if config.keys:
            Keymap(config.keys)
        return config

    @cached_property
    def workspace(self) -> Workspace:
        from taxotui.storage.workspace import Workspace

        return Workspace(self.config.db)

    @cached_property
    def project(self) -> Project:
        from taxotui.workflows.project import Project

        return Project.open(self.workspace, self.taxonomy, self.config.author)

    def report(self, value: object, lines: str | Iterable[str]) -> None:
        """The value with --json, else the lines."""
        if self.as_json:
            sys.stdout.write(json.dumps(value, ensure_ascii=False, default=str) + "\n")
        else:
            for line in [lines] if isinstance(lines, str) else lines:
                say(line)


def say(line: str, *, err: bool = False) -> None:
    """One line of text that the terminal will not obey. `Styled` parts keep their colour."""
    click.echo(line if isinstance(line, Styled) else printable(line), err=err)


def text_of(file: Path) -> str:
    """- is standard input."""
    from taxotui.storage.files import decoded, read_text

    return decoded(sys.stdin.buffer.read(), Path("standard input")) if file == Path("-") else read_text(file)


def comma_list(text: str | None) -> tuple[str, ...]:
    return tuple(name.strip() for name in (text or "").split(",") if name.strip())


def note(line: str) -> None:
    say(f"note: {line}", err=True)


class Styled(str):
    """A line whose users' text has been made printable already."""

    @staticmethod
    def of(*parts: str | tuple[str, str]) -> Styled:
        """Each part is plain, or comes with a colour or `dim` or `bold`."""
        return Styled("".join(printable(p) if isinstance(p, str) else _paint(*p) for p in parts).rstrip())


def _paint(text: str, style: str) -> str:
    text = printable(text)
    if not text or os.environ.get("NO_COLOR"):
        return text
    options: dict[str, Any] = {style: True} if style in ("dim", "bold") else {"fg": style}
    return click.style(text, **options)


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    from rich.cells import cell_len

    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    padded = (
        (cell + " " * (width - cell_len(cell)) for cell, width in zip(r, widths, strict=True)) for r in cells
    )
    return ["  ".join(row).rstrip() for row in padded]


def _shared(*flags: str, **settings: Any) -> click.Option:
    def remember(context: click.Context, option: click.Parameter, value: object) -> None:
        if value not in (None, False):
            setattr(context.ensure_object(Context), str(option.name), value)

    return click.Option(flags, expose_value=False, callback=remember, **settings)


def _global_options(*, hidden: bool) -> list[click.Option]:
    return [
        _shared("--db", type=FILE, metavar="FILE", hidden=hidden, help="The workspace. Also TAXOTUI_DB."),
        _shared(
            "-t", "--taxonomy", metavar="NAME", hidden=hidden, help="Needed if the workspace has several."
        ),
        _shared("--config", "config_file", type=FILE, metavar="FILE", hidden=hidden, help="Settings to use."),
    ]


def command(
    group: click.Group, name: str | None = None, *, reports: bool = True, language: str | None = None
) -> Callable[[Callable[..., Any]], click.Command]:
    """Declares a command that is given the Context. `language` is the help of its --lang, if it has one."""

    def declare(function: Callable[..., Any]) -> click.Command:
        made = group.command(name or function.__name__.replace("_", "-"))(click.pass_obj(function))
        if language:
            made.params.append(_shared("--lang", "language", metavar="TAG", help=language))
        if reports:
            made.params.append(_shared("--json", "as_json", is_flag=True, help="Print one JSON value."))
        made.params += _global_options(hidden=True)
        return made

    return declare


def group(name: str, help: str, default: str | None = None) -> click.Group:
    """A group of commands. Named alone, it runs `default`."""

    @click.pass_context
    def alone(context: click.Context) -> None:
        if default and context.invoked_subcommand is None:
            context.invoke(made.commands[default])

    made = click.Group(name, help=help, callback=alone, invoke_without_command=default is not None)
    made.params += [*_global_options(hidden=True), _shared("--json", "as_json", is_flag=True, hidden=True)]
    cli.add_command(made)
    return made


def open_app(context: Context) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise click.UsageError("The app needs a terminal. In a script, name a command.")
    from taxotui.tui.launch import run_app

    if status := run_app(context.config, context.taxonomy):
        sys.exit(status)


class _Commands(click.Group):
    """The app starts without loading any of them."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        for name in _COMMAND_MODULES.split():
            import_module(f"{__package__}.{name}")
        return super().list_commands(ctx)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        self.list_commands(ctx)
        return super().get_command(ctx, cmd_name)


@click.group(
    cls=_Commands,
    invoke_without_command=True,
    params=list(_global_options(hidden=False)),
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="taxotui", message="taxotui %(version)s")
@click.pass_context
def cli(context: click.Context) -> None:
    """Edit, version, refine and query taxonomies. With no command, opens the app.

    A REF is a version such as v3, a tag, a branch, or draft (the default).
    A CONCEPT is a key, an id, a label, or a path such as "A > B".
    """
    if context.invoked_subcommand is None:
        open_app(context.ensure_object(Context))
