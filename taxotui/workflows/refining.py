"""TaxMorph without a provider: a prompt to carry to any chat, and its reply turned into proposals."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from taxotui.models.llm import taxmorph
from taxotui.models.llm.taxmorph import Options
from taxotui.models.llm.template_files import Templates
from taxotui.models.taxonomy.taxonomy import Taxonomy
from taxotui.storage.proposals import INVALID, PENDING, REJECTED, Item, rejections, write_items
from taxotui.storage.rows import RefinementRow
from taxotui.storage.transaction import Transaction
from taxotui.workflows.branches import add_numbered_branch
from taxotui.workflows.bulk import collector_paused
from taxotui.workflows.project import Project


def with_rejections(project: Project, tx: Transaction, taxonomy: Taxonomy, options: Options) -> Options:
    """So that the model hears what was turned down before, within the scope."""
    scope, earlier = options.scope, [proposal for _, proposal in rejections(tx, project.id)]
    if scope and taxonomy.in_tree(scope):
        inside, path = {scope} | taxonomy.descendants(scope), taxonomy.path(scope, options.language)
        earlier = [p for p in earlier if p.concept_id in inside or p.path.startswith(path + " > ")]
    return replace(options, rejections=tuple(proposal.summary for proposal in earlier))


def prompt(project: Project, options: Options, templates: Path | None = None) -> str:
    with project.workspace.read() as tx:
        taxonomy = project.clean_head(tx, project.branch(tx))
        options = with_rejections(project, tx, taxonomy, options)
    return taxmorph.whole_prompt(taxonomy, options, Templates.load(templates))


def refine_from_reply(project: Project, options: Options, reply: str, source: str) -> int:
    """Stores the reply's proposals for review, and returns the refinement's number."""
    with project.workspace.write() as tx:
        branch = project.branch(tx)
        taxonomy = project.clean_head(tx, branch)
        row = new_refinement(project, tx, branch.name, branch.head, options, source)
        store_proposals(project, row.number, taxonomy, options, [reply])
        return row.number


def new_refinement(
    project: Project, tx: Transaction, branch: str, base: int, options: Options, model: str
) -> RefinementRow:
    row = RefinementRow(
        taxonomy_id=project.id,
        number=tx.next_number(RefinementRow, project.id),
        branch=branch,
        base_version=base,
        model=model,
        status="running",
        options=options.to_record(),
    )
    tx.add(row)
    return row


def store_proposals(
    project: Project, number: int, base: Taxonomy, options: Options, replies: Sequence[str]
) -> None:
    """A change that was rejected before starts out rejected."""
    with collector_paused():
        proposals = taxmorph.propose(base, options, replies)
        counts = taxmorph.count_changes(base, options, proposals)
    with project.workspace.write() as tx:
        row = tx.one(RefinementRow, taxonomy_id=project.id, number=number)
        if row.status not in ("running", "interrupted"):
            return
        earlier = {proposal.signature: refinement for refinement, proposal in rejections(tx, project.id)}
        repeated = {p.number for p in proposals if p.valid and p.signature in earlier}
        rejected = taxmorph.with_dependents(proposals, repeated)
        items = []
        for proposal in proposals:
            if proposal.number in repeated:
                items.append(
                    Item(proposal, REJECTED, f"You rejected it in refinement {earlier[proposal.signature]}.")
                )
            elif proposal.number in rejected:
                items.append(Item(proposal, REJECTED, "It goes with a change that you rejected before."))
            else:
                items.append(Item(proposal, PENDING if proposal.valid else INVALID, proposal.cause))
        write_items(tx, project.id, number, items)
        row.counts, row.status = (
            counts._asdict(),
            "pending" if any(item.is_open for item in items) else "closed",
        )
        if row.sample_of is not None:
            row.branch = add_numbered_branch(project, tx, f"refine-{number}", row.base_version).name
