"""Deciding on a refinement's proposals. The decisions are stored, and no model is asked again."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from taxotui.models.errors import NotFoundError
from taxotui.models.llm import taxmorph
from taxotui.models.llm.taxmorph import Options
from taxotui.models.taxonomy.diff import differs
from taxotui.models.words import count
from taxotui.storage.proposals import ACCEPTED, PENDING, SKIPPED, Item, read_items, write_items
from taxotui.storage.rows import BranchRow, RefinementRow
from taxotui.storage.transaction import Transaction
from taxotui.workflows.history import Version
from taxotui.workflows.project import Project
from taxotui.workflows.review import Listed, Review


class Concluded(NamedTuple):
    version: Version | None
    applied: int
    skipped: Mapping[int, str]
    """Accepted proposals that no longer fitted, with the cause."""
    undecided: int


def list_refinements(project: Project) -> list[Listed]:
    with project.workspace.read() as tx:
        return [_listed(row) for row in tx.rows(RefinementRow, taxonomy_id=project.id)]


def load_review(project: Project, number: int) -> Review:
    with project.workspace.read() as tx:
        row = _find(project, tx, number)
        items = read_items(tx, project.id, number)
        group = (
            tx.rows(RefinementRow, taxonomy_id=project.id, sample_of=row.sample_of) if row.sample_of else []
        )
        samples = [
            [i.proposal for i in read_items(tx, project.id, other.number)] for other in group if other.counts
        ]
        agreeing = {signature: len(found) for signature, found in taxmorph.agreement(samples).items()}
        branch = tx.row(BranchRow, taxonomy_id=project.id, name=row.branch)
        base, head = project.snapshot(tx, row.base_version), branch.head if branch else row.base_version
        return Review(
            _listed(row), Options.from_record(row.options), base, items, head, len(samples), agreeing
        )


def decide(project: Project, number: int, numbers: Iterable[int], decision: str) -> Review:
    with project.workspace.write() as tx:
        before = load_review(project, number)
        return _store(project, tx, before, before.decided(numbers, decision).items)


def accept_all(project: Project, number: int) -> Review:
    with project.workspace.write():
        return decide(project, number, load_review(project, number).select(ACCEPTED), ACCEPTED)


def amend(
    project: Project, number: int, proposal: int,
    *, text: str | None = None, parts: Sequence[str] | None = None, target: str | None = None,
) -> Review:  # fmt: skip
    """Corrects a proposal, and accepts it."""
    with project.workspace.write() as tx:
        review = load_review(project, number)
        review.decided([proposal], ACCEPTED)
        arguments = review.base, review.options, review.proposals, proposal
        edited = taxmorph.edit_proposal(*arguments, text=text, parts=parts, target=target)
        items = [
            item._replace(proposal=p) if item.is_open else item
            for item, p in zip(review.items, edited, strict=True)
        ]
        return _store(project, tx, review, replace(review, items=items).decided([proposal], ACCEPTED).items)


def conclude(project: Project, number: int, message: str | None = None) -> Concluded:
    """Makes one version of the accepted proposals. Undecided ones go on waiting."""
    with project.workspace.write() as tx:
        review, row = load_review(project, number), _find(project, tx, number)
        version, applied, skipped = None, set[int](), dict[int, str]()
        if review.ready:
            branch = project.branch(tx, row.branch)
            head = project.clean_head(tx, branch)
            outcome = taxmorph.apply_proposals(head, review.proposals, review.ready)
            applied, skipped = set(outcome.applied), outcome.skipped
            if differs(head, outcome.taxonomy):
                message = message or default_message(review.about, len(applied))
                version = Version.of(project.add_version(tx, branch, outcome.taxonomy, "refine", message))
                row.result_version = version.version
            else:
                applied, skipped = set(), dict.fromkeys(applied, "It is so already.") | skipped
        items = list(review.items)
        for index, item in enumerate(items):
            if item.proposal.number in applied:
                items[index] = item._replace(version=row.result_version)
            elif item.proposal.number in skipped:
                items[index] = Item(item.proposal, SKIPPED, skipped[item.proposal.number])
        after = _store(project, tx, review, items, closing=True)
        return Concluded(version, len(applied), skipped, len(after.numbers(PENDING)))


def discard(project: Project, number: int) -> int:
    """Closes a review, and says how many proposals that drops. They do not count as rejected."""
    with project.workspace.write() as tx:
        review = load_review(project, number)
        items = [
            Item(i.proposal, SKIPPED, "The review was discarded.") if i.is_waiting else i
            for i in review.items
        ]
        _find(project, tx, number).status = "pending"
        _store(project, tx, review, items, closing=True)
        return sum(item.is_waiting for item in review.items)


def default_message(about: Listed, accepted: int) -> str:
    return f"Refinement {about.number} by {about.model}: {count(accepted, 'proposal')} accepted"


def _store(
    project: Project, tx: Transaction, review: Review, items: Sequence[Item], *, closing: bool = False
) -> Review:
    row = _find(project, tx, review.about.number)
    write_items(
        tx, project.id, row.number, (new for old, new in zip(review.items, items, strict=True) if new != old)
    )
    if any(item.is_waiting for item in items):
        row.status = "pending"
    elif closing and row.status == "pending":
        row.status = "applied" if row.result_version else "closed"
    return replace(review, about=_listed(row), items=items)


def _find(project: Project, tx: Transaction, number: int) -> RefinementRow:
    if row := tx.row(RefinementRow, taxonomy_id=project.id, number=number):
        return row
    raise NotFoundError(f"There is no refinement {number}. See `taxotui review list`.")


def _listed(row: RefinementRow) -> Listed:
    return Listed(*(getattr(row, name) for name in Listed._fields))
