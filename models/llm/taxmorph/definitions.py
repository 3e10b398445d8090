"""Reads drafted definitions."""

from collections.abc import Iterator, Sequence

from taxotui.models.llm.taxmorph.entries import Directory, Entry, EntryError
from taxotui.models.llm.taxmorph.outline import Outline
from taxotui.models.llm.taxmorph.reply import Reply
from taxotui.models.llm.taxmorph.wish import Wish
from taxotui.models.taxonomy.edits import SetDefinition


def read_definitions(outline: Outline, replies: Sequence[Reply]) -> Iterator[Wish]:
    directory = Directory(outline)
    for entry in (Entry(item) for reply in replies for item in reply.definitions):
        try:
            entry.check()
            id = directory.concept(entry)
            edit = SetDefinition(id, entry.required("definition"), outline.language)
        except EntryError as cause:
            yield entry.refused(cause)
            continue
        wish = Wish.of(edit, entry.reason or "It has no definition.", entry.match_score)
        if existing := outline.wording(id).definition:
            wish.reason, wish.cause = entry.reason, "It has a definition, and only missing ones are drafted."
        if existing != edit.text:
            yield wish
