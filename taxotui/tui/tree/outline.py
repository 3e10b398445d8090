"""Which rows a folded tree shows. Rows are counted, never listed, so any size costs the same."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate

from taxotui.models.taxonomy.concept import ROOT
from taxotui.models.taxonomy.rollup import affected, roll_up
from taxotui.models.taxonomy.taxonomy import Taxonomy

Trail = tuple[str, ...]
"""The ids that lead to a row. A concept with several parents has a trail through each."""


class Outline:
    def __init__(self, taxonomy: Taxonomy, expanded: Iterable[str] = (), top: str = ROOT) -> None:
        self.taxonomy = taxonomy
        self.expanded = set(expanded)
        """By id, so folds survive any edit."""
        self.top = top if taxonomy.in_tree(top) else ROOT
        self._starts: dict[str, list[int]] = {}
        """Per expanded concept, the row at which each child starts, then the total."""

    def __len__(self) -> int:
        return self._starts_of(self.top)[-1]

    def copy(self) -> "Outline":
        other = Outline(self.taxonomy, self.expanded, self.top)
        other._starts = dict(self._starts)
        return other

    def change_to(self, taxonomy: Taxonomy) -> None:
        if taxonomy.base is self.taxonomy.base:
            self._forget(affected(self.taxonomy, taxonomy, self.taxonomy.changed_ids(taxonomy)))
        else:
            self._starts.clear()
        self.taxonomy = taxonomy
        self.zoom(self.top)
        self._starts_of(self.top)

    def zoom(self, top: str) -> None:
        self.top = top if self.taxonomy.in_tree(top) else ROOT

    def fold(self, ids: Iterable[str], *, expanded: bool) -> None:
        changing = {id for id in ids if (id in self.expanded) != expanded and id in self.taxonomy}
        self.expanded ^= changing
        if changing:
            self._forget(changing | self.taxonomy.ancestors(*changing) | {ROOT})

    def trail_at(self, index: int) -> Trail:
        trail, parent = [], self.top
        while index >= 0:
            starts = self._starts_of(parent)
            child = bisect_right(starts, index) - 1
            parent = self.taxonomy.children(parent)[child]
            trail.append(parent)
            index -= starts[child] + 1
        return tuple(trail)

    def index_of(self, trail: Trail) -> int:
        """Of the row, or of the deepest one on the way to it that is not folded away."""
        index, parent = -1, self.top
        for id in trail:
            index += self._starts_of(parent)[self.taxonomy.children(parent).index(id)] + 1
            if id not in self.expanded:
                break
            parent = id
        return max(index, 0)

    def trail_to(self, id: str, like: Trail = ()) -> Trail | None:
        """Through the parents in `like` where it can. None if the concept is not under the top."""
        taxonomy, trail = self.taxonomy, []
        if not taxonomy.in_tree(id) or id == self.top:
            return None
        while id != self.top:
            trail.append(id)
            parents = [
                p for p in taxonomy.parents(id) or [ROOT] if self._leads_to_top(p, len(taxonomy.parents(id)))
            ]
            if not parents:
                return None
            id = next((parent for parent in parents if parent in like or parent == self.top), parents[0])
        return tuple(reversed(trail))

    def _leads_to_top(self, parent: str, alternatives: int) -> bool:
        if self.top in (ROOT, parent):
            return True
        return parent != ROOT and (alternatives == 1 or self.top in self.taxonomy.ancestors(parent))

    def levels(self) -> list[list[str]]:
        """The concepts in view that have children, level by level; each at its first level."""
        levels: list[list[str]] = []
        seen, parents = set(), [self.top]
        children = self.taxonomy.children
        while level := [c for p in parents for c in children(p) if children(c) and c not in seen]:
            levels.append(list(dict.fromkeys(level)))
            seen.update(level)
            parents = [id for id in levels[-1] if id in self.expanded]
        return levels

    def expand_to(self, depth: int) -> None:
        """Shows exactly this many levels."""
        children, parents = self.taxonomy.children, {self.top}
        expanded: set[str] = set()
        while (depth := depth - 1) > 0 and parents:
            parents = {
                child for parent in parents for child in children(parent) if children(child)
            } - expanded
            expanded |= parents
        outside = self.expanded - self.taxonomy.descendants(self.top) if self.top != ROOT else set()
        self.expanded = expanded | outside
        self._starts.clear()

    def _forget(self, ids: Iterable[str]) -> None:
        for id in ids:
            self._starts.pop(id, None)

    def _starts_of(self, parent: str) -> list[int]:
        if (starts := self._starts.get(parent)) is not None:
            return starts

        def shown(id: str) -> Sequence[str]:
            return self.taxonomy.children(id) if id == parent or id in self.expanded else ()

        def combine(children: Sequence[str]) -> list[int]:
            known, expanded = self._starts, self.expanded
            heights = [1 + known[id][-1] if id in expanded and id in known else 1 for id in children]
            return list(accumulate(heights, initial=0))

        return roll_up(parent, self._starts, shown, combine)
