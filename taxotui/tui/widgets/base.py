"""Gives a widget's `app` the type of this app. At run time it adds nothing."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from textual.message_pump import MessagePump

    from taxotui.tui.app import Workbench

    class InWorkbench(MessagePump):
        app: Workbench

else:

    class InWorkbench:
        pass
