"""What every taxonomy must satisfy, for concepts that did not come through an edit."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from taxotui.models.taxonomy.concept import Concept


class Fault(NamedTuple):
    concept_id: str
    message: str


def find_cycle(starts: Iterable[str], links: Callable[[str], Sequence[str]]) -> list[str]:
    """The ids of one cycle that can be reached from `starts`, or an empty list."""
    cleared: set[str] = set()
    for start in starts:
        if cleared.issuperset(links(start)):
            cleared.add(start)
            continue
        trail = {start: iter(links(start))}
        while trail:
            following = next(trail[next(reversed(trail))], None)
            if following is None:
                cleared.add(trail.popitem()[0])
            elif following in trail:
                ids = list(trail)
                return ids[ids.index(following) :]
            elif following not in cleared:
                trail[following] = iter(links(following))
    return []


def find_fault(concepts: Mapping[str, Concept]) -> Fault | None:
    """The first thing that is wrong with these concepts, given by id."""
    keys: set[str] = set()
    for concept in concepts.values():
        if concept.key is not None:
            if concept.key in keys:
                return Fault(concept.id, f"the key “{concept.key}” is used twice")
            keys.add(concept.key)
        if problem := _placement_problem(concept, concepts) or _link_problem(concept, concepts):
            return Fault(concept.id, f"“{concept.name}” {problem}")
    forwarded = [concept.id for concept in concepts.values() if concept.replaced_by]
    for what, cycle in (
        ("parents", find_cycle(concepts, lambda id: concepts[id].parents)),
        ("replacements", find_cycle(forwarded, lambda id: concepts[id].replaced_by)),
    ):
        if cycle:
            names = [concepts[id].name for id in [*cycle, cycle[0]]]
            shown = names if len(names) <= 12 else [*names[:10], "…", names[-1]]
            return Fault(cycle[0], f"{what} form a cycle: {' → '.join(shown)}")
    return None


def _placement_problem(concept: Concept, concepts: Mapping[str, Concept]) -> str | None:
    parents, positions = concept.parents, concept.positions
    if not positions and not concept.deprecated:
        return "has no place in the hierarchy, but is not deprecated"
    if len(positions) != len(parents) if parents else len(positions) > 1:
        return "needs one position for each parent"
    if len(parents) > 1 and len(set(parents)) < len(parents):
        return "names a parent twice"
    for parent in parents:
        if parent not in concepts:
            return f"has the unknown parent “{parent}”"
        if not concepts[parent].positions:
            return f"is under “{concepts[parent].name}”, which is outside the hierarchy"
    return None


def _link_problem(concept: Concept, concepts: Mapping[str, Concept]) -> str | None:
    if not (concept.related or concept.replaced_by or concept.split_from):
        return None
    for other in (*concept.related, *concept.replaced_by, concept.split_from or concept.id):
        if other not in concepts:
            return f"refers to the unknown concept “{other}”"
    if any(other == concept.id or concept.id not in concepts[other].related for other in concept.related):
        return "has a related link that is not mirrored on another concept"
    if concept.replaced_by and not concept.deprecated:
        return "has a replacement, but is not deprecated"
    return None
