"""A branch's draft on disk."""

from taxotui.models.taxonomy.draft import Draft, Step
from taxotui.models.taxonomy.taxonomy import Patch, Taxonomy
from taxotui.storage.catalog import new_token
from taxotui.storage.rows import BranchRow, DraftStepRow
from taxotui.storage.transaction import Transaction


def read_draft(tx: Transaction, branch: BranchRow, head: Taxonomy) -> Draft:
    rows = tx.rows(DraftStepRow, taxonomy_id=branch.taxonomy_id, branch=branch.name)
    steps = tuple(Step(row.token, row.description, Patch.from_record(row.patch)) for row in rows)
    patches = [step.patch for step in steps[: branch.steps_done]]
    taxonomy = head.patched(*patches) if patches else head
    return Draft(branch.name, branch.head, head, taxonomy, steps, branch.steps_done)


def write_draft(tx: Transaction, branch: BranchRow, stored: Draft, draft: Draft) -> None:
    """Writes the steps in which `draft` departs from what is `stored`."""
    shared = 0
    while shared < min(len(stored.steps), len(draft.steps)) and stored.steps[shared] is draft.steps[shared]:
        shared += 1
    if shared < len(stored.steps):
        tx.sql(
            "DELETE FROM _draft_steps WHERE taxonomy_id = ? AND branch = ? AND number > ?",
            [branch.taxonomy_id, branch.name, shared],
        )
    for number, step in enumerate(draft.steps[shared:], shared + 1):
        tx.add(
            DraftStepRow(
                taxonomy_id=branch.taxonomy_id,
                branch=branch.name,
                number=number,
                token=step.token,
                description=step.description,
                patch=step.patch.to_record(),
            )
        )
    branch.steps_done, branch.revision = draft.done, new_token()
