"""Hierarchies that a table implies without a parent column: by codes, or by each row's depth."""

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from taxotui.storage.formats import headers
from taxotui.storage.formats.details import BY_PREFIX, NO_PARENT, Roles

NOTHING = frozenset(
    {"0", "0.0", "-1", "-", "–", "—", "null", "none", "nan", "na", "n/a", "#n/a", "\\n", "root"}
)
"""What people write in a cell for “no concept”."""
_RANGE = re.compile(r"(\d{1,6})\s*[-–]\s*(\d{1,6})")
_MARKS = ".-_/: "
_LONGEST_CODE = 200

Parents = list[int | None]
"""Row by row, the parent's row."""


class Implied(NamedTuple):
    parents: Parents
    how: str


def implied_parents(roles: Roles) -> Implied | None:
    """None for a list that is plainly flat. One that could be either is refused."""
    table, options, keys = roles.table, roles.table.source.options, roles.cells("key")
    if not table.rows:
        return None
    stated = options.parent_column == BY_PREFIX or bool(options.code_widths)
    if stated and not all(keys):
        raise table.source.error(
            f"every row needs a code. Name their column with --key, out of {table.names}."
        )
    if not stated and (found := _by_code_columns(roles, keys)):
        return found
    parents = _by_prefix(_trimmed(keys, options.code_widths))
    if stated or _is_convincing(roles, keys, parents):
        return Implied(parents, "the prefixes of the codes")
    if found := _by_depth(roles):
        return found
    if not _is_serial(keys) and 2 * sum(parent is not None for parent in parents) >= len(keys):
        doubt = f"the hierarchy may lie in the prefixes of the codes. If so, give --parent {BY_PREFIX}"
    elif len(set(map(len, keys))) == 1 and 20 * sum(key.endswith("00") for key in keys) > len(keys):
        doubt = "the codes seem padded with zeros. Give each level's digits, as in --code-widths 2,2,2"
    elif roles.properties or not (roles.has("key") or roles.has(headers.OWN_ID)):
        doubt = "no column was recognised as giving the hierarchy. "
        doubt += f"Name it with --parent, --levels or --path, out of {table.names}"
    else:
        return None
    raise table.source.error(f"{doubt}; or give --parent {NO_PARENT} for a flat list.", table.header_line)


def _by_code_columns(roles: Roles, keys: Sequence[str]) -> Implied | None:
    """Columns that give the code of the row's ancestor on each level."""
    table, rows = roles.table, {key: row for row, key in enumerate(keys) if key}
    filled = {}
    for column in roles.properties:
        cells = table.cells(column)
        if not headers.is_depth(table.header[column]) and all(
            cell in rows or not cell or cell.casefold() in NOTHING for cell in set(cells)
        ):
            filled[column] = sum(cell in rows for cell in cells)
    levels = sorted(filter(filled.__getitem__, filled), key=lambda column: -filled[column])
    paths = [[rows[row[c]] for c in levels if row[c] in rows] for row in table.rows]
    above = [tuple(step for step in dict.fromkeys(path) if step != row) for row, path in enumerate(paths)]
    if len(levels) < 2 or not any(above) or any(path and above[path[-1]] != path[:-1] for path in above):
        return None
    how = f"the codes in “{table.header[levels[0]]}” to “{table.header[levels[-1]]}”"
    return Implied([path[-1] if path else None for path in above], how)


def _trimmed(keys: Sequence[str], widths: Sequence[int]) -> Sequence[str]:
    """Without the levels that are only padding."""
    ends = list(accumulate(widths))
    if not ends:
        return keys
    return [next(key[:end] for end in ends if not key[end : ends[-1]].strip("0")) for key in keys]


def _by_prefix(codes: Sequence[str]) -> Parents:
    """A range such as 31-33 stands for each code in it."""
    codes = [code.rstrip(".") for code in codes]
    rows = {code: row for row, code in enumerate(codes) if code}
    ranges = [match for match in map(_RANGE.fullmatch, rows) if match and len(match[1]) == len(match[2])]
    for match in ranges if 10 * len(ranges) <= len(rows) or not any(m[1] in rows for m in ranges) else ():
        for number in range(int(match[1]), min(int(match[2]), int(match[1]) + 1000) + 1):
            rows.setdefault(str(number).zfill(len(match[1])), rows[match[0]])
    spans = {match[0] for match in ranges if rows.get(match[1]) == rows[match[0]]}
    # Where 1.1.1 exists, 1.10 is the tenth child of 1. Where it does not, 01.11 is under 01.1.
    marks = {sum(map(code.count, _MARKS)) for code in codes if code not in spans}
    outline = any(marks) and (max(marks) > 1 or not any(code[:1] == "0" and code[1:] for code in codes))

    def parent(code: str) -> int | None:
        code = code.partition("-")[0].strip() if code in spans else code
        ends = (
            end
            for end in range(min(len(code), _LONGEST_CODE) - 1, 0, -1)
            if not outline or code[end] in _MARKS
        )
        return next((rows[code[:end]] for end in ends if code[:end] in rows), None)

    return list(map(parent, codes))


def _is_serial(keys: Sequence[str]) -> bool:
    numbers = [int(key) for key in keys if key.isdecimal() and len(key) < 19]
    return len(numbers) == len(keys) and max(numbers, default=0) - min(numbers, default=0) < 2 * len(keys)


def _is_convincing(roles: Roles, keys: Sequence[str], parents: Parents) -> bool:
    """Running numbers start with each other too, but are neither called codes nor listed as a tree."""
    placed = [(row, parent) for row, parent in enumerate(parents) if parent is not None]
    if not placed or 2 * len(placed) < len(keys) or _is_serial(keys):
        return False
    name = headers.squash(roles.mapping()["key"])
    as_a_tree = sum(parent == row - 1 for row, parent in placed) >= 0.9 * len(
        {parent for _, parent in placed}
    )
    if depths := _depths(roles):
        return all(depths[parent] < depths[row] for row, parent in placed) and all(
            parent is not None or depth == min(depths) for parent, depth in zip(parents, depths, strict=True)
        )
    return as_a_tree or "code" in name or "notation" in name


def _depths(roles: Roles) -> list[int]:
    for column in roles.properties:
        cells = roles.table.cells(column)
        if headers.is_depth(roles.table.header[column]) and all(c.isdecimal() and len(c) < 9 for c in cells):
            return list(map(int, cells))
    return []


def _by_depth(roles: Roles) -> Implied | None:
    """Rows in the order of an outline. If the depth never falls, they may just be sorted by it."""
    depths = _depths(roles)
    steps = [after - before for before, after in pairwise(depths)]
    if not steps or max(steps) != 1 or min(steps) >= 0 or depths[0] != min(depths):
        return None
    latest: dict[int, int] = {}
    parents: Parents = []
    for row, depth in enumerate(depths):
        latest[depth] = row
        parents.append(latest.get(depth - 1))
    return Implied(parents, "the order and the level of the rows")
