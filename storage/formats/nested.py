"""Nested JSON: objects with a list of children, or objects whose names are the labels."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TextIO

from taxotui.models.taxonomy.concept import Concept
from taxotui.models.taxonomy.reimport import Coverage
from taxotui.models.taxonomy.taxonomy import Taxonomy
from taxotui.storage.formats import headers, parent_table, sheet
from taxotui.storage.formats.builder import TOP, Tree
from taxotui.storage.formats.details import Roles
from taxotui.storage.formats.document import Document
from taxotui.storage.formats.json_values import parse_json
from taxotui.storage.formats.quoting import join_list, split_list
from taxotui.storage.formats.source import Source
from taxotui.storage.formats.tables import objects
from taxotui.storage.formats.tables.cells import as_text
from taxotui.storage.formats.tables.reading import Table, table_of

_CHILDREN = (
    "children subcategories categories narrower nodes items subs subtopics topics concepts terms child"
)
_DEEPEST_INDENT = 64


def read(source: Source, format: str) -> Document:
    value, notes = parse_json(source), []
    while isinstance(value, dict) and not _is_node(value, source) and (name := _wrapped(value, source)):
        if rest := [f"“{other}”" for other in value if other != name]:
            notes.append(
                f"The concepts were read from “{name}”. Beside it, {', '.join(rest[:9])} were not read."
            )
        value = value[name]
    tops = value if isinstance(value, list) else [value]
    if not any(_is_node(top, source) for top in tops):
        return _from_names(source, value)
    entries = list(_flattened(source, tops))
    table = table_of(source, objects.records(partial(enumerate, [fields for _, fields in entries], 1)))
    if all(parent is None for parent, _ in entries) and not _is_export(table):
        stated = any(headers.role_of(name) == ("parents", None) for name in table.header)
        if stated or source.options.columns or any(map(headers.is_path, table.header)):
            return replace(document := sheet.from_table(table, format), notes=[*notes, *document.notes])
    if len(table.rows) < len(entries):
        raise source.error("an entry is empty. Give it a label, or remove it.")
    document = _from_nesting(table, [parent for parent, _ in entries])
    return replace(document, notes=notes)


def _is_export(table: Table) -> bool:
    return headers.OWN_ID in table.header


def _is_node(value: object, source: Source) -> bool:
    """Whether it is an object with a label, rather than one whose names are labels."""
    return isinstance(value, dict) and any(
        not isinstance(cell, dict | list | None) and _is_label(name, source) for name, cell in value.items()
    )


def _is_label(name: str, source: Source) -> bool:
    role = (headers.role_of(name) or ("",))[0]
    return (
        role in ("label", headers.OWN_ID)
        or name == source.options.label_column
        or headers.hints_at("label", name)
    )


def _wrapped(value: Mapping[str, Any], source: Source) -> str | None:
    """The one field that holds the concepts."""
    holders = [name for name, inner in value.items() if inner and isinstance(inner, dict | list)]
    nodes = [
        name
        for name in holders
        if any(
            _is_node(item, source)
            for item in (value[name] if isinstance(value[name], list) else [value[name]])
        )
    ]
    lists = [name for name in nodes if isinstance(value[name], list)] or nodes
    if len(lists) > 1:
        raise source.error(f"“{lists[0]}” and “{lists[1]}” both hold concepts. Put them all in one list.")
    return lists[0] if lists else None


def _flattened(source: Source, tops: Sequence[Any]) -> Iterator[tuple[int | None, dict[str, Any]]]:
    """Each entry without its children, after the number of its parent."""
    stack: list[tuple[int | None, Any]] = [(None, top) for top in reversed(tops)]
    number, label = 0, "label"
    while stack:
        parent, node = stack.pop()
        if not isinstance(node, dict):
            node = {label: node}
        label = next((name for name in node if _is_label(name, source)), label)
        lists = [name for name, inner in node.items() if isinstance(inner, list)]
        below = [name for name in lists if headers.squash(name) in _CHILDREN.split()] or [
            name for name in lists if any(isinstance(item, dict) and label in item for item in node[name])
        ]
        children = node[below[0]] if below else []
        yield parent, {name: cell for name, cell in node.items() if name not in below[:1]}
        stack += [(number, child) for child in reversed(children)]
        number += 1


def _from_nesting(table: Table, parents: Sequence[int | None]) -> Document:
    """Entries with one id or key are one concept. The fullest of them gives its primary parent."""
    ordering = [table.header.index("parent")] if _is_export(table) and "parent" in table.header else []
    roles = Roles(table, skipped=ordering, unused=["parents"])
    names = [own or key for own, key in zip(roles.cells(headers.OWN_ID), roles.cells("key"), strict=True)]
    labels, fullest = roles.cells("label"), dict[str, int]()
    for entry, name in enumerate(names):
        if name and table.rows[entry].count("") < table.rows[fullest.setdefault(name, entry)].count(""):
            fullest[name] = entry
    # One key with two labels is a mistake, which is refused further on.
    same = [fullest.get(name, entry) for entry, name in enumerate(names)]
    same = [first if labels[entry] in ("", labels[first]) else entry for entry, first in enumerate(same)]
    rows = {entry: row for row, entry in enumerate(sorted(set(same)))}
    places: list[dict[int, float]] = [{} for _ in rows]
    for entry in sorted(range(len(same)), key=lambda entry: same[entry] != entry):
        if (parent := parents[entry]) is not None:
            places[rows[same[entry]]].setdefault(rows[same[parent]], float(entry))
        kept = table.rows[same[entry]]
        kept[:] = [cell or other for cell, other in zip(kept, table.rows[entry], strict=True)]
    if ordering:
        ids, listed = [names[entry] for entry in rows], table.cells(ordering[0])
        for entry, row in rows.items():
            if ranks := {id: rank for rank, id in enumerate(split_list(listed[entry]))}:
                primary, further = [*places[row]][:1], [*places[row]][1:]
                further.sort(key=lambda parent: ranks.get(ids[parent], len(ranks)))
                places[row] = {parent: places[row][parent] for parent in primary + further}
    roles.table = replace(table, rows=[table.rows[e] for e in rows], lines=[table.lines[e] for e in rows])
    return parent_table.from_table(roles, "json", places=places)


def _from_names(source: Source, top: Any) -> Document:
    tree, stack = Tree(), [(TOP, None, top)]
    while stack:
        parent, label, value = stack.pop()
        if label is not None:
            if not (text := as_text(label)):
                raise source.error("a label is blank. Fill it in.")
            parent = tree.add(parent, text)
        if isinstance(value, dict):
            stack += [(parent, name, inner) for name, inner in reversed(value.items())]
        elif isinstance(value, list):
            stack += [
                (parent, None, v) if isinstance(v, dict | list) else (parent, v, None)
                for v in reversed(value)
            ]
        elif value not in (None, ""):
            raise source.error(
                f"“{label}” holds neither children nor a recognised label. "
                "Name the field of labels with --label."
            )
    return Document("json", tree.concepts(), Coverage())


def write(taxonomy: Taxonomy, format: str, out: TextIO, language: str | None) -> list[str]:
    """One concept a line. Under its further parents it stands again, without its details and children."""
    table = sheet.Sheet(taxonomy)
    by_id = {concept.id: concept for concept in table.concepts}
    columns = {"label": table.columns["label"]} | table.columns
    # The nesting tells the parents, and which is primary, but not the order of the others.
    columns["parent"] = lambda concept: join_list(concept.parents) if len(concept.parents) > 2 else ""

    def fields(concept: Concept, names: Sequence[str]) -> str:
        cells = {name: cell for name in names if (cell := columns[name](concept)) or name == "label"}
        listed = {name: split_list(cells[name]) for name in cells if name.startswith("synonyms")}
        return json.dumps(cells | listed, ensure_ascii=False)[:-1]

    tops = [*taxonomy.children(), *(concept.id for concept in table.retired)]
    stack, separator = [("", iter(tops))], "["
    while stack:
        parent, children = stack[-1]
        if (id := next(children, None)) is None:
            stack.pop()
            out.write("]}" if stack else "\n]\n" if tops else "[]\n")
        else:
            is_primary = taxonomy.parent(id) == parent
            names = list(columns) if is_primary else ["label", headers.OWN_ID]
            out.write(f"{separator}\n{'  ' * min(len(stack), _DEEPEST_INDENT)}{fields(by_id[id], names)}")
            if is_primary and (below := taxonomy.children(id)):
                stack.append((id, iter(below)))
                separator = ', "children": ['
                continue
            out.write("}")
        separator = ","
    return table.losses()
