"""Tables with one column for each level, filled in or left blank under a repeat."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby
from typing import Any, TextIO

from taxotui.models.taxonomy.concept import TEXT_FIELDS, Concept
from taxotui.models.taxonomy.fields import LABEL
from taxotui.models.taxonomy.reimport import Coverage
from taxotui.models.taxonomy.taxonomy import Taxonomy
from taxotui.storage.formats import headers
from taxotui.storage.formats.builder import TOP, Tree, index_keys
from taxotui.storage.formats.details import Roles, concept_table, detail_columns
from taxotui.storage.formats.document import Document
from taxotui.storage.formats.export import DETAILS, Listing
from taxotui.storage.formats.source import Source
from taxotui.storage.formats.tables import Table, write_table

_NO_ROLE_HERE = ("label", "parents", "related", "deprecated", "replaced_by")


def read(source: Source, format: str) -> Document:
    return from_table(concept_table(source))


def from_table(table: Table) -> Document:
    source = table.source
    levels = list(map(table.column, source.options.levels)) or _recognised(table)
    if not levels:
        message = f"no level columns were recognised. Name them with --levels, out of {table.names}."
        raise source.error(message, table.header_line)
    document = from_paths(table, levels, _paths(table, levels))
    return replace(
        document, mapping={"levels": ", ".join(table.header[c] for c in levels), **document.mapping}
    )


def _recognised(table: Table) -> list[int]:
    """“Level 1” says that it is the top. “Category” does not, and the columns before it may be levels too."""
    levels = headers.level_columns(table.header)
    while levels and levels[0] and not headers.is_numbered_level(table.header[levels[0]]):
        name = table.header[before := levels[0] - 1]
        if before in levels or headers.is_known(name) or headers.is_about_a_text(name):
            break
        if headers.is_above_category(name):
            levels.insert(0, before)
        elif _groups(table.cells(before), table.cells(levels[0])):
            below = ",".join(table.header[column] for column in levels)
            raise table.source.error(
                f"“{name}” may be a level above “{table.header[levels[0]]}”. "
                f'If so, give --levels "{name},{below}"; if not, --levels "{below}".',
                table.header_line,
            )
        else:
            break
    return levels


def _groups(upper: Sequence[str], lower: Sequence[str]) -> bool:
    """Whether the upper values are fewer, each is one run of rows, and most lower ones stay under one."""
    uppers, lowers = _filled_down(upper), _filled_down(lower)
    groups, pairs = len(set(uppers)), len(set(zip(uppers, lowers, strict=True)))
    is_sorted = len(list(groupby(uppers))) == groups
    return all(uppers) and is_sorted and groups < pairs < 2 * len(set(lowers))


def _filled_down(cells: Sequence[str]) -> list[str]:
    return list(accumulate(cells, lambda above, cell: cell or above, initial=""))[1:]


def from_paths(table: Table, levels: Sequence[int], paths: Iterable[Sequence[str]]) -> Document:
    """`levels` are the columns that the paths were read from."""
    source, tree = table.source, Tree()
    ends = list(map(tree.reach, paths))
    others = [column for column in range(len(table.header)) if column not in levels]
    if _lists_texts(table, ends, others):
        unread = ", ".join(f"“{table.header[column]}”" for column in others)
        note = f"The rows are not one to a concept, so only the hierarchy was read, and not {unread}."
        return Document("levels", tree.concepts(), Coverage(), notes=[note, *tree.notes()])
    roles = Roles(table, levels, _NO_ROLE_HERE)
    rows = {end: row for row, end in enumerate(ends) if end != TOP}
    details: dict[str, dict[int, Any]] = {
        field: {end: values[row] for end, row in rows.items()} for field, values in roles.details().items()
    }
    lines = [table.line(row) for row in rows.values()]
    index_keys(source, list(details.get("key", {}).values()), lines.__getitem__)
    coverage = Coverage(roles.fields() | {LABEL})
    return Document("levels", tree.concepts(**details), coverage, notes=tree.notes(), mapping=roles.mapping())


def _paths(table: Table, levels: Sequence[int]) -> Iterator[list[str]]:
    above: list[str] = []
    for number, row in enumerate(table.rows):
        path = [row[column] for column in levels]
        while path and not path[-1]:
            path.pop()
        while "" in path:
            depth = path.index("")
            if depth >= len(above) or path[:depth] != above[:depth]:
                message = (
                    f"“{path[-1]}” has nothing above it in “{table.header[levels[depth]]}”. Fill that in."
                )
                raise table.source.error(message, table.line(number))
            path[depth] = above[depth]
        above = path or above
        yield path


def _lists_texts(table: Table, ends: Sequence[int], others: Sequence[int]) -> bool:
    """Whether the other columns describe things filed under the concepts, as in a corpus or a catalogue."""
    if any(headers.is_about_a_text(table.header[column]) for column in others):
        return True
    described = {
        (end, *(row[column] for column in others)) for end, row in zip(ends, table.rows, strict=True)
    }
    return len(described) > len(set(ends))


def write(taxonomy: Taxonomy, format: str, out: TextIO, language: str | None) -> list[str]:
    listing = Listing(taxonomy, language)
    rows: dict[tuple[str, ...], Concept] = {}
    for path, concept in listing.with_paths():
        # In a translation, the untagged columns are that language's, and the others are left out.
        if listing.language:
            texts = zip(TEXT_FIELDS, concept.wording(listing.language)[1:], strict=True)
            concept = concept._replace(translations=()).reworded(None, **dict(texts))
        rows.setdefault(path, concept)
    columns = detail_columns(list(rows.values()), always=["label"])
    del columns["label"]
    if any(concept.key for concept in rows.values()):
        columns = {"key": lambda concept: concept.key or "", **columns}
    depth = max(map(len, rows), default=1)
    write_table(
        out,
        [*(f"level {level}" for level in range(1, depth + 1)), *columns],
        (
            [*path, *[""] * (depth - len(path)), *(cell(c) for cell in columns.values())]
            for path, c in rows.items()
        ),
    )
    held = [aspect for aspect in DETAILS if not (listing.language and aspect == "other languages")]
    return listing.losses(held) + listing.namesakes(listing.living)
