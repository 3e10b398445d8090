"""Finds the paths that a map's keys name: as whole strings, since a label may hold a separator."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from taxotui.models.llm.taxmorph.paths.tree import SEPARATORS, Node, spell_paths
from taxotui.models.llm.taxmorph.wish import BEST_GUESS, NEAR_ENOUGH
from taxotui.models.taxonomy.lookup import fold

_ANY_SEPARATOR = re.compile(r" ?[/>›] ?")
_SLIP = 2
"""So few wrong characters are a typo wherever they are."""
_SAME_LEAF = 0.6


class Keys:
    def __init__(self, root: Node, keys: Sequence[str]) -> None:
        self.root = root
        self.separators = sorted(SEPARATORS, key=lambda mark: -sum(mark in key for key in keys))
        """The one that the reply mostly uses comes first."""
        self._index = cache(self._build_index)

    def exact(self, key: str) -> tuple[list[Node], str]:
        """Several nodes if labels that hold the separator make the key ambiguous."""
        for separator in self.separators:
            if nodes := self._index(separator).get(key.strip()):
                return nodes, separator
        return [], next((mark for mark in self.separators if mark in key), self.separators[0])

    def _build_index(self, separator: str) -> dict[str, list[Node]]:
        index = defaultdict(list)
        for node, path in spell_paths(self.root, separator).items():
            index[path].append(node)
        return index


class NearMisses:
    def __init__(self, candidates: Iterable[Node]) -> None:
        self.nodes = {loosely("/".join(node.labels())): node for node in candidates}
        self.paths = list(self.nodes)

    def closest(self, key: str) -> tuple[Node, float] | None:
        key = loosely(key)
        if key in self.nodes:
            return self.nodes[key], BEST_GUESS
        # The cut-off is rounded inside rapidfuzz, which would lose a score of exactly the threshold.
        found = process.extractOne(
            key, self.paths, scorer=Levenshtein.normalized_similarity, score_cutoff=NEAR_ENOUGH - 1e-6
        )
        if found is None or not _same_leaf(key, found[0]):
            return None
        return self.nodes[found[0]], min(found[1], BEST_GUESS)


def loosely(path: str) -> str:
    """Without regard to case, spacing and the choice of separator."""
    return _ANY_SEPARATOR.sub("/", fold(path)).strip("/")


def _same_leaf(key: str, path: str) -> bool:
    """A long shared beginning would make any invented leaf look like its sibling."""
    if Levenshtein.distance(key, path) <= _SLIP:
        return True
    return Levenshtein.normalized_similarity(key.rpartition("/")[2], path.rpartition("/")[2]) >= _SAME_LEAF
