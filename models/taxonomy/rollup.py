"""Figures that add up from the leaves, remembered so that an edit recounts only its ancestors."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from taxotui.models.taxonomy.concept import ROOT
from taxotui.models.taxonomy.taxonomy import Taxonomy

Value = TypeVar("Value")


def roll_up(
    top: str,
    known: dict[str, Value],
    children: Callable[[str], Sequence[str]],
    combine: Callable[[Sequence[str]], Value],
) -> Value:
    """Fills `known` for `top`, children first and without recursion. Leaves get no entry."""
    stack = [(top, children(top), False)] if top not in known else []
    while stack:
        id, below, ready = stack.pop()
        if ready:
            known[id] = combine(below)
        elif id not in known:
            stack.append((id, below, True))
            stack += [
                (child, more, False) for child in below if child not in known and (more := children(child))
            ]
    return known[top]


def affected(old: Taxonomy, new: Taxonomy, changed: Iterable[str]) -> set[str]:
    """The concepts whose subtree may differ, and ROOT."""
    ids = set(changed)
    above = (side.ancestors(*filter(side.__contains__, ids)) for side in (old, new))
    return ids.union(*above, [ROOT])


class SubtreeSizes:
    """How many concepts lie under each. One that is there by two routes counts once."""

    def __init__(self, taxonomy: Taxonomy) -> None:
        self.taxonomy = taxonomy
        # Per concept: how many hang from it by sole parents alone, and the descendants that have several.
        self._known: dict[str, tuple[int, frozenset[str]]] = {}

    def __getitem__(self, id: str) -> int:
        if not self.taxonomy.children(id):
            return 0
        own, shared = roll_up(id, self._known, self.taxonomy.children, self._combine)
        return own + sum(1 + self._known.get(other, _NOTHING)[0] for other in shared)

    def updated(self, taxonomy: Taxonomy) -> "SubtreeSizes":
        sizes = SubtreeSizes(taxonomy)
        if taxonomy.base is self.taxonomy.base:
            sizes._known = dict(self._known)
            for id in affected(self.taxonomy, taxonomy, self.taxonomy.changed_ids(taxonomy)):
                sizes._known.pop(id, None)
        return sizes

    def _combine(self, children: Sequence[str]) -> tuple[int, frozenset[str]]:
        own, shared = 0, set[str]()
        for child in children:
            below, shared_below = self._known.get(child, _NOTHING)
            shared |= shared_below
            if len(self.taxonomy.parents(child)) > 1:
                shared.add(child)
            else:
                own += 1 + below
        return own, frozenset(shared) if shared else _NOTHING[1]


_NOTHING: tuple[int, frozenset[str]] = (0, frozenset())
