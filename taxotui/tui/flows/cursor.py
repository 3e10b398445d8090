"""Moving about in whichever list has the focus."""

from taxotui.tui.app import Workbench
from taxotui.tui.widgets.rows import Rows


def _rows(app: Workbench) -> Rows:
    assert isinstance(app.focused, Rows), "only a list has the scope of these commands"
    return app.focused


def down(app: Workbench) -> None:
    _rows(app).step(1)


def up(app: Workbench) -> None:
    _rows(app).step(-1)


def left(app: Workbench) -> None:
    _rows(app).sideways(-1)


def right(app: Workbench) -> None:
    _rows(app).sideways(1)


def page_down(app: Workbench) -> None:
    _rows(app).step(_rows(app).page)


def page_up(app: Workbench) -> None:
    _rows(app).step(-_rows(app).page)


def first(app: Workbench) -> None:
    _rows(app).step(-_rows(app).count)


def last(app: Workbench) -> None:
    _rows(app).step(_rows(app).count)
