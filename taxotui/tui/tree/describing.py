"""Commands that edit a concept's fields, from the tree or the details pane."""

from taxotui.models.errors import EditError
from taxotui.models.taxonomy import edits
from taxotui.models.taxonomy.editing import check_language
from taxotui.tui.app import Workbench
from taxotui.tui.dialogs.questions import AskLine, AskText
from taxotui.tui.tree.details import Entry
from taxotui.tui.tree.picking import outside, pick_concept

_LINKS = ("parent", "related", "replaced_by")


async def define(app: Workbench) -> None:
    await _edit(app, Entry("definition", app.frame.tree_tab.language))


async def synonyms(app: Workbench) -> None:
    await _edit(app, Entry("synonyms", app.frame.tree_tab.language))


async def link(app: Workbench) -> None:
    await _edit(app, Entry("related"))


async def open_entry(app: Workbench) -> None:
    tab = app.frame.tree_tab
    if (entry := tab.details.entry) is None:
        return
    if entry.field not in _LINKS or entry.which is None:
        await _edit(app, entry)
    elif not tab.view.reveal(entry.which):
        raise EditError(f"{tab.name_of([entry.which])} is no longer in the hierarchy.")


async def clear_entry(app: Workbench) -> None:
    tab = app.frame.tree_tab
    id, entry = tab.current(), tab.details.entry
    match entry:
        case Entry("parent", str(parent)):
            await app.desk.edit(edits.DropParent(id, parent))
        case Entry("related", str(other)):
            await app.desk.edit(edits.Unlink(id, other))
        case Entry("replaced_by", str(heir)):
            await app.desk.edit(
                edits.Deprecate(id, tuple(h for h in tab.taxonomy[id].replaced_by if h != heir))
            )
        case Entry("property", str()) | Entry("label" | "definition" | "scope_note" | "synonyms" | "key"):
            await app.desk.edit(_setter(id, entry, ""))


async def make_primary(app: Workbench) -> None:
    tab = app.frame.tree_tab
    id, entry = tab.current(), tab.details.entry
    if entry is None or entry.field != "parent" or entry.which is None:
        raise EditError("Select one of the parents first.")
    await app.desk.edit(edits.AddParent(id, entry.which, primary=True))


async def _edit(app: Workbench, entry: Entry) -> None:
    tab = app.frame.tree_tab
    id, taxonomy = tab.current(), tab.taxonomy
    name = tab.name_of([id])
    match entry:
        case Entry("parent"):
            if parent := await pick_concept(app, f"Also put {name} under", outside(taxonomy, [id])):
                await app.desk.edit(edits.AddParent(id, parent))
        case Entry("related"):
            if other := await pick_concept(app, f"Relate {name} to", id.__ne__):
                await app.desk.edit(edits.Link(id, other))
        case Entry("language"):
            if tag := await app.ask(
                AskLine(f"Translate {name}", "Into which language? A tag such as fi or pt-BR.")
            ):
                await _edit(app, Entry("label", check_language(tag)))
        case Entry("property", None):
            if new := await app.ask(AskLine(f"New property of {name}", "Its name:")):
                await _edit(app, Entry("property", new))
        case _:
            dialog, old = _question(app, id, entry)
            if (text := await app.ask(dialog)) is not None and text != old:
                await app.desk.edit(_setter(id, entry, text))


def _question(app: Workbench, id: str, entry: Entry) -> tuple[AskLine | AskText, str]:
    tab = app.frame.tree_tab
    concept, name = tab.taxonomy[id], tab.name_of([id])
    if entry.field == "property":
        old = "\n".join(value.value for value in concept.values(entry.which or ""))
        return AskText(f"{entry.which} of {name}", "One value to a line.", old, listing=True), old
    language = tab.taxonomy.translation(entry.which)
    title = f"{entry.field.replace('_', ' ').capitalize()} of {name}" + f" in {language}" * bool(language)
    if entry.field == "synonyms":
        old = "\n".join(concept.wording(language).synonyms)
        return AskText(title, "One to a line.", old, listing=True), old
    old = concept.key or "" if entry.field == "key" else getattr(concept.wording(language), entry.field)
    if entry.field in ("key", "label"):
        return AskLine(title, value=old, verb="save", optional=True), old
    return AskText(title, value=old), old


def _setter(id: str, entry: Entry, text: str) -> edits.Edit:
    match entry.field:
        case "key":
            return edits.SetKey(id, text)
        case "property":
            return edits.SetProperty(id, entry.which or "", tuple(text.split("\n")))
        case "synonyms":
            return edits.SetSynonyms(id, tuple(text.split("\n")), entry.which)
        case "label":
            return edits.Rename(id, text, entry.which)
        case "definition":
            return edits.SetDefinition(id, text, entry.which)
    return edits.SetScopeNote(id, text, entry.which)
