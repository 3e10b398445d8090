"""The edges of a taxonomy as arrays of row numbers."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from taxotui.models.encoder.arrays import Ints, flatten

Flags = NDArray[np.bool_]
NO_ROW = -1
NO_ROWS: Ints = np.zeros(0, np.int64)


class Hierarchy:
    def __init__(self, below: Ints, above: Ints, usable: Flags) -> None:
        """Edges run from `below` to `above`, each concept's primary parent first."""
        self._below, self._above = below, above
        self.usable = usable
        """Whether each row may be suggested: it is in the hierarchy, and not deprecated."""
        size = len(usable)
        self._parents, self._children = _Lists(below, above, size), _Lists(above, below, size)
        self.parent = np.full(size, NO_ROW)
        placed, first = np.unique(below, return_index=True)
        self.parent[placed] = above[first]
        self.child_counts = np.bincount(above[usable[below]], minlength=size)
        self.depth = np.zeros(size, np.int64)
        rows, ancestors = placed, self.parent[placed]
        while len(rows):
            self.depth[rows] += 1
            ancestors = self.parent[ancestors]
            rows, ancestors = rows[ancestors != NO_ROW], ancestors[ancestors != NO_ROW]
        levels = int(self.depth.max(initial=0)) + 2
        self.concepts_by_depth = np.bincount(self.depth[usable], minlength=levels)
        self.leaves_by_depth = np.bincount(self.depth[usable & (self.child_counts == 0)], minlength=levels)
        self.by_size: Ints = np.argsort(-self.child_counts, kind="stable")

    @staticmethod
    def empty() -> "Hierarchy":
        return Hierarchy(NO_ROWS, NO_ROWS, np.zeros(0, np.bool_))

    def changed(self, parents: Mapping[int, Sequence[int]], usable: Sequence[bool], size: int) -> "Hierarchy":
        """With new parents for some rows, and whether each of those is usable."""
        rows = np.fromiter(parents, np.int64)
        flags = np.zeros(size, np.bool_)
        flags[: len(self.usable)] = self.usable
        flags[rows] = usable
        kept = ~np.isin(self._below, rows)
        owners, above = flatten(list(parents.values()))
        below = np.concatenate((self._below[kept], rows[owners]))
        return Hierarchy(below, np.concatenate((self._above[kept], above)), flags)

    def parents(self, rows: Ints) -> Ints:
        return self._parents.gather(rows)[1]

    def children(self, rows: Ints) -> tuple[Ints, Ints]:
        """For every child, its parent's place in `rows`; and the children."""
        return self._children.gather(rows)

    def subtree(self, row: int) -> Ints:
        found = frontier = np.array([row])
        while len(frontier := np.setdiff1d(self.children(frontier)[1], found)):
            found = np.concatenate((found, frontier))
        return found


class _Lists:
    def __init__(self, owners: Ints, values: Ints, size: int) -> None:
        self._values = values[np.argsort(owners, kind="stable")]
        self._counts = np.bincount(owners, minlength=size)
        self._starts = np.cumsum(self._counts) - self._counts

    def gather(self, rows: Ints) -> tuple[Ints, Ints]:
        counts = self._counts[rows]
        places = np.repeat(np.arange(len(rows)), counts)
        shifts = self._starts[rows] - (np.cumsum(counts) - counts)
        return places, self._values[np.arange(len(places)) + shifts[places]]
