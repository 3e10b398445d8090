"""What the tree shows beside its labels. It is worked out in the background, a moment after each edit."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from taxotui.models.taxonomy.change import KINDS, Change
from taxotui.models.taxonomy.concept import ROOT
from taxotui.models.taxonomy.draft import Draft
from taxotui.models.taxonomy.rollup import SubtreeSizes
from taxotui.models.taxonomy.taxonomy import Taxonomy
from taxotui.workflows.examples import counts_in


@dataclass(frozen=True)
class Annotations:
    sizes: SubtreeSizes | None = None
    changes: Mapping[str, Sequence[Change]] = field(default_factory=dict)
    """Uncommitted changes by concept, the weightiest first."""
    lost: Mapping[str, int] = field(default_factory=dict)
    """By concept, how many have been removed or merged away from under it."""
    above_changes: frozenset[str] = frozenset()
    examples: Mapping[str, int] = field(default_factory=dict)


def annotate(
    taxonomy: Taxonomy, draft: Draft | None, earlier: Annotations, examples: Mapping[str, int]
) -> Annotations:
    sizes = earlier.sizes.updated(taxonomy) if earlier.sizes else SubtreeSizes(taxonomy)
    sizes[ROOT]
    changes: dict[str, list[Change]] = {}
    lost: Counter[str] = Counter()
    for change in sorted(draft.changes if draft else (), key=lambda change: KINDS.index(change.kind)):
        id = change.concept_id
        if id and taxonomy.in_tree(id):
            changes.setdefault(id, []).append(change)
        elif id and draft:
            while id and not taxonomy.in_tree(id):
                id = draft.base.parent(id)
            lost[id] += 1
    above = frozenset(taxonomy.ancestors(*changes, *filter(None, lost)))
    return Annotations(sizes, changes, lost, above, counts_in(taxonomy, examples))
