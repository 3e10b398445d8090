"""Tabs, panes, theme and display language."""

import asyncio

from taxotui.models.taxonomy.edits import SetLanguage
from taxotui.tui.app import THEMES, Workbench
from taxotui.tui.dialogs.questions import AskLine, Pick

_DIVIDER_STEP = 5


async def show_tree(app: Workbench) -> None:
    await app.frame.show("tree")


async def show_history(app: Workbench) -> None:
    await app.frame.show("history")


async def show_review(app: Workbench) -> None:
    await app.frame.show("review")


async def show_dashboard(app: Workbench) -> None:
    await app.frame.show("dashboard")


async def show_classifier(app: Workbench) -> None:
    await app.frame.show("classifier")


async def show_sql(app: Workbench) -> None:
    await app.frame.show("sql")


def next_pane(app: Workbench, direction: int = 1) -> None:
    panes = list(app.frame.tab.panes())
    at = panes.index(app.focused) if app.focused in panes else -direction
    app.frame.set_focus(panes[(at + direction) % len(panes)], scroll_visible=False)


def previous_pane(app: Workbench) -> None:
    next_pane(app, -1)


async def back(app: Workbench) -> None:
    await app.frame.tab.back()
    app.frame.refresh_footer()


def grow_pane(app: Workbench) -> None:
    split = app.frame.tab.split
    split.resize(split.percent + _DIVIDER_STEP)


def shrink_pane(app: Workbench) -> None:
    split = app.frame.tab.split
    split.resize(split.percent - _DIVIDER_STEP)


def theme(app: Workbench) -> None:
    app.memory.theme = THEMES["light" if app.current_theme.dark else "dark"]
    app.set_theme(app.memory.theme)


async def language(app: Workbench) -> None:
    tab = app.frame.tree_tab
    taxonomy = app.desk.draft.taxonomy
    options = {"": f"{taxonomy.language or 'The main language'} (main)"}
    options |= {tag: tag for tag in await asyncio.to_thread(taxonomy.languages) if tag}
    options |= {"+": "Another language, to translate into…", "=": "Change the main language…"}
    choice = await app.ask(Pick.among("Display language", options, "Labels are shown and edited in it."))
    if choice == "=":
        about = (
            "A language tag, such as en or pt-BR. If there is a main language now, it becomes a translation."
        )
        if tag := await app.ask(AskLine("Main language", about, taxonomy.language)):
            await app.desk.edit(SetLanguage(tag))
    elif choice == "+":
        if tag := await app.ask(AskLine("Language", "A language tag, such as fi or pt-BR.")):
            tab.set_language(tag)
    elif choice is not None:
        tab.set_language(choice)
