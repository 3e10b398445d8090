"""The details pane: every field of one concept, each of which can be selected and edited."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from textual import events

from taxotui.models.taxonomy.change import SYMBOLS
from taxotui.models.taxonomy.concept import TEXT_FIELDS, Concept
from taxotui.models.taxonomy.taxonomy import Taxonomy
from taxotui.models.words import count
from taxotui.tui.changes import short_detail
from taxotui.tui.paint import Line, Part, padded, tail, width_of, wrapped
from taxotui.tui.tree.annotations import Annotations
from taxotui.tui.widgets.rows import Rows

_NAME_WIDTH = 12
_COLUMN_WIDTH = 22
_LONGEST_TEXT = 4000


class Entry(NamedTuple):
    field: str
    """One of TEXT_FIELDS, `key`, `parent`, `related`, `replaced_by`, `property` or `language`."""
    which: str | None = None
    """A translation's language, a linked concept's id or a property's name. None, for those, adds one."""


Cell = tuple[Line, Entry | None]


class Details(Rows):
    scopes = ("details", "list")
    shows_cursor = False

    def __init__(self) -> None:
        super().__init__(classes="pane")
        self.entry: Entry | None = None
        self._subject: tuple[Taxonomy, str, str | None, Annotations] | None = None
        self._rows: list[list[Cell]] = []
        self._entries: dict[Entry, int] = {}
        """In order, each with its first row."""

    def show(self, taxonomy: Taxonomy, id: str | None, language: str | None, notes: Annotations) -> None:
        same = self._subject is not None and self._subject[1] == id
        self._subject = (taxonomy, id, language, notes) if id else None
        self._lay_out(keep_place=same)

    def on_resize(self) -> None:
        self._lay_out(keep_place=True)

    def _lay_out(self, *, keep_place: bool) -> None:
        at = list(self._entries).index(self.entry) if keep_place and self.entry in self._entries else 0
        before, top = self._rows, self.scroll_offset.y
        self._rows = _Layout(*self._subject, max(16, self.size.width - 3)).rows if self._subject else []
        self._entries = {}
        for index, row in enumerate(self._rows):
            for _, entry in row:
                if entry:
                    self._entries.setdefault(entry, index)
        if not keep_place or self.entry not in self._entries:
            self.entry = list(self._entries)[min(at, len(self._entries) - 1)] if self._entries else None
        first = self._entries[self.entry] if self.entry and keep_place and self.has_focus else 0
        height = max(len(before), len(self._rows))
        if top or self.has_focus or height > self.size.height:
            self.reset(len(self._rows), first, None if keep_place else 0)
        else:
            self.redraw_top(len(self._rows), height)

    def step(self, rows: int) -> None:
        """To the entry below or above, staying in the same language where they stand side by side."""
        if self.entry:
            entries, here = self._entries, self._entries[self.entry]
            starts = sorted(set(entries.values()))
            row = starts[max(0, min(starts.index(here) + rows, len(starts) - 1))]
            beside = [entry for entry, index in entries.items() if index == row]
            self._select(next((entry for entry in beside if entry.which == self.entry.which), beside[0]))

    def sideways(self, direction: int) -> None:
        if self.entry:
            beside = [entry for entry, index in self._entries.items() if index == self._entries[self.entry]]
            if (at := beside.index(self.entry) + direction) < 0:
                self.app.frame.tab.focus_main()
            else:
                self._select(beside[min(at, len(beside) - 1)])

    def clicked(self, index: int, x: int, event: events.Click) -> None:
        for line, entry in self._rows[index]:
            if (x := x - width_of(line)) < 0:
                if entry:
                    self._select(entry)
                    if event.chain == 2:
                        self.app.keyboard.put("details.open_entry")
                return

    def _select(self, entry: Entry) -> None:
        self.entry = entry
        self.reset(self.count, 0 if entry == next(iter(self._entries)) else self._entries[entry])
        self.app.frame.refresh_footer()

    def line(self, index: int, width: int) -> Line:
        chosen = self.entry if self.has_focus else None
        return [
            (text, f"{style} cursor underline" if entry and entry == chosen and text.strip() else style)
            for line, entry in self._rows[index]
            for text, style in line
        ]


class _Layout:
    def __init__(
        self, taxonomy: Taxonomy, id: str, language: str | None, notes: Annotations, width: int
    ) -> None:
        self.taxonomy, self.language, self.width = taxonomy, language, width
        self.rows: list[list[Cell]] = []
        self.narrow = width < _NAME_WIDTH + _COLUMN_WIDTH - 4
        self.room = width - (2 if self.narrow else _NAME_WIDTH)
        concept = taxonomy[id]
        self.heading(concept, notes)
        self.texts(concept)
        self.field("Key", [self.text(concept.key or "", Entry("key"), self.room)])
        self.links("Parents", "parent", concept.parents, "+ add a parent")
        self.links("Related", "related", concept.related, "+ relate to")
        if concept.replaced_by:
            self.links("Use instead", "replaced_by", concept.replaced_by, None)
        values = [
            self.text(
                f"{name}: {'; '.join(v.value for v in concept.values(name))}",
                Entry("property", name),
                self.room,
            )
            for name in dict.fromkeys(value.name for value in concept.properties)
        ]
        self.field("Properties", [*values, [([("+ add a property", "dim")], Entry("property"))]])
        self.field("Languages", [[([("+ translate", "dim")], Entry("language"))]])
        self.field("Id", [[([(id, "dim")], None)]])

    def say(self, text: str, style: str) -> None:
        self.rows += [[([(line, style)], None)] for line in wrapped(text[:_LONGEST_TEXT], self.width)]

    def heading(self, concept: Concept, notes: Annotations) -> None:
        taxonomy, id = self.taxonomy, concept.id
        self.say(tail(taxonomy.path(id, self.language, " › "), 3 * self.width - 12), "bold")
        children = len(taxonomy.children(id))
        facts = [count(children, "child", "children") if children else "a leaf"]
        own, below = notes.examples.own.get(id, 0), notes.examples.below.get(id, 0)
        facts += [count(below, "example") + f", {own:,} its own" * (0 < own < below)] * bool(below)
        self.say(" · ".join(facts + ["deprecated"] * concept.deprecated), "dim")
        for change in notes.changes.get(id, ()):
            said, most = f"{SYMBOLS[change.kind]} {change.kind} {short_detail(change)}", 3 * self.width
            self.say(said[:most] + "…" * (len(said) > most), change.kind)
        self.rows.append([])

    def texts(self, concept: Concept) -> None:
        shown = self.taxonomy.translation(self.language)
        languages = list(
            dict.fromkeys([shown, None, *(wording.language for wording in concept.translations)])
        )
        tags = {
            language: (self.taxonomy.language if language is None else language) or "—"
            for language in languages
        }
        column = self.room // len(languages)
        side_by_side = len(languages) > 1 and column >= _COLUMN_WIDTH
        if side_by_side:
            self.field(
                "", [[(padded([(tags[lang], "key")], column), None)] for lang in languages], beside=column
            )
        for name in TEXT_FIELDS:
            blocks = []
            for language in languages:
                value = getattr(concept.wording(language), name)
                text, entry = "; ".join(value) if isinstance(value, tuple) else value, Entry(name, language)
                if side_by_side or len(languages) == 1:
                    blocks.append(self.text(text, entry, column - 2 * side_by_side))
                else:
                    blocks.append(self.text(text, entry, self.room, (f"{tags[language]} ", "key")))
            self.field(name.replace("_", " ").capitalize(), blocks, beside=column if side_by_side else 0)

    def text(self, text: str, entry: Entry, room: int, tag: Part = ("", "")) -> list[Cell]:
        lines = wrapped(text[:_LONGEST_TEXT], room - len(tag[0])) if text else ["—"]
        margins = [tag, *[(" " * len(tag[0]), "")] * len(lines)]
        return [
            ([margin, (line, "" if text else "dim")], entry)
            for margin, line in zip(margins, lines, strict=False)
        ]

    def links(self, title: str, field: str, ids: Sequence[str], offer: str | None) -> None:
        blocks: list[list[Cell]] = []
        for id in ids:
            note = " (primary)" if field == "parent" and len(ids) > 1 and id == ids[0] else ""
            path = tail(self.taxonomy.path(id, self.language, " › "), self.room - len(note))
            blocks.append([([(path, "link"), (note, "dim")], Entry(field, id))])
        self.field(title, [*blocks, [([(offer, "dim")], Entry(field))]] if offer else blocks)

    def field(self, title: str, blocks: Sequence[Sequence[Cell]], beside: int = 0) -> None:
        """The blocks go one under the other, or side by side in columns of `beside` cells."""
        rows: list[list[Cell]]
        if beside:
            rows = [
                [
                    (padded(cell[0], beside), cell[1]) if cell else ([(" " * beside, "")], None)
                    for cell in cells
                ]
                for cells in zip_longest(*blocks)
            ]
        else:
            rows = [[cell] for block in blocks for cell in block]
        if self.narrow:
            self.rows.append([([(title, "dim")], None)])
            title = ""
        for row in rows:
            self.rows.append([([(title.ljust(self.width - self.room), "dim")], None), *row])
            title = ""
