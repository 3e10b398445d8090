"""TPM and coherence: how well a hierarchy agrees with the embeddings of its concepts."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from taxotui.models.encoder.arrays import Floats, Ints, blocks, unit

Flags = NDArray[np.bool_]
Figures = dict[str, float | None]
"""By the names in FIGURES. None where one is undefined."""


class Figure(NamedTuple):
    title: str
    meaning: str


FIGURES = {
    "tpm": Figure("TPM", "The harmonic mean of the next two. It describes; it is not a score to maximise."),
    "top_down": Figure("top-down", "The share of parents that are nearest to their own children's centroid."),
    "bottom_up": Figure(
        "bottom-up", "The share of children nearest their own parent, and within no rival's boundary."
    ),
    "nearest_own": Figure("nearest own", "The share of children nearest their own parent, boundaries aside."),
    "cs": Figure("CS", "How similar siblings are to each other."),
    "pcs": Figure("PCS", "How similar a parent is to each of its children."),
    "pcs2": Figure("PCS2", "How similar a parent is to its children's centroid."),
}
_TIE = 1e-6
"""Equal texts give cosines that differ by rounding alone."""


@dataclass(frozen=True)
class Structure:
    """Every array has a row for each concept. What does not apply to a row is -1, NaN or false."""

    parents: Ints
    depths: Ints
    fan_out: Ints
    own: Floats
    """A child's similarity to its parent."""
    rival: Ints
    """The nearest other parent on the level above."""
    rival_similarity: Floats
    claimed: Flags
    """Whether a child is within the boundary of any other parent."""
    stray: Ints
    """A parent's least similar child, which sets its boundary."""
    swallowed: Ints
    """How many children of others are within a parent's boundary."""
    centred: Flags
    """Whether a parent's nearest centroid is its own children's."""
    cs: Floats
    pcs: Floats
    pcs2: Floats

    @property
    def nearest_own(self) -> Flags:
        return self.own > self.rival_similarity + _TIE

    def figures(self) -> Figures:
        return self.grouped(np.zeros(len(self.parents), np.int64)).get(0) or dict.fromkeys(FIGURES)

    def by_level(self) -> dict[int, Figures]:
        """By the depth of the parents."""
        return self.grouped(self.depths)

    def by_parent(self) -> dict[int, Figures]:
        return self.grouped(np.arange(len(self.parents)))

    def grouped(self, groups: Ints) -> dict[int, Figures]:
        """Pooled over the parents of each group, and over their children."""
        inner, children = np.flatnonzero(self.fan_out), np.flatnonzero(self.parents >= 0)
        present = np.unique(groups[inner])

        def mean(rows: Ints, owners: Ints, values: Floats | Flags) -> NDArray[np.float64]:
            known = ~np.isnan(values[rows])
            places = np.searchsorted(present, groups[owners[known]])
            with np.errstate(invalid="ignore"):
                return np.bincount(places, values[rows][known], len(present)) / np.bincount(
                    places, None, len(present)
                )

        down = mean(inner, inner, self.centred)
        up = mean(children, self.parents[children], self.nearest_own & ~self.claimed)
        columns = [
            2 * down * up / np.maximum(down + up, 1e-12), down, up,
            mean(children, self.parents[children], self.nearest_own),
            *(mean(inner, inner, values) for values in (self.cs, self.pcs, self.pcs2)),
        ]  # fmt: skip
        return {
            group: {name: None if value != value else value for name, value in zip(FIGURES, row, strict=True)}
            for group, row in zip(present.tolist(), np.transpose(columns).tolist(), strict=True)
        }

    def misplaced(self) -> Ints:
        """The children that are no nearer to their parent than to another, the clearest cases first."""
        rows = np.flatnonzero((self.parents >= 0) & ~self.nearest_own)
        return rows[np.argsort(self.own[rows] - self.rival_similarity[rows], kind="stable")]

    def overreaching(self) -> Ints:
        """The parents whose boundary takes in children of others, the widest first."""
        rows = np.flatnonzero(self.swallowed)
        return rows[np.argsort(-self.swallowed[rows], kind="stable")]


def analyse(parents: Ints, depths: Ints, vectors: Floats) -> Structure:
    """`parents` gives each row's primary parent or -1, and `vectors` have length 1."""
    size = len(parents)
    own, cs, pcs, pcs2 = np.full((4, size), np.nan, np.float32)
    rival, stray = np.full((2, size), -1)
    claimed, centred = np.zeros((2, size), np.bool_)
    found = Structure(
        parents, depths, np.bincount(parents[parents >= 0], minlength=size), own, rival,
        np.full(size, -np.inf, np.float32), claimed, stray, np.zeros(size, np.int64), centred, cs, pcs, pcs2,
    )  # fmt: skip
    children = np.flatnonzero(parents >= 0)
    children = children[np.lexsort((parents[children], depths[children]))]
    for level in np.split(children, np.flatnonzero(np.diff(depths[children])) + 1) if len(children) else ():
        _fill_level(found, level, vectors)
    return found


def _fill_level(found: Structure, children: Ints, vectors: Floats) -> None:
    """`children` are those of one level, sorted by parent."""
    rivals, starts, owner, counts = np.unique(
        found.parents[children], return_index=True, return_inverse=True, return_counts=True
    )
    above, below = vectors[rivals], vectors[children]
    sums = np.add.reduceat(below, starts)
    centroids = unit(sums)
    found.own[children] = own = np.einsum("ij,ij->i", below, above[owner])
    found.pcs[rivals] = np.add.reduceat(own, starts) / counts
    found.pcs2[rivals] = np.einsum("ij,ij->i", above, centroids)
    pairs = np.where(counts > 1, counts * (counts - 1), np.nan)
    found.cs[rivals] = (np.einsum("ij,ij->i", sums, sums) - counts) / pairs
    weakest = np.lexsort((own, owner))[starts]
    found.stray[rivals], boundaries = children[weakest], own[weakest] - _TIE
    for block in blocks(len(rivals), len(rivals)):
        others = _without_own(above[block] @ centroids.T, np.arange(len(rivals))[block])
        found.centred[rivals[block]] = found.pcs2[rivals[block]] > others.max(axis=1) + _TIE
    for block in blocks(len(children), len(rivals)) if len(rivals) > 1 else ():
        others, rows = _without_own(below[block] @ above.T, owner[block]), children[block]
        nearest, within = others.argmax(axis=1), others >= boundaries
        found.rival[rows], found.rival_similarity[rows] = (
            rivals[nearest],
            others[np.arange(len(rows)), nearest],
        )
        found.claimed[rows] = within.any(axis=1)
        found.swallowed[rivals] += np.count_nonzero(within, axis=0)


def _without_own(similarities: Floats, own: Ints) -> Floats:
    similarities[np.arange(len(own)), own] = -np.inf
    return similarities
