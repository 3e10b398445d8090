"""All that waits for review as one table, which a person or a script fills in and hands back."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple, TextIO

from taxotui.models.errors import FileError, TaxotuiError
from taxotui.models.llm.taxmorph import Proposal
from taxotui.models.taxonomy.concept import ROOT
from taxotui.models.taxonomy.lookup import find_concept, fold
from taxotui.models.taxonomy.merge import Side, as_side
from taxotui.storage.formats.tables import read_table, write_table
from taxotui.storage.proposals import ACCEPTED, PENDING, REJECTED
from taxotui.workflows import merging, placements, reviewing
from taxotui.workflows.history import Version
from taxotui.workflows.project import Project
from taxotui.workflows.review import Review

HEADER = ("item", "decision", "kind", "concept", "before", "after", "match_score", "reason")
_DECISIONS = {
    **dict.fromkeys(("accept", "accepted", "yes", "y"), ACCEPTED),
    **dict.fromkeys(("reject", "rejected", "no", "n"), REJECTED),
    **dict.fromkeys(("", "pending"), PENDING),
}


class Applied(NamedTuple):
    versions: list[Version]
    skipped: dict[str, str]
    """By item, accepted proposals that no longer fitted."""
    waiting: int


class _Line(NamedTuple):
    place: str
    decision: str
    after: str


def waiting_rows(project: Project) -> Iterator[tuple[object, ...]]:
    """In the order of HEADER. For a conflict, `before` is our side and `after` is theirs."""
    for listed in reviewing.list_refinements(project):
        items = reviewing.load_review(project, listed.number).items if listed.status == "pending" else ()
        for p, decision, cause, _ in (item for item in items if item.is_open):
            item, score = f"r{listed.number}.{p.number}", round(p.match_score, 3)
            yield item, decision, p.kind, p.path, p.before, p.after, score, cause or p.reason
    for batch in placements.waiting_batches(project):
        terms = placements.load_terms(project, batch)
        parents = _parent_names(project, terms)
        for row in (row for row in terms.rows if not row.concluded):
            item, parent = f"p{batch}.{row.number}", parents[row.number]
            yield (
                item,
                row.decision,
                "placed",
                row.label,
                None,
                parent,
                round(row.confidence, 3),
                row.warning or row.reason,
            )
    for merge in merging.waiting_merges(project):
        for c in merge.conflicts:
            reason = f"{merge.message}: decide ours (before) or theirs (after)"
            yield (
                f"m{merge.number}.{c.id}",
                c.choice or PENDING,
                c.kind,
                c.label,
                c.ours,
                c.theirs,
                None,
                reason,
            )


def write_review(project: Project, out: TextIO) -> int:
    rows = list(waiting_rows(project))
    write_table(out, HEADER, rows)
    return len(rows)


def apply_review(project: Project, path: Path, message: str | None = None) -> Applied:
    """Records the file's decisions and commits what they accept: all of it, or on any fault none."""
    lines = _read(path)
    versions: list[Version | None] = []
    skipped: dict[str, str] = {}
    waiting = 0
    with project.workspace.write():
        for (kind, number), decided in lines.items():
            if kind != "m":
                decide, conclude = (
                    (_decide_terms, placements.conclude)
                    if kind == "p"
                    else (_decide_proposals, reviewing.conclude)
                )
                decide(project, number, {int(item): line for item, line in decided.items()})
                concluded = conclude(project, number, message)
                versions.append(concluded.version)
                skipped |= {f"{kind}{number}.{item}": cause for item, cause in concluded.skipped.items()}
                waiting += concluded.undecided
            else:
                choices = {id: _side(line) for id, line in decided.items()}
                waiting += (unsettled := merging.choose(project, number, choices).unsettled)
                versions += [] if unsettled else [merging.finish(project, number)]
    return Applied([version for version in versions if version], skipped, waiting)


def _read(path: Path) -> dict[tuple[str, int], dict[str, _Line]]:
    table = read_table(path, expect=HEADER)
    item, decision, after = (table.column(name) for name in ("item", "decision", "after"))
    lines: dict[tuple[str, int], dict[str, _Line]] = defaultdict(dict)
    for index, row in enumerate(table.rows):
        place = f"{path.name}, line {table.line(index)}"
        if not (name := re.fullmatch(r"(?i)([rp](?=\d+\.\d+$)|m)(\d{1,9})\.(.+)", row[item])):
            raise FileError(f"{place}: “{row[item]}” is not an item. Leave that column as it was exported.")
        decided = lines[name[1].lower(), int(name[2])]
        if name[3] in decided:
            raise FileError(f"{place}: {row[item]} is listed twice. Keep one of the rows.")
        decided[name[3]] = _Line(place, fold(row[decision]), row[after])
    return lines


def _side(line: _Line) -> Side | None:
    side = {ACCEPTED: "theirs", REJECTED: "ours"}.get(_DECISIONS.get(line.decision, ""), line.decision)
    if side not in ("ours", "theirs", PENDING, ""):
        raise FileError(f"{line.place}: “{line.decision}” is not a decision. Write ours, theirs or pending.")
    return as_side(side)


def _decide_proposals(project: Project, number: int, lines: Mapping[int, _Line]) -> None:
    review = reviewing.load_review(project, number)
    items = {item.proposal.number: item for item in review.items}
    wanted: dict[str, set[int]] = {PENDING: set(), REJECTED: set(), ACCEPTED: set()}
    for proposal, line in lines.items():
        if (decision := _DECISIONS.get(line.decision)) is None:
            raise FileError(
                f"{line.place}: “{line.decision}” is not a decision. Write accept, reject or pending."
            )
        item = items.get(proposal)
        if item and not item.is_open and decision in (item.decision, PENDING):
            continue
        try:
            if item and decision == ACCEPTED and line.after != (item.proposal.after or "").strip():
                _amend(project, review, item.proposal, line.after)
            elif item is None or not item.is_open:
                review.decided([proposal], decision)
        except TaxotuiError as error:
            raise FileError(f"{line.place}: {error}") from None
        wanted[decision].add(proposal)
    for decision, numbers in wanted.items():
        review = reviewing.decide(project, number, numbers, decision)
    if overruled := wanted[REJECTED] & review.numbers(ACCEPTED):
        raise FileError(
            f"{lines[min(overruled)].place}: this is rejected, "
            "but an accepted proposal cannot do without it. "
            "Accept it, or reject what goes with it."
        )


def _amend(project: Project, review: Review, proposal: Proposal, after: str) -> None:
    number = review.about.number
    if proposal.kind in ("moved", "merged"):
        groups = {p.path: p.concept_id for p in review.proposals if p.kind == "added" and p.valid}
        target = groups.get(after) or (
            find_concept(review.base, after, review.options.language) if after else ROOT
        )
        reviewing.amend(project, number, proposal.number, target=target)
    elif proposal.kind == "split":
        reviewing.amend(project, number, proposal.number, parts=after.split(";"))
    else:
        reviewing.amend(project, number, proposal.number, text=after)


def _parent_names(project: Project, terms: placements.Terms) -> dict[int, str]:
    """By term: its parent's path, or the label of another term."""
    taxonomy = project.load()
    return {
        row.number: taxonomy.path(row.final_parent_id)
        if taxonomy.in_tree(row.final_parent_id)
        else row.final_parent or ""
        for row in terms.rows
    }


def _decide_terms(project: Project, number: int, lines: Mapping[int, _Line]) -> None:
    terms = placements.load_terms(project, number)
    rows, parents = {row.number: row for row in terms.rows}, _parent_names(project, terms)
    others = {fold(row.label): row.concept_id for row in terms.rows if not row.duplicate_id}
    unchanged: dict[str, list[int]] = defaultdict(list)
    for term, line in lines.items():
        decision = (_DECISIONS | {placements.SYNONYM: placements.SYNONYM}).get(line.decision)
        if decision is None:
            raise FileError(
                f"{line.place}: “{line.decision}” is not a decision. Write accept, reject or synonym."
            )
        if term in rows and rows[term].concluded and decision in (rows[term].decision, PENDING):
            continue
        try:
            if decision == ACCEPTED and line.after != parents.get(term):
                parent = line.after and (
                    others.get(fold(line.after)) or find_concept(project.load(), line.after)
                )
                placements.decide(project, number, [term], decision, parent)
            else:
                unchanged[decision].append(term)
        except TaxotuiError as error:
            raise FileError(f"{line.place}: {error}") from None
    for decision, numbers in unchanged.items():
        placements.decide(project, number, numbers, decision)
