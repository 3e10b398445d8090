"""The two trees that the Review tab shows side by side."""

from collections.abc import Mapping
from typing import NamedTuple

from taxotui.models.llm import taxmorph
from taxotui.models.taxonomy.diff import diff
from taxotui.models.taxonomy.taxonomy import Taxonomy
from taxotui.storage.proposals import ACCEPTED, PENDING
from taxotui.tui.tree.annotations import Annotations, annotate
from taxotui.workflows.history import Comparison
from taxotui.workflows.merging import WaitingMerge
from taxotui.workflows.placements import SYNONYM, Terms, with_terms
from taxotui.workflows.review import Review

Subject = Review | WaitingMerge | Terms


class Side(NamedTuple):
    title: str
    taxonomy: Taxonomy
    annotations: Annotations


class Preview(NamedTuple):
    sides: tuple[Side, Side]
    stale: Mapping[int, str]
    """The proposals that no longer fit, and why."""


def preview(subject: Subject | None, now: Taxonomy | None) -> Preview:
    """`now` is the state that a review's proposals would be applied to, if not its base."""
    if subject is None:
        empty = Taxonomy.of()
        return Preview((_side("Before", empty, empty), _side("After", empty, empty)), {})
    if isinstance(subject, WaitingMerge):
        base, ours, theirs = subject.sides
        return Preview((_side(f"Ours: {subject.branch}", base, ours), _side("Theirs", base, theirs)), {})
    if isinstance(subject, Terms):
        start = now or Taxonomy.of()
        after = with_terms(start, subject, subject.having(PENDING, ACCEPTED, SYNONYM))[0]
        return Preview(
            (_side("Before", start, start), _side("After all that is not rejected", start, after)), {}
        )
    waiting = subject.about.status == "pending"
    before = now if now and waiting else subject.base
    wanted = {
        item.proposal.number for item in subject.items if (item.is_waiting if waiting else item.version)
    }
    outcome = taxmorph.apply_proposals(before, subject.proposals, wanted)
    title = "After all that is not rejected" if waiting else "After"
    return Preview((_side("Before", before, before), _side(title, before, outcome.taxonomy)), outcome.skipped)


def _side(title: str, old: Taxonomy, new: Taxonomy) -> Side:
    return Side(title, new, annotate(Comparison(old, new, diff(old, new)), None, {}))
