"""The main screen: menu bar, tabs, status bar and footer, around whichever tab is showing."""

from __future__ import annotations

import asyncio
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, ClassVar, TypeVar

from textual.app import ComposeResult
from textual.containers import Container
from textual.screen import Screen

from taxotui.models.words import count
from taxotui.tui.commands import COMMANDS, MENUS
from taxotui.tui.keyboard import takes_text
from taxotui.tui.latest import Latest
from taxotui.tui.memory import Place
from taxotui.tui.paint import Part, width_of
from taxotui.tui.widgets.bar import Bar
from taxotui.tui.widgets.base import InWorkbench
from taxotui.tui.widgets.tab import Tab
from taxotui.workflows.history import count_waiting

if TYPE_CHECKING:
    from taxotui.tui.flows.refine_settings import RefineSettings
    from taxotui.tui.placing.ranking import Placing
    from taxotui.tui.tree.tab import TreeTab

Kind = TypeVar("Kind", bound=Tab)
TABS = {
    "tree": "Tree",
    "history": "History",
    "review": "Review",
    "dashboard": "Dashboard",
    "classifier": "Classifier",
    "sql": "SQL",
}


class Frame(InWorkbench, Screen[None], inherit_bindings=False):
    AUTO_FOCUS: ClassVar[str | None] = ""

    def __init__(self) -> None:
        super().__init__()
        self.menus, self.tab_bar = Bar(id="menus"), Bar(id="tabs")
        self.status, self.footer = Bar(id="status"), Bar(id="footer")
        self.activity = Bar(id="activity")
        self.body = Container(id="body")
        self.tabs: dict[str, Tab] = {}
        """Those that have been shown. The others are not even imported yet."""
        self.ready = asyncio.Event()
        self.showing = "tree"
        self.asking = False
        """Whether an input within this screen is waiting for an answer."""
        self.place = Place()
        self.waiting = 0
        self.review: tuple[str, int] | None = None
        """The `merge`, `refinement` or `terms` that Review is to show; None for the newest that waits."""
        self.refine_settings: RefineSettings | None = None
        self.placing: Placing | None = None
        self.ranking: list[str] | None = None
        """How the last samples that were measured came out."""

    def compose(self) -> ComposeResult:
        yield from (self.menus, self.tab_bar, self.body, self.activity, self.status, self.footer)

    def on_mount(self) -> None:
        self._counting = Latest(self.app)
        self.watch(self, "focused", self.refresh_footer, init=False)
        self.ready.set()

    def on_resize(self) -> None:
        self.refresh_bars()

    @property
    def tab(self) -> Tab:
        return self.tabs[self.showing]

    def get(self, kind: type[Kind]) -> Kind:
        return next(tab for tab in self.tabs.values() if isinstance(tab, kind))

    @property
    def tree_tab(self) -> TreeTab:
        return self.tabs["tree"]  # type: ignore[return-value]

    async def mount_tab(self, name: str) -> None:
        if name not in self.tabs:
            tab = getattr(import_module(f"taxotui.tui.{name}.tab"), f"{name.capitalize()}Tab")(id=name)
            tab.display = False
            await self.body.mount(tab)
            self.tabs[name] = tab

    async def show(self, name: str) -> None:
        await self.mount_tab(name)
        if name != self.showing:
            self.app.tell("")
        self.showing = name
        for tab in self.tabs.values():
            tab.display = tab is self.tab
        await self.tab.catch_up()
        self.tab.focus_main()
        self.refresh_bars()

    def scopes(self) -> list[str]:
        """Where the focus is, innermost first."""
        return [*getattr(self.focused, "scopes", ()), self.showing, "app"]

    def note_place(self) -> None:
        desk = self.app.desk
        if desk.is_open and "tree" in self.tabs:
            self.place.tab = self.showing
            self.tree_tab.note_place(self.place)

    async def opened(self) -> None:
        desk, memory = self.app.desk, self.app.memory
        self.place, self.waiting, self.review, self.refine_settings = Place(), 0, None, None
        self.placing = self.ranking = None
        self.app.tell("")
        if desk.is_open:
            path, id = str(desk.workspace.path), str(desk.project.id)
            memory.workspaces.pop(path, None)
            memory.workspaces[path] = desk.project.name
            self.place = memory.places[id] = memory.places.pop(id, self.place)
        wanted = self.place.tab if self.place.tab in TABS else "tree"
        for tab in self.tabs.values():
            await tab.opened()
        await self.show(wanted)
        self.count_waiting(greet=True)

    async def draft_changed(self) -> None:
        if await self.tree_tab.show_draft():
            for tab in self.tabs.values():
                tab.stale = tab.stale or tab.follows_draft
            await self.tab.catch_up()
        self.refresh_bars()

    async def workspace_changed(self) -> None:
        for tab in self.tabs.values():
            tab.stale = True
        await self.tab.catch_up()
        self.count_waiting()

    def count_waiting(self, *, greet: bool = False) -> None:
        def show(waiting: int) -> None:
            self.waiting = waiting
            if greet and waiting and self.showing != "review":
                key = self.app.keymap.label("app.show_review")
                self.app.tell(f"{count(waiting, 'item')} to review: press {key}.", "warn")
            self.refresh_bars()

        if self.app.desk.is_open:
            self._counting.request(partial(count_waiting, self.app.desk.project), show)

    def refresh_bars(self) -> None:
        app = self.app
        titles = [(f" {name} ", "") for name in MENUS]
        openers = [partial(self._open_menu, index) for index in range(len(MENUS))]
        self.menus.show(titles, self._standing(self.size.width - width_of(titles)), openers)
        tabs: list[Part] = []
        for name, title in TABS.items():
            badge = f" ({self.waiting:,})" if name == "review" and self.waiting else ""
            text = f"{app.keymap.label(f'app.show_{name}')} {title}{badge}".strip()
            tabs.append(
                (f"[{text}]", "cursor") if name == self.showing else (f" {text} ", "warn" if badge else "")
            )
        actions = [partial(app.keyboard.put, f"app.show_{name}") for name in TABS]
        self.tab_bar.show(tabs, actions=actions)
        self.refresh_activity()
        self.refresh_footer()

    def refresh_activity(self) -> None:
        job, cancel = self.app.job, self.app.keymap.label("app.cancel_job")
        self.activity.display = job.running
        self.activity.show([(f" {job.progress}", "warn")], [(cancel, "key bold"), (" cancel ", "")])

    def _open_menu(self, index: int) -> None:
        from taxotui.tui.flows.guidance import menu

        if self.app.at_rest and self.app.keyboard.idle:
            self.app.keyboard.start(menu(self.app, index))

    def _standing(self, room: int) -> list[Part]:
        desk = self.app.desk
        if not desk.is_open:
            return []
        draft = desk.draft
        saving = ("NOT SAVED", "bad bold") if desk.trouble else ("saving…", "dim")
        edits = (f" + {count(draft.done, 'edit')}" if draft.done else "", "warn")
        state = [
            (f"v{draft.head}", ""),
            edits,
            (" · ", "dim"),
            saving if desk.unsaved else ("saved", "dim"),
            (" ", ""),
        ]
        for names in ((desk.project.name, draft.branch), (draft.branch,)):
            parts = [(" " + "".join(f"{name} · " for name in names), ""), *state]
            if width_of(parts) <= room:
                return parts
        return state

    def refresh_footer(self) -> None:
        if not self.tabs:
            return
        keymap, typing = self.app.keymap, takes_text(self.focused)
        always = () if self.asking else ("app.show_help", "app.palette")
        sides: list[list[tuple[str, str, str | None]]] = []
        for hints in (self.tab.hints(), always):
            entries = [
                (keymap.label(hint, typing=typing), COMMANDS[hint].hint, hint)
                if isinstance(hint, str)
                else (*hint, None)
                for hint in hints
            ]
            sides.append([entry for entry in entries if entry[0]])
        hints_shown, standing = sides
        while (
            hints_shown
            and sum(len(key) + len(word) + 3 for key, word, _ in hints_shown + standing) > self.size.width
        ):
            hints_shown.pop()
        shown = hints_shown + standing
        parts = [part for key, word, _ in shown for part in ((f" {key} ", "key bold"), (f"{word} ", ""))]
        actions = [partial(self.app.keyboard.put, id) if id else None for *_, id in shown for _ in range(2)]
        self.footer.show(parts, actions=actions)
