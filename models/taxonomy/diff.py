"""What changed between two states, by id: a renamed or moved subtree is one change."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping

from taxotui.models.taxonomy import assignments, waivers
from taxotui.models.taxonomy.change import Change
from taxotui.models.taxonomy.concept import ROOT, Concept
from taxotui.models.taxonomy.fields import LABEL, differing_fields
from taxotui.models.taxonomy.order import out_of_order
from taxotui.models.taxonomy.taxonomy import PATH_SEPARATOR, Taxonomy

OTHER_STATEMENTS = "file.statements"
"""The attribute with what an RDF file says of things that are not concepts, such as its scheme."""


def diff(old: Taxonomy, new: Taxonomy) -> list[Change]:
    """Sorted by path. Concepts outside the hierarchy in both states are not part of it."""
    ids = old.changed_ids(new)
    before = {id: concept for id, concept in old.many(ids).items() if concept.in_tree}
    after = new.many(ids)
    describer = _Describer(old, new)
    changes = [change for id in ids for change in describer.concept(before.get(id), after.get(id))]
    changes += describer.splits(c for c in after.values() if c.in_tree and c.id not in before)
    changes += describer.reorders(before, after)
    changes.sort(key=lambda change: (change.path, change.concept_id))
    return changes + list(_attribute_changes(old, new))


def differs(old: Taxonomy, new: Taxonomy) -> bool:
    """Whether anything but bare positions and facts about the source file differs."""
    ids = old.changed_ids(new)
    before, after = old.many(ids), new.many(ids)
    if before.keys() != after.keys() or any(_attribute_changes(old, new)):
        return True
    if any(_without_order(before[id]) != _without_order(after[id]) for id in before):
        return True
    parents = {parent for concept in after.values() for parent in concept.places}
    return any(old.children(parent) != new.children(parent) for parent in parents)


def tally(changes: Iterable[Change]) -> Counter[str]:
    return Counter(change.kind for change in changes)


def _without_order(concept: Concept) -> tuple[bool, Concept]:
    return concept.in_tree, concept._replace(positions=())


class Paths(dict[str, str]):
    """Paths by id, each built from its parent's."""

    def __init__(self, taxonomy: Taxonomy) -> None:
        super().__init__({ROOT: ""})
        self.taxonomy = taxonomy

    def __missing__(self, id: str) -> str:
        unknown = []
        while id not in self:
            unknown.append(id)
            id = self.taxonomy.parent(id)
        path = self[id]
        for step in reversed(unknown):
            path = self[step] = (path and path + PATH_SEPARATOR) + self.taxonomy.label(step)
        return path

    def of(self, ids: Iterable[str]) -> str | None:
        return "; ".join(self[id] for id in ids) or None


class _Describer:
    def __init__(self, old: Taxonomy, new: Taxonomy) -> None:
        self.old, self.new = old, new
        self.old_paths, self.new_paths = Paths(old), Paths(new)

    def change(self, kind: str, id: str, before: str | None, after: str | None, field: str = "") -> Change:
        side, paths = (self.new, self.new_paths) if self.new.in_tree(id) else (self.old, self.old_paths)
        return Change(kind, id, side.label(id), paths[id], before, after, field or None)

    def concept(self, was: Concept | None, now: Concept | None) -> Iterator[Change]:
        if was and now and now.in_tree:
            yield from self.survivor(was, now)
        elif was and now and now.replaced_by and now.replaced_by != was.replaced_by:
            heirs = self.new.successors(now.id) or now.replaced_by
            yield self.change("merged", was.id, was.name, self.new_paths.of(heirs))
        elif was:
            yield self.change("removed", was.id, was.name, None)
        elif now and now.in_tree:
            yield self.change("added", now.id, None, now.name)

    def survivor(self, was: Concept, now: Concept) -> Iterator[Change]:
        id = now.id
        fields = differing_fields(was, now)
        if LABEL in fields:
            yield self.change("renamed", id, was.name, now.name)
        if was.parents != now.parents:
            yield self.change("moved", id, self.old_paths.of(was.parents), self.new_paths.of(now.parents))
        if now.deprecated and (was.deprecated, was.replaced_by) != (True, now.replaced_by):
            yield self.change("deprecated", id, was.name, self.new_paths.of(now.replaced_by))
        elif was.deprecated and not now.deprecated:
            yield self.change("updated", id, "deprecated", "in use", "status")
        for field in fields:
            if field != LABEL:
                yield self.change(
                    "updated", id, field.show(was, self.old), field.show(now, self.new), str(field)
                )

    def splits(self, added: Iterable[Concept]) -> Iterator[Change]:
        parts = defaultdict(list)
        for concept in sorted((c for c in added if c.split_from), key=lambda c: (c.positions, c.id)):
            parts[concept.split_from or ""].append(concept.name)
        for id, labels in parts.items():
            if self.old.in_tree(id):
                yield self.change("split", id, self.old.label(id), "; ".join(labels))

    def reorders(self, before: Mapping[str, Concept], after: Mapping[str, Concept]) -> Iterator[Change]:
        shifted = {
            parent
            for id in before.keys() & after.keys()
            for parent, position in after[id].places.items()
            if before[id].places.get(parent, position) != position
        }
        for parent in sorted(shifted):
            was, now = self.old.children(parent), self.new.children(parent)
            old_rank, new_rank = ({id: rank for rank, id in enumerate(ids, 1)} for ids in (was, now))
            # Of two siblings that swapped, name the one that was given a new position.
            movers = [id for id in now if id in old_rank and id in before and id in after]
            fewest = out_of_order(was, now)
            if len(movers) == len(fewest):
                fewest = movers
            for id in fewest:
                yield self.change("reordered", id, f"position {old_rank[id]}", f"position {new_rank[id]}")


def _attribute_changes(old: Taxonomy, new: Taxonomy) -> Iterator[Change]:
    def show(value: object) -> str | None:
        return value if value is None or isinstance(value, str) else json.dumps(value, ensure_ascii=False)

    if old.attributes == new.attributes:
        return
    yield from assignments.reassignment_changes(old, new)
    yield from waivers.waiver_changes(old, new)
    yield from _statement_changes(*(side.attributes.get(OTHER_STATEMENTS) for side in (old, new)))
    for name in sorted(old.attributes.keys() | new.attributes.keys()):
        was, now = old.attributes.get(name), new.attributes.get(name)
        if was != now and not name.startswith(("file.", assignments.PREFIX, waivers.PREFIX)):
            yield Change("updated", None, "", "", show(was), show(now), name)


def _statement_changes(was: list[str] | None, now: list[str] | None) -> Iterator[Change]:
    if was is not None and now is not None and was != now:
        # The names of blank nodes mean nothing.
        before, after = ({re.sub(r"_:\w+", "_:", line) for line in lines} for lines in (was, now))
        if before != after:
            gone, come = (
                f"{len(a - b):,} {word}" for a, b, word in ((before, after, "old"), (after, before, "new"))
            )
            yield Change("updated", None, "", "", gone, come, "other statements")
