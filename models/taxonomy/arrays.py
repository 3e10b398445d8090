"""The hierarchy as arrays with a row for each concept, for work on all of it at once."""

from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from taxotui.models.taxonomy.taxonomy import PATH_SEPARATOR, Taxonomy

Rows = NDArray[np.int64]
NO_ROW = -1


def primary_rows(table: pa.Table) -> Rows:
    """Each row's primary parent, or NO_ROW if that is not in the table."""
    lengths = pc.list_value_length(table["parents"]).to_numpy()
    named = pc.index_in(pc.list_flatten(table["parents"]), table["id"].combine_chunks())
    rows = np.full(table.num_rows, NO_ROW)
    rows[lengths > 0] = named.fill_null(NO_ROW).to_numpy()[(np.cumsum(lengths) - lengths)[lengths > 0]]
    return rows


def depths_of(parents: Rows) -> Rows:
    """A root has depth 1. Each round doubles the reach, so a deep tree takes few."""
    depths, above = np.ones(len(parents), np.int64), parents.copy()
    while len(rows := np.flatnonzero(above != NO_ROW)):
        depths[rows] += depths[above[rows]]
        above[rows] = above[above[rows]]
    return depths


class Tree:
    """The concepts that are in use, along their primary parents."""

    def __init__(self, taxonomy: Taxonomy, *, with_deprecated: bool = False) -> None:
        self.taxonomy, table = taxonomy, taxonomy.table()
        if with_deprecated:
            wanted = pc.greater(pc.list_value_length(table["positions"]), 0)
        else:
            wanted = pc.invert(table["deprecated"])
        self.table = table.filter(wanted).sort_by("id").combine_chunks()
        self.parents = primary_rows(self.table)
        self.depths = depths_of(self.parents)
        self.fan_out: Rows = np.bincount(self.parents[self.parents != NO_ROW], minlength=len(self.parents))

    @cached_property
    def ids(self) -> list[str]:
        return list(self.table["id"].to_pylist())

    def labels(self, language: str | None = None) -> list[str]:
        """In a language, else the best there is."""
        labels = self.table["label"].to_pylist()
        if translation := self.taxonomy.translation(language):
            for row, label in self.translated(translation, "label"):
                labels[row] = label
        return [label or self.taxonomy.label(id) for id, label in zip(self.ids, labels, strict=True)]

    def paths(self, language: str | None = None) -> list[str]:
        return self.joined(self.labels(language), PATH_SEPARATOR)

    def joined(self, names: list[str], separator: str) -> list[str]:
        """Each row's name after those of its ancestors."""
        paths, parents = list(names), self.parents.tolist()
        for row in np.argsort(self.depths).tolist():
            if parents[row] != NO_ROW:
                paths[row] = paths[parents[row]] + separator + paths[row]
        return paths

    def translated(self, language: str, field: str) -> list[tuple[int, str]]:
        """The rows that have this text in a translation, each with the text."""
        wordings = pc.list_flatten(self.table["translations"])
        texts = pc.struct_field(wordings, field)
        wanted = pc.and_(pc.equal(pc.struct_field(wordings, "language"), language), pc.not_equal(texts, ""))
        rows = pc.list_parent_indices(self.table["translations"]).filter(wanted)
        return list(zip(rows.to_pylist(), texts.filter(wanted).to_pylist(), strict=True))

    def ids_where(self, flags: "pa.ChunkedArray | NDArray[np.bool_]") -> list[str]:
        return list(self.table["id"].filter(flags).to_pylist())
