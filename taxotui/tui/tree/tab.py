"""The Tree tab: what it shows, and what its commands need of it."""

import asyncio
from collections.abc import Collection, Sequence
from typing import Any

from textual.app import ComposeResult
from textual.widget import Widget

from taxotui.models.errors import EditError
from taxotui.models.taxonomy import search
from taxotui.models.taxonomy.concept import ROOT
from taxotui.models.taxonomy.draft import Draft
from taxotui.models.taxonomy.editing import check_language
from taxotui.models.taxonomy.rollup import SubtreeSizes
from taxotui.models.taxonomy.taxonomy import Taxonomy
from taxotui.models.words import count
from taxotui.tui.latest import Latest
from taxotui.tui.memory import Place
from taxotui.tui.tree.annotations import Annotations, annotate
from taxotui.tui.tree.details import Details
from taxotui.tui.tree.inline import Finder, RowEditor
from taxotui.tui.tree.outline import Outline
from taxotui.tui.tree.picking import hit_line
from taxotui.tui.tree.view import TreeView
from taxotui.tui.widgets.split import Split
from taxotui.tui.widgets.tab import Hint, Tab
from taxotui.workflows.examples import Labelling, labelling
from taxotui.workflows.history import Comparison

_FOLDS_REMEMBERED = 2000
_SMALL_ENOUGH_TO_OPEN = 400


class TreeTab(Tab):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.view, self.details = TreeView(), Details()
        self.split = Split(self.view, self.details, "tree", 55)
        self.row_editor = RowEditor()
        self.finder = Finder(lambda hit, width: hit_line(self.taxonomy, self.language, hit, width))
        self.view.moved = self.show_details
        self.browsing: int | None = None
        """The version that is shown, read-only, in place of the draft."""
        self.hits: Sequence[str] = ()
        self.last_hit = 0
        self.recent_targets: list[str] = []
        self._draft: Draft | None = None
        self._examples: Labelling = {}
        self._showing = asyncio.Lock()

    def compose(self) -> ComposeResult:
        yield from (self.split, self.finder, self.row_editor)

    def on_mount(self) -> None:
        self.annotating, self._warming, self._indexing = (Latest(self.app) for _ in range(3))

    @property
    def taxonomy(self) -> Taxonomy:
        return self.view.outline.taxonomy

    @property
    def language(self) -> str | None:
        return self.view.language

    def panes(self) -> Sequence[Widget]:
        return self.view, self.details

    def current(self, *, to_edit: bool = True) -> str:
        if to_edit:
            self.check_editable()
        if (id := self.view.concept) is None:
            raise EditError(
                f"There is no concept here yet. {self.app.keymap.label('tree.add_child')} adds one."
            )
        return id

    def check_editable(self) -> None:
        if self.app.desk.draft and self.browsing:
            raise EditError(f"v{self.browsing} is read-only. Esc goes back to the draft.")

    def selection(self) -> dict[str, str]:
        """The marked concepts, else the cursor's; each with the parent that it is meant under."""
        id = self.current()
        return self.placed(self.view.marked) or {id: self.view.parent_id}

    def placed(self, parents: dict[str, str]) -> dict[str, str]:
        """Those still in the hierarchy, each with a parent that it still has."""
        living = (id for id in parents if self.taxonomy.in_tree(id))
        return {
            id: parents[id] if parents[id] in self.taxonomy.parents(id) else self.taxonomy.parent(id)
            for id in living
        }

    def name_of(self, ids: Collection[str]) -> str:
        return (
            f"“{self.taxonomy.label(next(iter(ids)), self.language)}”"
            if len(ids) == 1
            else count(len(ids), "concept")
        )

    async def opened(self) -> None:
        desk, place, view = self.app.desk, self.app.frame.place, self.view
        self.browsing, self.hits, self.recent_targets, self._examples = None, (), [], {}
        view.marked, view.cut, view.hits, view.annotations = {}, {}, frozenset(), Annotations()
        view.language = self.app.config.language if place.language is None else place.language or None
        self._draft = desk.draft if desk.is_open else None
        taxonomy = self._draft.taxonomy if self._draft else Taxonomy.of()

        def unfold() -> Outline:
            outline = Outline(taxonomy, place.expanded, place.zoom)
            if not place.cursor and (taxonomy.size < _SMALL_ENOUGH_TO_OPEN or len(taxonomy.children()) == 1):
                outline.expand_to(2)
            len(outline)
            return outline

        outline = await asyncio.to_thread(unfold)
        view.show(outline, (outline.trail_to(place.cursor[-1], place.cursor) or ()) if place.cursor else ())
        self.stale = True

    async def load(self) -> None:
        def show(examples: Labelling) -> None:
            self._examples = examples
            self._annotate()

        if self.app.desk.is_open:
            project, taxonomy = self.app.desk.project, self.taxonomy
            self._warming.request(lambda: labelling(project), show)
            self._indexing.request(lambda: search.prepare_for_typos(taxonomy), lambda _: None)
            self._annotate()

    def note_place(self, place: Place) -> None:
        outline = self.view.outline
        place.cursor, place.zoom = self.view.trail, outline.top
        place.expanded = sorted(
            outline.expanded if len(outline.expanded) <= _FOLDS_REMEMBERED else place.cursor
        )

    async def show_draft(self) -> bool:
        """Says whether it differs from the one that was last shown."""
        async with self._showing:
            if not self.app.desk.is_open or (draft := self.app.desk.draft) is self._draft:
                return False
            self._draft = draft
            if not self.browsing:
                await self.show_taxonomy(draft.taxonomy)
                self._annotate()
            return True

    async def browse(self, version: int | None) -> None:
        """Shows a version read-only, or for None the draft again."""
        if version != self.browsing:
            project = self.app.desk.project
            taxonomy = (
                await asyncio.to_thread(project.load, version) if version else self.app.desk.draft.taxonomy
            )
            self.browsing, self.view.annotations = version, Annotations(self.view.annotations.sizes)
            await self.show_taxonomy(taxonomy)
            self._annotate()
            self.app.frame.refresh_footer()

    async def show_taxonomy(self, taxonomy: Taxonomy) -> None:
        outline = self.view.outline.copy()
        await asyncio.to_thread(outline.change_to, taxonomy)
        self.view.show(outline)

    def _annotate(self) -> None:
        def show(annotations: Annotations) -> None:
            self.view.annotations = annotations
            self.view.redraw()
            self.show_details()

        draft = None if self.browsing else self._draft
        taxonomy, earlier, examples = self.taxonomy, self.view.annotations, self._examples

        def work() -> Annotations:
            sides = (draft.base, draft.taxonomy, draft.changes) if draft else (taxonomy, taxonomy, [])
            return annotate(Comparison(*sides), earlier.sizes or SubtreeSizes(taxonomy), examples)

        self.annotating.request(work, show)

    def attend_to(self, ids: Collection[str]) -> None:
        """After an undo or redo, brings what it touched into view, unless the cursor is on it already."""
        if self.view.concept not in ids:
            tops = (id for id in ids if self.taxonomy.in_tree(id) and self.taxonomy.parent(id) not in ids)
            if id := next(tops, None):
                self.view.reveal(id)

    async def go_to(self, id: str) -> bool:
        """Shows a concept of the draft, or the one that it was merged into."""
        taxonomy = self.app.desk.draft.taxonomy
        if (target := next(filter(taxonomy.in_tree, [id, *taxonomy.successors(id)]), None)) is None:
            return False
        await self.browse(None)
        await self.app.frame.show("tree")
        return self.view.reveal(target)

    def set_language(self, tag: str) -> None:
        self.app.frame.place.language = tag and check_language(tag)
        self.view.language = tag or None
        self.view.redraw()
        self.show_details()

    def show_details(self) -> None:
        view, desk, key = self.view, self.app.desk, self.app.keymap.label
        id, taxonomy = view.concept, self.taxonomy
        self.details.show(taxonomy, id, self.language, view.annotations)
        self.details.set_title("Details")
        if not desk.is_open:
            view.set_title("Welcome")
            view.empty = (
                f"This workspace has no taxonomy yet.\n\n{key('app.import_file')}  import a file\n"
                f"{key('app.new')}  start an empty taxonomy\n{key('app.sample')}  explore the sample shop\n"
                f"{key('app.open_workspace')}  open another workspace"
            )
            return
        view.empty = (
            f"Nothing here yet.\n\n{key('tree.add_child')}  add concepts\n"
            f"{key('tree.paste_outline')}  paste an outline"
        )
        zoom = f" › {taxonomy.label(view.outline.top, self.language)}" if view.outline.top != ROOT else ""
        state = f"v{self.browsing}, read-only" if self.browsing else count(taxonomy.size, "concept")
        facts = [self.taxonomy.translation(self.language), view.marked and f"{len(view.marked):,} marked"]
        facts.append(view.cut and f"{len(view.cut):,} cut")
        if stranded := view.annotations.examples.stranded:
            facts.append(f"{count(stranded, 'example')} to reassign: {key('app.show_classifier')}")
        view.set_title(
            f"{desk.project.name}{zoom} · {state}", " · ".join(str(fact) for fact in facts if fact)
        )

    def selection_changed(self) -> None:
        self.view.redraw()
        self.show_details()
        self.app.frame.refresh_footer()

    def hints(self) -> Sequence[Hint]:
        focused, view = self.app.frame.focused, self.view
        if focused is self.row_editor.input and self.row_editor.adding:
            return (
                ("enter", "add, then another"),
                ("tab", "indent"),
                ("shift+tab", "outdent"),
                ("esc", "finish"),
            )
        if focused is self.row_editor.input:
            return ("enter", "rename"), ("esc", "cancel")
        if focused is self.finder.input:
            return ("enter", "go there"), ("↑↓", "other hits"), ("esc", "cancel")
        if self.app.frame.asking:
            return ("enter", "accept"), ("↑↓", "another parent"), ("tab", "definition"), ("esc", "cancel")
        if not self.app.desk.is_open:
            return "app.import_file", "app.new", "app.sample", "app.open_workspace", "app.quit"
        if self.browsing:
            return "tree.restore", "tree.search", "tree.blame", "app.export_file", "app.back"
        if focused is self.details:
            entry = self.details.entry
            primary = ["details.make_primary"] if entry and entry.field == "parent" and entry.which else []
            return "details.open_entry", "details.clear_entry", *primary, "app.back", "app.undo", "app.commit"
        if view.cut:
            return "tree.paste", "tree.search", "app.back"
        if view.marked:
            return "tree.mark", "tree.move", "tree.group", "tree.merge", "tree.remove", "tree.cut", "app.back"
        first = ["tree.next_hit"] * bool(self.hits) + ["tree.zoom_out"] * (view.outline.top != ROOT)
        usual = (
            "tree.add_child",
            "tree.rename",
            "tree.move",
            "app.commit",
            "app.undo",
            "tree.search",
            "tree.place_term",
            "tree.remove",
        )
        return *first, *usual, "tree.merge", "tree.mark", "app.next_pane", "app.menu", "app.quit"

    async def back(self) -> None:
        view = self.view
        if self.app.frame.focused is not view:
            self.focus_main()
        elif view.cut or view.marked or self.hits:
            view.cut, view.marked, view.hits, self.hits = {}, {}, frozenset(), ()
            self.selection_changed()
        elif self.browsing:
            await self.browse(None)
        elif view.outline.top != ROOT:
            self.app.run_command("tree.zoom_out")

    def pasted(self, text: str) -> None:
        from taxotui.tui.tree.marking import paste_outline

        self.app.keyboard.start(paste_outline(self.app, text))
