"""The user's limits on a refinement: its scope, the kinds of change, and locks."""

from taxotui.models.llm.taxmorph.options import Options
from taxotui.models.llm.taxmorph.outline import Outline
from taxotui.models.llm.taxmorph.wish import Wish
from taxotui.models.taxonomy.concept import ROOT
from taxotui.models.taxonomy.editing import quoted
from taxotui.models.taxonomy.taxonomy import Taxonomy


class Rules:
    def __init__(self, taxonomy: Taxonomy, options: Options) -> None:
        self.taxonomy, self.options = taxonomy, options
        self.outline = Outline(taxonomy, options.scope, options.language)
        self.locked = set(options.locked)
        self._closed: set[str] = set()
        """The parents whose children are on a locked level."""
        level = [ROOT]
        for _ in range(options.locked_levels):
            self._closed.update(level)
            level = [id for above in level for id in taxonomy.children(above) if taxonomy.parent(id) == above]
            self.locked.update(level)
            if not level:
                break

    def objection(self, wish: Wish) -> str | None:
        if wish.kind not in self.options.kinds:
            return f"Changes of the kind “{wish.kind}” are not allowed in this refinement."
        if wish.kind != "added" and (cause := self._to_changing(wish.concept_id or ROOT, wish.kind)):
            return cause
        return None if wish.target_id is None else self._to_target(wish, wish.target_id)

    def may_merge(self, id: str) -> bool:
        return "merged" in self.options.kinds and id in self.outline and not self._to_changing(id, "merged")

    def _to_changing(self, id: str, kind: str) -> str | None:
        if cause := self._out_of_reach(id):
            return cause
        if id in self.locked:
            return f"{self._name(id)} is locked."
        if id == self.outline.scope and kind in ("moved", "merged"):
            return f"{self._name(id)} is the scope of this refinement, so it stays where it is."
        if kind == "merged":
            for child in self.taxonomy.children(id):
                if child in self.locked:
                    return f"It would give the locked concept {self._name(child)} another parent."
        return None

    def _to_target(self, wish: Wish, target: str) -> str | None:
        if target == ROOT:
            if self.outline.scope:
                return "The top level is outside the scope of this refinement."
        elif target not in self.taxonomy:
            return None  # A new parent answers for itself, and takes what needs it along.
        elif cause := self._out_of_reach(target):
            return cause
        if target in self._closed and (wish.kind != "merged" or self._hands_over_children(wish)):
            return "It would put a concept on one of the locked levels."
        return None

    def _hands_over_children(self, merge: Wish) -> bool:
        return bool(self.taxonomy.children(merge.concept_id or ROOT))

    def _out_of_reach(self, id: str) -> str | None:
        if self.taxonomy.is_deprecated(id):
            return f"{self._name(id)} is deprecated."
        return None if id in self.outline else f"{self._name(id)} is outside the scope of this refinement."

    def _name(self, id: str) -> str:
        return quoted(self.taxonomy, id)
