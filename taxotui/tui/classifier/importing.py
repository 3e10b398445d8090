"""Importing labelled texts, with a form that says which column is what."""

import asyncio
from collections.abc import Sequence

from taxotui.models.errors import FileError
from taxotui.models.taxonomy.lookup import fold
from taxotui.models.words import count
from taxotui.storage.formats.headers import level_columns
from taxotui.storage.formats.tables import Table, read_table
from taxotui.tui.app import Workbench
from taxotui.tui.classifier.tab import ALL, ClassifierTab
from taxotui.tui.dialogs.files import PickFile
from taxotui.tui.dialogs.form import Field, Form
from taxotui.tui.dialogs.questions import Pick
from taxotui.tui.flows.drafting import committed_first
from taxotui.workflows import example_import
from taxotui.workflows.example_import import Columns, ExampleOptions

_OPTIONAL = {"s": "split", "i": "id", "o": "group"}
_USUAL_LABELS = ("path", "label", "labels", "category", "class", "key")
_SAMPLED = 200


async def import_examples(app: Workbench) -> None:
    desk = app.desk
    if (entry := await app.ask(PickFile("Import labelled texts"))) is None:
        return
    table = await asyncio.to_thread(read_table, entry.path)
    columns, options = _guess(table), ExampleOptions(create=not desk.is_open)
    about = f"{count(len(table.rows), 'row')}. Check which column is what."
    while key := await app.ask(Form(f"Import {entry.name}", about, _fields(columns, options))):
        if key == "c":
            options = options._replace(create=not options.create)
        elif key == "x":
            options = options._replace(skip=not options.skip)
        elif key != "r":
            columns = await _change(app, table, columns, key)
        elif not columns.labels:
            about = "Choose the column of labels first."
        elif not (options.create and desk.is_open) or await committed_first(app, "adding concepts"):
            name = desk.project.name if desk.is_open else None
            arguments = desk.workspace, entry.path, name, app.config.author, columns, options
            await desk.save()
            try:
                done = await asyncio.to_thread(example_import.import_examples, *arguments)
            except FileError as error:
                about = str(error).replace("pass --create", "press c").replace("pass --skip", "press x")
                about = about.replace("--skip", "x")
                continue
            await (desk.run(lambda _: None) if name else app.open_workspace(desk.workspace, done.taxonomy))
            await app.frame.show("classifier")
            await app.frame.get(ClassifierTab).go_to(ALL)
            app.announce(" ".join([done.summary, *done.notes]))
            return


def _guess(table: Table) -> Columns:
    names = {fold(name): name for name in table.header}
    lengths = [sum(len(row[at]) for row in table.rows[:_SAMPLED]) for at in range(len(table.header))]
    text = names.get("text") or table.header[lengths.index(max(lengths))]
    labels: Sequence[str] = [table.header[at] for at in level_columns(table.header)]
    labels = labels or [names[name] for name in _USUAL_LABELS if name in names][:1]
    return Columns(text, labels, names.get("split"), names.get("id"), names.get("group"))


def _fields(columns: Columns, options: ExampleOptions) -> list[Field]:
    return [
        Field("r", "Import"),
        Field("t", "Text", columns.text),
        Field("b", "Labels", " > ".join(columns.labels) or "not chosen"),
        Field("s", "Split", columns.split or "none: 20% of each concept is held out"),
        Field("i", "Id", columns.id or "none: later files only add"),
        Field("o", "Group", columns.group or "none"),
        Field("c", "New labels", "added to the taxonomy" if options.create else "refused"),
        Field("x", "Unusable rows", "left out" if options.skip else "refused"),
    ]


async def _change(app: Workbench, table: Table, columns: Columns, key: str) -> Columns:
    first = table.rows[0] if table.rows else [""] * len(table.header)
    shown = {name: f"{name}  ({cell[:60]})" for name, cell in zip(table.header, first, strict=True)}
    if key == "t":
        return columns._replace(text=await app.ask(Pick.among("The column of texts", shown)) or columns.text)
    if key in _OPTIONAL:
        name = await app.ask(Pick.among(f"The {_OPTIONAL[key]} column", {"": "none"} | shown))
        return columns if name is None else columns._replace(**{_OPTIONAL[key]: name or None})  # type: ignore[arg-type]
    labels: list[str] = []
    about = "One column of keys, paths or labels; or level columns, from the top down."
    while name := await app.ask(Pick.among(f"Labels: {' > '.join(labels)}", shown, about)):
        labels.append(name)
        shown = {"": "no further level"} | {other: text for other, text in shown.items() if other != name}
    return columns._replace(labels=labels or columns.labels)
