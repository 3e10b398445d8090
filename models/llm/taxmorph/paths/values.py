"""Cuts a new path into labels, without cutting the labels that hold a separator themselves."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from taxotui.models.llm.taxmorph.paths.tree import SEPARATORS, Node
from taxotui.models.taxonomy.lookup import fold


class Values:
    def __init__(self, root: Node) -> None:
        self.root = root
        self.labels = {node.label for node in root.below()}
        self._cutters = {mark: _Cutter(root, self.labels, mark) for mark in SEPARATORS}

    def split(self, value: str, origin: Node, separator: str) -> list[str]:
        """`origin` is the old path, and `separator` the one that its key was written with."""
        labels = self._cutters[separator].cut(value, origin)
        other = next(mark for mark in SEPARATORS if mark != separator)
        if other not in value or (labels and labels[0] in self.labels):
            return labels
        otherwise = self._cutters[other].cut(value, origin)
        switched = len(labels) == 1 < origin.depth or (otherwise and otherwise[0] in self.root.children)
        return otherwise if switched else labels


class _Cutter:
    def __init__(self, root: Node, labels: set[str], separator: str) -> None:
        self.root, self.separator = root, separator
        compound = [label for label in labels if separator in label]
        self.compound = set(map(fold, compound))
        self.joints = {joint for label in compound for joint in _joints(label.split(separator))}
        self.most_pieces = max((label.count(separator) + 1 for label in compound), default=1)

    def cut(self, value: str, origin: Node) -> list[str]:
        pieces = value.split(self.separator)
        if self.joints and not self.joints.isdisjoint(_joints(pieces)):
            own = origin.labels()
            pieces = own if value.strip() == self.separator.join(own) else list(self._rejoin(pieces, own))
        return [label for piece in pieces if (label := piece.strip())]

    def _rejoin(self, pieces: list[str], own: list[str]) -> Iterator[str]:
        own_labels = list(map(fold, own))
        own_joints = {joint for label in own for joint in _joints(label.split(self.separator))}
        at: Node | None = self.root
        while pieces:
            length = self._known_label(pieces, own_labels, at)
            if length == 1:
                # `Fittings 3/4"` renamed to `Connectors 3/4"` is still one label.
                while length < len(pieces) and _joint(pieces[length - 1], pieces[length]) in own_joints:
                    length += 1
            label, pieces = self.separator.join(pieces[:length]), pieces[length:]
            at = at and at.children.get(label.strip())
            yield label

    def _known_label(self, pieces: list[str], own_labels: list[str], at: Node | None) -> int:
        """How many of the first pieces make up an existing label, unless they are known to be levels."""
        for length in range(min(len(pieces), self.most_pieces), 1, -1):
            label = fold(self.separator.join(pieces[:length]))
            if label in own_labels or (label in self.compound and not _two_levels(pieces, own_labels, at)):
                return length
        return 1


def _two_levels(pieces: list[str], own_labels: list[str], at: Node | None) -> bool:
    upper = at and at.children.get(pieces[0].strip())
    if upper and pieces[1].strip() in upper.children:
        return True
    return (fold(pieces[0]), fold(pieces[1])) in pairwise(own_labels)


def _joints(pieces: list[str]) -> Iterator[tuple[str, str]]:
    return map(_joint, pieces, pieces[1:])


@lru_cache(maxsize=4096)
def _joint(left: str, right: str) -> tuple[str, str]:
    """The words on either side of a separator."""
    return fold(left).rpartition(" ")[2], fold(right).partition(" ")[0]
