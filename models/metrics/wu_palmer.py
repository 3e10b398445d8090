"""Wu & Palmer similarity: how near a wrong parent is to the right one."""

from taxotui.models.taxonomy.taxonomy import Taxonomy


def wu_palmer(taxonomy: Taxonomy, answer: str | None, truth: str) -> float:
    """Twice the depth of the deepest common ancestor, through any parents, over the sum of both depths.

    Roots have depth 1, and depth follows primary parents. Concepts that share no root score 0.
    An answer that is not in the hierarchy counts as a new child of the truth's root.
    """

    def depth(id: str) -> int:
        return len(taxonomy.lineage(id))

    if not (answer and taxonomy.in_tree(answer)):
        return 2 / (2 + depth(truth))
    shared = ({answer} | taxonomy.ancestors(answer)) & ({truth} | taxonomy.ancestors(truth))
    return min(1.0, 2 * max(map(depth, shared), default=0) / (depth(answer) + depth(truth)))
