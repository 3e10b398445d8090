"""Applies accepted proposals, to the state that was refined or to a later one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from taxotui.models.llm.taxmorph.execution import carry_out
from taxotui.models.llm.taxmorph.proposal import Proposal
from taxotui.models.llm.taxmorph.review import by_number
from taxotui.models.taxonomy import edits
from taxotui.models.taxonomy.concept import ROOT, Concept
from taxotui.models.taxonomy.lookup import fold
from taxotui.models.taxonomy.taxonomy import Taxonomy


@dataclass(frozen=True)
class Outcome:
    taxonomy: Taxonomy
    applied: tuple[int, ...]
    """The accepted proposals that now hold, including any that held already."""
    skipped: dict[int, str]
    """The other accepted ones, each with the cause."""


class _Standing(Enum):
    OPEN = auto()
    IN_EFFECT = auto()
    STALE = auto()


def apply_proposals(taxonomy: Taxonomy, proposals: Sequence[Proposal], accepted: Iterable[int]) -> Outcome:
    """Gives a sound taxonomy for any choice of proposals."""
    chosen = set(accepted)
    numbered = by_number(proposals, chosen)
    skipped = {number: cause for number in chosen if (cause := numbered[number].cause)}
    needed = {need for number in chosen for need in numbered[number].needs if need in numbered}
    relevant = [numbered[number] for number in sorted(chosen | needed) if numbered[number].valid]
    concepts = taxonomy.many(proposal.concept_id or ROOT for proposal in relevant)
    standings = {p.number: _standing(taxonomy, concepts.get(p.concept_id or ROOT), p) for p in relevant}
    in_effect = {number for number, standing in standings.items() if standing is _Standing.IN_EFFECT}
    steps = []
    for proposal in relevant:
        if proposal.number not in chosen or proposal.number in in_effect:
            continue
        if standings[proposal.number] is _Standing.STALE:
            skipped[proposal.number] = _stale(proposal, concepts[proposal.concept_id or ROOT])
        elif missing := [need for need in proposal.needs if need not in chosen and need not in in_effect]:
            skipped[proposal.number] = f"It depends on proposal {missing[0]}, which was not accepted."
        else:
            steps.append(proposal)
    result, failures = carry_out(taxonomy, steps, in_effect)
    skipped |= failures
    return Outcome(result, tuple(sorted(chosen - skipped.keys())), dict(sorted(skipped.items())))


def _standing(taxonomy: Taxonomy, concept: Concept | None, proposal: Proposal) -> _Standing:
    if concept is None:
        return _Standing.OPEN
    edit = proposal.edits[0]
    if isinstance(edit, edits.Merge) and concept.replaced_by and not concept.in_tree:
        return _judge(in_effect=taxonomy.successors(concept.id) == taxonomy.successors(edit.into))
    if concept.deprecated:
        return _Standing.STALE
    match edit:
        case edits.Add():
            return _Standing.IN_EFFECT
        case edits.Rename():
            label = concept.wording(taxonomy.translation(edit.language)).label or concept.name
            return _judge(in_effect=label == edit.label, as_it_was=label == proposal.before)
        case edits.SetDefinition():
            text = concept.wording(taxonomy.translation(edit.language)).definition
            return _judge(in_effect=text == edit.text, as_it_was=text == (proposal.before or ""))
        case edits.Move():
            parent, left = taxonomy.parent(concept.id), edit.leaving or ROOT
            # A concept that was only carried along by its parent's merge has not been moved.
            stayed = parent == left or (not taxonomy.in_tree(left) and parent in taxonomy.successors(left))
            return _judge(in_effect=parent == edit.parent, as_it_was=stayed)
        case edits.Split():
            children = {fold(taxonomy.label(id, edit.language)) for id in taxonomy.children(concept.id)}
            unsplit = children.isdisjoint(map(fold, edit.labels))
            return _judge(in_effect=all(map(taxonomy.in_tree, edit.ids)), as_it_was=unsplit)
    return _Standing.OPEN


def _judge(*, in_effect: bool, as_it_was: bool = False) -> _Standing:
    return _Standing.IN_EFFECT if in_effect else _Standing.OPEN if as_it_was else _Standing.STALE


def _stale(proposal: Proposal, concept: Concept) -> str:
    if not concept.in_tree:
        fate = "merged" if concept.replaced_by else "removed"
    elif concept.deprecated:
        fate = "deprecated"
    else:
        fate = "given another definition" if proposal.kind == "updated" else proposal.kind
    return f"It is stale: “{proposal.label}” has been {fate} since it was proposed."
