from importlib import import_module
from pathlib import Path

from taxotui.config import user_file
from taxotui.models.taxonomy import edits as e
from taxotui.storage.workspace import Workspace
from taxotui.tui.commands import COMMANDS
from taxotui.workflows.taxonomies import list_taxonomies
from tests.projects import draft_edits, held_by_a_shell, project_of, reopened
from tests.trees import tree
from tests.tui.driver import running


def test_every_command_has_a_handler_and_a_test_that_presses_its_key():
    tests = "".join(path.read_text() for path in Path(__file__).parent.glob("test_*.py"))
    for command in COMMANDS.values():
        assert callable(getattr(import_module(f"taxotui.tui.{command.module}"), command.id.partition(".")[2]))
        assert f'"{command.id}"' in tests, command.id


async def test_menus_palette_and_help_run_and_list_commands(shop):
    async with running(shop.workspace, (80, 24)) as user:
        await user.do("app.menu")
        await user.press("right", "right")
        assert "Add children" in user.screen
        await user.type("rGalley\n")
        await user.do("app.show_history", "app.palette")
        await user.type("rename tree.\nKitchenette\n")
        assert user.cursor == "Kitchenette"
        await user.do("app.show_help")
        assert "Mark or unmark" in user.screen
        await user.press("G")
        assert "Marks in the tree" in user.screen


async def test_the_mouse_selects_folds_opens_menus_and_drags_the_divider(shop):
    async with running(shop.workspace) as user:
        tab = user.app.frame.tree_tab

        async def click(text, nudge=0):
            y, line = next((y, line) for y, line in enumerate(user.screen.splitlines()) if text in line)
            await user.pilot.click(offset=(line.index(text) + nudge, y))
            await user.wait()

        await click("▸ Pans")
        await click("Woks")
        assert user.cursor == "Woks"
        await click("r rename")
        await user.type("Stir-fry")
        await click("Boats")
        assert user.children("Pans") == ["Stir-fry"]
        await click("Edit")
        await click("Undo")
        assert user.children("Pans") == ["Woks"]
        await user.pilot.mouse_down(offset=(tab.view.region.right - 1, 10))
        await user.pilot.hover(offset=(29, 10))
        await user.pilot.mouse_up(offset=(29, 10))
        await user.do("app.grow_pane", "app.grow_pane", "app.shrink_pane")
        assert tab.view.region.width == 35
        await click("History")
        await user.do("app.show_tree")
        assert "history" in user.app.frame.tabs


async def test_the_scrollbar_can_be_dragged(workspace):
    project_of(workspace, tree("\n".join(f"Row {n}" for n in range(200))))
    async with running(workspace, (80, 24)) as user:
        region = user.app.frame.tree_tab.view.content_region
        await user.pilot.mouse_down(offset=(region.right - 1, region.bottom - 1))
        await user.pilot.mouse_up(offset=(region.right - 1, region.bottom - 1))
        assert "Row 199" in user.screen and user.cursor == "Row 0"


async def test_it_reopens_where_it_was_left(shop):
    async with running(shop.workspace) as user:
        await user.go("Woks")
        await user.do("app.theme", "app.show_history", "app.quit")
    async with running(shop.workspace) as user:
        assert (user.cursor, user.app.frame.showing, user.app.current_theme.dark) == (
            "Woks",
            "history",
            False,
        )


async def test_keys_can_be_remapped(shop):
    user_file().parent.mkdir(parents=True)
    user_file().write_text('theme = "nord"\n[keys]\ntree.rename = "e"\nlist.down = "ctrl+n"')
    async with running(shop.workspace) as user:
        assert "e rename" in user.screen and user.app.theme == "nord"
        await user.press("j", "r", "ctrl+n")
        await user.type("eBeakers\n")
        assert user.taxonomy.label("Cups") == "Beakers"


async def test_an_edited_export_is_merged_against_the_version_chosen(shop):
    async with running(shop.workspace, (80, 24)) as user:
        await user.go("Cups")
        await user.type("rBeakers\n")
        await user.do("app.commit")
        await user.type("Rename\n")
        await user.do("app.export_file")
        await user.type("paths\nout.txt\n")
        Path("out.txt").write_text(Path("out.txt").read_text().replace("Beakers", "Cups"))
        await user.type("iout\nshop\n")
        assert "1 added" in user.screen
        await user.type("ev1\n")
        assert "Nothing to import" in user.screen
        await user.type("ev2\n")
        assert "1 added, 1 removed" in user.screen
        await user.press("enter")
    labels = {concept.label for concept in reopened(shop).load() if concept.in_tree}
    assert "Cups" in labels and "Beakers" not in labels


async def test_a_first_run_says_what_to_do_and_manages_taxonomies(tmp_path):
    Path("data").mkdir()
    Path("data/texts.csv").write_text("text,domain,area\nfirst,Billing,Other\nsecond,Login,Other\n")
    workspace = Workspace(tmp_path / "first.duckdb")
    async with running(workspace, (80, 24)) as user:
        assert "import a file" in user.screen and not workspace.exists
        await user.do("app.new")
        await user.type("notes\naTea\n\n")
        await user.do("app.import_file")
        await user.type("da\ttex\nvdomain\narea\nno further\nr")
        assert "4 concepts" in user.screen
        await user.press("enter")
        await user.do("app.export_file")
        await user.type("paths\nout.txt\n")
        Path("out.txt").write_text(Path("out.txt").read_text() + "Login > Reset\n")
        await user.type("iout\ntexts\n")
        assert "1 added" in user.screen
        await user.press("enter")
        await user.do("app.rename_taxonomy")
        await user.type("tickets\n")
        await user.do("app.switch")
        await user.press("enter")
        assert user.rows == ["Tea"]
        await user.do("app.delete_taxonomy")
        await user.type("notes\n")
        assert [(t.name, t.concepts) for t in list_taxonomies(workspace)] == [("tickets", 5)]
        await user.do("app.sample")
        assert "146 concepts" in user.screen and "Review (29)" in user.screen
        await user.do("app.open_workspace")
        await user.type("out.txt\n")
        assert "not a taxotui workspace" in user.status
        await user.do("app.recent")
        await user.press("enter")
        assert "Reset" in user.rows


async def test_outside_changes_are_noticed(shop):
    async with running(shop.workspace) as user:
        await user.type("rGalley\n")
        draft_edits(reopened(shop), e.Rename("Cups", "Beakers"))
        await user.until(lambda: "Beakers" in user.screen)
        assert user.rows[:2] == ["Galley", "Beakers"] and "2 edits" in user.screen


async def test_an_outside_change_on_the_heels_of_a_save_is_noticed(shop, monkeypatch):
    async with running(shop.workspace) as user:
        editor = user.app.desk.editor
        save = editor.save

        def save_and_be_overtaken():
            refused = save()
            draft_edits(reopened(shop), e.Rename("Cups", "Beakers"))
            return refused

        monkeypatch.setattr(editor, "save", save_and_be_overtaken)
        await user.type("rGalley\n")
        await user.until(lambda: "Beakers" in user.screen)
        assert user.rows[:2] == ["Galley", "Beakers"]


async def test_it_never_says_saved_while_a_shell_holds_the_file(shop):
    async with running(shop.workspace) as user:
        user.app.desk.workspace.patience = 0.05
        with held_by_a_shell(shop.workspace.path):
            await user.press("r", "X", "enter", for_background=False)
            await user.until(lambda: "NOT SAVED" in user.screen)
            await user.press("q", for_background=False)
            assert "would be lost" in user.screen
            await user.press("escape", for_background=False)
        await user.wait()
        assert "· saved" in user.screen and reopened(shop).load().label("Kitchen") == "X"
