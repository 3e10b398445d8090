"""What the Review tab's commands do when it shows placed terms."""

from collections.abc import Sequence

from taxotui.models.errors import TaxotuiError
from taxotui.models.words import count
from taxotui.storage.proposals import ACCEPTED, PENDING
from taxotui.storage.rows import PlacementRow
from taxotui.tui.app import Workbench
from taxotui.tui.dialogs.questions import AskLine, Confirm
from taxotui.tui.flows.drafting import committed_first
from taxotui.tui.review.tab import ReviewTab
from taxotui.tui.tree.picking import outside, pick_concept
from taxotui.workflows import placements
from taxotui.workflows.placements import SYNONYM, Terms


def showing(app: Workbench) -> Terms | None:
    subject = app.frame.get(ReviewTab).subject
    return subject if isinstance(subject, Terms) else None


def _selected(app: Workbench) -> PlacementRow:
    if not isinstance(row := app.frame.get(ReviewTab).rows.item, PlacementRow):
        raise TaxotuiError("There is no placed term here.")
    return row


async def decide(
    app: Workbench, decision: str, numbers: Sequence[int] = (), parent: str | None = None
) -> None:
    row = _selected(app)
    chosen = numbers or [row.number]
    await app.frame.get(ReviewTab).update(
        lambda project: placements.decide(project, row.batch, chosen, decision, parent),
        advance=decision != PENDING,
    )
    app.tell(f"{count(len(chosen), 'term')}: {decision}. {app.keymap.label('review.conclude')} commits.")


async def decide_many(app: Workbench, terms: Terms, verb: str, decision: str) -> None:
    numbers = terms.safe if decision == ACCEPTED else [row.number for row in terms.having(PENDING)]
    about = "Those with a warning are left for you to decide one by one." * (decision == ACCEPTED)
    if not numbers:
        app.tell(f"There is nothing left to {verb.lower()} in bulk. {about}")
    elif await app.ask(
        Confirm(f"{verb} {count(len(numbers), 'undecided term')}?", about, {"enter": verb.lower()})
    ):
        await decide(app, decision, numbers)


async def edit(app: Workbench, terms: Terms) -> None:
    row = _selected(app)
    among = placements.with_terms(app.desk.draft.taxonomy, terms, terms.having(PENDING, ACCEPTED))[0]
    allowed, first = outside(among, [row.concept_id]), [str(candidate["id"]) for candidate in row.candidates]
    parent = await pick_concept(
        app, f"Put “{row.label}” under", allowed, none="The top level", taxonomy=among, first=first
    )
    if parent is not None:
        await decide(app, ACCEPTED, parent=parent)


async def conclude(app: Workbench, terms: Terms) -> None:
    ready = len(terms.having(ACCEPTED, SYNONYM))
    if not ready and terms.having(PENDING):
        raise TaxotuiError(f"Nothing is accepted yet. {app.keymap.label('review.accept')} accepts a term.")
    message: str | None = ""
    if ready:
        question = AskLine(
            "Commit",
            f"{count(ready, 'term')} will be one version.",
            placements.default_message(ready),
            verb="commit",
        )
        message = await app.ask(question) if await committed_first(app, "adding terms") else None
    if message is not None:
        version, _, skipped, _ = await app.desk.run(
            lambda project: placements.conclude(project, terms.number, message)
        )
        made = f"Committed v{version.version}: {version.summary}." if version else "No version was made."
        app.announce(made + f" {count(len(skipped), 'term')} no longer fitted." * bool(skipped))
