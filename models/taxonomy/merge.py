"""Three-way merge by concept and field. Branch merges, reverts and re-imports all go through it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from taxotui.models.taxonomy.concept import Concept
from taxotui.models.taxonomy.fields import differing_fields
from taxotui.models.taxonomy.integrity import find_cycle
from taxotui.models.taxonomy.order import arrange, out_of_order
from taxotui.models.taxonomy.taxonomy import Scratch, Taxonomy

Side = Literal["ours", "theirs"]
_SETS = ("synonyms", "related")


def as_side(text: str | None) -> Side | None:
    return "ours" if text == "ours" else "theirs" if text == "theirs" else None


class Conflict(NamedTuple):
    id: str
    """Stable, so that a choice can be stored and given to a later `merge`."""
    kind: str
    """A field's name, or `placement`, `removal`, `orphan` or `cycle`."""
    concept_id: str | None
    label: str
    base: str | None
    ours: str | None
    theirs: str | None
    choice: Side | None


class MergeResult(NamedTuple):
    taxonomy: Taxonomy
    """Always sound. Where a conflict has no choice yet, it follows ours."""
    conflicts: list[Conflict]

    @property
    def unsettled(self) -> list[Conflict]:
        return [conflict for conflict in self.conflicts if conflict.choice is None]


def merge(
    base: Taxonomy,
    ours: Taxonomy,
    theirs: Taxonomy,
    choices: Mapping[str, Side] | None = None,
    prefer: Side | None = None,
) -> MergeResult:
    """`choices` settles conflicts by id, and `prefer` the others. A choice may reveal more conflicts."""
    return _Merger(base, ours, theirs, choices or {}, prefer).run()


def _standing(concept: Concept | None) -> tuple[Any, ...] | None:
    return concept and (concept.in_tree, concept.parents, concept.deprecated, concept.replaced_by)


def _standing_of(source: Concept, concept: Concept) -> Concept:
    return concept.placed(source.places)._replace(
        deprecated=source.deprecated, replaced_by=source.replaced_by
    )


def _merge_sets(base: Sequence[str], ours: Sequence[str], theirs: Sequence[str]) -> tuple[str, ...]:
    kept = [item for item in ours if item in theirs or item not in base]
    return (*kept, *(item for item in theirs if item not in base and item not in ours))


def _whereabouts(taxonomy: Taxonomy, id: str) -> str:
    concept = taxonomy.get(id)
    if concept is None:
        return "absent"
    heirs = ", ".join(f"“{taxonomy.label(heir)}”" for heir in concept.replaced_by)
    if not concept.in_tree:
        return f"merged into {heirs}" if heirs else "removed"
    parents = " and ".join(taxonomy.path(parent) for parent in concept.parents)
    status = f", deprecated{heirs and ' for ' + heirs}" if concept.deprecated else ""
    return (f"under {parents}" if parents else "at the top level") + status


class _Merger:
    def __init__(
        self,
        base: Taxonomy,
        ours: Taxonomy,
        theirs: Taxonomy,
        choices: Mapping[str, Side],
        prefer: Side | None,
    ) -> None:
        self.base, self.ours, self.theirs = base, ours, theirs
        self.choices, self.prefer = choices, prefer
        self.result = Scratch(ours)
        self.conflicts: dict[str, Conflict] = {}
        self.touched = base.changed_ids(theirs)
        self.pinned: dict[str, Side] = {}
        """The side whose placement a structural conflict has forced on a concept."""

    def run(self) -> MergeResult:
        ids = sorted(self.touched)
        base, ours, theirs = (side.many(ids) for side in (self.base, self.ours, self.theirs))
        self.result.update({id: self.concept(id, base.get(id), ours.get(id), theirs.get(id)) for id in ids})
        self.attributes()
        while self.repair_tree():
            pass
        self.repair_keys()
        self.repair_links()
        self.order()
        return MergeResult(self.result.finish(), list(self.conflicts.values()))

    def choose(self, id: str, kind: str, concept_id: str | None, *texts: str | None) -> Side:
        sides = (self.ours, self.theirs, self.base)
        label = next((side.label(concept_id) for side in sides if concept_id and concept_id in side), "")
        choice = self.choices.get(id, self.prefer)
        base, ours, theirs = texts
        self.conflicts[id] = Conflict(id, kind, concept_id, label, base, ours, theirs, choice)
        return choice or "ours"

    def concept(
        self, id: str, base: Concept | None, ours: Concept | None, theirs: Concept | None
    ) -> Concept | None:
        if ours == base:
            return theirs
        if ours and theirs:
            standing = self.standing(id, base, ours, theirs)
            content = self.content(
                base or Concept(id), ours, theirs, quietly=not (ours.in_tree and theirs.in_tree)
            )
            return _standing_of(standing, content) if standing else content
        return self.standing(id, base, ours, theirs)

    def standing(
        self, id: str, base: Concept | None, ours: Concept | None, theirs: Concept | None
    ) -> Concept | None:
        """Whose placement the concept gets. Retiring what the other side edited is a conflict."""
        was, mine, yours = map(_standing, (base, ours, theirs))
        living = [concept for concept in (ours, theirs) if concept and concept.in_tree]
        if mine == yours or not (living or (ours and theirs)):
            return ours if mine == yours or yours == was else theirs
        edited = (
            [f for f in differing_fields(base, living[0]) if f.name != "related"] if base and living else []
        )
        lost_edit = len(living) == 1 and base is not None and base.in_tree and edited
        if was in (mine, yours) and not lost_edit:
            return theirs if mine == was else ours
        if len(living) == 2 and base and (both := self.combine_standings(base, *living)):
            return both
        texts = [_whereabouts(side, id) for side in (self.base, self.ours, self.theirs)]
        if lost_edit:
            texts[1 if living[0] is ours else 2] += f", with a new {', '.join(map(str, edited))}"
        kind = "placement" if len(living) == 2 else "removal"
        self.pinned[id] = self.choose(f"{id}:standing", kind, id, *texts)
        return ours if self.pinned[id] == "ours" else theirs

    @staticmethod
    def combine_standings(base: Concept, ours: Concept, theirs: Concept) -> Concept | None:
        """A move and a deprecation go together, and so do changes to different secondary parents."""
        was, mine, yours = ((c.deprecated, c.replaced_by) for c in (base, ours, theirs))
        primaries = [concept.parents[:1] for concept in (base, ours, theirs)]
        if not base.in_tree or len({was, mine, yours}) == 3 or len(set(primaries)) == 3:
            return None
        leader, other = (theirs, ours) if primaries[1] == primaries[0] else (ours, theirs)
        parents = _merge_sets(base.parents, leader.parents, other.parents)
        if parents[:1] != leader.parents[:1]:
            return None
        places = other.places | leader.places
        deprecated, replaced_by = yours if mine == was else mine
        placed = leader.placed({parent: places[parent] for parent in parents} or leader.places)
        return placed._replace(deprecated=deprecated, replaced_by=replaced_by)

    def content(self, base: Concept, ours: Concept, theirs: Concept, *, quietly: bool) -> Concept:
        merged = ours
        for field in differing_fields(base, theirs):
            was, mine, yours = (field.read(concept) for concept in (base, ours, theirs))
            if mine in (was, yours):
                value = yours
            elif field.name in _SETS:
                value = _merge_sets(was, mine, yours)
            elif quietly:
                value = yours if theirs.in_tree else mine
            else:
                texts = (
                    field.show(base, self.base),
                    field.show(ours, self.ours),
                    field.show(theirs, self.theirs),
                )
                side = self.choose(f"{ours.id}:{field}", str(field), ours.id, *texts)
                value = mine if side == "ours" else yours
            merged = field.write(merged, value)
        return merged

    def attributes(self) -> None:
        for name in sorted(self.base.attributes.keys() | self.theirs.attributes.keys()):
            was, mine, yours = values = [
                side.attributes.get(name) for side in (self.base, self.ours, self.theirs)
            ]
            if yours in (was, mine):
                continue
            texts = (None if value is None else str(value) for value in values)
            if mine == was or name.startswith("file.") or self.choose(name, name, None, *texts) == "theirs":
                self.result.set_attribute(name, yours)

    def repair_tree(self) -> bool:
        """Settles what only the merged tree reveals. Says whether there was anything."""
        repaired = False
        for kind, ids in self.violations():
            repaired = True
            sides = {self.pinned[id] for id in ids if id in self.pinned}
            if sides:
                # What follows from an earlier choice is no new question. Where choices clash, ours is sound.
                side: Side = "ours" if "ours" in sides else "theirs"
            else:
                texts = (
                    "; ".join(f"“{self.name(id)}” {_whereabouts(state, id)}" for id in ids)
                    for state in (self.base, self.ours, self.theirs)
                )
                side = self.choose(f"{kind}:{min(ids) if kind == 'cycle' else ids[0]}", kind, ids[0], *texts)
            for id in ids:
                self.pinned[id] = side
                self.touched.add(id)
                source, current = (self.ours if side == "ours" else self.theirs).get(id), self.result.get(id)
                self.result.update({id: source and _standing_of(source, current or source)})
        return repaired

    def name(self, id: str) -> str:
        return next(side.label(id) for side in (self.ours, self.theirs, self.base) if id in side)

    def violations(self) -> Iterator[tuple[str, list[str]]]:
        result = self.result
        present = [id for id in sorted(self.touched) if id in result]
        parents = self.touched.union(*(result.parents(id) for id in present))
        missing = [id for id in sorted(parents) if not result.in_tree(id) and result.children(id)]
        for parent in missing:
            if not result.in_tree(parent) and result.children(parent):
                yield "orphan", [parent, *result.children(parent)]
        if not missing and (
            cycle := find_cycle(present, result.parents)
            or find_cycle(filter(result.is_deprecated, present), self.replacements)
        ):
            yield "cycle", cycle

    def replacements(self, id: str) -> Sequence[str]:
        return [heir for heir in self.result[id].replaced_by if heir in self.result]

    def repair_keys(self) -> None:
        ours = self.ours.many(self.touched)
        keyed = [c for c in self.result.many(sorted(self.touched)).values() if c.key is not None]
        owners = {c.key: c.id for c in self.ours.overlay.values() if c}
        for concept in keyed:
            key = concept.key or ""
            if concept.id in ours and ours[concept.id].key == key:
                continue
            rival = self.result.get(owners.get(key) or self.ours.base.id_by_key.get(key, ""))
            if rival and rival.id != concept.id and rival.key == key:
                texts = (f"“{key}” is the key of “{owner.name}”" for owner in (rival, concept))
                side = self.choose(f"{concept.id}:key-taken", "key", concept.id, None, *texts)
                self.result.put((concept if side == "ours" else rival)._replace(key=None))

    def repair_links(self) -> None:
        """Drops references to what no longer exists, and related links that lost an end."""
        result = self.result
        concepts = result.many(self.touched | self.base.changed_ids(self.ours))
        linked = {
            id for c in (*concepts.values(), *self.ours.many(self.touched).values()) for id in c.related
        }
        concepts |= result.many(linked - concepts.keys())
        if any(id not in result for id in self.touched):
            concepts |= {c.id: c for c in result.referrers()}
        retired = {
            id
            for id in concepts
            if not result.in_tree(id) and (self.ours.in_tree(id) or self.theirs.in_tree(id))
        }
        for concept in concepts.values():
            mirrored = (
                id
                for id in concept.related
                if not {id, concept.id} & retired
                and (other := concepts.get(id) or result.get(id))
                and concept.id in other.related
            )
            repaired = concept._replace(
                related=tuple(sorted(mirrored)),
                replaced_by=tuple(id for id in concept.replaced_by if id in result),
                split_from=concept.split_from if concept.split_from in result else None,
            )
            if repaired != concept:
                result.put(repaired)

    def order(self) -> None:
        """Ours gives the order; what theirs placed goes after the sibling that it follows there."""
        parents = {parent for c in self.result.many(self.touched).values() for parent in c.places}
        for parent in sorted(parents):
            base, ours, theirs = (side.children(parent) for side in (self.base, self.ours, self.theirs))
            children = set(self.result.children(parent))
            placed = children & (set(out_of_order(base, theirs)) | set(theirs).difference(ours))
            if ours == base:
                placed = children.intersection(theirs)
            followers: dict[str | None, list[str]] = {}
            anchor = None
            for id in theirs:
                if id in placed:
                    followers.setdefault(anchor, []).append(id)
                elif id in children:
                    anchor = id
            order = list(followers.get(None, ()))
            for id in ours:
                if id in children and id not in placed:
                    order += [id, *followers.get(id, ())]
            arrange(self.result, parent, order)
