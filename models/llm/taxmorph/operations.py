"""Reads lists of operations. Each reply names its own new parents; equal ones become one concept."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from taxotui.models.llm.taxmorph.entries import Directory, Entry, EntryError
from taxotui.models.llm.taxmorph.outline import TOP, Outline
from taxotui.models.llm.taxmorph.reply import Reply, as_text
from taxotui.models.llm.taxmorph.wish import Wish
from taxotui.models.taxonomy import edits
from taxotui.models.taxonomy.concept import ROOT, new_id
from taxotui.models.taxonomy.lookup import fold

OPERATIONS = {"renamed": "rename", "moved": "move", "added": "add", "merged": "merge", "split": "split"}


def read_operations(outline: Outline, replies: Sequence[Reply]) -> Iterator[Wish]:
    lists = [[Entry(item) for item in reply.operations] for reply in replies]
    reader = _Reader(outline, [entry for entries in lists for entry in entries])
    for entries in lists:
        yield from reader.read(entries)


def _operation(entry: Entry) -> str:
    word = entry.text("op").lower()
    return OPERATIONS.get(word, word)


class _Reader:
    def __init__(self, outline: Outline, entries: list[Entry]) -> None:
        self.outline, self.directory = outline, Directory(outline)
        leaving = set()
        for entry in entries:
            if _operation(entry) == "rename":
                self.directory.new_labels[entry.text("id")].append(entry.text("value"))
            if _operation(entry) in ("rename", "move", "merge"):
                leaving.add(entry.text("id"))
        self.groups = {
            (outline.parents[id], fold(outline.labels[id])): id
            for id, short in reversed(outline.short_ids.items())
            if short not in leaving
        }
        """By parent and label: the concepts that a new parent would only repeat."""
        self.local_ids: dict[str, str] = {}

    def read(self, entries: list[Entry]) -> Iterator[Wish]:
        self.local_ids = {TOP: ROOT}
        additions = self._additions([entry for entry in entries if _operation(entry) == "add"])
        for entry in entries:
            if wish := additions[entry] if entry in additions else self._wish(entry):
                yield wish

    def _additions(self, entries: list[Entry]) -> dict[Entry, Wish | None]:
        """Read ahead of the rest, and parents before children, whatever their order in the reply."""
        declared = {entry.text("id") for entry in entries}
        waiting: dict[str, list[Entry]] = defaultdict(list)
        queue: list[Entry] = []
        for entry in entries:
            parent = entry.text("target")
            (waiting[parent] if parent in declared else queue).append(entry)
        wishes = {}
        for entry in queue:
            wishes[entry] = self._wish(entry)
            queue += waiting.pop(entry.text("id"), [])
        cycle = "New concepts would stand under each other in a cycle."
        return {entry: wishes[entry] if entry in wishes else entry.refused(cycle) for entry in entries}

    def _wish(self, entry: Entry) -> Wish | None:
        try:
            entry.check()
            edit = self._add(entry) if _operation(entry) == "add" else self._change(entry)
        except EntryError as cause:
            return entry.refused(cause)
        return Wish.of(edit, entry.reason, entry.match_score) if edit else None

    def _add(self, entry: Entry) -> edits.Edit | None:
        short = entry.required("id")
        if short in self.directory.ids or short in self.local_ids:
            raise EntryError(f"The id {short} is taken, so it cannot name a new concept.")
        label = entry.text("value") or entry.text("label") or entry.required("value")
        parent, fresh = self._target(entry), new_id()
        self.local_ids[short] = self.groups.setdefault((parent, fold(label)), fresh)
        if self.local_ids[short] != fresh:
            return None
        return edits.Add(label, parent, language=self.outline.language, id=fresh)

    def _change(self, entry: Entry) -> edits.Edit | None:
        """None for an operation that changes nothing."""
        operation, language = _operation(entry), self.outline.language
        if operation not in OPERATIONS.values():
            raise EntryError(f"“{entry.required('op')}” is not an operation that a refinement may use.")
        if entry.text("id") in self.local_ids:
            raise EntryError("Only a concept that exists already can be renamed, moved, merged or split.")
        id = self.directory.concept(entry)
        if operation == "rename":
            label = entry.required("value")
            return None if label == self.outline.labels[id] else edits.Rename(id, label, language)
        if operation == "split":
            return edits.Split(id, self._parts(entry), language)
        target, parent = self._target(entry), self.outline.parents[id]
        if operation == "move":
            return None if target == parent else edits.Move(id, target, leaving=parent)
        if target == ROOT:
            raise EntryError("A concept cannot be merged into the top level.")
        return edits.Merge(id, target)

    def _target(self, entry: Entry) -> str:
        if (short := entry.required("target")) in self.local_ids:
            return self.local_ids[short]
        return self.directory.concept(entry, "target", "target_label")

    def _parts(self, entry: Entry) -> tuple[str, ...]:
        parts = entry.fields.get("parts")
        if type(parts) is not list or not all(isinstance(part, str) for part in parts):
            raise EntryError("The “parts” of a split must be a list of labels.")
        return tuple(as_text(part).strip() for part in parts)
