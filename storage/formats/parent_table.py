"""Reading a table in which each row is a concept that names its parents."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from taxotui.models.taxonomy.concept import Concept, new_ids
from taxotui.models.taxonomy.lookup import fold
from taxotui.models.taxonomy.reimport import Coverage
from taxotui.models.words import count
from taxotui.storage.formats.builder import (
    check_sound,
    from_columns,
    index_keys,
    index_unique,
    mirror_related,
)
from taxotui.storage.formats.details import Roles
from taxotui.storage.formats.document import Document
from taxotui.storage.formats.headers import ORDER, OWN_ID, STAMP
from taxotui.storage.formats.implied import NOTHING
from taxotui.storage.formats.quoting import split_list

RETIRED = "retired"
"""In the `deprecated` column, it marks a concept that is outside the hierarchy."""
_YES = {"yes", "y", "true", "t", "1", "x", "deprecated", "obsolete", RETIRED}
_NO = {"", "no", "n", "false", "f", *NOTHING}
_COPIED_ROW = f"If this row is a new concept, clear its {OWN_ID} and {STAMP} cells; otherwise delete it."


class _Names:
    """The ways in which one row may name another: by id, by key, or else by a label that is unique."""

    def __init__(self, roles: Roles) -> None:
        self.roles, self.table = roles, roles.table
        source, line = self.table.source, self.table.line
        self.own = index_unique(source, roles.cells(OWN_ID), line, OWN_ID, _COPIED_ROW)
        self.rows = index_keys(source, roles.cells("key"), line) | self.own
        self.ids = new_ids(len(self.table.rows))
        for id, row in self.own.items():
            self.ids[row] = id

    @cached_property
    def by_label(self) -> dict[str, list[int]]:
        rows: dict[str, list[int]] = {}
        for row, label in enumerate(self.roles.cells("label")):
            rows.setdefault(fold(label), []).append(row)
        return rows

    def resolve(self, role: str, what: str) -> list[tuple[str, ...]]:
        """Row by row, the ids that a column names."""
        ids, rows = self.ids, self.rows
        return [
            (ids[rows[cell]],) if cell in rows else self._several(cell, row, what) if cell else ()
            for row, cell in enumerate(self.roles.cells(role))
        ]

    def _several(self, cell: str, row: int, what: str) -> tuple[str, ...]:
        names = split_list(cell)
        if len(names) > 1 and names[0] not in self.rows and fold(cell) in self.by_label:
            names = (cell,)
        return tuple(dict.fromkeys(id for name in names if (id := self._one(name, row, what))))

    def _one(self, name: str, row: int, what: str) -> str | None:
        for key in (name, name.removesuffix(".0")):  # Data frames turn whole numbers beside blanks into 1.0.
            if key in self.rows:
                return self.ids[self.rows[key]]
        # A number is surely meant as a key, even if it happens to be some concept's label.
        labelled = (
            [] if name.isdecimal() and self.rows and not self.own else self.by_label.get(fold(name), [])
        )
        labelled = [other for other in labelled if other != row] or labelled
        if name.casefold() in NOTHING and labelled in ([], [row]):
            return None
        if len(labelled) == 1:
            return self.ids[labelled[0]]
        if labelled:
            unit = self.table.source.unit
            lines = " and ".join(f"{unit} {self.table.line(other)}" for other in labelled[:2])
            message = f"the {what} “{name}” is the label of {lines}. Give the right one a key, and use that."
        else:
            message = (
                f"the {what} “{name}” is unknown. Add its row, correct it, or name the key column with --key."
            )
        raise self.table.source.error(message, self.table.line(row))


def from_table(
    roles: Roles, format: str, tiers: Sequence[int] = (), places: Sequence[Mapping[int, float]] | None = None
) -> Document:
    """`tiers` are level columns that repeat what the parent column says.

    `places` stands in for that column: row by row, the position under each parent's row.
    """
    if not roles.has("label"):
        message = f"no column of labels was recognised. Name it with --label, out of {roles.table.names}."
        raise roles.table.source.error(message, roles.table.header_line)
    table, names = roles.table, _Names(roles)
    columns = roles.details()
    _check_labels(roles, columns)
    if places is None:
        parents = names.resolve("parents", "parent")
        positions = [(float(row),) * (len(ids) or 1) for row, ids in enumerate(parents)]
    else:
        parents = [tuple(names.ids[row] for row in place) for place in places]
        positions = [tuple(place.values()) or (float(row),) for row, place in enumerate(places)]
    columns["parents"], columns["positions"] = parents, positions
    if roles.has(ORDER):
        _order_under_further_parents(roles.cells(ORDER), parents, positions)
    deprecation = roles.has("deprecated") or roles.has("replaced_by")
    if deprecation:
        columns["replaced_by"] = names.resolve("replaced_by", "replacement")
        columns["deprecated"] = list(_deprecated(roles, columns["replaced_by"]))
        for row, cell in enumerate(roles.cells("deprecated")):
            if cell.casefold() == RETIRED and not parents[row]:
                positions[row] = ()
    if roles.has("related"):
        columns["related"] = names.resolve("related", "related concept")
    concepts = from_columns(names.ids, columns)
    if roles.has("related"):
        concepts = mirror_related(concepts)
    check_sound(table.source, concepts, table.line, only_cycles=not any(columns.get("deprecated", ())))
    stamps = zip(roles.cells(OWN_ID), roles.cells(STAMP), strict=True) if names.own else ()
    return Document(
        format,
        concepts,
        Coverage(
            roles.fields(), all_parents=roles.has("parents") or format == "json", deprecation=deprecation
        ),
        {"language": roles.language} if roles.language else {},
        frozenset(names.own),
        {id: stamp for id, stamp in stamps if id and stamp},
        _tier_notes(roles, tiers, concepts) if tiers else [],
        roles.mapping(),
    )


def _check_labels(roles: Roles, columns: dict[str, Sequence[Any]]) -> None:
    """A concept may lack a main label if it has one in another language, or was exported so."""
    if all(columns["label"]):
        return
    translations = columns.get("translations")
    for row, (label, id) in enumerate(zip(columns["label"], roles.cells(OWN_ID), strict=True)):
        if not (label or id or (translations and any(wording.label for wording in translations[row]))):
            raise roles.table.source.error("the label is blank. Fill it in.", roles.table.line(row))


def _deprecated(roles: Roles, replacements: Sequence[Sequence[str]]) -> Iterator[bool]:
    for row, cell in enumerate(roles.cells("deprecated")):
        if (mark := cell.casefold()) not in _YES and mark not in _NO:
            message = f"“{cell}” does not say whether the concept is deprecated. Write yes or no."
            raise roles.table.source.error(message, roles.table.line(row))
        yield mark in _YES or bool(replacements[row])


def _order_under_further_parents(
    cells: Sequence[str], parents: Sequence[Sequence[str]], positions: list[tuple[float, ...]]
) -> None:
    """A row stands among the children of its first parent. Its rank under the others is in a cell."""
    ranked: dict[str, list[tuple[int, int]]] = {}
    siblings: dict[str, list[int]] = {}
    for row, (cell, ids) in enumerate(zip(cells, parents, strict=True)):
        ranks = dict(zip(ids[1:], cell.split("|"), strict=False))
        for parent in ids:
            if ranks.get(parent, "").isdecimal():
                ranked.setdefault(parent, []).append((int(ranks[parent]), row))
            else:
                siblings.setdefault(parent, []).append(row)
    for parent, guests in ranked.items():
        order = siblings.get(parent, [])
        for rank, row in sorted(guests):
            order.insert(min(rank - 1, len(order)), row)
        for position, row in enumerate(order):
            places = zip(parents[row], positions[row], strict=True)
            positions[row] = tuple(float(position) if id == parent else old for id, old in places)


def _tier_notes(roles: Roles, tiers: Sequence[int], concepts: Sequence[Concept]) -> list[str]:
    labels = {concept.id: fold(concept.label) for concept in concepts}
    disputed = []
    for row, concept in zip(roles.table.rows, concepts, strict=True):
        path = [fold(row[column]) for column in tiers if row[column]]
        above = path[:-1] if path[-1:] == [labels[concept.id]] else path
        stated = [labels[parent] for parent in concept.parents]
        if path and not (set(stated).intersection(path[-2:-1] + above[-1:]) if stated else len(path) == 1):
            disputed.append(concept.key or concept.label)
    note = "The hierarchy was read from the parent column, and the level columns were not kept."
    if disputed:
        note += f" They disagree on {count(len(disputed), 'concept')}: {', '.join(disputed[:10])}."
    return [note]
