"""Where the leaves of each old path have gone."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping

from taxotui.models.llm.taxmorph.paths.tree import Node


class Votes:
    """New paths are numbered depth first, so the leaves under one are a range of a sorted list."""

    def __init__(self, old: Node, new: Node, keyed: Mapping[Node, Node]) -> None:
        self._places = [new, *new.below()]
        self._first = {place: number for number, place in enumerate(self._places)}
        self._end = {place: number + 1 for place, number in self._first.items()}
        for place in reversed(self._places):
            self._end[place.parent] = max(self._end[place.parent], self._end[place])
        nodes = [old, *old.below()]
        self._votes: dict[Node, list[int]] = {}
        self.left_out: dict[Node, int] = {}
        """How many of a node's leaves the reply is silent about."""
        for node in reversed(nodes):
            children = node.children.values()
            votes = [vote for child in children for vote in self._votes[child]]
            left_out = sum(self.left_out[child] for child in children) if children else 1
            if node in keyed:
                votes, left_out = votes + [self._first[keyed[node]]] * left_out, 0
            self._votes[node], self.left_out[node] = sorted(votes), left_out
        self.same_path = {old: new}
        """The new path that is spelt like an old one, where there is one."""
        for node in nodes[1:]:
            if (above := self.same_path.get(node.parent)) and node.label in above.children:
                self.same_path[node] = above.children[node.label]
        self._sizes = {place: self.held(old, place) for place in self._places}
        for node, place in self.same_path.items():
            self._sizes[place] += self.left_out[node]

    def leaves(self, node: Node) -> int:
        return len(self._votes[node]) + self.left_out[node]

    def held(self, node: Node, place: Node) -> int:
        """How many of the node's leaves the reply puts at or under the place."""
        if place not in self._first:
            return 0
        votes = self._votes[node]
        return bisect_left(votes, self._end[place]) - bisect_left(votes, self._first[place])

    def majorities(self, node: Node) -> Iterator[tuple[Node, float]]:
        """The new inner paths that hold a strict majority of its leaves, with their Jaccard overlap."""
        votes, leaves = self._votes[node], self.leaves(node)
        # A range with most of the votes has the middle one.
        for place in self._places[votes[len(votes) // 2]].lineage() if votes else ():
            shared = self.held(node, place)
            if shared * 2 <= leaves:
                return
            if place.children:
                shared += self.left_out[node] if self.same_path.get(node) is place else 0
                yield place, shared / (leaves + self._sizes[place] - shared)

    def common_ancestor(self, node: Node) -> Node:
        """The lowest inner one: what was labelled with a parent need not belong to its only leaf."""
        votes = self._votes[node]
        place = self._places[votes[0]]
        while self._end[place] <= votes[-1] or not place.children:
            place = place.parent
        return place

    def favourite_root(self, node: Node) -> Node:
        return Counter(self._places[vote].lineage()[0] for vote in self._votes[node]).most_common(1)[0][0]
