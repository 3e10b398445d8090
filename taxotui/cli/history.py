"""Commands about versions."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from taxotui.cli.base import FILE, Context, Styled, cli, command
from taxotui.cli.changes import change_line, change_lines, report_version, version_record
from taxotui.cli.transfer import PREFER
from taxotui.models.errors import WorkspaceError
from taxotui.models.taxonomy.change import KINDS, summarise
from taxotui.models.words import count

if TYPE_CHECKING:
    from taxotui.workflows.history import Version
    from taxotui.workflows.merging import WaitingMerge

_MESSAGE = click.option("-m", "--message", help="The new version's message.")
_SHOWN_BY_STATUS = 40


@command(cli)
def status(context: Context) -> None:
    """Say where the draft stands, and what it changes."""
    from taxotui.workflows import history

    now = history.status(context.project)
    state = f"{count(len(now.edits), 'uncommitted edit')}" if now.edits else "nothing to commit"
    lines = [f"{now.taxonomy} · {now.branch} · v{now.version} · {count(now.concepts, 'concept')} · {state}"]
    lines += change_lines(now.changes[:_SHOWN_BY_STATUS])
    if len(now.changes) > _SHOWN_BY_STATUS:
        lines.append(f"and {len(now.changes) - _SHOWN_BY_STATUS:,} more; see `taxotui diff`")
    if now.waiting:
        lines.append(f"{count(now.waiting, 'item')} waiting for review; see `taxotui review list`")
    changes = [change._asdict() for change in now.changes]
    context.report(now._asdict() | {"changes": changes}, lines)


@command(cli)
@click.option("-m", "--message", required=True, help="Why these changes were made.")
def commit(context: Context, message: str) -> None:
    """Turn the draft into a version."""
    from taxotui.workflows import history

    report_version(context, history.commit(context.project, message))


@command(cli)
@click.argument("ref", required=False)
@click.option("-n", "--limit", type=click.IntRange(1), help="How many versions to print.")
def log(context: Context, ref: str | None, limit: int | None) -> None:
    """List the versions, newest first: all, or those that lead to REF."""
    from taxotui.workflows import history
    from taxotui.workflows.graph import draw_graph

    versions = history.log(context.project, ref)[:limit]

    def lines() -> Iterator[str]:
        width = len(str(versions[0].version))
        for rail, v in zip(draw_graph(versions), versions, strict=True):
            names = "".join(f"[{name}] " for name in v.branches) + "".join(f"<{name}> " for name in v.tags)
            about = f"  {v.summary} · {v.origin} · {v.author} · {v.created_at:%Y-%m-%d %H:%M}"
            yield Styled.of(
                rail, (f" v{v.version:<{width}} ", "yellow"), (names, "cyan"), v.message, (about, "dim")
            )

    context.report([version_record(version) for version in versions], lines())


@command(cli)
@click.argument("a", required=False)
@click.argument("b", default="draft")
@click.option("--kind", "kinds", multiple=True, type=click.Choice(KINDS), help="Only these; may be repeated.")
@click.option("--tree", is_flag=True, help="Show the changes under their ancestors.")
@click.option("--markdown", is_flag=True, help="Print a changelog.")
@click.option("-o", "--output", type=FILE, metavar="FILE", help="Write the changelog to a file.")
def diff(
    context: Context,
    a: str | None,
    b: str,
    kinds: tuple[str, ...],
    tree: bool,
    markdown: bool,
    output: Path | None,
) -> None:
    """List what changed from A to B; by default, what the draft changes."""
    from taxotui.models.taxonomy.changelog import as_markdown, as_tree
    from taxotui.workflows import history
    from taxotui.workflows.exporting import export_changelog

    old, new, changes = history.compare(context.project, a, b)
    changes = [change for change in changes if not kinds or change.kind in kinds]
    counts = Counter(change.kind for change in changes)
    title = f"{context.project.name}: {f'{a} to {b}' if a else 'uncommitted changes'}"

    def lines() -> Iterator[str]:
        if output:
            yield f"Wrote {summarise(counts)} to {output}"
        elif markdown:
            yield from as_markdown(title, changes).splitlines()
        elif tree:
            for row in as_tree(old, new, changes):
                indent = "  " * row.depth
                yield (
                    change_line(row.change, row.label, indent)
                    if row.change
                    else " " * 13 + indent + row.label
                )
        else:
            yield from change_lines(changes)
        if not (output or markdown):
            yield summarise(counts)

    if output:
        export_changelog(context.workspace, title, changes, output)
    context.report({"changes": [change._asdict() for change in changes], "counts": counts}, lines())


@command(cli)
@click.argument("concept")
@click.argument("ref", default="draft")
def blame(context: Context, concept: str, ref: str) -> None:
    """Say who changed a concept, when and why."""
    from taxotui.models.taxonomy.lookup import find_concept
    from taxotui.workflows import history

    id = find_concept(context.project.load(ref), concept, context.config.language)
    records, lines = [], []
    for version, change in history.blame(context.project, id, ref):
        records.append((version_record(version) if version else {"version": None}) | change._asdict())
        if version:
            about = f"  {version.author} · {version.created_at:%Y-%m-%d %H:%M}"
            lines.append(Styled.of((f"v{version.version} ", "yellow"), version.message, (about, "dim")))
        else:
            lines.append(Styled.of(("draft", "yellow")))
        lines.append(Styled("  " + change_line(change, change.label)))
    context.report(records, lines)


@command(cli)
@click.argument("ref")
@_MESSAGE
def rollback(context: Context, ref: str, message: str | None) -> None:
    """Add a version equal to an older one."""
    from taxotui.workflows import history

    report_version(context, history.rollback(context.project, ref, message))


@command(cli)
@click.argument("ref")
@_MESSAGE
@PREFER
def revert(context: Context, ref: str, message: str | None, prefer: str | None) -> None:
    """Add a version that undoes one version, and keeps all after it."""
    from taxotui.models.taxonomy.merge import as_side
    from taxotui.workflows import merging

    _report_merge(context, merging.revert(context.project, ref, as_side(prefer), message))


@command(cli)
@click.argument("ref")
@_MESSAGE
@PREFER
def merge(context: Context, ref: str, message: str | None, prefer: str | None) -> None:
    """Merge a branch into the current one."""
    from taxotui.models.taxonomy.merge import as_side
    from taxotui.workflows import merging

    _report_merge(context, merging.merge_branch(context.project, ref, as_side(prefer), message))


def _report_merge(context: Context, outcome: Version | WaitingMerge) -> None:
    from taxotui.workflows.history import Version

    if isinstance(outcome, Version):
        report_version(context, outcome)
        return
    conflicts = [conflict for conflict in outcome.conflicts if conflict.choice is None]
    context.report(
        {"version": None, "merge": outcome.number, "conflicts": [c._asdict() for c in conflicts]}, ()
    )
    named = ", ".join(f"“{conflict.label}” ({conflict.kind})" for conflict in conflicts[:3])
    raise WorkspaceError(
        f"Not merged: {count(len(conflicts), 'conflict')}, at {named}{', …' * (len(conflicts) > 3)}. "
        "Settle them in the app's Review tab or with `taxotui review export`, or pass --prefer."
    )
