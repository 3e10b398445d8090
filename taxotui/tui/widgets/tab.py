"""What the frame expects of a tab."""

from collections.abc import Sequence

from textual.containers import Container
from textual.widget import Widget

from taxotui.tui.widgets.base import InWorkbench
from taxotui.tui.widgets.split import Split

Hint = str | tuple[str, str]
"""A command's id, or a fixed key with its word."""


class Tab(InWorkbench, Container):
    follows_draft = False
    stale = True
    split: Split

    async def catch_up(self) -> None:
        """Hidden tabs only note that something changed, and load it when they are shown."""
        if self.stale:
            self.stale = False
            await self.load()

    async def load(self) -> None:
        pass

    async def opened(self) -> None:
        """Another taxonomy, or none, is now open."""
        self.stale = True

    def panes(self) -> Sequence[Widget]:
        """In the order that Tab goes through them."""
        raise NotImplementedError

    def focus_main(self) -> None:
        self.app.frame.set_focus(self.panes()[0], scroll_visible=False)

    def hints(self) -> Sequence[Hint]:
        """For the footer, the most useful first."""
        raise NotImplementedError

    async def back(self) -> None:
        if self.app.frame.focused is self.panes()[0]:
            await self.app.frame.show("tree")
        else:
            self.focus_main()

    def pasted(self, text: str) -> None:
        pass
