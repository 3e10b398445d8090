"""The Review tab's commands."""

import asyncio
from collections.abc import Callable, Iterable
from functools import partial

from taxotui.models.errors import TaxotuiError
from taxotui.models.llm.taxmorph import KINDS
from taxotui.models.taxonomy.merge import Conflict, Side
from taxotui.models.words import count
from taxotui.storage.proposals import ACCEPTED, PENDING, REJECTED, Item
from taxotui.tui.app import Workbench
from taxotui.tui.dialogs.questions import AskLine, AskText, Confirm, Pick, Read
from taxotui.tui.flows.drafting import committed_first
from taxotui.tui.paint import wrapped
from taxotui.tui.review import terms
from taxotui.tui.review.tab import Key, ReviewTab
from taxotui.tui.tree.picking import pick_concept
from taxotui.workflows import merging, placements, reviewing
from taxotui.workflows.merging import WaitingMerge
from taxotui.workflows.project import Project
from taxotui.workflows.review import Review


async def open_review(app: Workbench, key: Key | None) -> None:
    """For None, the newest that is waiting."""
    app.frame.review = key
    await app.frame.workspace_changed()
    await app.frame.show("review")


def _proposal(app: Workbench) -> tuple[Review, Item]:
    tab = app.frame.get(ReviewTab)
    if not (isinstance(tab.subject, Review) and isinstance(tab.rows.item, Item)):
        raise TaxotuiError("There is no proposal here to decide on.")
    return tab.subject, tab.rows.item


async def _decide(app: Workbench, numbers: Iterable[int], decision: str) -> None:
    before, _ = _proposal(app)
    number, chosen = before.about.number, set(numbers)
    after = await app.frame.get(ReviewTab).update(
        lambda p: reviewing.decide(p, number, chosen, decision), advance=decision != PENDING
    )
    assert isinstance(after, Review)
    others = len(after.numbers(decision) - before.numbers(decision) - chosen)
    message = (
        f"{'Reopened' if decision == PENDING else decision.capitalize()} {count(len(chosen), 'proposal')}"
    )
    message += f", and {others:,} more that must go along." if others else "."
    app.tell(f"{message} {app.keymap.label('review.conclude')} commits." if after.ready else message)


async def accept(app: Workbench) -> None:
    await _decide_one(app, ACCEPTED)


async def reject(app: Workbench) -> None:
    await _decide_one(app, REJECTED)


async def undecide(app: Workbench) -> None:
    if isinstance(app.frame.get(ReviewTab).subject, WaitingMerge):
        await _choose(app, None)
    else:
        await _decide_one(app, PENDING)


async def as_synonym(app: Workbench) -> None:
    await terms.decide(app, placements.SYNONYM)


async def _decide_one(app: Workbench, decision: str) -> None:
    if terms.showing(app):
        await terms.decide(app, decision)
    else:
        await _decide(app, [_proposal(app)[1].proposal.number], decision)


async def accept_many(app: Workbench) -> None:
    await _decide_many(app, "Accept", ACCEPTED)


async def reject_many(app: Workbench) -> None:
    await _decide_many(app, "Reject", REJECTED)


async def _decide_many(app: Workbench, verb: str, decision: str) -> None:
    if batch := terms.showing(app):
        await terms.decide_many(app, batch, verb, decision)
        return
    review, (proposal, *_) = _proposal(app)
    select, base = partial(review.select, decision), review.base

    def gather() -> dict[str, set[int]]:
        groups = {"all that are undecided": select()}
        groups |= {"all that every sample proposes": select(agreed=True)} if review.samples else {}
        ends = (id for id in (proposal.concept_id, proposal.target_id) if id and base.in_tree(id))
        above = (id for end in ends for id in base.lineage(end) if base.children(id))
        groups |= {f"all about {base.path(id)}": select(under=id) for id in above}
        return groups | {f"all {kind}": select(kind=kind) for kind in KINDS}

    groups = await asyncio.to_thread(gather)
    options = {name: f"{name} ({len(numbers):,})" for name, numbers in groups.items() if numbers}
    about = "Near misses are left for you to accept one by one." if decision == ACCEPTED else ""
    if not options:
        app.tell(f"There is nothing left to {verb.lower()} in bulk. {about}")
    elif name := await app.ask(Pick.among(verb, options, about)):
        await _decide(app, groups[name], decision)


async def edit(app: Workbench) -> None:
    if batch := terms.showing(app):
        await terms.edit(app, batch)
        return
    review, (proposal, *_) = _proposal(app)
    review.decided([proposal.number], ACCEPTED)
    amend = partial(reviewing.amend, number=review.about.number, proposal=proposal.number)
    title, after = f"Edit the proposal for “{proposal.label}”", proposal.after or ""
    if proposal.kind in ("moved", "merged"):
        among = await asyncio.to_thread(review.base_with_groups)
        none = "The top level" if proposal.kind == "moved" else ""
        target = await pick_concept(
            app, title, lambda id: id != proposal.concept_id, none=none, taxonomy=among
        )
        workflow = None if target is None else partial(amend, target=target)
    elif proposal.kind == "split":
        text = await app.ask(
            AskText(title, "The parts, one to a line.", after.replace("; ", "\n"), listing=True)
        )
        workflow = partial(amend, parts=list(filter(str.strip, text.split("\n")))) if text else None
    else:
        text = await app.ask(
            AskText(title, value=after) if proposal.kind == "updated" else AskLine(title, value=after)
        )
        workflow = partial(amend, text=text) if text else None
    if workflow:
        await app.frame.get(ReviewTab).update(workflow)
        app.tell("Edited and accepted.")


async def ours(app: Workbench) -> None:
    await _choose(app, "ours")


async def theirs(app: Workbench) -> None:
    await _choose(app, "theirs")


async def _choose(app: Workbench, side: Side | None) -> None:
    tab = app.frame.get(ReviewTab)
    merge, conflict = tab.subject, tab.rows.item
    if not (isinstance(merge, WaitingMerge) and isinstance(conflict, Conflict)):
        raise TaxotuiError("There is no conflict here to settle.")
    after = await app.frame.get(ReviewTab).update(
        lambda p: merging.choose(p, merge.number, {conflict.id: side}), advance=bool(side)
    )
    assert isinstance(after, WaitingMerge)
    done = f"All settled. {app.keymap.label('review.conclude')} commits the result."
    app.tell(f"{count(after.unsettled, 'conflict')} left." if after.unsettled else done)


async def explain(app: Workbench) -> None:
    if facts := app.frame.get(ReviewTab).facts_of_item():
        await app.ask(
            Read("In full", lambda w: [[(line, s)] for text, s in facts for line in [*wrapped(text, w), ""]])
        )


async def conclude(app: Workbench) -> None:
    subject = app.frame.get(ReviewTab).subject
    if isinstance(subject, WaitingMerge):
        if subject.unsettled or await committed_first(app, "merging"):
            version = await app.desk.run(lambda project: merging.finish(project, subject.number))
            app.announce(
                f"Made v{version.version}: {version.summary}." if version else "Settled; nothing changed."
            )
    elif isinstance(subject, placements.Terms):
        await terms.conclude(app, subject)
    elif subject is None or subject.about.status != "pending":
        app.run_command("app.commit")
    elif not subject.ready and subject.numbers(PENDING):
        raise TaxotuiError(
            f"Nothing is accepted yet. {app.keymap.label('review.accept')} accepts a proposal."
        )
    elif subject.about.branch != app.desk.draft.branch or await committed_first(app, "applying proposals"):
        await _commit_proposals(app, subject)


async def _commit_proposals(app: Workbench, review: Review) -> None:
    number, ready, undecided = review.about.number, len(review.ready), len(review.numbers(PENDING))
    about = f"{count(ready, 'accepted proposal')} will be one version."
    about += f" {undecided:,} undecided will go on waiting." * bool(undecided)
    suggestion = reviewing.default_message(review.about, ready)
    message = (
        await app.ask(AskLine(f"Commit to {review.about.branch}", about, suggestion, verb="commit"))
        if ready
        else ""
    )
    if message is None:
        return
    version, _, skipped, _ = await app.desk.run(lambda project: reviewing.conclude(project, number, message))
    made = (
        f"Committed v{version.version} on {version.branch}: {version.summary}."
        if version
        else "No version was made."
    )
    app.announce(made + f" {count(len(skipped), 'proposal')} no longer fitted." * bool(skipped))


async def close(app: Workbench) -> None:
    subject = app.frame.get(ReviewTab).subject
    if isinstance(subject, WaitingMerge):
        about = (
            f"This drops {count(len(subject.conflicts), 'conflict')} and your choices; "
            f"{subject.branch} stays as it is."
        )
        workflow: Callable[[Project], object] = partial(merging.abandon, number=subject.number)
    elif isinstance(subject, placements.Terms):
        about = "This drops the terms that are not committed. They stay readable in SQL."
        workflow = partial(placements.discard, number=subject.number)
    elif subject and subject.about.is_waiting:
        dropped = count(sum(item.is_waiting for item in subject.items), "uncommitted proposal")
        about = f"This drops {dropped}. They stay readable in SQL, and rejections are remembered."
        workflow = partial(reviewing.discard, number=subject.about.number)
    else:
        raise TaxotuiError("No review is open.")
    if await app.ask(Confirm("Discard this review?", about, {"enter": "discard"})):
        app.frame.review = None
        await app.desk.run(workflow)


async def other_review(app: Workbench) -> None:
    tab = app.frame.get(ReviewTab)
    options = {
        ("merge", merge.number): f"{merge.message}: {count(merge.unsettled, 'conflict')}"
        for merge in tab.merges
    }
    options |= {("terms", number): f"Batch {number} of placed terms" for number in tab.batches}
    for listed in sorted(tab.refinements, key=lambda listed: (not listed.is_waiting, -listed.number)):
        about = f"{listed.status} · {listed.model} · v{listed.base_version} · {listed.branch}"
        options["refinement", listed.number] = f"Refinement {listed.number}: {about}"
    if not options:
        app.tell("There has been nothing to review yet.")
    elif key := await app.ask(Pick.among("Reviews", options)):
        await open_review(app, key)


async def resume(app: Workbench) -> None:
    from taxotui.tui.flows.refining import send
    from taxotui.workflows.planning import plan_resumption

    subject = app.frame.get(ReviewTab).subject
    if not isinstance(subject, Review):
        raise TaxotuiError("There is no run here to resume.")
    await send(app, partial(plan_resumption, config=app.config.llm, name=None, number=subject.about.number))
