"""Commands that change the draft."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from taxotui.cli.base import Context, LazyModule, Styled, cli, command, group
from taxotui.models.words import count

if TYPE_CHECKING:
    from taxotui.models.taxonomy import edits
    from taxotui.models.taxonomy.edits import Edit
else:
    edits = LazyModule("taxotui.models.taxonomy.edits")

edit = group("edit", "Change the draft. Each edit can be undone until it is committed.")


class Editing:
    """The draft, and the concepts that the arguments name."""

    def __init__(self, context: Context) -> None:
        from taxotui.workflows.editor import Editor

        self.context, self.language = context, context.language
        self.editor = Editor(context.project)
        self.taxonomy = self.editor.draft.taxonomy

    def id(self, name: str) -> str:
        from taxotui.models.taxonomy.lookup import find_concept

        return find_concept(self.taxonomy, name, self.context.config.language)

    def optional(self, name: str | None) -> str | None:
        return None if name is None else self.id(name)

    def parent(self, name: str | None) -> str:
        """No name, or an empty one, is the top level."""
        return self.id(name) if name else ""

    def apply(self, *batch: Edit, description: str | None = None) -> None:
        step = self.editor.edit(*batch, description=description)
        id = getattr(batch[0], "id", None) or getattr(batch[0], "concept", None) if len(batch) == 1 else None
        self.save(
            step.description if step else "Nothing changed: it is so already.", id=id, changed=bool(step)
        )

    def save(self, description: str, **record: object) -> None:
        for refusal in self.editor.save():
            raise refusal
        record |= {"description": description, "edits": self.editor.draft.done}
        self.context.report(record, description)


def edit_command(function: Callable[..., Edit]) -> click.Command:
    @wraps(function)
    def run(context: Context, **arguments: Any) -> None:
        editing = Editing(context)
        editing.apply(function(editing, **arguments))

    return command(edit, language="The language of the texts.  [default: the main one]")(run)


_CONCEPT = click.argument("concept")
_BEFORE = click.option("--before", metavar="SIBLING", help="[default: last]")


@edit_command
@click.argument("label")
@click.option("--parent", metavar="CONCEPT", help="[default: the top level]")
@_BEFORE
@click.option("--key", help="Your own code or URI for it.")
@click.option("--definition", default="", help="What it means.")
def add(
    e: Editing, label: str, parent: str | None, before: str | None, key: str | None, definition: str
) -> Edit:
    """Add a concept."""
    sibling = e.optional(before)
    under = e.taxonomy.parent(sibling) if sibling and parent is None else e.parent(parent)
    return edits.Add(label, under, sibling, key, definition, e.language)


@edit_command
@_CONCEPT
@click.argument("label")
def rename(e: Editing, concept: str, label: str) -> Edit:
    """Change a concept's label."""
    return edits.Rename(e.id(concept), label, e.language)


@edit_command
@_CONCEPT
@click.argument("parent", required=False)
@click.option("--top", is_flag=True, help="Move it to the top level, in place of PARENT.")
@_BEFORE
@click.option("--from", "leaving", metavar="PARENT", help="The parent to leave.  [default: the primary one]")
def move(
    e: Editing, concept: str, parent: str | None, top: bool, before: str | None, leaving: str | None
) -> Edit:
    """Move a concept, with all that is under it."""
    if top == bool(parent):
        raise click.UsageError("Name either a PARENT or --top.", click.get_current_context())
    return edits.Move(e.id(concept), e.parent(parent), e.optional(before), e.optional(leaving))


@edit_command
@_CONCEPT
@_BEFORE
@click.option("--parent", metavar="CONCEPT", help="Under which parent.  [default: the primary one]")
def reorder(e: Editing, concept: str, before: str | None, parent: str | None) -> Edit:
    """Change a concept's place among its siblings."""
    return edits.Reorder(e.id(concept), e.optional(before), e.optional(parent))


@edit_command
@click.argument("parent", required=False)
def sort(e: Editing, parent: str | None) -> Edit:
    """Sort a concept's children, or the top level."""
    return edits.SortChildren(e.parent(parent), e.language)


@edit_command
@_CONCEPT
@click.argument("into")
def merge(e: Editing, concept: str, into: str) -> Edit:
    """Merge a concept into another, which gets its children and labels."""
    return edits.Merge(e.id(concept), e.id(into))


@edit_command
@_CONCEPT
@click.argument("labels", nargs=-1, required=True)
def split(e: Editing, concept: str, labels: tuple[str, ...]) -> Edit:
    """Split a concept into parts, which go under it."""
    return edits.Split(e.id(concept), labels, e.language)


@edit_command
@click.argument("label")
@click.argument("concepts", nargs=-1, required=True)
def insert_parent(e: Editing, label: str, concepts: tuple[str, ...]) -> Edit:
    """Put a new concept between some siblings and their parent."""
    return edits.InsertParent(label, tuple(map(e.id, concepts)), language=e.language)


@edit_command
@_CONCEPT
@click.option("--keep-children", is_flag=True, help="Its children take its place.")
def remove(e: Editing, concept: str, keep_children: bool) -> Edit:
    """Remove a concept, with all that is under it."""
    return edits.Remove(e.id(concept), keep_children)


@edit_command
@_CONCEPT
@click.option("--replaced-by", metavar="CONCEPT", multiple=True, help="What to use instead.")
def deprecate(e: Editing, concept: str, replaced_by: tuple[str, ...]) -> Edit:
    """Mark a concept as no longer to be used, leaving it in place."""
    return edits.Deprecate(e.id(concept), tuple(map(e.id, replaced_by)))


@edit_command
@_CONCEPT
def reinstate(e: Editing, concept: str) -> Edit:
    """Take back a deprecation."""
    return edits.Reinstate(e.id(concept))


@edit_command
@_CONCEPT
@click.argument("parent")
@click.option("--primary", is_flag=True, help="Make it the parent that gives the path.")
def add_parent(e: Editing, concept: str, parent: str, primary: bool) -> Edit:
    """Give a concept one more parent."""
    return edits.AddParent(e.id(concept), e.id(parent), primary)


@edit_command
@_CONCEPT
@click.argument("parent")
def drop_parent(e: Editing, concept: str, parent: str) -> Edit:
    """Take a concept out of one of its parents."""
    return edits.DropParent(e.id(concept), e.id(parent))


@edit_command
@_CONCEPT
@click.argument("text")
def definition(e: Editing, concept: str, text: str) -> Edit:
    """Set a concept's definition."""
    return edits.SetDefinition(e.id(concept), text, e.language)


@edit_command
@_CONCEPT
@click.argument("text")
def scope_note(e: Editing, concept: str, text: str) -> Edit:
    """Set a concept's scope note."""
    return edits.SetScopeNote(e.id(concept), text, e.language)


@edit_command
@_CONCEPT
@click.argument("names", nargs=-1)
def synonyms(e: Editing, concept: str, names: tuple[str, ...]) -> Edit:
    """Set all of a concept's synonyms."""
    return edits.SetSynonyms(e.id(concept), names, e.language)


@edit_command
@_CONCEPT
@click.argument("key")
def key(e: Editing, concept: str, key: str) -> Edit:
    """Set a concept's key; an empty one clears it."""
    return edits.SetKey(e.id(concept), key)


@edit_command
@_CONCEPT
@click.argument("name")
@click.argument("values", nargs=-1)
def property(e: Editing, concept: str, name: str, values: tuple[str, ...]) -> Edit:
    """Set a property's values; none removes it."""
    return edits.SetProperty(e.id(concept), name, values)


@edit_command
@_CONCEPT
@click.argument("other")
def link(e: Editing, concept: str, other: str) -> Edit:
    """Relate two concepts."""
    return edits.Link(e.id(concept), e.id(other))


@edit_command
@_CONCEPT
@click.argument("other")
def unlink(e: Editing, concept: str, other: str) -> Edit:
    """Take a related link away."""
    return edits.Unlink(e.id(concept), e.id(other))


@edit_command
@click.argument("tag")
def language(e: Editing, tag: str) -> Edit:
    """Name the taxonomy's main language, or switch to another."""
    return edits.SetLanguage(tag)


@edit_command
@click.argument("pattern")
def key_pattern(e: Editing, pattern: str) -> Edit:
    """Give new concepts keys such as cat-{n:4}, {parent}.{n} or https://example.org/{uuid}."""
    return edits.SetKeyPattern(pattern)


@edit_command
@click.argument("base")
def uri_base(e: Editing, base: str) -> Edit:
    """Say what stands before a key, or an id, in the URIs of a SKOS export."""
    return edits.SetUriBase(base)


@command(edit, language="The language of the texts.  [default: the main one]")
@click.argument("find")
@click.argument("replacement")
@click.option(
    "--in", "fields", multiple=True, default=["label"], show_default=True,
    help="Where to look; may be repeated.",
    type=click.Choice(["label", "definition", "scope_note", "synonyms"]),
)  # fmt: skip
@click.option("--under", metavar="CONCEPT", help="Only in this subtree.")
@click.option("--regex", is_flag=True, help="FIND is a regular expression.")
@click.option("--match-case", is_flag=True, help="Tell capitals from small letters.")
@click.option("--dry-run", is_flag=True, help="Print the replacements, and change nothing.")
def replace(
    context: Context, find: str, replacement: str, under: str | None, dry_run: bool, **how: Any
) -> None:
    """Find and replace text."""
    from taxotui.models.taxonomy.replace import find_replacements

    e = Editing(context)
    found = find_replacements(
        e.taxonomy, find, replacement, scope=e.parent(under), language=e.language, **how
    )
    if dry_run:
        records = [
            {name: getattr(r, name) for name in ("concept_id", "field", "before", "after")} for r in found
        ]
        context.report(records, (Styled.of((r.before, "red"), " → ", (r.after, "green")) for r in found))
    else:
        e.apply(*(r.edit for r in found), description=f"Replace “{find}” in {count(len(found), 'place')}")


@command(cli)
@_CONCEPT
@click.argument("ref")
def restore(context: Context, concept: str, ref: str) -> None:
    """Bring one subtree back from an older version, into the draft."""
    from taxotui.models.errors import NotFoundError
    from taxotui.models.taxonomy.lookup import find_concept

    e, source = Editing(context), context.project.load(ref)
    try:
        id = find_concept(source, concept, context.config.language)
    except NotFoundError:
        id = e.id(concept)
    e.apply(edits.Restore(id, source))


@command(cli)
@click.option("--all", "everything", is_flag=True, help="Undo every uncommitted edit.")
def undo(context: Context, everything: bool) -> None:
    """Take back the latest edit."""
    e = Editing(context)
    steps = e.editor.undo_all() if everything else [e.editor.undo()]
    e.save(f"Undid: {steps[0].description}" if len(steps) == 1 else f"Undid {count(len(steps), 'edit')}")


@command(cli)
def redo(context: Context) -> None:
    """Make the edit that was last undone again."""
    e = Editing(context)
    e.save(f"Redid: {e.editor.redo().description}")
