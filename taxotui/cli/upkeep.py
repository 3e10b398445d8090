"""Commands that look after the workspace and the installation: backup, doctor, completion."""

import sys
from datetime import datetime
from pathlib import Path

import click

from taxotui.cli.base import FILE, Context, Styled, cli, command

_COLOURS = {"ok": "green", "note": "yellow", "problem": "red"}


@command(cli)
@click.argument("target", type=FILE, required=False)
def backup(context: Context, target: Path | None) -> None:
    """Copy the workspace and its trained models, to a new file or into a folder.

    It is safe while the app is open. To restore, give the copy to --db.
    """
    from taxotui.storage.upkeep import back_up

    if target is None or target.is_dir():
        target = (target or Path()) / f"{context.workspace.path.stem}-{datetime.now():%Y%m%d-%H%M%S}.duckdb"
    copy = back_up(context.workspace, target)
    models = copy.models_path if copy.models_path.exists() else None
    context.report(
        {"file": copy.path, "models": models}, f"Wrote {copy.path}" + f" and {models}" * bool(models)
    )


@command(cli)
def doctor(context: Context) -> int:
    """Check the workspace, and show devices, models and providers."""
    from taxotui.workflows.doctor import PROBLEM, examine

    found = examine(context.workspace, context.config)
    lines = (
        Styled.of((f"{status:<8}", _COLOURS[status]), f"{topic:<14}", detail)
        for topic, status, detail in found
    )
    healthy = all(finding.status != PROBLEM for finding in found)
    context.report({"ok": healthy, "findings": [finding._asdict() for finding in found]}, lines)
    return 0 if healthy else 3


@command(cli, reports=False)
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(context: Context, shell: str) -> None:
    """Print a script that completes commands in a shell.

    For bash, put this in ~/.bashrc: eval "$(taxotui completion bash)"
    """
    from click.shell_completion import get_completion_class

    completer = get_completion_class(shell)
    assert completer
    sys.stdout.write(completer(cli, {}, "taxotui", "_TAXOTUI_COMPLETE").source() + "\n")
