"""Wu & Palmer similarity: how near a wrong parent is to the right one."""

from taxotui.models.taxonomy.taxonomy import Taxonomy


def wu_palmer(taxonomy: Taxonomy, answer: str | None, truth: str) -> float:
    """Twice the depth of the lowest common ancestor over the sum of both depths.

    Roots have depth 1, and depth follows primary parents, so concepts under different roots score 0.
    An answer that is not in the hierarchy counts as a new child of the truth's root.
    """
    right = taxonomy.lineage(truth)
    given = taxonomy.lineage(answer) if answer and taxonomy.in_tree(answer) else (right[0], None)
    shared = sum(one == other for one, other in zip(given, right, strict=False))
    return 2 * shared / (len(given) + len(right))
