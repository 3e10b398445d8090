"""What the tree shows beside its labels. It is worked out in the background, a moment after each edit."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from taxotui.models.taxonomy.change import KINDS, Change
from taxotui.models.taxonomy.concept import ROOT
from taxotui.models.taxonomy.rollup import SubtreeSizes
from taxotui.workflows.examples import Counts, Labelling, counts_in
from taxotui.workflows.history import Comparison


@dataclass(frozen=True)
class Annotations:
    sizes: SubtreeSizes | None = None
    changes: Mapping[str, Sequence[Change]] = field(default_factory=dict)
    """Uncommitted changes by concept, the weightiest first."""
    lost: Mapping[str, int] = field(default_factory=dict)
    """By concept, how many have been removed or merged away from under it."""
    above_changes: frozenset[str] = frozenset()
    examples: Counts = field(default_factory=Counts)


def annotate(comparison: Comparison, sizes: SubtreeSizes | None, examples: Labelling) -> Annotations:
    """For the comparison's new side. `sizes` are an earlier state's; None counts nothing."""
    base, taxonomy, _ = comparison
    if sizes:
        sizes = sizes.updated(taxonomy)
        sizes[ROOT]  # Counts now, rather than while a row is being drawn.
    changes: dict[str, list[Change]] = {}
    lost: Counter[str] = Counter()
    for change in sorted(comparison.changes, key=lambda change: KINDS.index(change.kind)):
        id = change.concept_id
        if id and taxonomy.in_tree(id):
            changes.setdefault(id, []).append(change)
        elif id:
            while id and not taxonomy.in_tree(id):
                id = base.parent(id)
            lost[id] += 1
    above = frozenset(taxonomy.ancestors(*changes, *filter(None, lost)))
    return Annotations(sizes, changes, lost, above, counts_in(taxonomy, examples))
