"""Edits that add concepts or change where they stand."""

from dataclasses import dataclass, field

from taxotui.models.errors import EditError
from taxotui.models.taxonomy.concept import ROOT, Concept, new_id, new_ids
from taxotui.models.taxonomy.editing import (
    Edit,
    check_child,
    check_key,
    check_parent,
    clean,
    clean_label,
    living,
    quoted,
    swap_parent,
)
from taxotui.models.taxonomy.naming import next_key
from taxotui.models.taxonomy.order import arrange, end_position, natural, place_before
from taxotui.models.taxonomy.taxonomy import Scratch
from taxotui.models.words import count


@dataclass(frozen=True)
class Add(Edit):
    label: str
    parent: str = ROOT
    before: str | None = None
    """The sibling that it goes before; None puts it last."""
    key: str | None = None
    definition: str = ""
    language: str | None = None
    id: str = field(default_factory=new_id)

    def apply(self, scratch: Scratch) -> str:
        label = clean_label(self.label)
        if self.id in scratch:
            raise EditError(f"“{label}” has already been added.")
        check_parent(scratch, self.parent)
        check_child(scratch, self.parent, self.before)
        concept = Concept(
            self.id,
            key=check_key(scratch, self.key or next_key(scratch, self.id, label, self.parent), self.id),
        )
        language = scratch.translation(self.language)
        concept = concept.reworded(language, label=label, definition=clean(self.definition))
        scratch.put(concept.placed({self.parent: end_position(scratch, self.parent)}))
        if self.before is not None:
            place_before(scratch, self.parent, [self.id], self.before)
        return f"Add “{label}” to {quoted(scratch, self.parent)}"


@dataclass(frozen=True)
class Move(Edit):
    concept: str
    parent: str
    before: str | None = None
    leaving: str | None = None
    """Which of several parents is replaced; None means the primary one."""

    def apply(self, scratch: Scratch) -> str:
        concept = living(scratch, self.concept)
        leaving = scratch.parent(self.concept) if self.leaving is None else self.leaving
        check_child(scratch, leaving, self.concept)
        check_parent(scratch, self.parent, self.concept)
        check_child(scratch, self.parent, self.before)
        if self.parent == ROOT and len(concept.parents) > 1:
            raise EditError(f"“{concept.name}” has several parents. Drop the others before making it a root.")
        if self.parent != leaving:
            scratch.put(swap_parent(concept, leaving, {self.parent: end_position(scratch, self.parent)}))
        if self.before not in (None, self.concept):
            place_before(scratch, self.parent, [self.concept], self.before)
        return f"Move “{concept.name}” to {quoted(scratch, self.parent)}"


@dataclass(frozen=True)
class Reorder(Edit):
    concept: str
    before: str | None = None
    parent: str | None = None
    """Under which of several parents; None means the primary one."""

    def apply(self, scratch: Scratch) -> str:
        concept = living(scratch, self.concept)
        parent = scratch.parent(self.concept) if self.parent is None else self.parent
        check_child(scratch, parent, self.concept)
        check_child(scratch, parent, self.before)
        if self.before != self.concept:
            place_before(scratch, parent, [self.concept], self.before)
        return f"Reorder “{concept.name}”"


@dataclass(frozen=True)
class SortChildren(Edit):
    parent: str = ROOT
    language: str | None = None

    def apply(self, scratch: Scratch) -> str:
        check_parent(scratch, self.parent)
        children = scratch.children(self.parent)
        order = sorted(children, key=lambda id: natural(scratch.label(id, self.language)))
        arrange(scratch, self.parent, order)
        return f"Sort {count(len(order), 'concept')} in {quoted(scratch, self.parent)}"


@dataclass(frozen=True)
class AddParent(Edit):
    concept: str
    parent: str
    primary: bool = False
    """Also makes an existing parent the primary one."""

    def apply(self, scratch: Scratch) -> str:
        concept = living(scratch, self.concept)
        living(scratch, self.parent)
        check_parent(scratch, self.parent, self.concept)
        parent = quoted(scratch, self.parent)
        if self.parent in concept.parents and not self.primary:
            raise EditError(f"“{concept.name}” is already under {parent}.")
        place = {self.parent: concept.places.get(self.parent, end_position(scratch, self.parent))}
        scratch.put(concept.placed(place | concept.places if self.primary else concept.places | place))
        return f"Make {parent} {'the primary' if self.primary else 'a'} parent of “{concept.name}”"


@dataclass(frozen=True)
class DropParent(Edit):
    concept: str
    parent: str

    def apply(self, scratch: Scratch) -> str:
        concept = living(scratch, self.concept)
        check_child(scratch, self.parent, self.concept)
        if len(concept.parents) < 2:
            raise EditError(f"“{concept.name}” has no other parent. Move or remove it instead.")
        scratch.put(swap_parent(concept, self.parent, {}))
        return f"Take “{concept.name}” out of {quoted(scratch, self.parent)}"


@dataclass(frozen=True)
class InsertParent(Edit):
    """A new concept between some siblings and their parent."""

    label: str
    children: tuple[str, ...]
    parent: str | None = None
    """The parent that they share; None means the first child's primary one."""
    language: str | None = None
    id: str = field(default_factory=new_id)

    def apply(self, scratch: Scratch) -> str:
        if not self.children:
            raise EditError("Name at least one concept to put under the new parent.")
        first = living(scratch, self.children[0])
        parent = scratch.parent(first.id) if self.parent is None else self.parent
        for child in self.children:
            check_child(scratch, parent, child)
        chosen = set(self.children)
        children = [id for id in scratch.children(parent) if id in chosen]
        Add(self.label, parent, children[0], language=self.language, id=self.id).apply(scratch)
        for child in children:
            Move(child, self.id, leaving=parent).apply(scratch)
        return f"Group {count(len(children), 'concept')} under {quoted(scratch, self.id)}"


@dataclass(frozen=True)
class Split(Edit):
    """The concept stays, as the parent of its new parts."""

    concept: str
    labels: tuple[str, ...]
    language: str | None = None
    ids: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if len(self.ids) != len(self.labels):
            object.__setattr__(self, "ids", tuple(new_ids(len(self.labels))))

    def apply(self, scratch: Scratch) -> str:
        concept = living(scratch, self.concept)
        labels = [clean_label(label) for label in self.labels]
        if len(labels) < 2 or len(set(labels)) < len(labels):
            raise EditError("A split needs two or more parts, each with a label of its own.")
        if any(id in scratch for id in self.ids):
            raise EditError(f"“{concept.name}” has already been split into these parts.")
        for id, label in zip(self.ids, labels, strict=True):
            Add(label, self.concept, language=self.language, id=id).apply(scratch)
            scratch.put(scratch[id]._replace(split_from=self.concept))
        return f"Split “{concept.name}” into {count(len(labels), 'part')}"
