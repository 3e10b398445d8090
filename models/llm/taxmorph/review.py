"""Which proposals go together in a review."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING

from taxotui.models.llm.taxmorph.errors import RefinementError
from taxotui.models.llm.taxmorph.proposal import Proposal

if TYPE_CHECKING:
    from taxotui.models.taxonomy.taxonomy import Taxonomy


def by_number(proposals: Iterable[Proposal], wanted: Iterable[int] = ()) -> dict[int, Proposal]:
    numbered = {proposal.number: proposal for proposal in proposals}
    for number in wanted:
        if number not in numbered:
            raise RefinementError(f"This refinement has no proposal {number}. List them to see the numbers.")
    return numbered


def with_needs(
    proposals: Sequence[Proposal], numbers: Iterable[int], rejected: Collection[int] = ()
) -> set[int]:
    """What accepting these entails: all that they need, and contents for a new parent that has none.

    Pass everything accepted so far. Invalid proposals drop out. A new parent brings in `rejected`
    contents and near misses only if it has no others.
    """
    stack = list(numbers)
    numbered, contents = by_number(proposals, stack), _contents(proposals)
    chosen: set[int] = set()
    unchecked: list[int] = []
    while stack or unchecked:
        if stack:
            number = stack.pop()
            if number not in chosen and numbered[number].valid:
                chosen.add(number)
                stack += numbered[number].needs
                unchecked += [number] if number in contents else []
            continue
        inside = contents[unchecked.pop()]
        if not any(proposal.number in chosen for proposal in _filling(inside)):
            best = min(((p.number in rejected, p.near_miss) for p in _filling(inside)), default=(True, True))
            stack += [p.number for p in inside if (p.number in rejected, p.near_miss) <= best]
    return chosen


def with_dependents(proposals: Sequence[Proposal], numbers: Iterable[int]) -> set[int]:
    """What rejecting these entails: all that needs them, and the new parents that they leave empty.

    Pass everything rejected so far.
    """
    stack = list(numbers)
    by_number(proposals, stack)
    dependents = defaultdict(list)
    for proposal in proposals:
        for need in proposal.needs if proposal.valid else ():
            dependents[need].append(proposal.number)
    left = {number: {p.number for p in _filling(inside)} for number, inside in _contents(proposals).items()}
    parents = {number: parent for parent, inside in left.items() for number in inside}
    dropped: set[int] = set()
    while stack:
        number = stack.pop()
        if number not in dropped:
            dropped.add(number)
            stack += dependents[number]
            if number in parents:
                left[parents[number]].remove(number)
                stack += [] if left[parents[number]] else [parents[number]]
    return dropped


def under(taxonomy: "Taxonomy", proposals: Sequence[Proposal], concept_id: str) -> set[int]:
    """The valid proposals about a concept or anything below it, before the changes or after them."""
    valid = [proposal for proposal in proposals if proposal.valid]
    arriving = defaultdict(list)
    for proposal in valid:
        if proposal.target_id is not None and proposal.concept_id is not None:
            arriving[proposal.target_id].append(proposal.concept_id)
    inside, stack = {concept_id}, [concept_id]
    while stack:
        id = stack.pop()
        found = {*taxonomy.children(id), *arriving[id]} - inside
        inside |= found
        stack += found
    return {proposal.number for proposal in valid if proposal.concept_id in inside}


def agreement(samples: Sequence[Iterable[Proposal]]) -> dict[str, tuple[int, ...]]:
    """By signature, the indexes of the samples that propose it; the most agreed first."""
    found = defaultdict(list)
    for index, proposals in enumerate(samples):
        for signature in dict.fromkeys(proposal.signature for proposal in proposals if proposal.valid):
            found[signature].append(index)
    return {signature: tuple(found[signature]) for signature in sorted(found, key=lambda s: -len(found[s]))}


def _contents(proposals: Sequence[Proposal]) -> dict[int, list[Proposal]]:
    """By the number of each new parent, the proposals that put something under it or merge into it."""
    added = {p.concept_id: p.number for p in proposals if p.valid and p.kind == "added"}
    contents: dict[int, list[Proposal]] = {number: [] for number in added.values()}
    for proposal in proposals:
        if proposal.valid and proposal.target_id in added:
            contents[added[proposal.target_id]].append(proposal)
    return contents


def _filling(contents: list[Proposal]) -> list[Proposal]:
    """Those that give it a child. A merge may bring none, so it counts only for want of others."""
    return [proposal for proposal in contents if proposal.kind != "merged"] or contents
