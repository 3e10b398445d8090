"""The Dashboard tab: figures, plots and findings about a version. They are worked out in the background."""

import asyncio
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widget import Widget

from taxotui.models.encoder.errors import CancelledError
from taxotui.models.encoder.watch import Watch
from taxotui.models.errors import TaxotuiError
from taxotui.models.quality.finding import Finding
from taxotui.tui.dashboard import items, pages
from taxotui.tui.dashboard.items import Item, Parent, Waived
from taxotui.tui.dashboard.plot import Plot
from taxotui.tui.dashboard.sections import Results, Section, sections
from taxotui.tui.encoding import lens_of, watch_on
from taxotui.tui.latest import Latest
from taxotui.tui.paint import Line, spread, wrapped
from taxotui.tui.widgets.report import Contents, Row
from taxotui.tui.widgets.rows import ItemRows, Page
from taxotui.tui.widgets.split import Split
from taxotui.tui.widgets.tab import Hint, Tab
from taxotui.workflows import checking, measuring, runs
from taxotui.workflows.measuring import Lens
from taxotui.workflows.states import State

_RUNS_PLOTTED = 3


class DashboardTab(Tab):
    follows_draft = True

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.sections = ItemRows(self._section_line, classes="pane")
        self.contents: Contents[Item] = Contents(self._content_line, classes="pane")
        self.plot, self.note = Plot(), Page(id="note")
        self.note.can_focus = False
        self.split = Split(self.sections, Vertical(self.plot, self.contents, self.note), "dashboard", 31)
        self.sections.moved, self.contents.moved = self._show_section, self._explain
        self.sections.chosen = self.contents.chosen = lambda: self.app.keyboard.put("dashboard.open_selected")
        self.ref: str | None = None
        """None for the draft."""
        self.beside: str | None = None
        self.run: int | None = None
        self.paths = False
        self.results: Results | None = None
        self.wanted: str | None = None
        """The title of the section to go to, once it is listed."""
        self._stop, self._shown, self._trouble = threading.Event(), "", ""

    def compose(self) -> ComposeResult:
        yield self.split

    def on_mount(self) -> None:
        self.working = Latest(self.app)

    def on_unmount(self) -> None:
        self._stop.set()

    def panes(self) -> Sequence[Widget]:
        return self.sections, self.contents

    @property
    def lens(self) -> Lens:
        return replace(lens_of(self.app), run=self.run, paths=self.paths)

    @property
    def item(self) -> Row | Item | None:
        return self.contents.item if self.app.frame.focused is self.contents else None

    async def opened(self) -> None:
        await super().opened()
        self._stop.set()
        self.ref = self.beside = self.run = self.results = None
        self._list(None)

    async def load(self) -> None:
        self._stop.set()
        if not self.app.desk.is_open:
            return self._list(None)
        stop = self._stop = threading.Event()
        project, draft, loop = self.app.desk.project, self.app.desk.draft, asyncio.get_running_loop()
        watch = watch_on(lambda text: None if stop.is_set() else self._show_progress(text), stop)
        ref, beside, lens, at_once = self.ref, self.beside, self.lens, self.results is None

        def publish(results: Results | None, trouble: str = "") -> None:
            if not stop.is_set():
                self._trouble = trouble
                self._list(results)

        def work() -> tuple[Results | None, str]:
            results = None
            try:
                state = State.at(project, ref) if ref else State.of_draft(project, draft)
                for results in self._stages(state, beside, lens, watch):
                    # Later on, the lists stay as they are until all is ready, and so does the cursor.
                    if at_once and not stop.is_set():
                        loop.call_soon_threadsafe(publish, results)
            except TaxotuiError as error:
                return results, "" if isinstance(error, CancelledError) else str(error)
            return results, ""

        def finished(outcome: tuple[Results | None, str]) -> None:
            publish(*outcome)
            self._show_progress("")

        self._show_progress("Measuring…")
        self.working.request(work, finished)
        return None

    def _stages(self, state: State, beside: str | None, lens: Lens, watch: Watch) -> Iterator[Results]:
        """The checks need no encoder, so they come first."""
        project = state.project
        yield (results := Results(state, checking.check(state, self.app.config.checks)))
        measured = measuring.measure(state, lens, watch)
        _ = measured.misplaced, measured.strays, measured.figures
        yield (
            results := replace(
                results, measured=measured, parents=[Parent(*p) for p in measured.by_parent.items()]
            )
        )
        curves = {}
        for listed in [listed for listed in runs.list_runs(project) if listed.recipe != "quick"][
            :_RUNS_PLOTTED
        ]:
            with suppress(TaxotuiError):
                curves[listed.run] = measuring.training_curves(listed)
        other = measuring.measure(State.at(project, beside), lens, watch) if beside else None
        yield replace(
            results, beside=other, curves=curves, trend=measuring.trend(project, state.version, lens, watch)
        )

    def _show_progress(self, text: str) -> None:
        state = self.results.state.title if self.results else ""
        self.sections.set_title(f"Dashboard {state}".strip(), text)
        if self.results is None or not (self.results.measured or self.contents.items):
            self.contents.empty = self._trouble or text
            self.contents.redraw()

    def _list(self, results: Results | None) -> None:
        self.results, here = results, self.sections.item
        listed = list(sections(results)) if results else []
        titles = [section.title for section in listed]
        cursor = next((titles.index(t) for t in (self.wanted, here and here.title) if t in titles), None)
        self.wanted = None if self.wanted in titles else self.wanted
        self.sections.empty = "" if self.app.desk.is_open else "No taxonomy is open."
        self.sections.show(listed, cursor if results else 0)
        self._show_section()
        if self._trouble:
            self.app.tell(self._trouble, "bad")

    def _show_section(self) -> None:
        section = self.sections.item or Section("")
        moved, self._shown = section.title != self._shown, section.title
        self.plot.draw(section.chart)
        self.contents.empty = self._trouble or (section.about and f"{section.about}\n\nThere are none.")
        self.contents.present(section.content, 0 if moved else None)
        columns = ""
        if isinstance(self.contents.item, Parent):
            columns = " · " + " ".join(
                t.strip() for t, _ in pages.titles(items.parent_figures(self.contents.size.width - 1))
            )
        self.contents.set_title(section.title + columns, self.lens.title if self.app.desk.is_open else "")
        self._explain()

    def _explain(self) -> None:
        section, item, text = self.sections.item, self.contents.item, ""
        if isinstance(item, Row):
            text = str(item.about or "")
        elif self.item and item and self.results:
            text = items.explanation(item, self.results.state.taxonomy, self.lens.language)
        text = text or (section.about if section else "")
        self.note.show(lambda width: [[(line, "dim")] for line in wrapped(text, width)])
        self.app.frame.refresh_footer()

    def on_descendant_focus(self) -> None:
        self._explain()

    def _section_line(self, section: Section, width: int) -> Line:
        size = "" if callable(section.content) or not section.content else f" {len(section.content):,} "
        return spread([(section.title, section.style)], [(size, "dim")], width)

    def _content_line(self, item: Row | Item, width: int) -> Line:
        if isinstance(item, Row):
            return item.line
        assert self.results
        return items.line(item, self.results.state.taxonomy, self.lens.language, width)

    def hints(self) -> Sequence[Hint]:
        item = self.item
        general = "dashboard.choose_version", "dashboard.compare_with", "dashboard.toggle_paths"
        if item is None or isinstance(item, Row):
            return ("enter", "browse"), *general, "dashboard.choose_encoder", "dashboard.report"
        fixing: list[Hint] = [
            (self.app.keymap.label("dashboard.fix"), "fix" if isinstance(item, Finding) else "move there")
        ]
        waiving = ["dashboard.waive"] * isinstance(item, Finding | Waived)
        return "dashboard.open_selected", *fixing * bool(items.fix_of(item)), *waiving, "app.undo", "app.back"
