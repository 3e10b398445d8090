"""How a change looks, wherever it is listed."""

from collections.abc import Sequence

from taxotui.models.taxonomy.change import SYMBOLS, Change
from taxotui.models.taxonomy.taxonomy import PATH_SEPARATOR
from taxotui.tui.paint import Line, Part, tail, width_of
from taxotui.tui.widgets.rows import ItemRows


def kind_part(kind: str) -> Part:
    return f"{SYMBOLS.get(kind, '!')} {kind:<10} ", kind if kind in SYMBOLS else "bad"


def last_labels(paths: str | None) -> str | None:
    return paths and "; ".join(path.rpartition(PATH_SEPARATOR)[2] for path in paths.split("; "))


def short_detail(change: Change) -> str:
    """With labels in place of whole paths, for a line that is short of room."""
    if change.kind not in ("moved", "merged", "deprecated"):
        return change.detail
    before, after = last_labels(change.before), last_labels(change.after)
    return (change if before == after else change._replace(before=before, after=after)).detail


def change_line(change: Change, width: int) -> Line:
    label = change.label or "The taxonomy"
    line = [kind_part(change.kind), (label, "bold"), (f"  {short_detail(change)}".rstrip(), change.kind)]
    parent, room = (
        change.path.removesuffix(change.label).removesuffix(PATH_SEPARATOR),
        width - width_of(line) - 6,
    )
    return [*line, (f"  in {tail(parent, room)}", "dim")] if parent and room > 8 else line


def change_preview(changes: Sequence[Change]) -> ItemRows[Change]:
    """For a dialog that says what it is about to do."""
    rows = ItemRows(change_line, classes="preview")
    rows.can_focus = rows.shows_cursor = False
    rows.styles.height = max(1, min(len(changes), 8))
    rows.items, rows.count = changes, len(changes)
    return rows
