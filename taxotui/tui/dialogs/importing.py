"""A look at what a file holds, before it is imported."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import islice

from taxotui.models.words import count
from taxotui.tui.dialogs.base import Button
from taxotui.tui.dialogs.questions import AskLine
from taxotui.tui.paint import Line
from taxotui.tui.widgets.rows import Page
from taxotui.workflows.importing import Source

ADJUST = ""
"""The answer that asks to read the file in another way."""
_PREVIEWED = 200


def tree_preview(source: Source) -> Page:
    taxonomy = source.taxonomy

    def preview(_: int) -> list[Line]:
        rows = list(islice(taxonomy.walk(repeat=True), _PREVIEWED))
        concepts = taxonomy.many(id for _, id in rows)
        return [
            [("  " * depth + concepts[id].name, ""), (f"  {concepts[id].key or ''}", "dim")]
            for depth, id in rows
        ]

    page = Page(preview, classes="preview")
    page.can_focus = False
    return page


def summary(source: Source) -> str:
    taxonomy, document = source.taxonomy, source.document
    size = f"{count(taxonomy.size, 'concept')}, {count(len(taxonomy.children()), 'root')}"
    columns = "".join(f"; {role} from “{name}”" for role, name in islice(document.mapping.items(), 4))
    return " ".join([f"{size}, read as {document.format}{columns}.", *document.notes])


class AskImport(AskLine):
    """The answer is the taxonomy's name, or ADJUST."""

    def __init__(self, source: Source, suggestion: str, existing: Sequence[str]) -> None:
        naming = "Name the new taxonomy."
        if existing:
            naming = f"Name a new taxonomy, or one to make the next version of: {', '.join(existing)}."
        about = f"{summary(source)}\n{naming}"
        super().__init__(
            f"Import {source.path.name}", about, suggestion, verb="import", above=[tree_preview(source)]
        )

    def buttons(self) -> Mapping[str, Button]:
        return {**super().buttons(), "tab": ("read it another way", partial(self.close, ADJUST))}
