"""Where each concept of one version stands in another."""

from collections.abc import Iterator
from typing import NamedTuple

from taxotui.models.taxonomy.arrays import Tree
from taxotui.models.taxonomy.concept import ROOT
from taxotui.models.taxonomy.naming import slug
from taxotui.models.taxonomy.taxonomy import Taxonomy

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
    differing = old.changed_ids(new) | old.base.deprecated | old.overlay.keys()
    for _, id in old.walk():
        above = old.parent(id)
        heirs = [heir for heir in new.successors(id) if new.in_tree(heir)] if id in differing else None
        if heirs is None:
            found = Crossing(id, id, "an ancestor changed" if above in shifted else "unchanged")
        elif heirs == [id] or (new.in_tree(id) and not heirs and old.is_deprecated(id)):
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


def names(tree: Tree, by: str, language: str | None = None) -> dict[str, str]:
    """By id. Those that lack a key have a blank one."""
    if by == "key":
        found = tree.table["key"].fill_null("").to_pylist()
    elif by == "slug":
        labels = [slug(label) or id for id, label in zip(tree.ids, tree.labels(language), strict=True)]
        found = [f"/{path}" for path in tree.joined(labels, "/")]
    else:
        found = tree.ids if by == "id" else tree.paths(language) if by == "path" else tree.labels(language)
    return dict(zip(tree.ids, found, strict=True))
