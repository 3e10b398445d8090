"""The concepts worth scoring as a term's parent: those like it, their parents, and the largest."""

import numpy as np

from taxotui.models.encoder.arrays import Floats, Ints
from taxotui.models.placement.ranking.hierarchy import NO_ROW, Flags, Hierarchy
from taxotui.models.placement.ranking.index import CHANNELS

# By channel: how many of its best concepts are taken, and the parents of how many.
_TAKEN = {
    "text_text": (40, 90), "label_label": (25, 60), "text_label": (30, 0), "genus_label": (10, 6),
    "ends_label": (6, 2), "in_label": (6, 2), "ends_word": (3, 0), "is_genus": (8, 2),
    "in_definition": (12, 2), "same_head": (0, 15), "same_genus": (0, 15), "text_words": (5, 20),
    "letters": (5, 15), "mentions_term": (4, 2),
}  # fmt: skip
_SMALL, _LARGEST, _GRANDPARENTS_OF, _ANCESTORS_OF = 150, 40, 30, 5


def best(values: Floats, count: int) -> Ints:
    """The rows of the highest positive values, highest first."""
    # A sample's threshold spares sorting most of a large taxonomy.
    sample = values[::16]
    floor = np.partition(sample, -count - 1)[-count - 1] if len(sample) > 4 * count else 0
    rows = np.flatnonzero(values >= floor if floor > 0 else values > 0)
    return rows[np.argsort(-values[rows], kind="stable")[:count]]


def pool(scores: Floats, hierarchy: Hierarchy, present: Flags) -> Ints:
    if np.count_nonzero(present) <= _SMALL:
        return np.flatnonzero(present)
    likeness = scores[CHANNELS.index("text_text")]
    taken, children = [hierarchy.by_size[:_LARGEST]], []
    for channel, (own, parents) in _TAKEN.items():
        values = scores[CHANNELS.index(channel)]
        if channel.startswith("same_"):
            values = values * (1 + likeness)
        found = best(values, max(own, parents))
        taken.append(found[:own])
        children.append(found[:parents])
    taken.append(hierarchy.parents(np.concatenate(children)))
    taken.append(hierarchy.parents(hierarchy.parents(children[0][:_GRANDPARENTS_OF])))
    line = children[0][:_ANCESTORS_OF]
    while len(line := line[line != NO_ROW]):
        taken.append(line)
        line = hierarchy.parent[line]
    rows = np.unique(np.concatenate(taken))
    kept: Ints = rows[present[rows]]
    return kept
