"""A reviewer's own correction to a proposal."""

from collections.abc import Sequence
from dataclasses import replace

from taxotui.models.errors import EditError
from taxotui.models.llm.taxmorph.description import describe
from taxotui.models.llm.taxmorph.execution import NEW_LEAF, carry_out
from taxotui.models.llm.taxmorph.needs import Needs
from taxotui.models.llm.taxmorph.options import Options
from taxotui.models.llm.taxmorph.proposal import Proposal
from taxotui.models.llm.taxmorph.review import by_number
from taxotui.models.llm.taxmorph.rules import Rules
from taxotui.models.llm.taxmorph.settlement import objection
from taxotui.models.llm.taxmorph.wish import Wish
from taxotui.models.taxonomy import edits
from taxotui.models.taxonomy.concept import ROOT
from taxotui.models.taxonomy.editing import clean, clean_label
from taxotui.models.taxonomy.taxonomy import Taxonomy

_EDITABLE = {
    "renamed": "label",
    "moved": "target",
    "added": "label or target",
    "merged": "target",
    "split": "parts",
    "updated": "definition",
}


def edit_proposal(
    taxonomy: Taxonomy,
    options: Options,
    proposals: Sequence[Proposal],
    number: int,
    *,
    text: str | None = None,
    parts: Sequence[str] | None = None,
    target: str | None = None,
) -> list[Proposal]:
    """All the proposals, since others may show the paths that this one changes. Raises EditError.

    `taxonomy` is the state that was refined. `text` is a label or a definition; `target` is ROOT, a
    concept's id, or the `concept_id` of an `added` proposal.
    """
    proposal = by_number(proposals, [number])[number]
    if not proposal.valid:
        raise EditError(f"Proposal {number} is invalid, so it cannot be edited. Make the change by hand.")
    wishes = {other.number: Wish.behind(other) for other in proposals}
    edit = _edited(proposal, text, parts, target)
    wish = wishes[number] = replace(wishes[number], edits=(edit,), target_id=Wish.of(edit).target_id)
    rules = Rules(taxonomy, options)
    if target is not None and target != proposal.target_id:
        _retarget(taxonomy, wishes, target)
    if cause := objection(rules, wish):
        raise EditError(cause)
    result, failures = carry_out(taxonomy, [other for other in wishes.values() if not other.cause])
    # A new parent may lose its last child by this; applying leaves such a one out.
    emptied = {failed for failed, cause in failures.items() if cause == NEW_LEAF}
    if number in failures.keys() - emptied:
        raise EditError(failures[number])
    for failed, cause in failures.items():
        if failed not in emptied and emptied.isdisjoint(wishes[failed].needs):
            raise EditError(f"That clashes with proposal {failed}. {cause}")
    return describe(rules.outline, result, list(wishes.values()))


def _edited(
    proposal: Proposal, text: str | None, parts: Sequence[str] | None, target: str | None
) -> edits.Edit:
    match proposal.edits[0], text, parts, target:
        case edits.Rename() as edit, str(label), None, None:
            if clean_label(label) == proposal.before:
                raise EditError("That is the label it has now. Reject the proposal instead.")
            return replace(edit, label=clean_label(label))
        case edits.SetDefinition() as edit, str(definition), None, None:
            if not clean(definition):
                raise EditError("A definition cannot be blank. Reject the proposal instead.")
            return replace(edit, text=clean(definition))
        case edits.Add() as edit, _, None, _:
            label = edit.label if text is None else clean_label(text)
            return replace(edit, label=label, parent=edit.parent if target is None else target)
        case edits.Move() as edit, None, None, str(parent):
            if parent == edit.leaving:
                raise EditError("That is where it stands now. Reject the proposal instead.")
            return replace(edit, parent=parent)
        case edits.Merge() as edit, None, None, str(into):
            if into == ROOT:
                raise EditError("A concept cannot be merged into the top level. Choose a concept.")
            return replace(edit, into=into)
        case edits.Split() as edit, None, [*labels], None:
            return replace(edit, labels=tuple(map(clean_label, labels)))
    raise EditError(f"Only the {_EDITABLE[proposal.kind]} of proposal {proposal.number} can be edited.")


def _retarget(taxonomy: Taxonomy, wishes: dict[int, Wish], target: str) -> None:
    """Works out anew what is needed, which a new parent's new place can change for others too."""
    added = {other.concept_id for other in wishes.values() if other.kind == "added" and not other.cause}
    if target != ROOT and target not in added and not taxonomy.in_tree(target):
        raise EditError("The target is neither in the hierarchy nor proposed. Choose another concept.")
    needs = Needs(taxonomy, list(wishes.values()))
    for other in wishes.values():
        if not other.cause:
            children = set(taxonomy.children(other.concept_id or ROOT)) if other.kind == "merged" else set()
            departures = {need for need in other.needs if wishes[need].concept_id in children}
            other.needs = tuple(sorted(departures.union(needs.of(other))))
