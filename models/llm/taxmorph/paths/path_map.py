"""Reads path maps: first the exact keys, then the near misses on top of their result.

In that order, leaving the near misses out gives just what the reply would have given without them.
"""

from collections.abc import Iterable, Iterator, Sequence

from taxotui.models.llm.taxmorph.paths.changes import Changes
from taxotui.models.llm.taxmorph.paths.matching import Matching
from taxotui.models.llm.taxmorph.paths.tree import Node
from taxotui.models.llm.taxmorph.reply import Reply
from taxotui.models.llm.taxmorph.rules import Rules
from taxotui.models.llm.taxmorph.wish import Wish


def read_paths(rules: Rules, replies: Sequence[Reply]) -> Iterator[Wish]:
    matching = Matching(rules.outline, replies)
    above_scope = _with_ancestors(node.parent for node in matching.in_scope[:1])
    exact = Changes(rules, matching.root, matching.exact, above_scope | _untouched(matching))
    yield from exact.wishes()
    if matching.near:
        places = exact.homes.places
        settled = _with_ancestors(places[node] for node in (*matching.exact, *above_scope))
        destinations = {}
        for node, destination in matching.near.items():
            if node in exact.homes.staying and places[node] not in settled:
                destinations[places[node]] = destination
            elif places[node].labels() != destination.labels:
                cause = f"It is close to “{'/'.join(node.labels())}”, which other entries put elsewhere."
                matching.invalid.append(Wish.refused(destination.key, destination.value, cause))
        yield from Changes(rules, exact.new, destinations, settled).wishes()
    yield from matching.invalid


def _untouched(matching: Matching) -> set[Node]:
    """In a reply that lists only what changes, the paths left out hold their ancestors in place.

    In one that lists most leaves, a missing one is a slip, and goes wherever its parent goes.
    """
    leaves = [node for node in matching.in_scope if not node.children]
    left_out = [node for node in leaves if node not in matching.exact]
    if len(left_out) * 2 < len(leaves):
        return set()
    covered: set[Node] = set()
    for node in matching.in_scope:
        if node in matching.exact or node.parent in covered:
            covered.add(node)
    return _with_ancestors(node for node in left_out if node not in covered)


def _with_ancestors(nodes: Iterable[Node]) -> set[Node]:
    found = set()
    for node in nodes:
        while node.depth and node not in found:
            found.add(node)
            node = node.parent
    return found
