"""Commands that browse, correct, export and delete examples."""

import asyncio
from collections.abc import Sequence

from taxotui.models.errors import TaxotuiError
from taxotui.models.words import count
from taxotui.tui.app import Workbench
from taxotui.tui.classifier.tab import Choose, ClassifierTab
from taxotui.tui.dialogs.files import ask_target
from taxotui.tui.dialogs.questions import Confirm, Read
from taxotui.tui.paint import Line, wrapped
from taxotui.tui.tree.picking import pick_concept
from taxotui.tui.widgets.report import Row
from taxotui.workflows import examples, runs
from taxotui.workflows.evaluating import Mistakes
from taxotui.workflows.examples import Placed


async def show_examples(app: Workbench) -> None:
    tree = app.frame.tree_tab
    await _of_concept(app, tree.current(to_edit=False), tree.name_of([tree.current(to_edit=False)]))


async def _of_concept(app: Workbench, id: str, name: str) -> None:
    await _narrow(app, name, lambda taxonomy, placed: examples.under(taxonomy, placed, id))


async def _narrow(app: Workbench, title: str, choose: Choose) -> None:
    await app.frame.show("classifier")
    tab = app.frame.get(ClassifierTab)
    tab.narrowed = title, choose
    await tab.go_to(title)
    app.frame.set_focus(tab.contents)


async def open_selected(app: Workbench) -> None:
    tab = app.frame.get(ClassifierTab)
    await tab.reporting.finished()
    item = tab.contents.item
    if app.focused is tab.sections:
        app.frame.set_focus(tab.contents)
    elif isinstance(item, Placed):
        await _read(app, item)
    elif isinstance(item, Row) and isinstance(pair := item.about, Mistakes):
        title = "".join(text for text, _ in item.line[1:])
        await _narrow(app, title, lambda _, placed: [e for e in placed if e.stored.id in pair.examples])
    elif item and item.concept_id and not await app.frame.tree_tab.go_to(item.concept_id):
        raise TaxotuiError("That concept is no longer in the draft.")


async def _read(app: Workbench, example: Placed) -> None:
    taxonomy, (stored, standing) = app.desk.draft.taxonomy, example
    parts = [(taxonomy.path(id, app.frame.tree_tab.language), "link") for id in standing.concepts]
    parts += [(f"To reassign: {examples.why_stranded(taxonomy, standing)}.", "warn")] * standing.stranded
    parts += [(" · ".join(filter(None, (stored.id, stored.split, stored.group_key))), "dim"), ("", "")]

    def lay_out(width: int) -> list[Line]:
        return [
            [(line, style)] for text, style in [*parts, (stored.text, "")] for line in wrapped(text, width)
        ]

    await app.ask(Read("Example", lay_out))


def _listed(app: Workbench) -> Sequence[Placed]:
    section = app.frame.get(ClassifierTab).sections.item
    if not (section and section.examples):
        raise TaxotuiError("Choose a list of examples on the left first.")
    return section.examples


def _selection(app: Workbench) -> list[Placed]:
    tab, listed = app.frame.get(ClassifierTab), _listed(app)
    return [e for e in listed if e.stored.id in tab.marked] or [listed[tab.contents.cursor]]


def mark(app: Workbench) -> None:
    tab = app.frame.get(ClassifierTab)
    tab.marked ^= {_listed(app)[tab.contents.cursor].stored.id}
    app.frame.set_focus(tab.contents)
    tab.contents.step(1)
    tab.show_marks()


def mark_all(app: Workbench) -> None:
    """Those with the cursor's labels, then all, then none."""
    tab, listed = app.frame.get(ClassifierTab), _listed(app)
    alike = {e.stored.id for e in listed if e.standing == listed[tab.contents.cursor].standing}
    everything = {e.stored.id for e in listed}
    tab.marked = next((ids | tab.marked for ids in (alike, everything) if not ids <= tab.marked), set())
    app.frame.set_focus(tab.contents)
    tab.show_marks()


async def reassign(app: Workbench) -> None:
    tab, chosen, taxonomy = app.frame.get(ClassifierTab), _selection(app), app.desk.draft.taxonomy
    standing = chosen[0].standing
    nearby = [id for home in standing.concepts for id in (*taxonomy.children(home), home)]
    nearby += [id for home in standing.concepts for id in taxonomy.children(taxonomy.parent(home))]
    target = await pick_concept(
        *(app, f"Reassign {count(len(chosen), 'example')} to", lambda id: not taxonomy.is_deprecated(id)),
        about=chosen[0].stored.text[:300] if len(chosen) == 1 else "",
        taxonomy=taxonomy,
        first=nearby,
    )
    if target:
        tab.marked = set()
        await app.desk.edit(examples.reassignment(chosen, [target]))


async def export_examples(app: Workbench) -> None:
    listed, project, tree = _listed(app), app.desk.project, app.frame.tree_tab
    if path := await ask_target(
        app, "Write these examples as .csv, .jsonl, .parquet or .xlsx", "examples.csv"
    ):

        def write() -> None:
            placed = examples.placed_in(tree.taxonomy, (example.stored for example in listed))
            examples.export_examples(project, tree.taxonomy, placed, path, tree.language)

        await asyncio.to_thread(write)
        version = f"v{tree.browsing}" if tree.browsing else "the draft"
        app.announce(f"Wrote {count(len(listed), 'example')}, with the labels of {version}, to {path}.")


async def delete(app: Workbench) -> None:
    section = app.frame.get(ClassifierTab).sections.item
    if section and (listed := section.run):
        about = "Its weights and scores go for good. Exported models stay."
        if await app.ask(Confirm(f"Delete run {listed.run}?", about, {"enter": "delete"})):
            await app.desk.run(lambda project: runs.delete_run(project, listed.run))
        return
    chosen = _selection(app)
    about = f"This deletes {count(len(chosen), 'example')} from every version. It cannot be undone."
    if await app.ask(Confirm("Delete?", about, {"enter": "delete"})):
        app.frame.get(ClassifierTab).marked = set()
        await app.desk.run(lambda project: examples.delete_examples(project, chosen))
