"""What all edits share: how they are applied, stored and checked."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any

from taxotui.models.errors import EditError
from taxotui.models.taxonomy.concept import ROOT, Concept
from taxotui.models.taxonomy.taxonomy import Scratch, Taxonomy


@dataclass(frozen=True)
class Edit(ABC):
    """Plain data that names concepts by id, so it can be stored, and replayed on a later state."""

    @abstractmethod
    def apply(self, scratch: Scratch) -> str:
        """Make the change and describe it; or raise EditError, having changed nothing."""

    def to_record(self) -> dict[str, Any]:
        return {"edit": type(self).__name__, **asdict(self)}


def edit_from_record(record: Mapping[str, Any]) -> Edit:
    kinds: dict[str, Any] = {kind.__name__: kind for kind in Edit.__subclasses__()}
    fields = {name: tuple(value) if isinstance(value, list) else value for name, value in record.items()}
    edit: Edit = kinds[str(fields.pop("edit"))](**fields)
    return edit


def apply_edits(taxonomy: Taxonomy, edits: Iterable[Edit]) -> tuple[Taxonomy, list[str]]:
    """The result of all the edits, and a description of each."""
    scratch = Scratch(taxonomy)
    descriptions = [edit.apply(scratch) for edit in edits]
    return scratch.finish(), descriptions


def living(taxonomy: Taxonomy, id: str) -> Concept:
    """The concept, which must be in the hierarchy."""
    concept = taxonomy.get(id)
    if concept is None:
        raise EditError(f"The concept {id} does not exist in this draft.")
    if not concept.in_tree:
        fate = f"merged into {quoted(taxonomy, concept.replaced_by[0])}" if concept.replaced_by else "removed"
        raise EditError(f"“{concept.name}” was {fate}. Undo that, or restore it from an older version.")
    return concept


def check_parent(taxonomy: Taxonomy, parent: str, child: str | None = None) -> None:
    if parent == ROOT:
        return
    if not taxonomy.in_tree(parent):
        living(taxonomy, parent)
    if child == parent:
        raise EditError(f"{quoted(taxonomy, parent)} cannot go under itself.")
    if child is not None and child in taxonomy.ancestors(parent):
        raise EditError(
            f"{quoted(taxonomy, child)} cannot go under its own descendant {quoted(taxonomy, parent)}. "
            "Move the descendant out first."
        )


def check_child(taxonomy: Taxonomy, parent: str, id: str | None) -> None:
    if id is not None and parent not in living(taxonomy, id).places:
        where = "at the top level" if parent == ROOT else f"under {quoted(taxonomy, parent)}"
        raise EditError(f"{quoted(taxonomy, id)} is not {where}.")


def check_key(taxonomy: Taxonomy, key: str | None, id: str) -> str | None:
    key = clean(key or "") or None
    if key is not None and (owner := taxonomy.with_key(key)) not in (None, id):
        state = "" if taxonomy.in_tree(owner) else "the retired concept "
        raise EditError(f"The key “{key}” belongs to {state}{quoted(taxonomy, owner)}. Choose another.")
    return key


def check_language(tag: str) -> str:
    if not re.fullmatch(r"[A-Za-z]{2,8}(-[A-Za-z0-9]{1,8})*", tag):
        raise EditError(f"“{tag}” is not a language tag. Use one such as en, fi or pt-BR.")
    return tag


def clean(text: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError:
        raise EditError(f"{text!a} is not valid Unicode text. Check the terminal's encoding.") from None
    return text.strip()


def clean_label(text: str) -> str:
    if not (label := clean(text)):
        raise EditError("A label cannot be blank.")
    return label


def quoted(taxonomy: Taxonomy, id: str) -> str:
    if id == ROOT:
        return "the top level"
    return f"“{taxonomy.label(id)}”" if id in taxonomy else id


def swap_parent(concept: Concept, old: str, new: Mapping[str, float]) -> Concept:
    """With `new` standing where `old` stood among its parents. Parents it already has keep their position."""
    current = concept.places
    places: dict[str, float] = {}
    for parent in current:
        for kept in new if parent == old else (parent,):
            places.setdefault(kept, current[kept] if kept in current else new[kept])
    return concept.placed(places)
