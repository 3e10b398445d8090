"""Bringing one subtree back from an older state."""

from dataclasses import dataclass

from taxotui.models.errors import EditError
from taxotui.models.taxonomy.concept import ROOT, Concept
from taxotui.models.taxonomy.editing import Edit, swap_parent
from taxotui.models.taxonomy.edits.retirement import Remove, relate
from taxotui.models.taxonomy.order import arrange, end_position, place_before
from taxotui.models.taxonomy.taxonomy import Scratch, Taxonomy
from taxotui.models.words import count


@dataclass(frozen=True)
class Restore(Edit):
    """The concept and all that was under it become as they were in `source`.

    What has come into the subtree since goes back to where it was, or is removed if it is new.
    """

    concept: str
    source: Taxonomy

    def apply(self, scratch: Scratch) -> str:
        source = self.source
        if not source.in_tree(self.concept):
            raise EditError("That concept was not in the hierarchy in that version.")
        members = source.many(sorted({self.concept} | source.descendants(self.concept)))
        kept = scratch.many(members)
        for concept in kept.values():
            for other in concept.related:
                relate(scratch, concept.id, other, linked=False)
        guests = sorted({child for id in members for child in scratch.children(id)} - members.keys())
        # With the members set aside, whatever is still reachable from a root is a safe parent.
        scratch.update({id: scratch[id].placed({}) for id in kept})
        self._send_away(scratch, guests, set(members))

        owners = scratch.ids_by_key()
        scratch.update({id: self._restored(scratch, old, members, owners) for id, old in members.items()})
        for id, old in members.items():
            arrange(scratch, id, source.children(id))
            for other in filter(scratch.in_tree, old.related):
                relate(scratch, id, other, linked=True)
        for parent in members[self.concept].places.keys() & scratch[self.concept].places.keys():
            was, now = source.children(parent), set(scratch.children(parent))
            following = next((id for id in was[was.index(self.concept) + 1 :] if id in now), None)
            place_before(scratch, parent, [self.concept], following)
        below = f" and {count(len(members) - 1, 'concept')} under it" if len(members) > 1 else ""
        return f"Restore “{members[self.concept].name}”{below}"

    def _send_away(self, scratch: Scratch, guests: list[str], members: set[str]) -> None:
        unsettled = members | set(guests) | scratch.descendants(*guests)
        while guests:
            id = guests.pop()
            concept = scratch[id]
            if not members.intersection(concept.parents):
                continue
            for parent in members.intersection(concept.parents):
                concept = swap_parent(concept, parent, {})
            if concept.parents:
                scratch.put(concept)
            elif self.source.in_tree(id):
                home = self._nearest_home(scratch, id, unsettled)
                scratch.put(concept.placed({home: end_position(scratch, home)}))
            else:
                guests += scratch.children(id)
                Remove(id, keep_children=True).apply(scratch)

    def _nearest_home(self, scratch: Scratch, id: str, unsettled: set[str]) -> str:
        above = reversed(self.source.lineage(id)[:-1])
        return next((step for step in above if scratch.in_tree(step) and step not in unsettled), ROOT)

    def _restored(
        self, scratch: Scratch, old: Concept, members: dict[str, Concept], owners: dict[str, str]
    ) -> Concept:
        places = {p: at for p, at in old.places.items() if p in members or p == ROOT or scratch.in_tree(p)}
        if not places:
            home = self._nearest_home(scratch, old.id, set())
            places = {home: end_position(scratch, home)}
        owner = owners.get(old.key or "", old.id)
        heirs = (
            h for h in old.replaced_by if h in members or (h in scratch and not scratch.is_deprecated(h))
        )
        return old.placed(places)._replace(
            key=old.key if owner in members else None,
            related=(),
            replaced_by=tuple(heirs),
            split_from=old.split_from if old.split_from in scratch or old.split_from in members else None,
        )
