"""The SQL tab's commands."""

import asyncio
from contextlib import closing

from taxotui.models.errors import NotFoundError, QueryError
from taxotui.models.words import count
from taxotui.storage.console import Console
from taxotui.tui.app import Workbench
from taxotui.tui.dialogs.files import ask_target
from taxotui.tui.dialogs.questions import AskLine, Pick, Read
from taxotui.tui.paint import wrapped
from taxotui.tui.sql.tab import SqlTab
from taxotui.workflows import queries
from taxotui.workflows.questions import QUESTIONS, question_sql


async def run(app: Workbench) -> None:
    tab = app.frame.get(SqlTab)
    if not (sql := (tab.editor.selected_text or tab.editor.text).strip()):
        raise QueryError("There is no query yet. Write one, or pick a ready question.")
    await tab.start(sql)


async def cancel(app: Workbench) -> None:
    await app.frame.get(SqlTab).stop()


def edit_query(app: Workbench) -> None:
    app.frame.get(SqlTab).focus_main()


async def _put_and_run(app: Workbench, sql: str) -> None:
    tab = app.frame.get(SqlTab)
    # Unlike setting the text, this can be undone in the editor.
    tab.editor.replace(sql, (0, 0), tab.editor.document.end)
    tab.editor.move_cursor((0, 0))
    app.frame.set_focus(tab.grid)
    await tab.start(sql)


async def questions(app: Workbench) -> None:
    tree, name, version = app.frame.tree_tab, app.desk.project.name, app.desk.draft.head
    if (title := await app.ask(Pick.among("Ready questions", {title: title for title in QUESTIONS}))) is None:
        return
    label: str | None = tree.taxonomy.label(tree.view.concept) if tree.view.concept else ""
    if "$label" in QUESTIONS[title]:
        label = await app.ask(AskLine(title, "A label that a concept has, or once had:", label or ""))
    if label is not None:
        await _put_and_run(app, question_sql(title, name, version, label))


async def recall(app: Workbench) -> None:
    options = {sql: f"{when}  {' '.join(sql.split())}" for sql, when in reversed(app.memory.queries.items())}
    if not options:
        app.tell("No query has been run yet.")
    elif sql := await app.ask(Pick.among("Previous queries", options)):
        await _put_and_run(app, sql)


async def open_selected(app: Workbench) -> None:
    tab = app.frame.get(SqlTab)
    if app.focused is tab.schema and tab.schema.item:
        relation, column = tab.schema.item
        name = column.name if column else relation.name
        if name == "concepts_at" and app.desk.is_open:
            name += f"({queries.quoted(app.desk.project.name)}, {app.desk.draft.head})"
        tab.editor.insert(name if column or tab.editor.text.strip() else f"FROM {name}")
        tab.focus_main()
    elif row := tab.grid.row:
        taxonomy = app.desk.draft.taxonomy
        cells = [row[tab.grid.column][1], *(value for name, value in row if name in ("concept_id", "id"))]
        ids = [
            value
            for value in [*cells, *(value for _, value in row)]
            if isinstance(value, str) and value in taxonomy
        ]
        if not ids:
            view_cell(app)
        elif not await app.frame.tree_tab.go_to(ids[0]):
            raise NotFoundError(
                f"“{taxonomy.label(ids[0])}” has been removed. History can browse an older version."
            )


def view_cell(app: Workbench) -> None:
    grid = app.frame.get(SqlTab).grid

    async def show(name: str, text: str) -> None:
        await app.ask(Read(name, lambda width: [[(line, "")] for line in wrapped(text, width)]))

    if row := grid.row:
        name, value = row[grid.column]
        app.keyboard.start(show(name, "NULL" if value is None else queries.cell_text(value)))


async def export_result(app: Workbench) -> None:
    tab, workspace = app.frame.get(SqlTab), app.desk.workspace
    if (table := tab.grid.table) is None:
        raise QueryError("There is no result to save. Run a query first.")

    def write() -> int:
        assert path
        if tab.whole:
            return queries.export_result(workspace, table.to_reader(), path)
        with closing(Console(workspace)) as console, console.query(tab.sql) as result:
            return queries.export_result(workspace, result, path)

    if path := await ask_target(app, "Save the result as .csv or .parquet", "result.csv"):
        app.announce(f"Wrote {count(await asyncio.to_thread(write), 'row')} to {path}.")
