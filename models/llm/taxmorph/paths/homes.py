"""Finds every old path its place among the new ones, including the inner paths that a reply omits."""

from collections.abc import Collection, Mapping

from taxotui.models.llm.taxmorph.paths.tree import Node
from taxotui.models.llm.taxmorph.paths.votes import Votes


class Homes:
    def __init__(self, old: Node, new: Node, keyed: Mapping[Node, Node], pinned: Collection[Node]) -> None:
        """`keyed` holds the places that the reply gives. `pinned` nodes keep their label and parent."""
        self.places = {old: new, **keyed}
        self.staying: set[Node] = set()
        """The nodes that do not change, although one above them may."""
        self.dissolved: set[Node] = set()
        """The inner nodes that found no path of their own, and are merged into their place."""
        self._votes, self._pinned = Votes(old, new, keyed), pinned
        self._holders = {place: node for node, place in keyed.items() if node.children}
        nodes = [node for node in old.below() if node not in keyed]
        self._follow_majorities(nodes)
        for node in nodes:
            if node not in self.places:
                self.places[node] = self._fall_back(node)

    def _follow_majorities(self, nodes: list[Node]) -> None:
        votes, claims = self._votes, []
        for node in nodes:
            if node in self._pinned or votes.left_out[node] * 2 >= votes.leaves(node):
                if node in votes.same_path:
                    self._holders[votes.same_path[node]] = node
            else:
                claims += [(node, place, overlap) for place, overlap in votes.majorities(node)]
        claims.sort(key=lambda c: (-c[2], c[0].label != c[1].label, abs(c[0].depth - c[1].depth)))
        lost_at: dict[Node, int] = {}
        for node, place, _ in claims:
            if node in self.places or place.depth <= lost_at.get(node, 0):
                continue
            holder = self._holders.setdefault(place, node)
            if holder is node:
                self.places[node] = place
            elif node not in holder.lineage():
                # Settling for a path further up would put the loser above the winner.
                lost_at[node] = place.depth

    def _fall_back(self, node: Node) -> Node:
        above, votes = self.places[node.parent], self._votes
        if node in self._pinned or votes.left_out[node]:
            self.staying.add(node)
            return above.child(node.label)
        own = above.children.get(node.label)
        if own and votes.held(node, own) and self._holders.setdefault(own, node) is node:
            return own
        self.dissolved.add(node)
        ancestor = votes.common_ancestor(node)
        return ancestor if ancestor.depth else above if above.depth else votes.favourite_root(node)
