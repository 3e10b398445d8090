"""The part of a taxonomy that a model sees: each concept once, under its primary parent."""

from functools import cached_property

from taxotui.models.llm.taxmorph.errors import RefinementError
from taxotui.models.taxonomy.concept import ROOT, Concept, Wording
from taxotui.models.taxonomy.editing import check_language
from taxotui.models.taxonomy.taxonomy import Taxonomy

TOP = "0"
"""The short id of the top level."""


class Outline:
    def __init__(self, taxonomy: Taxonomy, scope: str | None = None, language: str | None = None) -> None:
        if scope and not taxonomy.in_tree(scope):
            raise RefinementError("The concept to refine is not in the hierarchy. Choose another scope.")
        self.taxonomy, self.scope = taxonomy, scope or None
        self.language = taxonomy.translation(language)
        if self.language:
            check_language(self.language)
        below = [id for _, id in taxonomy.walk(scope or ROOT)]
        walked = [scope, *below] if scope else below
        parents = {id: taxonomy.parent(id) for id in walked}
        shown = {scope}
        for id in reversed(walked):
            if id in shown or not taxonomy.is_deprecated(id):
                shown.update((id, parents[id]))
        self.parents = {id: parent for id, parent in parents.items() if id in shown}
        """Depth first, in the taxonomy's order."""
        self.hidden = [id for id in walked if id not in shown]
        """The deprecated concepts with nothing in use below them."""

    def __contains__(self, id: object) -> bool:
        return id in self.parents

    @cached_property
    def ids(self) -> list[str]:
        return list(self.parents)

    @cached_property
    def short_ids(self) -> dict[str, str]:
        return {id: str(number) for number, id in enumerate(self.ids, 1)}

    @cached_property
    def depths(self) -> dict[str, int]:
        """From 0, at the top of the outline."""
        depths: dict[str, int] = {}
        for id, parent in self.parents.items():
            depths[id] = depths.get(parent, -1) + 1
        return depths

    @cached_property
    def inner(self) -> set[str]:
        return set(self.parents.values())

    @cached_property
    def concepts(self) -> dict[str, Concept]:
        return self.taxonomy.many(self.ids)

    @cached_property
    def labels(self) -> dict[str, str]:
        if self.language:
            return {id: self.wording(id).label or concept.name for id, concept in self.concepts.items()}
        return {id: self.taxonomy.label(id) for id in self.ids}

    def wording(self, id: str) -> Wording:
        return self.concepts[id].wording(self.language)
