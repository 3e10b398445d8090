"""How changes and new versions are printed."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from taxotui.cli.base import Context, Styled
from taxotui.models.taxonomy.change import SYMBOLS, Change

if TYPE_CHECKING:
    from taxotui.workflows.history import Version

WAITING = "Waiting in the app's Review tab, or see `taxotui review --help`."
_COLOURS = {"added": "green", "split": "green", "removed": "red", "merged": "magenta", "moved": "cyan"}


def kind_part(kind: str) -> tuple[str, str]:
    return f"{SYMBOLS.get(kind, '!')} {kind:<10} ", _COLOURS.get(kind, "yellow")


def change_line(change: Change, name: str | None = None, indent: str = "") -> Styled:
    return Styled.of(
        kind_part(change.kind), indent, change.path if name is None else name, "  ", (change.detail, "dim")
    )


def change_lines(changes: Iterable[Change]) -> Iterator[Styled]:
    return map(change_line, changes)


def version_record(version: Version) -> dict[str, Any]:
    return asdict(version) | {"created_at": version.created_at.isoformat()}


def version_line(version: Version) -> str:
    return f"v{version.version} on {version.branch}: {version.message} ({version.summary})"


def report_version(context: Context, version: Version) -> None:
    context.report(version_record(version), version_line(version))
