"""The Review tab: proposals or conflicts above, and the two trees that they lie between below."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widget import Widget

from taxotui.models.taxonomy.merge import Conflict
from taxotui.storage.proposals import ACCEPTED, PENDING, REJECTED, Item
from taxotui.storage.rows import PlacementRow
from taxotui.tui.latest import Latest
from taxotui.tui.paint import Line, Part, wrapped
from taxotui.tui.review.lines import (
    conflict_facts,
    conflict_line,
    proposal_facts,
    proposal_line,
    term_facts,
    term_line,
)
from taxotui.tui.review.preview import Preview, Subject, preview
from taxotui.tui.tree.outline import Outline
from taxotui.tui.tree.view import TreeView
from taxotui.tui.widgets.rows import ItemRows, Page
from taxotui.tui.widgets.split import Split
from taxotui.tui.widgets.tab import Hint, Tab
from taxotui.workflows import merging, placements, reviewing
from taxotui.workflows.merging import WaitingMerge
from taxotui.workflows.placements import Terms
from taxotui.workflows.project import Project
from taxotui.workflows.review import Listed, Review

Entry = Item | Conflict | PlacementRow
Key = tuple[str, int]
"""`merge`, `refinement` or `terms`, and its number."""


class ReviewTab(Tab):
    follows_draft = True

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.rows: ItemRows[Entry] = ItemRows(self._line, classes="pane")
        self.facts = Page(id="facts")
        self.facts.can_focus = False
        self.trees = TreeView(), TreeView()
        lower = Vertical(self.facts, Split(*self.trees, "sides", 50))
        self.split = Split(self.rows, lower, "review", 45, stacked=True)
        self.rows.moved = self._follow
        self.rows.chosen = lambda: self.app.keyboard.put("review.explain")
        self.subject: Subject | None = None
        self.refinements: Sequence[Listed] = ()
        self.merges: Sequence[WaitingMerge] = ()
        self.batches: Sequence[int] = ()
        self.stale_causes: Mapping[int, str] = {}

    def compose(self) -> ComposeResult:
        yield self.split

    def on_mount(self) -> None:
        self.previewing = Latest(self.app)

    def panes(self) -> Sequence[Widget]:
        return self.rows, *self.trees

    async def opened(self) -> None:
        await super().opened()
        self.show(None)

    async def load(self) -> None:
        desk = self.app.desk
        self.show(await asyncio.to_thread(self._fetch) if desk.is_open else None)

    def _fetch(self) -> Subject | None:
        project, frame = self.app.desk.project, self.app.frame
        self.refinements, self.merges = reviewing.list_refinements(project), merging.waiting_merges(project)
        merges = {("merge", merge.number): merge for merge in self.merges}
        waiting = [("refinement", listed.number) for listed in self.refinements if listed.is_waiting]
        self.batches = placements.waiting_batches(project)
        waiting += [*(("terms", number) for number in self.batches), *merges]
        if frame.review is None or (frame.review not in waiting and frame.review[0] != "refinement"):
            frame.review = next(reversed(waiting), None)
        if frame.review is None:
            return None
        if frame.review[0] == "terms":
            return placements.load_terms(project, frame.review[1])
        return merges.get(frame.review) or reviewing.load_review(project, frame.review[1])

    async def update(self, workflow: Callable[[Project], Subject], *, advance: bool = False) -> Subject:
        """Records a decision. `advance` goes on to the next item that needs one."""
        self.show(subject := await self.app.desk.record(workflow))
        undecided = [
            index
            for index, item in enumerate(self.rows.items)
            if (item.choice is None if isinstance(item, Conflict) else item.decision == PENDING)
        ]
        if advance and undecided:
            self.rows.move_to(next((index for index in undecided if index > self.rows.cursor), undecided[0]))
        return subject

    def show(self, subject: Subject | None) -> None:
        same = _key(subject) == _key(self.subject)
        self.subject = subject
        items: Sequence[Entry] = ()
        if isinstance(subject, Review):
            items = subject.items
            self._title_review(subject)
        elif isinstance(subject, Terms):
            items = subject.rows
            self.rows.set_title(
                f"New terms · batch {subject.number}",
                f"{len(subject.having(PENDING)):,} undecided; the least sure first",
            )
        elif subject:
            items = subject.conflicts
            self.rows.set_title(
                subject.message, f"{subject.unsettled:,} of {len(items):,} conflicts to settle"
            )
            self.rows.empty = "No conflict is left. Commit to finish."
        else:
            self.rows.set_title("Review")
            self.rows.empty = (
                "Nothing is waiting for review.\n\n"
                f"{self.app.keymap.label('app.refine')} asks a language model to refine the taxonomy. "
                "Its proposals "
                "come here, and so do the conflicts of a merge or an import."
            )
        self.rows.show(items, None if same else 0)
        self._follow()
        draft = self.app.desk.draft if subject else None
        elsewhere = isinstance(subject, Review) and draft and draft.branch != subject.about.branch
        now = draft.taxonomy if draft and not elsewhere else None
        self.previewing.request(lambda: preview(subject, now), self._show_sides)
        self.app.frame.refresh_footer()

    def _title_review(self, review: Review) -> None:
        about, draft = review.about, self.app.desk.draft
        state = " · ".join(
            f"{len(review.numbers(d)):,} {d}" for d in (ACCEPTED, REJECTED, PENDING) if review.numbers(d)
        )
        self.rows.set_title(
            f"Refinement {about.number} · {about.model} · {state or about.status}", about.tally
        )
        resume = f"This run has not finished. {self.app.keymap.label('review.resume')} resumes it."
        self.rows.empty = "The model proposed no changes." if about.counts else resume
        moved_on = review.head not in (about.base_version, about.result_version)
        if about.status == "pending" and (moved_on or (draft.branch == about.branch and draft.done)):
            self.app.tell(
                f"{about.branch} has changed since v{about.base_version}; what no longer fits is skipped.",
                "warn",
            )

    def _show_sides(self, result: Preview) -> None:
        sides, self.stale_causes = result
        for view, (title, taxonomy, annotations) in zip(self.trees, sides, strict=True):
            view.set_title(title)
            view.annotations = annotations
            view.language = self.subject.options.language if isinstance(self.subject, Review) else None
            view.show(Outline(taxonomy), ())
        self.rows.redraw()
        self._follow()

    def facts_of_item(self) -> list[Part]:
        match self.rows.item:
            case Item() as item:
                cause = self.stale_causes.get(item.proposal.number) if item.is_waiting else None
                return proposal_facts(item._replace(cause=item.cause or cause))
            case Conflict() as conflict:
                return conflict_facts(conflict)
            case PlacementRow() as row:
                return term_facts(row)
        return []

    def _follow(self) -> None:
        facts, item = self.facts_of_item(), self.rows.item
        self.facts.show(
            lambda width: [[(line, style)] for text, style in facts for line in wrapped(text, width)]
        )
        id = item.proposal.concept_id if isinstance(item, Item) else item and item.concept_id
        for view in self.trees:
            taxonomy = view.outline.taxonomy
            fallbacks = [item.proposal.target_id] if isinstance(item, Item) else []
            if isinstance(item, PlacementRow):
                fallbacks = [item.duplicate_id, item.final_parent_id]
            candidates = [id, *taxonomy.successors(id), *fallbacks] if id else []
            view.show(Outline(taxonomy), ())
            found = any(view.reveal(candidate or "") for candidate in candidates)
            if found and isinstance(item, Item) and item.proposal.kind in ("added", "split"):
                view.toggle(True)
            view.reset(view.count, top=view.cursor - view.size.height // 2)

    def _line(self, item: Entry, width: int) -> Line:
        if isinstance(item, Conflict):
            return conflict_line(item, width)
        if isinstance(item, PlacementRow):
            return term_line(item, width)
        assert isinstance(self.subject, Review)
        return proposal_line(self.subject, item, width, stale=item.proposal.number in self.stale_causes)

    def hints(self) -> Sequence[Hint]:
        subject = self.subject
        if isinstance(subject, WaitingMerge):
            return "review.ours", "review.theirs", "review.conclude", "review.explain", "review.close"
        if isinstance(subject, Terms):
            common = "review.accept", "review.reject", "review.edit", "review.accept_many", "review.conclude"
            return *common, "review.as_synonym", "review.explain", "review.close"
        if subject and subject.about.status in ("running", "interrupted"):
            return "review.resume", "review.close", "review.other_review"
        if subject is None or subject.about.status != "pending":
            return "app.refine", "app.draft_definitions", "review.other_review", "app.show_history"
        deciding = "review.accept", "review.reject", "review.accept_many", "review.conclude", "review.edit"
        return (
            *deciding,
            "review.reject_many",
            "review.undecide",
            "review.explain",
            "review.other_review",
            "review.close",
        )


def _key(subject: Subject | None) -> Key | None:
    return (
        ("refinement", subject.about.number)
        if isinstance(subject, Review)
        else subject and ("terms" if isinstance(subject, Terms) else "merge", subject.number)
    )
