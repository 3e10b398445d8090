"""Commands that decide on proposals and conflicts."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from taxotui.cli.base import FILE, Context, Styled, aligned, command, group, note
from taxotui.cli.changes import kind_part, version_line, version_record
from taxotui.cli.expanding import terms_record
from taxotui.models.errors import NotFoundError
from taxotui.models.llm.taxmorph.proposal import KINDS
from taxotui.models.words import count

if TYPE_CHECKING:
    from taxotui.workflows.review import Review

review = group("review", "Decide on proposals and conflicts. No model is asked again.", "list")
_REFINEMENT = click.option("-r", "--refinement", type=int, metavar="N", help="Needed if several are waiting.")
_MESSAGE = click.option("-m", "--message", help="The new version's message.")
_SHOWN = ("kind", "concept_id", "label", "path", "before", "after", "reason", "match_score")


def review_record(review: Review) -> dict[str, Any]:
    proposals = [
        {
            "proposal": p.number,
            **{name: getattr(p, name) for name in _SHOWN},
            "decision": decision,
            "cause": cause,
        }
        | ({"agreement": review.agreeing.get(p.signature, 0)} if review.samples else {})
        for p, decision, cause, _ in review.items
    ]
    about = review.about._asdict()
    return {
        "refinement": about.pop("number"),
        "version": review.about.result_version,
        **about,
        "proposals": proposals,
    }


def review_lines(review: Review) -> Iterator[str]:
    about = review.about
    for p, decision, cause, _ in review.items:
        agreed = f"{review.agreeing.get(p.signature, 0)}/{review.samples} " if review.samples else ""
        guess = (f"≈{p.match_score:.2f} " if p.near_miss else "", "yellow")
        start = f"{p.number:>4} {decision:<8} {agreed}"
        yield Styled.of(start, kind_part(p.kind), guess, p.summary, "  ", (cause or p.reason, "dim"))
    yield (
        f"Refinement {about.number} of v{about.base_version}, "
        f"for {about.branch}: {about.tally or about.status}"
    )


def conclude(context: Context, number: int, message: str | None) -> tuple[dict[str, object], list[str]]:
    from taxotui.workflows import reviewing

    version, applied, skipped, undecided = reviewing.conclude(context.project, number, message)
    for proposal, cause in skipped.items():
        note(f"Proposal {proposal} was left out. {cause}")
    items = reviewing.load_review(context.project, number).items
    if guesses := sum(item.is_waiting and item.proposal.near_miss for item in items):
        note(
            f"Left out {count(guesses, 'near miss', 'near misses')}, "
            "for a person to confirm in `taxotui review`."
        )
    if repeats := sum(item.decision == "rejected" and bool(item.cause) for item in items):
        note(f"Left out {count(repeats, 'proposal')} that you rejected before.")
    record = {
        "version": version and version.version,
        "applied": applied,
        "skipped": skipped,
        "waiting": undecided,
    }
    return dict(record), [version_line(version) if version else "No version was made."]


def _waiting_one(context: Context, number: int | None) -> int:
    from taxotui.workflows import reviewing

    waiting = [listed.number for listed in reviewing.list_refinements(context.project) if listed.is_waiting]
    if number is None and len(waiting) != 1:
        several = f"Refinements {', '.join(map(str, waiting))} are waiting. Choose one with -r."
        raise NotFoundError(several if waiting else "No refinement is waiting. `taxotui refine` starts one.")
    return waiting[0] if number is None else number


@command(review, "list")
@click.option("--all", "everything", is_flag=True, help="Finished refinements too.")
def list_(context: Context, everything: bool) -> None:
    """List what is waiting."""
    from taxotui.workflows import merging, placements, reviewing

    records: list[dict[str, Any]] = []
    rows = []
    for listed in reviewing.list_refinements(context.project):
        if everything or listed.is_waiting:
            records.append(review_record(reviewing.load_review(context.project, listed.number)))
            resume = f"`taxotui refine --resume {listed.number}` finishes it"
            rows.append(
                (
                    f"refinement {listed.number}",
                    listed.status,
                    listed.branch,
                    listed.model,
                    listed.tally or resume,
                )
            )
    for batch in placements.waiting_batches(context.project):
        terms = placements.load_terms(context.project, batch)
        records.append(terms_record(terms))
        undecided = f"{count(len(terms.having('pending')), 'term')} to decide on with `taxotui review export`"
        rows.append((f"batch {batch}", "pending", "", "new terms", undecided))
    for merge in merging.waiting_merges(context.project):
        conflicts = [conflict._asdict() for conflict in merge.conflicts]
        records.append(
            {"merge": merge.number, "branch": merge.branch, "origin": merge.origin, "conflicts": conflicts}
        )
        unsettled = f"{count(merge.unsettled, 'conflict')} to settle with `taxotui review export`"
        rows.append((f"merge {merge.number}", "pending", merge.branch, merge.message, unsettled))
    context.report(records, aligned(rows) or "Nothing is waiting for review.")


@command(review)
@_REFINEMENT
def show(context: Context, refinement: int | None) -> None:
    """List a refinement's proposals."""
    from taxotui.workflows import reviewing

    loaded = reviewing.load_review(context.project, _waiting_one(context, refinement))
    context.report(review_record(loaded), review_lines(loaded))


def _decision_command(name: str, decision: str) -> None:
    @click.argument("numbers", type=int, nargs=-1)
    @_REFINEMENT
    @click.option("--all", "everything", is_flag=True, help="All that are undecided.")
    @click.option("--kind", type=click.Choice(KINDS), help="Those of this kind.")
    @click.option("--under", metavar="CONCEPT", help="Those about this subtree.")
    @click.option("--agreed", is_flag=True, help="Those that every sample proposes.")
    def decide(
        context: Context, numbers: tuple[int, ...], refinement: int | None,
        everything: bool, kind: str | None, under: str | None, agreed: bool,
    ) -> None:  # fmt: skip
        from taxotui.models.taxonomy.lookup import find_concept
        from taxotui.workflows import reviewing

        if bool(numbers) == bool(everything or kind or under or agreed):
            raise click.UsageError("Give either proposals' numbers, or --all, --kind, --under or --agreed.")
        before = reviewing.load_review(context.project, _waiting_one(context, refinement))
        top = find_concept(before.base, under, before.options.language) if under else None
        chosen = numbers or before.select(decision, kind=kind, under=top, agreed=agreed)
        after = reviewing.decide(context.project, before.about.number, chosen, decision)
        changed = len(after.numbers(decision) - before.numbers(decision))
        line = (
            f"{decision.capitalize()} {count(changed, 'proposal')}; "
            f"{len(after.numbers('pending')):,} undecided."
        )
        context.report(review_record(after), f"{line} `taxotui review commit` concludes.")

    guard = " A near miss must be given by number." if name == "accept" else " The next run is told of them."
    decide.__doc__ = f"{name.capitalize()} proposals, with those that go with them.{guard}"
    command(review, name)(decide)


_decision_command("accept", "accepted")
_decision_command("reject", "rejected")


@command(review)
@_REFINEMENT
@_MESSAGE
def commit(context: Context, refinement: int | None, message: str | None) -> None:
    """Make one version of the accepted proposals."""
    context.report(*conclude(context, _waiting_one(context, refinement), message))


@command(review)
@_REFINEMENT
@click.option("--merge", type=int, metavar="N", help="A waiting merge, in place of a refinement.")
@click.option("--batch", type=int, metavar="N", help="A batch of placed terms, likewise.")
def discard(context: Context, refinement: int | None, merge: int | None, batch: int | None) -> None:
    """Drop what is left of a review."""
    from taxotui.workflows import merging, placements, reviewing

    if batch is not None:
        dropped = placements.discard(context.project, batch)
        context.report({"batch": batch, "discarded": dropped}, f"Discarded {count(dropped, 'term')}")
    elif merge is not None:
        merging.abandon(context.project, merge)
        context.report({"merge": merge}, f"Discarded merge {merge}")
    else:
        dropped = reviewing.discard(context.project, number := _waiting_one(context, refinement))
        context.report(
            {"refinement": number, "discarded": dropped}, f"Discarded {count(dropped, 'proposal')}"
        )


@command(review)
@click.option("-o", "--output", type=FILE, metavar="FILE", help="[default: standard output]")
def export(context: Context, output: Path | None) -> None:
    """Write all that is waiting as CSV, to fill in and apply.

    Set `decision` to accept or reject, or for a conflict to ours or theirs.
    Changing an accepted item's `after` corrects it. A term that repeats a concept may be a synonym.
    """
    from taxotui.storage.files import atomic_write
    from taxotui.workflows import review_file
    from taxotui.workflows.exporting import check_target

    if output:
        with atomic_write(check_target(context.workspace, output)) as out:
            written = review_file.write_review(context.project, out)
        context.report({"file": output, "items": written}, f"Wrote {count(written, 'item')} to {output}")
    elif context.as_json:
        rows = review_file.waiting_rows(context.project)
        context.report([dict(zip(review_file.HEADER, row, strict=True)) for row in rows], ())
    else:
        review_file.write_review(context.project, sys.stdout)


@command(review)
@click.argument("file", type=FILE)
@_MESSAGE
def apply(context: Context, file: Path, message: str | None) -> None:
    """Record an exported file's decisions, and commit what they accept."""
    from taxotui.workflows.review_file import apply_review

    versions, skipped, waiting = apply_review(context.project, file, message)
    for item, cause in skipped.items():
        note(f"{item} was left out. {cause}")
    lines = [*map(version_line, versions)] or ["No version was made."]
    made = {
        "version": versions[-1].version if versions else None,
        "versions": list(map(version_record, versions)),
    }
    record = {**made, "skipped": skipped, "waiting": waiting}
    context.report(record, lines + [f"{count(waiting, 'item')} still undecided."] * bool(waiting))
