"""Tables: choosing how to read one, and writing one that a colleague can edit and send back."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import TextIO

from taxotui.models.taxonomy.concept import TEXT_FIELDS, Concept
from taxotui.models.taxonomy.reimport import stamps
from taxotui.models.taxonomy.taxonomy import Taxonomy
from taxotui.storage.formats import headers, levels, pairs, parent_table, path_column
from taxotui.storage.formats.details import BY_PREFIX, NO_PARENT, Roles, concept_table, detail_columns
from taxotui.storage.formats.document import Document
from taxotui.storage.formats.export import DETAILS, LINKS, Listing
from taxotui.storage.formats.implied import implied_parents
from taxotui.storage.formats.quoting import join_list
from taxotui.storage.formats.source import Source
from taxotui.storage.formats.tables import Table
from taxotui.storage.formats.tables.writing import write_as


def read(source: Source, format: str) -> Document:
    return from_table(concept_table(source), format)


def from_table(table: Table, format: str) -> Document:
    options, tiers = table.source.options, headers.level_columns(table.header)
    has_parents = options.parent_column or ("parents", None) in map(headers.role_of, table.header)
    if options.levels or (tiers and not (has_parents or options.path_column or options.code_widths)):
        return levels.from_table(table)
    if (options.path_column or not has_parents) and (column := path_column.path_column(table)) is not None:
        return path_column.from_table(table, column)
    if (has_parents or options.child_column) and (column := pairs.child_column(table)) is not None:
        return parent_table.from_table(pairs.from_pairs(table, column), format)
    tiers = tiers if len(tiers) > 1 and options.parent_column not in (NO_PARENT, BY_PREFIX) else []
    roles = Roles(table, skipped=tiers)
    if roles.has("parents") and roles.has("key"):
        roles = pairs.one_row_each(roles, roles.columns["key", None])
    if roles.has("parents") or options.parent_column == NO_PARENT or not (implied := implied_parents(roles)):
        return parent_table.from_table(roles, format, tiers)
    places = [{} if parent is None else {parent: float(row)} for row, parent in enumerate(implied.parents)]
    document = parent_table.from_table(roles, format, places=places)
    return replace(document, notes=[f"The hierarchy was read from {implied.how}."])


class Sheet:
    """A taxonomy as columns of text."""

    def __init__(self, taxonomy: Taxonomy) -> None:
        self._listing = listing = Listing(taxonomy)
        self.retired = _retired_but_named(listing)
        self.concepts = listing.living + self.retired
        checksums = stamps(taxonomy, self.concepts)
        self.columns: dict[str, Callable[[Concept], str]] = {
            "key": lambda c: c.key or "",
            "parent": lambda c: self._references(c.parents),
            **detail_columns(self.concepts, always=TEXT_FIELDS),
            "related": lambda c: self._references(c.related),
            "deprecated": lambda c: ("yes" if c.in_tree else parent_table.RETIRED) if c.deprecated else "",
            "replaced_by": lambda c: self._references(c.replaced_by),
            headers.OWN_ID: lambda c: c.id,
            headers.STAMP: lambda c: checksums[c.id],
        }

    def losses(self) -> list[str]:
        return self._listing.losses(DETAILS + LINKS, len(self.retired))

    def _references(self, ids: Iterable[str]) -> str:
        """Never labels, so that a rename changes one row. A key that is also an id would mislead."""
        by_id = self._listing.by_id
        keys = ((by_id[id].key, id) for id in ids)
        return join_list(key if key and key not in by_id else id for key, id in keys)


def write(taxonomy: Taxonomy, format: str, out: TextIO, language: str | None) -> list[str]:
    sheet = Sheet(taxonomy)
    columns = sheet.columns
    if further := {parent for concept in sheet.concepts for parent in concept.parents[1:]}:
        ranks = {p: {id: str(rank) for rank, id in enumerate(taxonomy.children(p), 1)} for p in further}
        columns[headers.ORDER] = lambda c: "|".join(ranks[parent][c.id] for parent in c.parents[1:])
    rows = ([cell(concept) for cell in columns.values()] for concept in sheet.concepts)
    write_as(f".{format}", out, list(columns), rows)
    return sheet.losses()


def _retired_but_named(listing: Listing) -> list[Concept]:
    """The retired concepts that other rows refer to. The rest would only clutter the sheet."""
    found: set[str] = set()
    referring: Sequence[Concept] = listing.living
    while referring:
        named = {id for c in referring for id in c.replaced_by + c.related if not listing.by_id[id].in_tree}
        referring = [listing.by_id[id] for id in named - found]
        found |= named
    return [concept for concept in listing.retired if concept.id in found]
