"""The edits that take one tree of paths to another."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from taxotui.models.llm.taxmorph.paths.homes import Homes
from taxotui.models.llm.taxmorph.paths.tree import Node
from taxotui.models.llm.taxmorph.rules import Rules
from taxotui.models.llm.taxmorph.wish import Wish
from taxotui.models.taxonomy import edits
from taxotui.models.taxonomy.concept import new_id


class Destination(NamedTuple):
    """What one entry of the map says of one old path."""

    key: str
    value: str
    labels: list[str]
    match_score: float = 1.0


class Changes:
    def __init__(
        self, rules: Rules, old: Node, destinations: Mapping[Node, Destination], pinned: Collection[Node]
    ) -> None:
        self.rules, self.destinations = rules, destinations
        self.new = Node()
        """Once `wishes` has run, each of its nodes has the ids that end up there."""
        keyed = {}
        self._doubts: dict[Node, Destination] = {}
        for node, destination in destinations.items():
            place = self.new
            for label in destination.labels:
                place = place.child(label)
            keyed[node] = place
            if destination.match_score < 1:
                for above in (*node.lineage(), *place.lineage()):
                    worst = self._doubts.get(above, destination)
                    self._doubts[above] = min(worst, destination, key=lambda d: d.match_score)
        self.homes = Homes(old, self.new, keyed, pinned)
        self._residents = defaultdict(list)
        for node in old.below():
            self._residents[self.homes.places[node]].append(node)
        self._kept, self._generated = {old}, set[Node]()

    def wishes(self) -> Iterator[Wish]:
        """From the top down, so that every parent has its id before its children ask for it."""
        taxonomy, language = self.rules.taxonomy, self.rules.outline.language
        for place in self.new.below():
            residents, parent = self._residents[place], place.parent.ids[0]
            keepers = [node for node in residents if node in self.homes.staying] or self._heir(place)
            self._kept.update(keepers)
            place.ids = [id for node in keepers for id in node.ids] or [new_id()]
            if not keepers:
                self._generated.add(place)
                addition = edits.Add(place.label, parent, language=language, id=place.ids[0])
                yield self._wish(addition, place, "The reply's new paths lead through it.")
            for node in residents:
                for id in node.ids:
                    if node not in self._kept:
                        wish = self._wish(edits.Merge(id, place.ids[0]), node, "Its leaves went elsewhere.")
                        wish.emptied = True
                        yield wish
                        continue
                    if node.label != place.label:
                        yield self._wish(edits.Rename(id, place.label, language), node)
                    if node not in self.homes.staying and not self._is_carried(node, place):
                        yield self._wish(edits.Move(id, parent, leaving=taxonomy.parent(id)), node)

    def _heir(self, place: Node) -> list[Node]:
        """The node whose id lives on at a place, if any. A leaf becomes a parent only by its own name."""
        candidates = [
            node
            for node in self._residents[place]
            if node not in self.homes.dissolved
            and (node.children or not place.children or node.label == place.label)
        ]
        if len(candidates) > 1:
            candidates.sort(
                key=lambda node: (
                    not node.children,
                    -Levenshtein.normalized_similarity(node.label.casefold(), place.label.casefold()),
                    node.label != place.label,
                    self.homes.places[node.parent] is not place.parent,
                )
            )
        return candidates[:1]

    def _is_carried(self, node: Node, place: Node) -> bool:
        """Whether it gets to its place with its parent, or by its parent's merge, without a move."""
        parent = node.parent
        if self.homes.places[parent] is not place.parent:
            return False
        if parent in self._kept:
            return True
        return place.parent not in self._generated and all(map(self.rules.may_merge, parent.ids))

    def _wish(self, edit: edits.Edit, node: Node, reason: str = "It follows its leaves.") -> Wish:
        if own := self.destinations.get(node):
            reason = f"The reply maps “{own.key}” to “{own.value}”."
        doubt = own or self._doubts.get(node)
        if doubt is None or doubt.match_score == 1:
            return Wish.of(edit, reason)
        return Wish.of(edit, f"{reason} “{doubt.key}” is no path, but close to one.", doubt.match_score)
