"""How proposals and conflicts read in the Review tab."""

from taxotui.models.taxonomy import likeness
from taxotui.models.taxonomy.merge import Conflict
from taxotui.storage.proposals import ACCEPTED, PENDING, REJECTED, Item
from taxotui.storage.rows import PlacementRow
from taxotui.tui.changes import kind_part, last_labels
from taxotui.tui.paint import Line, Part, meter, spread
from taxotui.workflows.placements import SYNONYM
from taxotui.workflows.review import Review

_BOXES: dict[str, Part] = {
    PENDING: ("[ ] ", ""),
    ACCEPTED: ("[✓] ", "good bold"),
    REJECTED: ("[✗] ", "bad bold"),
}
_VERBS = {"renamed": "→", "moved": "to", "merged": "into", "split": "into", "updated": "as"}
_CONFLICTS = {
    "placement": "The two sides put it in different places.",
    "removal": "One side retired it, and the other changed it.",
    "orphan": "One side retired it, and the other put something under it.",
    "cycle": "Together, the two sides would make a loop.",
    likeness.KIND: "The file has no ids. Theirs: the same concept. Ours: a new one.",
}


def proposal_line(review: Review, item: Item, width: int, *, stale: bool) -> Line:
    proposal = item.proposal
    box = (
        (f"v{item.version}".ljust(3) + " ", "good")
        if item.version
        else _BOXES.get(item.decision, (" !  ", "dim"))
    )
    style = "" if item.is_waiting or item.version else "dim"
    if proposal.kind == "added":
        parent = proposal.path.removesuffix(proposal.label).removesuffix(" > ")
        change = f"  in {last_labels(parent) or 'the top level'}"
    elif proposal.kind in ("moved", "merged"):
        change = f"  {_VERBS[proposal.kind]} {last_labels(proposal.after) or 'the top level'}"
    else:
        change = f"  {_VERBS.get(proposal.kind, '→')} {proposal.after or ''}"
    kind = kind_part(proposal.kind)
    line = [
        box,
        (kind[0], style or kind[1]),
        (proposal.label or proposal.before or "", style or "bold"),
        (change, style),
    ]
    notes: list[Part] = [(f" ≈ {proposal.match_score:.0%} match ", "warn")] * proposal.near_miss
    notes += [(f" {item.decision} ", "dim")] * (not item.is_open and not item.version)
    notes += [(" no longer fits ", "bad")] * (stale and item.is_waiting)
    if review.samples and proposal.valid:
        agreeing = review.agreeing.get(proposal.signature, 0)
        notes.append(
            (f" {agreeing}/{review.samples} agree ", "good" if agreeing == review.samples else "dim")
        )
    return spread(line, notes, width)


def proposal_facts(item: Item) -> list[Part]:
    """A paragraph each, the most telling first."""
    proposal = item.proposal
    facts = [(item.cause or "", "warn"), (proposal.reason, ""), (proposal.summary, "dim")]
    if proposal.near_miss:
        facts.insert(0, ("The reply misspelt this concept, so check that it is the one meant.", "warn"))
    if proposal.needs:
        facts.append((f"It goes with proposal {', '.join(map(str, proposal.needs))}.", "dim"))
    return [fact for fact in facts if fact[0]]


def conflict_line(conflict: Conflict, width: int) -> Line:
    choice = (f"[{conflict.choice or '':^6}] ", "good bold" if conflict.choice else "")
    about = _CONFLICTS.get(conflict.kind, "The two sides say different things.")
    return [
        choice,
        (f"{conflict.kind:<13} ", "warn"),
        (conflict.label or "The taxonomy", "bold"),
        (f"  {about}", "dim"),
    ]


def conflict_facts(conflict: Conflict) -> list[Part]:
    sides = {"ours": conflict.ours, "theirs": conflict.theirs, "before": conflict.base}
    return [
        (
            f"{side + ':':<8}{text or '(none)'}",
            "good" if side == conflict.choice else "dim" * (side == "before"),
        )
        for side, text in sides.items()
    ]


def term_line(row: PlacementRow, width: int) -> Line:
    place = (
        "a synonym"
        if row.decision == SYNONYM
        else f"under {row.final_parent}"
        if row.final_parent
        else "at the top level"
    )
    box = _BOXES.get(ACCEPTED if row.decision == SYNONYM else row.decision, (" !  ", "dim"))
    line = [box, *meter(row.confidence), (row.label, "dim" if row.concluded else "bold"), (f"  {place}", "")]
    return spread(line, [(" ! check " * bool(row.warning), "warn")], width)


def term_facts(row: PlacementRow) -> list[Part]:
    others = ", ".join(
        f"{c['label']} {c['score']:.2f}" for c in row.candidates if c["id"] != row.final_parent_id
    )
    facts = [
        (row.warning or "", "warn"),
        (row.reason, ""),
        (others and f"Else: {others}", "dim"),
        (row.definition, "dim"),
    ]
    return [fact for fact in facts if fact[0]]
