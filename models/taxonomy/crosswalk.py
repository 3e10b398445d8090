"""Where each concept of one version stands in another."""

from collections.abc import Iterator
from typing import NamedTuple

from taxotui.models.taxonomy.concept import ROOT, Concept
from taxotui.models.taxonomy.naming import slug
from taxotui.models.taxonomy.taxonomy import PATH_SEPARATOR, Taxonomy

WAYS = ("key", "path", "label", "slug", "id")
"""Of naming a concept."""


class Crossing(NamedTuple):
    old: str
    new: str | None
    """None if nothing above it survives either."""
    reason: str


def crossings(old: Taxonomy, new: Taxonomy) -> Iterator[Crossing]:
    """Depth first. Merges are followed; what has no successor falls to its nearest ancestor that has one."""
    homes: dict[str, str | None] = {ROOT: None}
    shifted: set[str] = set()
    for _, id in old.walk():
        above = old.parent(id)
        heirs = [heir for heir in new.successors(id) if new.in_tree(heir)]
        if heirs == [id] or (new.in_tree(id) and not heirs and old.is_deprecated(id)):
            changes = (old.label(id) != new.label(id), "renamed"), (above != new.parent(id), "moved")
            own = " and ".join(word for changed, word in changes if changed)
            found = Crossing(id, id, own or ("an ancestor changed" if above in shifted else "unchanged"))
        elif len(heirs) == 1:
            found = Crossing(id, heirs[0], "replaced" if new.in_tree(id) else "merged")
        elif heirs:
            shared = [step for step in new.lineage(heirs[0]) if all(step in new.lineage(h) for h in heirs)]
            found = Crossing(id, (shared or heirs[:1])[-1], "replaced by several")
        else:
            fate = "deprecated" if new.in_tree(id) else "removed"
            found = Crossing(
                id, homes[above], f"{fate}: {'nearest ancestor' if homes[above] else 'no successor'}"
            )
        homes[id] = found.new
        if found.reason != "unchanged":
            shifted.add(id)
        yield found


def names(taxonomy: Taxonomy, by: str, language: str | None = None) -> dict[str, str]:
    """By id, for the concepts in the hierarchy. Those that lack a key have a blank one."""
    concepts: dict[str, Concept] = {concept.id: concept for concept in taxonomy}
    translation, found = taxonomy.translation(language), {ROOT: ""}
    for _, id in taxonomy.walk():
        concept = concepts[id]
        label, above = concept.wording(translation).label or concept.name, found[taxonomy.parent(id)]
        if by == "path":
            found[id] = f"{above}{PATH_SEPARATOR}{label}" if above else label
        elif by == "slug":
            found[id] = f"{above}/{slug(label) or id}"
        else:
            found[id] = {"key": concept.key or "", "label": label, "id": id}[by]
    del found[ROOT]
    return found
