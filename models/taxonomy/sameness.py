"""Which concepts of two whole tables say the same, without making an object of each."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from taxotui.models.taxonomy.columns import SCHEMA

_LINKS = ("id", "parents", "related", "replaced_by", "split_from")


def unmatched(incoming: pa.Table, known: pa.Table, ids: Mapping[str, str]) -> pa.Table:
    """The incoming rows that `known` lacks, or has otherwise, positions aside. `ids` translates theirs."""
    old, new = pa.array(list(ids), pa.string()), pa.array(list(ids.values()), pa.string())

    def translated(values: pa.Array) -> pa.Array:
        if pa.types.is_list(values.type):
            return pa.ListArray.from_arrays(values.offsets, translated(values.values))
        return (
            pc.coalesce(new.take(pc.index_in(values, old)), values)
            if values.null_count < len(values)
            else values
        )

    ours = {name: incoming[name].combine_chunks() for name in SCHEMA.names}
    ours |= {name: translated(ours[name]) for name in _LINKS}
    rows = pc.index_in(ours["id"], known["id"].combine_chunks())
    same = _flags(rows.is_valid())
    for name, values in ours.items():
        others = known[name].combine_chunks().take(rows)
        if name == "positions":
            values, others = pc.list_value_length(values), pc.list_value_length(others)
        same &= _equal(values, others)
    return incoming.filter(~same)


def _equal(one: pa.Array, other: pa.Array) -> NDArray[np.bool_]:
    if pa.types.is_struct(one.type):
        return np.asarray(np.all(list(map(_equal, one.flatten(), other.flatten())), axis=0))
    if not pa.types.is_list(one.type):
        return _flags(pc.equal(one, other)) | _flags(pc.and_(one.is_null(), other.is_null()))
    same = _equal(pc.list_value_length(one), pc.list_value_length(other))
    rows, one, other = np.flatnonzero(same), one.filter(same), other.filter(same)
    owners = pc.list_parent_indices(one).to_numpy()
    same[rows[owners[~_equal(one.flatten(), other.flatten())]]] = False
    return same


def _flags(values: pa.Array) -> NDArray[np.bool_]:
    return np.array(values.fill_null(False), np.bool_)
