"""Nothing is sent to a language model until the user has seen where it goes and what it costs."""

import sys
from collections.abc import Sequence

import click

from taxotui.cli.base import say
from taxotui.models.errors import TaxotuiError

YES = click.option("--yes", is_flag=True, help="Send without asking.")


def agree(notice: Sequence[str], yes: bool) -> None:
    if not (yes or sys.stdin.isatty()):
        raise TaxotuiError(f"Nothing was sent. {' '.join(notice)} Pass --yes to agree.")
    for line in notice:
        say(line, err=True)
    if not (yes or click.confirm("Send?", err=True)):
        raise TaxotuiError("Nothing was sent.")
