"""Edits that retire concepts. Each leaves a deprecated record, so old ids can still be followed."""

from collections.abc import Mapping
from dataclasses import dataclass

from taxotui.models.errors import EditError
from taxotui.models.taxonomy.concept import Concept
from taxotui.models.taxonomy.editing import Edit, living, quoted, swap_parent
from taxotui.models.taxonomy.lookup import fold
from taxotui.models.taxonomy.order import end_position, place_before
from taxotui.models.taxonomy.taxonomy import Scratch, Taxonomy
from taxotui.models.words import count


@dataclass(frozen=True)
class Merge(Edit):
    concept: str
    into: str

    def apply(self, scratch: Scratch) -> str:
        source, target = living(scratch, self.concept), living(scratch, self.into)
        if source.id == target.id:
            raise EditError(f"“{source.name}” cannot be merged into itself.")
        if source.id in scratch.ancestors(target.id):
            raise EditError(
                f"“{source.name}” cannot be merged into its own descendant “{target.name}”. "
                "Merge them the other way round."
            )
        _check_successor(target)
        scratch.put(_absorb(target, source))
        _hand_over_children(scratch, source, [target.id])
        for other in source.related:
            if other != target.id:
                relate(scratch, other, target.id, linked=True)
        _retire(scratch, {source.id: scratch[source.id]._replace(replaced_by=(target.id,))})
        return f"Merge “{source.name}” into “{target.name}”"


@dataclass(frozen=True)
class Remove(Edit):
    concept: str
    keep_children: bool = False

    def apply(self, scratch: Scratch) -> str:
        concept = living(scratch, self.concept)
        if self.keep_children:
            children = _hand_over_children(scratch, concept, list(concept.places))
            _retire(scratch, {concept.id: concept})
            return f"Remove “{concept.name}”, keeping {count(children, 'child', 'children')}"
        gone = self.subtree(scratch, concept.id)
        survivors = {child for id in gone for child in scratch.children(id)} - gone
        for child in scratch.many(survivors).values():
            scratch.put(child.placed({p: at for p, at in child.places.items() if p not in gone}))
        _retire(scratch, scratch.many(gone))
        below = f" and {count(len(gone) - 1, 'concept')} under it" if len(gone) > 1 else ""
        return f"Remove “{concept.name}”{below}"

    @staticmethod
    def subtree(taxonomy: Taxonomy, *ids: str) -> set[str]:
        """The concepts, and the descendants that have no other parent to stay under."""
        gone, stack = set(ids), list(ids)
        while stack:
            for child in taxonomy.children(stack.pop()):
                if child not in gone and gone.issuperset(taxonomy.parents(child)):
                    gone.add(child)
                    stack.append(child)
        return gone


@dataclass(frozen=True)
class Deprecate(Edit):
    """Marks a concept as no longer to be used, and leaves it where it stands."""

    concept: str
    replaced_by: tuple[str, ...] = ()

    def apply(self, scratch: Scratch) -> str:
        concept = living(scratch, self.concept)
        if concept.id in self.replaced_by:
            raise EditError(f"“{concept.name}” cannot replace itself.")
        for id in self.replaced_by:
            _check_successor(living(scratch, id))
        scratch.put(concept._replace(deprecated=True, replaced_by=tuple(dict.fromkeys(self.replaced_by))))
        successors = ", ".join(quoted(scratch, id) for id in self.replaced_by)
        return f"Deprecate “{concept.name}”" + (f" in favour of {successors}" if successors else "")


@dataclass(frozen=True)
class Reinstate(Edit):
    concept: str

    def apply(self, scratch: Scratch) -> str:
        concept = living(scratch, self.concept)
        scratch.put(concept._replace(deprecated=False, replaced_by=()))
        return f"Reinstate “{concept.name}”"


def relate(scratch: Scratch, one: str, other: str, *, linked: bool) -> None:
    for id, partner in ((one, other), (other, one)):
        concept = scratch[id]
        related = {*concept.related, partner} if linked else set(concept.related) - {partner}
        scratch.put(concept._replace(related=tuple(sorted(related))))


def _check_successor(concept: Concept) -> None:
    if concept.deprecated:
        raise EditError(f"“{concept.name}” is deprecated, so it cannot stand in for another concept.")


def _absorb(target: Concept, source: Concept) -> Concept:
    """The target, with the source's labels as synonyms and its texts where the target has none."""
    for language in (None, *(wording.language for wording in source.translations)):
        mine, theirs = target.wording(language), source.wording(language)
        names = dict.fromkeys((*mine.synonyms, theirs.label, *theirs.synonyms))
        target = target.reworded(
            language,
            synonyms=tuple(
                name for name in names if name in mine.synonyms or fold(name) not in ("", fold(mine.label))
            ),
            definition=mine.definition or theirs.definition,
            scope_note=mine.scope_note or theirs.scope_note,
        )
    return target


def _hand_over_children(scratch: Scratch, concept: Concept, heirs: list[str]) -> int:
    """Under a parent of the concept they take its place; anywhere else they go last."""
    children = list(scratch.children(concept.id))
    newcomers = {heir: [id for id in children if heir not in scratch.parents(id)] for heir in heirs}
    for child in scratch.many(children).values():
        scratch.put(swap_parent(child, concept.id, {heir: end_position(scratch, heir) for heir in heirs}))
    for heir in heirs:
        if heir in concept.places:
            arrived = [id for id in newcomers[heir] if heir in scratch[id].places]
            place_before(scratch, heir, arrived, concept.id)
    return len(children)


def _retire(scratch: Scratch, concepts: Mapping[str, Concept]) -> None:
    for concept in concepts.values():
        for other in concept.related:
            relate(scratch, concept.id, other, linked=False)
    scratch.update(
        {id: c._replace(parents=(), positions=(), related=(), deprecated=True) for id, c in concepts.items()}
    )
