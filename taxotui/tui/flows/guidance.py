"""Finding out what can be done: menus, the palette and help."""

from taxotui.models.taxonomy.change import SYMBOLS
from taxotui.tui.app import Workbench
from taxotui.tui.commands import COMMANDS, SCOPES, Command
from taxotui.tui.dialogs.menu import Menu
from taxotui.tui.dialogs.questions import Pick, Read
from taxotui.tui.paint import Line, spread, wrapped
from taxotui.tui.widgets.picker import narrowing

_INTRODUCTION = (
    "Edits go to a draft, which is saved as you work. {commit} commits the draft as a version, and {undo} "
    "undoes back to the last one. History ({history}) compares versions and rolls back; nothing is ever "
    "erased. {palette} finds any command by name, and {menu} opens the menus."
)


async def menu(app: Workbench, index: int = 0) -> None:
    if command := await app.ask(Menu(index)):
        app.run_command(command.id, from_anywhere=True)


async def palette(app: Workbench) -> None:
    def draw(command: Command, width: int) -> Line:
        where = "" if command.scope == "app" else f"  {SCOPES[command.scope]}"
        return spread(
            [(command.title, ""), (where, "dim")], [(app.keymap.labels(command.id) + " ", "key")], width
        )

    here = app.frame.scopes()
    commands = [
        c for c in COMMANDS.values() if c.scope != "list" and (c.scope != "details" or "details" in here)
    ]
    commands.sort(key=lambda command: here.index(command.scope) if command.scope in here else len(here))
    find = narrowing(commands, lambda command: f"{command.title} {command.id}")
    if command := await app.ask(Pick("Commands", find, draw, placeholder="What do you want to do?")):
        app.run_command(command.id, from_anywhere=True)


async def show_help(app: Workbench) -> None:
    keymap, here = app.keymap, app.frame.scopes()
    scopes = [scope for scope in dict.fromkeys([*here, *SCOPES]) if scope != "list"]
    scopes.insert(scopes.index("app") + 1, "list")
    keys = {"commit": "app.commit", "undo": "app.undo", "history": "app.show_history"}
    keys |= {"palette": "app.palette", "menu": "app.menu"}
    introduction = _INTRODUCTION.format(**{name: f"“{keymap.label(id)}”" for name, id in keys.items()})
    legend = "  ".join(f"{symbol}\xa0{kind}" for kind, symbol in SYMBOLS.items())
    legend += "  •\xa0changes\xa0inside  ●\xa0marked  ⑂\xa0several\xa0parents  (…)\xa0not\xa0translated"

    def lay_out(width: int) -> list[Line]:
        lines: list[Line] = [[(text, "")] for text in wrapped(introduction, width)]
        for scope in scopes:
            lines += [[], [(SCOPES[scope], "bold underline")]]
            for command in COMMANDS.values():
                if command.scope == scope:
                    line = [(f"{keymap.labels(command.id):<14} ", "key"), (command.title, "")]
                    fits = width > 18 + len(command.title) + len(command.id)
                    lines.append(spread(line, [(command.id, "dim")], width) if fits else line)
        lines += [[], [("Marks in the tree", "bold underline")]]
        return lines + [[(text, "")] for text in wrapped(legend, width)]

    await app.ask(Read("Help", lay_out))
