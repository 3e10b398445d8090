"""Typing labels in place: renaming, and adding one concept after another."""

from dataclasses import replace

from textual.widgets.input import Selection

from taxotui.models.taxonomy.concept import ROOT
from taxotui.models.taxonomy.edits import Add, Rename, apply_edits
from taxotui.models.taxonomy.lookup import fold
from taxotui.models.taxonomy.taxonomy import Taxonomy
from taxotui.models.words import printable
from taxotui.tui.app import Workbench
from taxotui.tui.tree.tab import TreeTab


async def rename(app: Workbench) -> None:
    tab = app.frame.tree_tab
    id = tab.current()
    label = printable(tab.taxonomy.label(id, tab.language))
    with tab.row_editor.staying():
        key, typed = await _type_in_row(tab, label, adding=False)
    if key != "escape" and (typed != label or not tab.taxonomy.has_label(id, tab.language)):
        await app.desk.edit(Rename(id, typed, tab.language))
        _warn_of_twin(app, id)


async def add_child(app: Workbench) -> None:
    view = app.frame.tree_tab.view
    await _add_many(app, view.concept or view.outline.top, None)


async def add_sibling(app: Workbench) -> None:
    tab = app.frame.tree_tab
    id, parent = tab.view.concept, tab.view.parent_id
    await _add_many(app, parent, id and following(tab.taxonomy, parent, id))


async def add_above(app: Workbench) -> None:
    view = app.frame.tree_tab.view
    await _add_many(app, view.parent_id, view.concept)


def following(taxonomy: Taxonomy, parent: str, id: str, distance: int = 1) -> str | None:
    siblings = taxonomy.children(parent)
    at = siblings.index(id) + distance
    return siblings[at] if 0 <= at < len(siblings) else None


async def _add_many(app: Workbench, parent: str, before: str | None) -> None:
    app.frame.tree_tab.check_editable()
    with app.frame.tree_tab.row_editor.staying():
        await _type_rows(app, parent, before)


async def _type_rows(app: Workbench, parent: str, before: str | None) -> None:
    """Each label is typed into a row that exists only on screen until Enter."""
    tab = app.frame.tree_tab
    view, typed = tab.view, ""
    last, way = view.concept, view.trail
    try:
        while True:
            addition = Add("…", parent, before, language=tab.language)
            taxonomy = app.desk.draft.taxonomy
            await tab.show_taxonomy(apply_edits(taxonomy, [addition])[0])
            view.reveal(addition.id, way)
            way = view.trail
            key, typed = await _type_in_row(tab, typed, adding=True)
            if key == "tab":
                if (
                    previous := following(tab.taxonomy, parent, addition.id, -1)
                    if addition.id in tab.taxonomy
                    else None
                ):
                    parent, before = previous, None
            elif key == "shift+tab":
                if len(way) > 1:
                    outer = (view.outline.top, *way)[-3]
                    parent, before = outer, following(taxonomy, outer, parent)
            elif key == "escape" or not typed.strip():
                return
            else:
                await app.desk.edit(replace(addition, label=typed))
                _warn_of_twin(app, addition.id)
                last, typed = addition.id, ""
                if key == "blur":
                    return
    finally:
        await tab.show_taxonomy(app.desk.draft.taxonomy)
        view.reveal(last or ROOT, way)


async def _type_in_row(tab: TreeTab, text: str, *, adding: bool) -> tuple[str, str]:
    """The key that ended the typing, and what was typed."""
    view, editor = tab.view, tab.row_editor
    view.move_to(view.cursor)
    column = view.label_column(len(view.trail)) + 1
    # Within the pane's border, so one cell further each way.
    editor.styles.offset = (column + 1, view.cursor - view.scroll_offset.y + 1)
    editor.styles.width = max(8, view.size.width - column - 1)
    editor.adding, editor.input.value = adding, text
    editor.input.selection = Selection(len(text) if adding else 0, len(text))
    return await editor.next_ending(editor.input), editor.input.value


def _warn_of_twin(app: Workbench, id: str) -> None:
    taxonomy = app.desk.draft.taxonomy
    label = fold(taxonomy.label(id))
    siblings = taxonomy.children(taxonomy.parent(id))
    if len(siblings) < 5000 and sum(fold(taxonomy.label(other)) == label for other in siblings) > 1:
        merge = app.keymap.label("tree.merge")
        app.tell(f"“{taxonomy.label(id)}” now stands here twice. {merge} merges them.", "warn", undoable=True)
