"""Tables with a row for each edge, made into tables with a row for each concept."""

from dataclasses import replace

from taxotui.storage.formats import headers
from taxotui.storage.formats.details import Roles
from taxotui.storage.formats.implied import NOTHING
from taxotui.storage.formats.quoting import join_list, split_list
from taxotui.storage.formats.tables import Table


def child_column(table: Table) -> int | None:
    """The column that makes this a table of pairs."""
    if name := table.source.options.child_column:
        return table.column(name)
    named = [
        c
        for c, name in enumerate(table.header)
        if headers.squash(name).startswith("child") and headers.is_known(name)
    ]
    # Beside a column of labels, “narrower” lists each concept's children.
    if not any(meaning and meaning[0] in ("key", "label") for meaning in map(headers.role_of, table.header)):
        named += [column for column, name in enumerate(table.header) if headers.is_child(name)]
    return named[0] if named else None


def from_pairs(table: Table, child: int) -> Roles:
    """Adds a row for each parent that is nobody's child."""
    roles = Roles(table)
    if child in roles.properties:
        role = "key_column" if roles.has("label") else "label_column"
        options = replace(table.source.options, **{role: table.header[child]})  # type: ignore[arg-type]
        roles = Roles(table := replace(table, source=replace(table.source, options=options)))
    if not roles.has("parents"):
        raise table.source.error(
            f"no column of parents was recognised. Name it with --parent, out of {table.names}."
        )
    if not roles.has("label"):
        roles.columns["label", None] = roles.columns["key", None]
    name, label, parent = (
        roles.columns[r, None] for r in ("key" if roles.has("key") else "label", "label", "parents")
    )
    named = next(
        (c for c in roles.properties if headers.role_of(table.header[c]) == ("parents", None)), parent
    )
    known, rows, lines = set(table.cells(name)), [], []
    for row, line in zip(table.rows, table.lines, strict=True):
        if (
            row[parent]
            and row[parent] not in known
            and (row[parent].casefold() not in NOTHING or row[parent].casefold() == "root")
        ):
            known.add(row[parent])
            top = [""] * len(row)
            top[label], top[name] = row[named] or row[parent], row[parent]
            rows.append(top)
            lines.append(line)
        if row[name]:
            rows.append([*row[:named], "", *row[named + 1 :]] if named != parent else row)
            lines.append(line)
    roles.properties = [column for column in roles.properties if column != named]
    roles.table = replace(table, rows=rows, lines=lines)
    return one_row_each(roles, name, pairs=True)


def one_row_each(roles: Roles, name: int, *, pairs: bool = False) -> Roles:
    """Joins the rows that differ in their parent alone. Other repeats are left to be refused."""
    table, parent = roles.table, roles.columns["parents", None]
    if len(set(table.cells(name))) == len(table.rows):
        return roles
    first: dict[tuple[str, ...], list[str]] = {}
    rows, lines = [], []
    for row, line in zip(table.rows, table.lines, strict=True):
        earlier = first.setdefault((*row[:parent], *row[parent + 1 :]), row)
        known = split_list(earlier[parent])
        if (
            earlier is not row
            and row[name]
            and (pairs or (known and row[parent] and row[parent] not in known))
        ):
            earlier[parent] = join_list(filter(None, dict.fromkeys((*known, row[parent]))))
        else:
            rows.append(row)
            lines.append(line)
    roles.table = replace(table, rows=rows, lines=lines)
    return roles
