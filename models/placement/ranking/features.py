"""What speaks for each candidate parent: its likeness to the term, its family's, and its place."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from taxotui.models.encoder.arrays import Floats, Ints
from taxotui.models.placement.ranking.hierarchy import NO_ROW, Flags
from taxotui.models.placement.ranking.index import CHANNELS, COSINES, Index
from taxotui.models.placement.ranking.meaning import Query
from taxotui.models.placement.ranking.pool import best, pool

_NEIGHBOURS, _RIDGE = 48, 0.6
_SHARED = [CHANNELS.index(name) for name in ("same_head", "same_genus")]
_LABEL, _TEXT, _WORDS = (CHANNELS.index(name) for name in ("label_label", "text_text", "text_words"))


class Evidence(NamedTuple):
    rows: Ints
    features: Floats
    """Candidates by features."""


def evidence(index: Index, queries: Sequence[Query], hidden: Sequence[int | None]) -> Iterator[Evidence]:
    """For each query, as if its hidden row and all below it were not in the taxonomy."""
    for query, row, scores in zip(queries, hidden, index.scores(queries), strict=True):
        present = index.hierarchy.usable.copy()
        if row is not None:
            present[index.hierarchy.subtree(row)] = False
        scores[:, np.flatnonzero(~present)] = 0
        rows = pool(scores, index.hierarchy, present)
        if not len(rows):
            yield Evidence(rows, np.zeros((0, 0), np.float32))
            continue
        family = _Family(index, rows, present, row)
        parts = (family.likeness(scores), family.votes(scores, query), family.shape(), family.setting(query))
        yield Evidence(rows, np.concatenate([part for group in parts for part in group], dtype=np.float32).T)


class _Family:
    """The candidates with their parents and children. Each feature comes as rows of one value a candidate."""

    def __init__(self, index: Index, rows: Ints, present: Flags, hidden: int | None) -> None:
        self.index, self.hierarchy, self.rows = index, index.hierarchy, rows
        self.present, self.hidden = present, hidden
        places, children = self.hierarchy.children(rows)
        self.children = children[present[children]]
        self.counts = np.bincount(places[present[children]], minlength=len(rows))
        self.inner = self.counts > 0
        self.starts = (np.cumsum(self.counts) - self.counts)[self.inner]
        self.parents = self.hierarchy.parent[rows]

    def over_children(self, combine: np.ufunc, values: Floats) -> Floats:
        """`values` has a column for each of `children`. A leaf gets 0."""
        combined = np.zeros((len(values), len(self.rows)), np.float32)
        if len(self.children):
            combined[:, self.inner] = combine.reduceat(values, self.starts, axis=1)
        return combined

    def likeness(self, scores: Floats) -> Iterator[Floats]:
        own, below = scores[:, self.rows], scores[:, self.children]
        nearest, total = self.over_children(np.maximum, below), self.over_children(np.add, below)
        for values in (own, nearest):
            yield values
            yield values - values.max(axis=1, keepdims=True)
        yield np.divide(total, np.maximum(self.counts, 1), dtype=np.float32)
        yield scores[:, self.parents] * (self.parents != NO_ROW)
        yield np.log1p(total[_SHARED])
        yield total[_SHARED] / (1 + scores[_SHARED].sum(axis=1, keepdims=True))
        for values in (own[: len(COSINES)], nearest[: len(COSINES)]):
            yield 1 / np.sqrt(1 + (values[:, None, :] > values[:, :, None]).sum(axis=2))

    def votes(self, scores: Floats, query: Query) -> Iterator[Floats]:
        """The term's neighbours are probably its siblings or cousins, and vote for their ancestors."""
        voters = best(scores[_LABEL] + scores[_TEXT] + scores[_WORDS], _NEIGHBOURS)
        weights = np.zeros((6, len(voters) + 1), np.float32)
        for kind, (channel, vectors) in enumerate(
            zip((_LABEL, _TEXT), self.index.vectors(voters), strict=True)
        ):
            cosines = scores[channel, voters]
            for offset, sharpness in enumerate((8, 24)):
                shares = np.exp(sharpness * cosines)
                weights[3 * kind + offset, :-1] = shares / shares.sum()
            # Regression shares one vote between neighbours that say the same.
            gram = vectors @ vectors.T + _RIDGE * np.eye(len(voters))
            weights[3 * kind + 2, :-1] = np.linalg.solve(gram, cosines)
        places = np.full(len(self.present), len(voters))
        places[voters] = np.arange(len(voters))
        direct = self.over_children(np.add, weights[:, places[self.children]])
        under = np.zeros((len(voters) + 1, len(self.rows)), np.float32)
        ancestors = voters
        while (ancestors != NO_ROW).any():
            under[:-1] += ancestors[:, None] == self.rows
            ancestors = np.where(ancestors == NO_ROW, NO_ROW, self.hierarchy.parent[ancestors])
        beside = weights[:, :-1] @ (self.hierarchy.parent[voters][:, None] == self.parents)
        for values in (weights[:, places[self.rows]], direct, weights @ under, beside):
            yield np.sign(values) * np.sqrt(np.abs(values))

    def shape(self) -> Iterator[Floats]:
        hierarchy, depth = self.hierarchy, self.hierarchy.depth[self.rows]
        counts = hierarchy.child_counts.copy()
        leaves, concepts = hierarchy.leaves_by_depth.copy(), hierarchy.concepts_by_depth.copy()
        if self.hidden is not None and hierarchy.usable[self.hidden]:
            # Any trace of the hidden concept would give its parent away.
            counts[hierarchy.parents(np.array([self.hidden]))] -= 1
            leaves[hierarchy.depth[self.hidden]] -= counts[self.hidden] == 0
            concepts[hierarchy.depth[self.hidden]] -= 1
        below = counts[self.children]
        leafy, grandchildren = self.over_children(np.add, np.stack((below == 0, below), dtype=np.float32))
        siblings = np.where(self.parents == NO_ROW, concepts[0], counts[self.parents])
        yield np.log1p(np.stack((self.counts, leafy, grandchildren, siblings, depth)))
        yield np.stack((~self.inner, self.parents == NO_ROW, leafy / np.maximum(self.counts, 1)))
        yield np.stack((leaves[depth + 1] / max(leaves.sum(), 1), np.sqrt(leafy / max(leaves.sum(), 1))))
        yield np.log((1 + leaves[depth + 1]) / (1 + concepts[depth]))[None]

    def setting(self, query: Query) -> Iterator[Floats]:
        entries = [self.index.entries[row] for row in self.rows.tolist()]
        lengths = np.log1p([entry.label.count(" ") for entry in entries])
        yield np.stack((lengths, [bool(entry.definition) for entry in entries]))
        label, text, genus = query.vectors
        size = np.count_nonzero(self.present)
        whole = (
            bool(query.entry.definition),
            label @ text,
            label @ genus,
            np.log1p(query.entry.label.count(" ")),
            np.log(min(int(size), 5000)),
            self.inner.mean(),
        )
        yield np.repeat(np.array(whole, np.float32)[:, None], len(self.rows), axis=1)
