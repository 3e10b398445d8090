"""Which other changes a change depends on."""

from collections.abc import Iterator, Sequence

from taxotui.models.llm.taxmorph.wish import Wish
from taxotui.models.taxonomy.concept import ROOT
from taxotui.models.taxonomy.taxonomy import Taxonomy


class Needs:
    def __init__(self, taxonomy: Taxonomy, wishes: Sequence[Wish]) -> None:
        self.taxonomy = taxonomy
        # An invalid new parent counts, so that whatever goes under it is invalid too.
        self.placings = {
            wish.concept_id: wish
            for wish in wishes
            if wish.target_id is not None and (wish.cause is None or wish.kind == "added")
        }
        self.refused_moves = {w.concept_id: w for w in wishes if w.kind == "moved" and w.cause is not None}

    def of(self, wish: Wish) -> tuple[int, ...]:
        if wish.concept_id is None or wish.target_id is None:
            return ()
        needed = []
        if wish.target_id not in self.taxonomy and wish.target_id in self.placings:
            needed.append(self.placings[wish.target_id])
        if self.taxonomy.children(wish.concept_id):
            needed += self._way_out(wish.concept_id, wish.target_id)
        if wish.emptied:
            needed += self._departures(wish.concept_id, wish.match_score)
        return tuple(sorted({other.number for other in needed}))

    def _way_out(self, concept: str, target: str) -> Iterator[Wish]:
        """What takes the target out from under the concept, so that the concept can go to it."""
        stack, seen = [target], {ROOT, concept}
        while stack:
            id = stack.pop()
            if id in seen or (id in self.taxonomy and concept not in self.taxonomy.ancestors(id)):
                continue
            seen.add(id)
            parents = self.taxonomy.parents(id) if id in self.taxonomy else ()
            if placing := self.placings.get(id):
                yield placing
                parents = [placing.target_id or ROOT, *(parents[1:] if placing.kind == "moved" else ())]
            stack += parents

    def _departures(self, concept: str, match_score: float) -> Iterator[Wish]:
        """What empties a concept. A certain change never waits for a near miss."""
        for child in self.taxonomy.children(concept):
            departure = self.placings.get(child) or self.refused_moves.get(child)
            if not departure or self.taxonomy.parent(child) != concept:
                continue
            if match_score < 1 or departure.match_score == 1:
                yield departure
