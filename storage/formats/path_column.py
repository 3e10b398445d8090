"""Tables in which one column holds each concept's whole path."""

import re
from collections.abc import Sequence
from dataclasses import replace

from taxotui.models.taxonomy.lookup import fold
from taxotui.models.taxonomy.taxonomy import PATH_SEPARATOR
from taxotui.storage.formats import headers, levels
from taxotui.storage.formats.details import Roles
from taxotui.storage.formats.document import Document
from taxotui.storage.formats.quoting import IN_PATH
from taxotui.storage.formats.tables import Table

# The surest first, as labels often hold a slash.
_SEPARATORS = (PATH_SEPARATOR, ">", "›", "»", "→", "::", "|", "\\", " / ", "/")


def path_column(table: Table) -> int | None:
    if name := table.source.options.path_column:
        return table.column(name)
    for column, name in enumerate(table.header):
        cells = table.cells(column)
        mark = table.source.options.separator or PATH_SEPARATOR
        if 2 * sum(mark in cell for cell in cells) >= len(cells) > 0 or (
            headers.is_path(name) and _separator(cells)
        ):
            return column
    return None


def _separator(cells: Sequence[str]) -> str | None:
    paths = list(filter(None, cells))
    return next(
        (mark for mark in _SEPARATORS if 4 * sum(mark in path for path in paths) >= len(paths) > 0), None
    )


def from_table(table: Table, column: int) -> Document:
    cells = table.cells(column)
    mark = table.source.options.separator or _separator(cells) or PATH_SEPARATOR
    separator = re.compile(re.escape(mark))
    paths = [list(filter(None, IN_PATH.split(cell, separator))) for cell in cells]
    used, roles = [column], Roles(table, [column])
    if roles.has("label") and not any(map(headers.is_about_a_text, table.header)):
        pairs = list(zip(paths, roles.cells("label"), strict=True))
        ending = sum(bool(path) and fold(path[-1]) == fold(label) for path, label in pairs)
        whole = {(*path, label) for path, label in pairs}
        # Where the paths stop at the parent, each of them is some other row's path and label.
        if 2 * ending < len(pairs) and 2 * sum(not p or tuple(p) in whole for p in paths) > len(paths):
            paths, ending = [[*path, label] if label else path for path, label in pairs], len(pairs)
        if 2 * ending >= len(pairs):
            used.append(roles.columns["label", None])
        elif not table.source.options.path_column and len(set(cells)) == len(cells):
            raise table.source.error(
                f"the paths in “{table.header[column]}” do not end in the rows' labels. Give --path to take "
                "them as they are, or name the column that gives the hierarchy with --parent."
            )
    document = levels.from_paths(table, used, paths)
    return replace(document, mapping={"path": table.header[column], **document.mapping})
