"""The bulk of a taxonomy, held as Arrow columns: a million concept objects would stall the collector."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from taxotui.models.taxonomy.concept import ROOT, Concept, Property, Wording

_TEXT = pa.string()
_TEXTS = pa.list_(_TEXT)
_WORDING = pa.struct(
    {"language": _TEXT, "label": _TEXT, "definition": _TEXT, "scope_note": _TEXT, "synonyms": _TEXTS}
)
_PROPERTY = pa.struct({"name": _TEXT, "value": _TEXT, "datatype": _TEXT})
SCHEMA = pa.schema(
    {
        "id": _TEXT,
        "label": _TEXT,
        "parents": _TEXTS,
        "positions": pa.list_(pa.float64()),
        "key": _TEXT,
        "definition": _TEXT,
        "scope_note": _TEXT,
        "synonyms": _TEXTS,
        "translations": pa.list_(_WORDING),
        "related": _TEXTS,
        "properties": pa.list_(_PROPERTY),
        "deprecated": pa.bool_(),
        "replaced_by": _TEXTS,
        "split_from": _TEXT,
    }
)
_NESTED: dict[str, Callable[..., object]] = {"translations": Wording, "properties": Property}


def to_table(concepts: Sequence[Concept]) -> pa.Table:
    if not concepts:
        return SCHEMA.empty_table()
    columns = [pa.array([c[i] for c in concepts], field.type) for i, field in enumerate(SCHEMA)]
    return pa.table(columns, schema=SCHEMA)


def from_table(table: pa.Table) -> Iterator[Concept]:
    for batch in table.select(SCHEMA.names).to_batches(4096):
        yield from map(Concept._make, zip(*map(_values, SCHEMA.names, batch.columns), strict=True))


def _values(name: str, column: pa.Array) -> Sequence[Any]:
    if not pa.types.is_list(column.type):
        return list(column.to_pylist())
    # Most columns of most taxonomies are empty, and one flat list is far cheaper than many small ones.
    if not len(flat := column.flatten()):
        return [()] * len(column)
    if name in _NESTED:
        items = tuple(map(_NESTED[name], *map(_values, (field.name for field in flat.type), flat.flatten())))
    else:
        items = tuple(flat.to_pylist())
    offsets = column.offsets.to_numpy()
    return [items[start:end] for start, end in pairwise((offsets - offsets[0]).tolist())]


class Columns:
    """Read-only concepts with the indexes that walking a tree needs, each built on first use."""

    def __init__(self, table: pa.Table) -> None:
        self.table = table.select(SCHEMA.names).combine_chunks()

    @cached_property
    def ids(self) -> list[str]:
        return list(self.table["id"].to_pylist())

    @cached_property
    def labels(self) -> list[str]:
        return list(self.table["label"].to_pylist())

    @cached_property
    def rows(self) -> dict[str, int]:
        return dict(zip(self.ids, range(len(self.ids)), strict=True))

    @cached_property
    def id_by_key(self) -> dict[str, str]:
        pairs = zip(self.table["key"].to_pylist(), self.ids, strict=True)
        return {key: id for key, id in pairs if key is not None}

    @cached_property
    def deprecated(self) -> frozenset[str]:
        return frozenset(self.table["id"].filter(self.table["deprecated"]).to_pylist())

    @cached_property
    def outside(self) -> frozenset[str]:
        """The ids that have no place in the hierarchy."""
        unplaced = pc.equal(pc.list_value_length(self.table["positions"]), 0)
        return frozenset(self.table["id"].filter(unplaced).to_pylist())

    @cached_property
    def shared(self) -> frozenset[str]:
        """The ids that have several parents."""
        return frozenset(
            self.table["id"].filter(pc.greater(pc.list_value_length(self.table["parents"]), 1)).to_pylist()
        )

    @cached_property
    def edges(self) -> "_Edges":
        return _Edges(self.table, self.ids)

    def get(self, id: str) -> Concept | None:
        row = self.rows.get(id)
        return None if row is None else Concept.from_record(self.table.slice(row, 1).to_pylist()[0])

    def take(self, ids: Sequence[str]) -> Iterator[Concept]:
        return from_table(self.table.take(pa.array([self.rows[id] for id in ids], pa.int64())))

    def parents(self, id: str) -> Sequence[str]:
        edges, row = self.edges, self.rows[id]
        return edges.parents[edges.parents_from[row] : edges.parents_from[row + 1]]

    def children(self, parent: str) -> list[str]:
        return self.edges.children.get(parent) or []

    def siblings(self, parent: str) -> list[tuple[float, str]]:
        if not (children := self.children(parent)):
            return []
        start = self.edges.children_from[len(self.ids) if parent == ROOT else self.rows[parent]]
        return list(zip(self.edges.positions[start : start + len(children)].tolist(), children, strict=True))


class _Edges:
    """Both directions of the hierarchy. Flat lists are cut up by row, and the top level is the last row."""

    def __init__(self, table: pa.Table, ids: list[str]) -> None:
        count = table.num_rows
        parent_counts = pc.list_value_length(table["parents"]).to_numpy()
        place_counts = pc.list_value_length(table["positions"]).to_numpy()
        named = pc.index_in(pc.list_flatten(table["parents"]), table["id"].combine_chunks()).to_numpy()
        child_rows = np.repeat(np.arange(count), place_counts)
        parent_rows = np.full(len(child_rows), count)
        parent_rows[parent_counts[child_rows] > 0] = named
        positions = pc.list_flatten(table["positions"]).to_numpy()
        places = pa.table({"parent": parent_rows, "position": positions, "id": table["id"].take(child_rows)})
        order = pc.sort_indices(places, [(name, "ascending") for name in places.column_names]).to_numpy()

        # Indexing an object array shares the id strings instead of copying them.
        shared = np.array(ids, dtype=object)
        self.parents: list[str] = shared[named].tolist()
        self.parents_from = _starts(parent_counts)
        child_counts, listed = (
            np.bincount(parent_rows, minlength=count + 1),
            shared[child_rows[order]].tolist(),
        )
        starts = self.children_from = _starts(child_counts)
        self.children: dict[str, list[str]] = {
            ids[row] if row < count else ROOT: listed[starts[row] : starts[row + 1]]
            for row in np.flatnonzero(child_counts).tolist()
        }
        self.positions = positions[order]


def _starts(counts: "np.typing.NDArray[np.int64]") -> memoryview:
    return np.concatenate(([0], np.cumsum(counts, dtype=np.int64))).data
