"""The tree itself: its rows, its cursor and its folds."""

from collections.abc import Iterable

from textual import events

from taxotui.models.taxonomy.change import SYMBOLS
from taxotui.models.taxonomy.concept import ROOT
from taxotui.models.taxonomy.taxonomy import Taxonomy
from taxotui.tui.changes import last_labels
from taxotui.tui.paint import Line, Part, spread
from taxotui.tui.tree.annotations import Annotations
from taxotui.tui.tree.outline import Outline, Trail
from taxotui.tui.widgets.rows import Rows

_GUTTER = 2
_LEAST_LABEL_ROOM = 30


class TreeView(Rows):
    def __init__(self) -> None:
        super().__init__(classes="pane")
        self.outline = Outline(Taxonomy.of())
        self.annotations = Annotations()
        self.language: str | None = None
        self.marked: dict[str, str] = {}
        """In the order of marking, each with the parent that it was marked under."""
        self.cut: dict[str, str] = {}
        self.hits: frozenset[str] = frozenset()
        self.suggested: str | None = None
        """A concept that is on screen only, as a preview."""
        self._shift = 0
        """Levels of indentation that are scrolled off to the left, deep in a tree."""

    @property
    def trail(self) -> Trail:
        return self.outline.trail_at(self.cursor) if self.count else ()

    @property
    def concept(self) -> str | None:
        return self.trail[-1] if self.count else None

    @property
    def parent_id(self) -> str:
        """The parent that the cursor's row stands under."""
        return (self.outline.top, *self.trail)[-2] if self.count else self.outline.top

    def show(self, outline: Outline, trail: Trail | None = None) -> None:
        """With the cursor on `trail`; by default on the same concept, or where it was, at the same height."""
        height = self.cursor - self.scroll_offset.y
        if trail is None:
            trail = self._successor(outline)
            outline.fold(trail[:-1] if trail[-1:] == self.trail[-1:] != trail[-2:] else (), expanded=True)
        self.outline = outline
        cursor = outline.index_of(trail)
        self.reset(len(outline), cursor, cursor - height)
        self._follow_depth()
        self.moved()

    def _successor(self, new: Outline) -> Trail:
        """The cursor's concept; if that is gone, its heir, the next sibling, the previous or an ancestor."""
        old, trail = self.outline, self.trail
        for depth in reversed(range(len(trail))):
            id, parent = trail[depth], (old.top, *trail)[depth]
            if found := new.trail_to(id, trail):
                return found
            siblings = old.taxonomy.children(parent)
            at = siblings.index(id)
            for other in (*new.taxonomy.successors(id), *siblings[at + 1 : at + 50], *siblings[:at][:-50:-1]):
                if found := new.trail_to(other, trail):
                    return found
        return ()

    def reveal(self, id: str, under: Iterable[str] = ()) -> bool:
        """Unfolds the way to a concept and puts the cursor on it, zooming out if need be."""
        outline, like = self.outline, tuple(under) or self.trail
        if not outline.taxonomy.in_tree(id):
            return False
        if (trail := outline.trail_to(id, like)) is None:
            outline.zoom(ROOT)
            trail = outline.trail_to(id, like) or ()
        outline.fold(trail[:-1], expanded=True)
        self.refold(trail)
        return True

    def refold(self, trail: Trail) -> None:
        """After the outline's folds were changed in place."""
        self.reset(len(self.outline), self.outline.index_of(trail))
        self._follow_depth()
        self.moved()

    def toggle(self, expanded: bool | None = None) -> None:
        if trail := self.trail:
            id = trail[-1]
            self.outline.fold(
                [id], expanded=id not in self.outline.expanded if expanded is None else expanded
            )
            self.refold(trail)

    def sideways(self, direction: int) -> None:
        if not (trail := self.trail):
            return
        has_children = bool(self.outline.taxonomy.children(trail[-1]))
        is_open = has_children and trail[-1] in self.outline.expanded
        if has_children and is_open == (direction < 0):
            self.toggle()
        elif direction > 0 and is_open:
            self.step(1)
        elif direction < 0 and len(trail) > 1:
            self.move_to(self.outline.index_of(trail[:-1]))

    def move_to(self, index: int) -> None:
        super().move_to(index)
        self._follow_depth()

    def clicked(self, index: int, x: int, event: events.Click) -> None:
        on_arrow = x + 2 - self.label_column(len(self.outline.trail_at(index))) in (0, 1)
        self.move_to(index)
        if event.ctrl and self is self.app.frame.tree_tab.view:
            self.app.keyboard.put("tree.mark")
        elif on_arrow or event.chain == 2:
            self.toggle()

    def label_column(self, depth: int) -> int:
        return _GUTTER + 2 * max(0, depth - 1 - self._shift) + 2

    def _follow_depth(self) -> None:
        fitting = max(4, (self.size.width - _LEAST_LABEL_ROOM) // 2)
        depth = len(self.trail)
        if self.size.width and not (self._shift + min(self._shift, 1) < depth <= self._shift + fitting):
            self._shift = max(0, depth - fitting // 2) if depth > fitting else 0
            self.redraw()

    def line(self, index: int, width: int) -> Line:
        trail, taxonomy, notes = self.outline.trail_at(index), self.outline.taxonomy, self.annotations
        id = trail[-1]
        size = len(taxonomy.children(id))
        is_open = id in self.outline.expanded
        changes = notes.changes.get(id, ())
        gutter: Part = (" ", "")
        if id == self.suggested:
            gutter = "?", "added"
        elif changes:
            gutter = SYMBOLS[changes[0].kind], changes[0].kind
        elif id in notes.lost or (id in notes.above_changes and not is_open):
            gutter = "•", "warn"
        mark = "✂" if id in self.cut else "●" if id in self.marked else " "
        guides = "│ " * (len(trail) - 1 - self._shift)
        arrow = "‹ " if len(trail) <= self._shift else ("▾ " if is_open else "▸ ") if size else "  "
        line = [
            gutter,
            (mark, "key"),
            (guides, "faint"),
            (arrow, "dim"),
            self._label(id, gutter[1] if changes else ""),
        ]
        if len(taxonomy.parents(id)) > 1:
            line.append((" ⑂", "dim"))
        if taxonomy.is_deprecated(id):
            line.append(("  deprecated", "dim"))
        if changes and changes[0].kind == "renamed":
            line.append((f"  {changes[0].detail}", "dim"))
        elif changes and changes[0].kind == "moved":
            line.append((f"  from {last_labels(changes[0].before) or 'the top level'}", "dim"))
        if id == self.suggested:
            line.append(("  ← suggested", "added"))
        if id in notes.lost:
            line.append((f"  −{notes.lost[id]:,}", "removed"))
        below = notes.sizes[id] if notes.sizes and size else 0
        figures = [(f" {below:,} " if below else " ", "dim")]
        if notes.examples.below:
            examples = notes.examples.below.get(id)
            figures.append((f"{f'{examples:,} ex' if examples else '':>8} ", "dim"))
        return spread(line, figures, width)

    def _label(self, id: str, style: str) -> Part:
        taxonomy = self.outline.taxonomy
        label = taxonomy.label(id, self.language)
        if not taxonomy.has_label(id, self.language):
            label, style = f"({label})", style or "dim"
        style += " key bold" * (id in self.marked) + " underline" * (id in self.hits)
        return label, style + " strike" * taxonomy.is_deprecated(id) + " dim italic" * (id in self.cut)
