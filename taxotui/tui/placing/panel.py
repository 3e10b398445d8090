"""The panel under the tree in which a new term is typed."""

from collections.abc import Callable

from textual import events
from textual.widgets import Input

from taxotui.models.placement.records import Term
from taxotui.tui.paint import Line
from taxotui.tui.placing.choices import Choice
from taxotui.tui.tree.inline import Asks
from taxotui.tui.widgets.bar import Bar
from taxotui.tui.widgets.picker import Picker


class Placer(Asks, Picker[Choice]):
    def __init__(self, draw: Callable[[Choice, int], Line]) -> None:
        self.definition = Input(
            placeholder="Its definition, if you have one (Tab)", compact=True, select_on_focus=False
        )
        self.opinion = Bar()
        super().__init__(
            lambda _: (), draw, "The new term", [self.definition, self.opinion], id="placer", classes="pane"
        )
        self.nothing = "Its likely parents appear as you type."
        self.border_title = "Place a term"

    @property
    def term(self) -> Term:
        return Term(self.input.value.strip(), self.definition.value.strip())

    def on_key(self, event: events.Key) -> None:
        if event.key in ("tab", "shift+tab"):
            event.stop()
            event.prevent_default()
            self.app.frame.set_focus(
                self.definition if self.input.has_focus else self.input, scroll_visible=False
            )
