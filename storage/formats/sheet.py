"""CSV and TSV: choosing how to read a table, and writing one that a colleague can edit and send back."""

from collections.abc import Callable, Iterable, Sequence
from typing import TextIO

from taxotui.models.taxonomy.concept import TEXT_FIELDS, Concept
from taxotui.models.taxonomy.reimport import stamps
from taxotui.models.taxonomy.taxonomy import PATH_SEPARATOR, Taxonomy
from taxotui.storage.formats import headers, levels, parent_table
from taxotui.storage.formats.details import NO_PARENT, Roles, concept_table, detail_columns
from taxotui.storage.formats.document import Document
from taxotui.storage.formats.export import DETAILS, LINKS, Listing
from taxotui.storage.formats.quoting import join_list
from taxotui.storage.formats.source import Source
from taxotui.storage.formats.table import write_table


def read(source: Source, format: str) -> Document:
    table, options = concept_table(source), source.options
    tiers = headers.level_columns(table.header)
    has_parents = options.parent_column or ("parents", None) in map(headers.role_of, table.header)
    if options.levels or (tiers and not has_parents):
        return levels.from_table(table)
    tiers = tiers if len(tiers) > 1 and options.parent_column != NO_PARENT else []
    roles = Roles(table, skipped=tiers)
    if not has_parents and (doubt := _doubt_of_flatness(roles)):
        raise source.error(
            f"{doubt}. Name the level columns with --levels or the parent column with --parent "
            f"(--parent {NO_PARENT} for a flat list), out of {table.names}.",
            table.header_line,
        )
    if not roles.has("label"):
        message = f"no column of labels was recognised. Name it with --label, out of {table.names}."
        raise source.error(message, table.header_line)
    return parent_table.from_table(roles, tiers, format)


def _doubt_of_flatness(roles: Roles) -> str | None:
    """Why a table without a parent column may have a hierarchy all the same."""
    keys = set(roles.cells("key"))
    numbers = [int(key) for key in keys if key.isdecimal() and len(key) < 19]
    serial = len(numbers) == len(keys) and max(numbers, default=0) - min(numbers, default=0) < 2 * len(keys)
    extending = sum(any(key[:end] in keys for end in range(1, min(len(key), 100))) for key in keys)
    if not serial and 2 * extending >= len(keys):
        return "the hierarchy seems to lie in the prefixes of the codes, which taxotui does not read"
    labels = roles.cells("label")
    if 2 * sum(PATH_SEPARATOR in label for label in labels) > len(labels):
        return "the hierarchy seems to lie in a column of paths, which taxotui does not read"
    if roles.properties or not (roles.has("key") or roles.has(headers.OWN_ID)):
        return "no column was recognised as giving the hierarchy"
    return None


def write(taxonomy: Taxonomy, format: str, out: TextIO, language: str | None) -> list[str]:
    listing = Listing(taxonomy)
    retired = _retired_but_named(listing)
    concepts = listing.living + retired
    checksums = stamps(taxonomy, concepts)

    def references(ids: Iterable[str]) -> str:
        """Never labels, so that a rename changes one row. A key that is also an id would mislead."""
        keys = ((listing.by_id[id].key, id) for id in ids)
        return join_list(key if key and key not in listing.by_id else id for key, id in keys)

    columns: dict[str, Callable[[Concept], str]] = {
        "key": lambda c: c.key or "",
        "parent": lambda c: references(c.parents),
        **detail_columns(concepts, always=TEXT_FIELDS),
        "related": lambda c: references(c.related),
        "deprecated": lambda c: ("yes" if c.in_tree else parent_table.RETIRED) if c.deprecated else "",
        "replaced_by": lambda c: references(c.replaced_by),
        headers.OWN_ID: lambda c: c.id,
        headers.STAMP: lambda c: checksums[c.id],
    }
    if further := {parent for concept in concepts for parent in concept.parents[1:]}:
        ranks = {p: {id: str(rank) for rank, id in enumerate(taxonomy.children(p), 1)} for p in further}
        columns[headers.ORDER] = lambda c: "|".join(ranks[parent][c.id] for parent in c.parents[1:])
    rows = ([cell(concept) for cell in columns.values()] for concept in concepts)
    write_table(out, list(columns), rows, "\t" if format == "tsv" else ",")
    return listing.losses(DETAILS + LINKS, len(retired))


def _retired_but_named(listing: Listing) -> list[Concept]:
    """The retired concepts that other rows refer to. The rest would only clutter the sheet."""
    found: set[str] = set()
    referring: Sequence[Concept] = listing.living
    while referring:
        named = {id for c in referring for id in c.replaced_by + c.related if not listing.by_id[id].in_tree}
        referring = [listing.by_id[id] for id in named - found]
        found |= named
    return [concept for concept in listing.retired if concept.id in found]
