"""A look at what a file holds, before it is imported."""

from collections.abc import Sequence
from itertools import islice

from taxotui.models.words import count
from taxotui.tui.dialogs.questions import AskLine
from taxotui.tui.paint import Line
from taxotui.tui.widgets.rows import Page
from taxotui.workflows.importing import Source

_PREVIEWED = 200


def ask_import_name(source: Source, suggestion: str, existing: Sequence[str]) -> AskLine:
    taxonomy, document = source.taxonomy, source.document

    def preview(_: int) -> list[Line]:
        rows = islice(taxonomy.walk(repeat=True), _PREVIEWED)
        return [[("  " * depth + taxonomy.label(id), "")] for depth, id in rows]

    page = Page(preview, classes="preview")
    page.can_focus = False
    size = f"{count(taxonomy.size, 'concept')} and {count(taxonomy.edge_count, 'edge')}"
    size += f", read as {document.format}."
    naming = "Name the new taxonomy."
    if existing:
        naming = f"Name a new taxonomy, or one to make the next version of: {', '.join(existing)}."
    about = "\n".join([size, *document.notes, naming])
    return AskLine(f"Import {source.path.name}", about, suggestion, verb="import", above=[page])
