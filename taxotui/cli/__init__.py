"""The command line. Commands import what they need when they run, so that `--help` is instant."""

import gc
import os
import sys
from collections.abc import Sequence

import click

from taxotui.cli.base import Context, cli, say
from taxotui.cli.startup import hide_pandas, speak_utf8
from taxotui.models.errors import TaxotuiError

__all__ = ["cli", "main", "run"]

_INTERRUPTED, _PIPE_CLOSED = 130, 141


def run(arguments: Sequence[str] | None = None) -> int:
    """Runs one command, and turns every fault into one line and an exit status."""
    try:
        status = cli.main(arguments, prog_name="taxotui", standalone_mode=False, obj=Context())
        sys.stdout.flush()
    except TaxotuiError as error:
        say(f"error: {error}", err=True)
        return 1
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return error.exit_code
    except click.ClickException as error:
        context = getattr(error, "ctx", None)
        hint = f" See `{context.command_path} --help`." if context else ""
        say(f"error: {' '.join(error.format_message().split())}{hint}", err=True)
        return error.exit_code
    except (click.Abort, KeyboardInterrupt):
        return _INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    return status if isinstance(status, int) else 0


def main() -> None:
    speak_utf8()
    hide_pandas()
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # Spares a search of every installed package.
    # Imports and bulk work make few cycles, yet looking for them would take a fifth of the time.
    gc.set_threshold(1_000_000)
    status = run()
    gc.freeze()
    sys.exit(status)
