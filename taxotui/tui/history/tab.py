"""The History tab: the graph of versions above, and a diff below."""

import asyncio
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from textual.app import ComposeResult
from textual.widget import Widget

from taxotui.models.taxonomy.change import Change, summarise
from taxotui.models.taxonomy.changelog import DiffRow, as_tree
from taxotui.models.taxonomy.diff import diff, tally
from taxotui.models.taxonomy.draft import Draft
from taxotui.models.words import count
from taxotui.tui.changes import change_line, kind_part, short_detail
from taxotui.tui.latest import Latest
from taxotui.tui.paint import Line, spread
from taxotui.tui.widgets.rows import ItemRows
from taxotui.tui.widgets.split import Split
from taxotui.tui.widgets.tab import Hint, Tab
from taxotui.workflows import history
from taxotui.workflows.graph import draw_graph
from taxotui.workflows.history import Comparison, Version
from taxotui.workflows.project import Project

_LARGEST_FIRST_VERSION_LISTED = 20_000


class Entry(NamedTuple):
    rail: str
    version: Version | None
    """None for the draft."""


class HistoryTab(Tab):
    follows_draft = True

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.versions = ItemRows(self._version_line, classes="pane")
        self.rows = ItemRows(self._diff_line, classes="pane")
        self.split = Split(self.versions, self.rows, "history", 40, stacked=True)
        self.versions.moved = self.compare
        self.versions.chosen = self.rows.chosen = lambda: self.app.keyboard.put("history.open_selected")
        self.anchor_version: int | None = None
        """What the selected version is compared with; None for its parent."""
        self.as_tree = False
        self.kinds: set[str] = set()
        self.title = ""
        self.between: tuple[int | None, int | None] = None, None
        """The versions that are compared. None is nothing before, and the draft after."""
        self.all_changes: Sequence[Change] = ()

    def compose(self) -> ComposeResult:
        yield self.split

    def on_mount(self) -> None:
        self.comparing = Latest(self.app)

    def panes(self) -> Sequence[Widget]:
        return self.versions, self.rows

    @property
    def changes(self) -> list[Change]:
        return [change for change in self.all_changes if not self.kinds or change.kind in self.kinds]

    async def opened(self) -> None:
        await super().opened()
        self.anchor_version, self.kinds = None, set()
        self.versions.show(())
        self.rows.show(())

    async def load(self) -> None:
        desk = self.app.desk
        self.versions.set_title("Versions")
        self.versions.empty = "No taxonomy is open. Start or import one from the File menu."
        if not desk.is_open:
            return
        draft, versions = desk.draft, await asyncio.to_thread(history.log, desk.project)
        entries = list(map(Entry, await asyncio.to_thread(draw_graph, versions), versions))
        if draft.done:
            entries.insert(0, Entry("○".ljust(len(entries[0].rail)), None))
        old, numbers = self.versions.items, [entry.version and entry.version.version for entry in entries]
        unchanged = numbers == [entry.version and entry.version.version for entry in old]
        self.versions.show(entries, None if unchanged else 0 if draft.done else numbers.index(draft.head))
        self.versions.set_title(f"{count(len(versions), 'version')} · on {draft.branch}")
        self.compare()

    def compare(self) -> None:
        if (entry := self.versions.item) is None:
            return
        desk, version = self.app.desk, entry.version
        old = self.anchor_version or (version.parent if version else desk.draft.head)
        new = version.version if version else None
        if old and new and old > new:
            old, new = new, old
        self.title = f"{f'v{old}' if old else 'nothing'} → {f'v{new}' if new else 'draft'}"
        self.between = old, new
        too_many = version and old is None and version.concepts > _LARGEST_FIRST_VERSION_LISTED
        job = partial(_comparison, desk.project, desk.draft, new if too_many else old, new)
        kinds, tree = set(self.kinds), self.as_tree

        def arrange() -> tuple[Sequence[Change], Sequence[DiffRow]]:
            before, after, changes = job()
            shown = [change for change in changes if not kinds or change.kind in kinds]
            flat = (DiffRow(-1, change.concept_id, change.label, change) for change in shown)
            return changes, as_tree(before, after, shown) if tree else list(flat)

        def show(result: tuple[Sequence[Change], Sequence[DiffRow]]) -> None:
            self.all_changes, rows = result
            summary = version.summary if version and too_many else summarise(tally(self.all_changes))
            self.rows.empty = (
                "The first version adds everything. Enter browses it." if too_many else "No changes."
            )
            self.rows.set_title(
                f"{self.title} · {summary}", "only " + ", ".join(sorted(kinds)) if kinds else ""
            )
            self.rows.show(rows, 0)

        self.comparing.request(arrange, show)
        self.app.frame.refresh_footer()

    def hints(self) -> Sequence[Hint]:
        viewing = "history.toggle_tree", "history.filter_kinds", "history.changelog", "history.crosswalk"
        if self.app.frame.focused is self.rows:
            return ("enter", "go to concept"), *viewing, "app.back"
        entry = self.versions.item
        if entry and entry.version is None:
            return "app.commit", "app.discard", "app.next_pane", *viewing
        acting = (
            "history.rollback",
            "history.open_selected",
            "history.compare_with",
            "history.revert",
            "history.tag",
        )
        return *acting, "history.branch", "history.merge", "app.branches", "app.next_pane", *viewing

    async def back(self) -> None:
        if self.app.frame.focused is self.versions and (self.anchor_version or self.kinds):
            self.anchor_version, self.kinds = None, set()
            self.versions.redraw()
            self.compare()
        else:
            await super().back()

    def _version_line(self, entry: Entry, width: int) -> Line:
        draft, version = self.app.desk.draft, entry.version
        if version is None:
            return [
                (f"{entry.rail} draft ", "warn"),
                (f"{count(draft.done, 'uncommitted edit')} on {draft.branch}", ""),
            ]
        anchored = version.version == self.anchor_version
        line = [
            (entry.rail, "link"),
            (f" v{version.version} ", "key"),
            ("◆ compared " * anchored, "warn bold"),
        ]
        line += [(f"[{'*' * (name == draft.branch)}{name}] ", "good") for name in version.branches]
        line += [*((f"<{name}> ", "warn") for name in version.tags), (version.message, "")]
        about = f"  {version.origin} · {version.created_at:%m-%d %H:%M} "
        if width > 100:
            line.append((f"  {version.summary}", "dim"))
            about = f"  {version.origin} · {version.author} · {version.created_at:%Y-%m-%d %H:%M} "
        return spread(line, [(about, "dim")], width)

    @staticmethod
    def _diff_line(row: DiffRow, width: int) -> Line:
        if row.change is None:
            return [(" " * 13 + "  " * row.depth + row.label, "dim")]
        if row.depth < 0:
            return change_line(row.change, width)
        detail = f"  {short_detail(row.change)}", row.change.kind
        return [kind_part(row.change.kind), ("  " * row.depth + row.label, "bold"), detail]


def _comparison(project: Project, draft: Draft, old: int | None, new: int | None) -> Comparison:
    """`new` None is the draft as it is on screen, which may not be saved yet."""
    if new is not None:
        return history.compare(project, old, new)
    if old is None or old == draft.head:
        return Comparison(draft.base, draft.taxonomy, draft.changes)
    before = project.load(old)
    return Comparison(before, draft.taxonomy, diff(before, draft.taxonomy))
