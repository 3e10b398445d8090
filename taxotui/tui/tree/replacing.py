"""The find and replace dialog, with its preview."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial

from textual.widget import Widget
from textual.widgets import Input

from taxotui.models.taxonomy.concept import ROOT, TEXT_FIELDS
from taxotui.models.taxonomy.replace import Replacement, find_replacements
from taxotui.models.taxonomy.taxonomy import Taxonomy
from taxotui.tui.dialogs.base import Button, Dialog
from taxotui.tui.paint import Line
from taxotui.tui.widgets.bar import Bar
from taxotui.tui.widgets.picker import Picker

_SWITCHES = {"f2": "match case", "f3": "regex", "f4": "all texts"}


class AskReplacements(Dialog[Sequence[Replacement]]):
    def __init__(self, taxonomy: Taxonomy, scope: str, language: str | None) -> None:
        super().__init__(
            "Find and replace" + (f" in “{taxonomy.label(scope)}”" if scope != ROOT else ""), "tall"
        )
        self._find_all = partial(find_replacements, taxonomy, scope=scope, language=language)
        self._on: set[str] = set()
        self._skipped: set[tuple[str, str]] = set()
        self._switches = Bar()
        self._replacement = Input(placeholder="Replace with", compact=True)
        self.picker = Picker(self._find, self._draw, "Find", between=[self._replacement, self._switches])
        self.picker.listed, self.picker.rows.chosen = self._refresh, self._skip

    def content(self) -> Iterable[Widget]:
        return [self.picker]

    async def prepare(self) -> None:
        await super().prepare()
        await self.picker.update()

    @property
    def _wanted(self) -> list[Replacement]:
        return [found for found in self.picker.rows.items if found[:2] not in self._skipped]

    def buttons(self) -> Mapping[str, Button]:
        return {
            "enter": (f"replace {len(self._wanted):,}", self._submit),
            "tab": ("other field", self.focus_next),
            "f5": ("skip this one", self._skip),
            **{key: ("", partial(self._switch, name)) for key, name in _SWITCHES.items()},
        }

    def _submit(self) -> None:
        # Enter after the first field would otherwise replace every match with nothing.
        if self.focused is self.picker.input and not self._replacement.value:
            self.set_focus(self._replacement)
        elif self._wanted:
            self.close(self._wanted)

    def _switch(self, name: str) -> None:
        self._on ^= {name}
        self.app.keyboard.start(self.picker.update())

    def _skip(self) -> None:
        if found := self.picker.rows.item:
            self._skipped ^= {found[:2]}
            self.picker.rows.redraw()
            self.picker.rows.step(1)
            self.show_buttons()

    def _refresh(self) -> None:
        parts = [
            (f" {key.upper()} [{'x' if name in self._on else ' '}] {name} ", "")
            for key, name in _SWITCHES.items()
        ]
        self._switches.show(parts, actions=[partial(self._switch, name) for name in _SWITCHES.values()])
        self.show_buttons()

    def _find(self, text: str) -> Sequence[Replacement]:
        fields = TEXT_FIELDS if "all texts" in self._on else ("label",)
        regex, match_case = "regex" in self._on, "match case" in self._on
        return self._find_all(
            text, self._replacement.value, fields=fields, regex=regex, match_case=match_case
        )

    def _draw(self, found: Replacement, width: int) -> Line:
        if found[:2] in self._skipped:
            return [("[ ] ", "dim"), (found.before, "dim")]
        field = "" if found.field == "label" else f"{found.field.replace('_', ' ')}: "
        start = next(
            (i for i, (a, b) in enumerate(zip(found.before, found.after, strict=False)) if a != b), 0
        )
        room = (width - len(field) - 8) // 2
        cut = max(0, start - room // 3) if len(found.before) > room else 0
        before, after = (("…" * bool(cut) + text[cut:])[:room] for text in (found.before, found.after))
        return [
            ("[x] ", ""),
            (field, "dim"),
            (before, "removed"),
            (" → ", "dim"),
            (after or "(blank)", "added"),
        ]
