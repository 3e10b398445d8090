"""The Classifier tab: examples, runs and comparisons on the left, and the chosen one on the right."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from textual.app import ComposeResult
from textual.widget import Widget

from taxotui.models.errors import TaxotuiError
from taxotui.models.taxonomy.taxonomy import Taxonomy
from taxotui.storage.examples import StoredExample
from taxotui.tui.classifier.reports import run_report
from taxotui.tui.latest import Latest
from taxotui.tui.paint import Line, padded, spread
from taxotui.tui.widgets.report import Contents, LayOut, Row, paragraph
from taxotui.tui.widgets.rows import ItemRows
from taxotui.tui.widgets.split import Split
from taxotui.tui.widgets.tab import Hint, Tab
from taxotui.workflows import examples, runs
from taxotui.workflows.examples import Placed
from taxotui.workflows.runs import ListedRun

Choose = Callable[[Taxonomy, Sequence[Placed]], Sequence[Placed]]
ALL, STRANDED = "All examples", "To reassign"
_CURVE_SECONDS = 5


class Section(NamedTuple):
    title: str
    note: str = ""
    examples: Sequence[Placed] | None = None
    run: ListedRun | None = None
    report: LayOut | None = None


class ClassifierTab(Tab):
    follows_draft = True

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.sections = ItemRows(self._section_line, classes="pane")
        self.contents: Contents[Placed] = Contents(self._content_line, classes="pane")
        self.split = Split(self.sections, self.contents, "classifier", 33)
        self.sections.moved = self._show_section
        self.sections.chosen = self.contents.chosen = lambda: self.app.keyboard.put(
            "classifier.open_selected"
        )
        self.taxonomy = Taxonomy.of()
        self.runs: Sequence[ListedRun] = ()
        self.comparisons: dict[str, Section] = {}
        self.narrowed: tuple[str, Choose] | None = None
        """The examples of one concept, or of one confused pair, with a title."""
        self.marked: set[str] = set()
        self.wanted: str | None = None
        """The title of the section to go to, once it is listed."""
        self._stored: list[StoredExample] = []
        self._read_at: object = None
        self._shown = ""

    def compose(self) -> ComposeResult:
        yield self.split

    def on_mount(self) -> None:
        self.reporting = Latest(self.app)
        self.set_interval(_CURVE_SECONDS, self._follow_training)

    def panes(self) -> Sequence[Widget]:
        return self.sections, self.contents

    async def opened(self) -> None:
        await super().opened()
        self.comparisons, self.narrowed, self.marked, self._read_at = {}, None, set(), None
        self.sections.show(())

    async def go_to(self, title: str) -> None:
        self.wanted, self.stale = title, False
        await self.load()

    async def load(self) -> None:
        self.sections.set_title("Classifier")
        self.sections.empty = "No taxonomy is open."
        taxonomy = self.app.desk.draft.taxonomy if self.app.desk.is_open else None
        sections = await asyncio.to_thread(self._list, taxonomy) if taxonomy else []
        titles, here = [section.title for section in sections], self.sections.item
        usual = STRANDED if STRANDED in titles else next((s.title for s in sections if s.run), ALL)
        choices = (self.wanted, here and here.title, usual)
        self.taxonomy, self.wanted = taxonomy or Taxonomy.of(), None
        self.sections.show(sections, next((titles.index(title) for title in choices if title in titles), 0))
        self._show_section()

    def _list(self, taxonomy: Taxonomy) -> list[Section]:
        project = self.app.desk.project
        if (checksum := examples.checksum(project)) != self._read_at:
            self._stored, self._read_at = examples.stored_examples(project), checksum
        placed = examples.placed_in(taxonomy, self._stored)
        lists: dict[str, Sequence[Placed]] = {ALL: placed}
        if stranded := [example for example in placed if example.standing.stranded]:
            lists[STRANDED] = sorted(stranded, key=lambda example: example.standing)
        if self.narrowed:
            lists[self.narrowed[0]] = self.narrowed[1](taxonomy, placed)
        self.runs, ranking = runs.list_runs(project), self.app.frame.ranking
        return [
            *(Section(title, f"{len(found):,}", found) for title, found in lists.items()),
            *([Section("Samples ranked", report=partial(_prose, "\n".join(ranking), ""))] if ranking else ()),
            *reversed(self.comparisons.values()),
            *(Section(run_title(listed), listed.outcome, run=listed) for listed in self.runs),
        ]

    def _follow_training(self) -> None:
        section = self.sections.item
        if self.display and section and section.run and section.run.status == runs.RUNNING:
            self._show_section()

    def _show_section(self) -> None:
        section, contents, key = self.sections.item, self.contents, self.app.keymap.label
        title = section.title if section else ""
        if moved := title != self._shown:
            self.marked, self._shown = set(), title

        def show(lay_out: LayOut | None) -> None:
            contents.present(lay_out or (section and section.examples) or (), 0 if moved else None)
            self.app.frame.refresh_footer()

        self.show_marks()
        contents.empty = "There are none."
        if not self._stored or section is None:
            contents.empty = (
                "A classifier tells whether a change to the taxonomy helped, and exports as ONNX.\n\n"
                f"{key('classifier.import_examples')}  import labelled texts\n"
                f"{key('classifier.train')}  train; with no texts it goes by the labels alone"
            )
        if section and section.run:
            self.reporting.request(partial(_report, section.run, key("classifier.resume")), show)
        else:
            show(section.report if section else None)
            self.reporting.forget()

    def show_marks(self) -> None:
        section = self.sections.item
        title = f"{section.title} · {section.run.trained_on}" if section and section.run else self._shown
        self.contents.set_title(title, f"{len(self.marked):,} marked" if self.marked else "")
        self.contents.redraw()

    def _section_line(self, section: Section, width: int) -> Line:
        style = "warn" if section.title == STRANDED else ""
        version = (
            f" v{section.run.version}" + "+" * bool(section.run.uncommitted_edits) if section.run else ""
        )
        return spread(
            [(section.title, style), (version, "dim")], [(f" {section.note} ", style or "dim")], width
        )

    def _content_line(self, item: Row | Placed, width: int) -> Line:
        if isinstance(item, Row):
            return item.line
        stored, standing = item
        taxonomy, language = self.taxonomy, self.app.frame.tree_tab.language
        ids = (id for id in standing.concepts + standing.lost if id in taxonomy)
        label = "! " * standing.stranded + "; ".join(taxonomy.label(id, language) for id in ids)
        left = [("● " if stored.id in self.marked else "  ", "key")]
        left += padded([(label, "warn" if standing.stranded else "link")], min(28, width // 3))
        split = [(f" {stored.split:<10}", "dim")] if width > 70 else []
        return spread([*left, (" " + stored.text, "")], split, width)

    def hints(self) -> Sequence[Hint]:
        section, within = self.sections.item, self.app.frame.focused is self.contents
        general = "classifier.train", "classifier.compare", "classifier.import_examples"
        if section and section.examples and within:
            marking = "classifier.reassign", "classifier.mark", "classifier.mark_all"
            return *marking, ("enter", "read"), "app.undo", "classifier.export_examples", "classifier.delete"
        if section and section.examples:
            return ("enter", "browse"), *general, "classifier.export_examples"
        if section and section.run and section.run.status != runs.FINISHED:
            return "classifier.resume", "classifier.delete", "classifier.train"
        opening = ("enter", "texts or concept" if within else "browse")
        if section and section.run:
            using = "classifier.try_text", "classifier.export_model", "classifier.classify_file"
            return opening, *using, *general, "classifier.delete"
        return (opening, *general) if section and section.report else general

    async def back(self) -> None:
        if self.marked:
            self.marked = set()
            self.show_marks()
        else:
            await super().back()


def run_title(listed: ListedRun) -> str:
    return f"{listed.run} {listed.recipe}"


def _report(listed: ListedRun, resume_key: str) -> LayOut:
    try:
        return run_report(listed, resume_key)
    except TaxotuiError as error:
        return partial(_prose, str(error), "bad")


def _prose(text: str, style: str, width: int) -> list[Row]:
    return list(paragraph(text, style, width))
