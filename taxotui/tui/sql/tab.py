"""The SQL tab: an editor and its result, beside the schema."""

import asyncio
import time
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import pyarrow as pa
from textual import events
from textual.app import ComposeResult
from textual.widget import Widget
from textual.widgets import TextArea

from taxotui.models.errors import QueryError, TaxotuiError
from taxotui.models.words import count
from taxotui.storage.console import Column, Console, Relation
from taxotui.tui.paint import Line, literal, spread
from taxotui.tui.sql.grid import Grid
from taxotui.tui.widgets.base import InWorkbench
from taxotui.tui.widgets.rows import ItemRows
from taxotui.tui.widgets.split import Split
from taxotui.tui.widgets.tab import Hint, Tab
from taxotui.workflows.queries import collect

SchemaRow = tuple[Relation, Column | None]


class _Editor(InWorkbench, TextArea):
    async def _on_key(self, event: events.Key) -> None:
        if event.key == "enter" and self.text.rstrip().endswith(";") and self.cursor_at_end_of_text:
            event.prevent_default()
            self.app.run_command("sql.run")


class _Schema(ItemRows[SchemaRow]):
    def __init__(self) -> None:
        super().__init__(self._line, classes="pane")
        self.relations: Sequence[Relation] = ()
        self._open: set[str] = set()

    def sideways(self, direction: int) -> None:
        if self.item:
            relation = self.item[0]
            (self._open.add if direction > 0 else self._open.discard)(relation.name)
            self.list_rows()
            self.move_to(self.items.index((relation, None)))

    def list_rows(self) -> None:
        self.show(
            [(r, c) for r in self.relations for c in [None, *(r.columns if r.name in self._open else ())]]
        )

    def _line(self, row: SchemaRow, width: int) -> Line:
        relation, column = row
        if column is None:
            return [("▾ " if relation.name in self._open else "▸ ", "dim"), (relation.name, "")]
        kind = column.type.lower().partition("(")[0].partition(" ")[0]
        return spread([("   " + column.name, "")], [(kind + " ", "dim")] if width > 28 else [], width)


class SqlTab(Tab):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.editor = _Editor(language="sql", classes="pane", highlight_cursor_line=False)
        self.grid, self.schema = Grid(classes="pane"), _Schema()
        self.split = Split(self.editor, self.grid, "sql", 35, stacked=True)
        self.schema.moved = self._describe
        self.grid.chosen = self.schema.chosen = lambda: self.app.keyboard.put("sql.open_selected")
        self.sql = ""
        """The query whose result is shown."""
        self.whole = True
        self._queries: Console | None = None
        self._idle = asyncio.Event()
        self._idle.set()

    def compose(self) -> ComposeResult:
        yield Split(self.schema, self.split, "schema", 24)

    def on_mount(self) -> None:
        key = self.app.keymap.label
        self.editor.border_title = literal("Query")
        self.schema.set_title("Schema")
        self.grid.set_title("Result")
        self.grid.empty = (
            f"Write a query above, and run it with {key('sql.run', typing=True)}, "
            "or with Enter after a final “;”.\n\n"
            f"{key('sql.questions', typing=True)} has ready questions to start from. "
            "Queries see committed versions, and cannot change anything."
        )

    def on_unmount(self) -> None:
        if self._queries:
            self._queries.close()

    def panes(self) -> Sequence[Widget]:
        return self.editor, self.grid, self.schema

    @property
    def running(self) -> bool:
        return not self._idle.is_set()

    async def opened(self) -> None:
        await super().opened()
        await self.stop()
        self.on_unmount()
        self._queries = None
        self.grid.show(None, [])

    async def load(self) -> None:
        workspace = self.app.desk.workspace
        self._queries = self._queries or Console(workspace)
        if workspace.exists and not self.schema.relations and not self.running:
            self.schema.relations = await asyncio.to_thread(self._queries.relations)
            self.schema.list_rows()

    async def stop(self) -> None:
        while self.running and self._queries:
            self._queries.cancel()
            await asyncio.sleep(0.01)

    async def start(self, sql: str) -> None:
        """Returns as soon as the query is under way."""
        await self.stop()
        self._idle.clear()
        self.app.memory.queries.pop(sql, None)
        self.app.memory.queries[sql] = f"{datetime.now():%Y-%m-%d %H:%M}"
        self.grid.set_title("Result · running…")
        self.app.frame.refresh_footer()
        self.run_worker(self._run(sql), group="background")

    async def _run(self, sql: str) -> None:
        def fetch() -> tuple[pa.Table, bool, list[int]]:
            assert self._queries
            with self._queries.query(sql) as result:
                table, whole = collect(result)
            return table, whole, Grid.measure(table)

        started = time.perf_counter()
        try:
            table, whole, widths = await asyncio.to_thread(fetch)
        except TaxotuiError as error:
            self.grid.empty = str(error)
            self.grid.show(None, [])
            self.grid.set_title("Result · " + ("failed" if isinstance(error, QueryError) else "unavailable"))
        else:
            self.sql, self.whole = sql, whole
            self.grid.show(table, widths)
            rows = ("" if whole else "only the first ") + count(table.num_rows, "row")
            self.grid.set_title(f"Result · {rows} · {time.perf_counter() - started:.2f} s")
        finally:
            self._idle.set()
            self.app.frame.refresh_footer()

    def _describe(self) -> None:
        if row := self.schema.item:
            about = row[1] or row[0]
            self.app.tell(f"{about.name}: {about.comment or getattr(about, 'type', '')}")

    def hints(self) -> Sequence[Hint]:
        if self.running:
            return ["sql.cancel"]
        asking = "sql.questions", "sql.recall"
        if self.app.frame.focused is self.editor:
            return "sql.run", *asking, ("esc", "leave the editor")
        if self.app.frame.focused is self.schema:
            return ("enter", "use in the query"), ("←→", "columns"), "sql.edit_query", *asking
        return "sql.open_selected", "sql.view_cell", "sql.export_result", "sql.edit_query", *asking, "sql.run"

    async def back(self) -> None:
        if self.running:
            await self.stop()
        elif self.app.frame.focused is self.grid:
            await self.app.frame.show("tree")
        else:
            self.app.frame.set_focus(self.grid)
