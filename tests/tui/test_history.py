from pathlib import Path

from taxotui.models.taxonomy import edits as e
from taxotui.workflows import branches, history
from tests.projects import committed, reopened
from tests.trees import meaning
from tests.tui.driver import running


async def test_rollback_offers_to_commit_first(shop):
    async with running(shop.workspace) as user:
        await user.type("rGalley\n")
        await user.do("app.commit")
        await user.type("Rename\njrBeakers\n")
        await user.do("app.show_history")
        assert "v2 → draft · 1 renamed" in user.screen and "~ renamed    Beakers  was “Cups”" in user.screen
        await user.do("list.last", "history.rollback")
        await user.type("More\n")
        assert "equal to v1: 2 renamed" in user.screen
        await user.press("enter")
        assert [v.origin for v in history.log(shop)] == ["rollback", "edit", "edit", "edit"]
        assert meaning(user.taxonomy) == meaning(shop.load(1))


async def test_any_two_versions_are_compared_filtered_and_exported(shop):
    committed(shop, e.Rename("Woks", "Stir-fry"))
    committed(shop, e.Remove("Seeds"))
    async with running(shop.workspace) as user:
        await user.do("app.show_history", "history.compare_with", "list.last")
        assert "v1 → v3 · 1 removed, 1 renamed" in user.screen
        await user.do("history.toggle_tree", "history.filter_kinds")
        await user.type("renamed\n")
        assert "    Stir-fry" in user.screen and "Seeds" not in user.screen
        await user.do("history.changelog")
        await user.type("log.md\n")
        assert "## Renamed" in Path("log.md").read_text() and "Removed" not in Path("log.md").read_text()
        await user.do("app.next_pane", "list.last", "history.open_selected")
        assert (user.app.frame.showing, user.cursor) == ("tree", "Stir-fry")


async def test_an_old_version_is_read_only_and_a_subtree_can_be_restored_from_it(shop):
    committed(shop, e.Remove("Garden"), e.Rename("Cups", "Beakers"), message="Prune")
    async with running(shop.workspace) as user:
        await user.do("list.down", "tree.blame")
        assert "tester" in user.screen and "Prune" in user.screen
        await user.press("escape")
        await user.do("app.show_history", "list.last", "history.open_selected", "tree.rename")
        assert "v1 is read-only" in user.status and "Cups" in user.rows
        await user.go("Garden")
        await user.do("tree.restore")
        await user.press("enter")
        assert user.children("Garden") == ["Hoses", "Seeds"] and "Beakers" in user.rows
        await user.do("app.show_history", "list.last", "history.open_selected", "app.back")
        assert "Beakers" in user.rows


async def test_tags_branches_and_revert(shop):
    committed(shop, e.Rename("Cups", "Beakers"))
    committed(shop, e.Rename("Mugs", "Tankards"))
    async with running(shop.workspace) as user:
        await user.do("app.show_history", "history.tag")
        await user.type("spring\n")
        assert "<spring>" in user.screen
        await user.do("history.delete_name")
        await user.press("enter")
        await user.do("list.down", "history.revert")
        await user.press("enter")
        assert user.children("Kitchen") == ["Cups", "Tankards", "Pans"] and branches.list_tags(shop) == {}
        await user.do("list.last", "history.branch")
        await user.type("side\n")
        assert "Mugs" in user.rows and "side · v1" in user.screen
        await user.do("app.branches")
        await user.type("main\n")
        assert "Tankards" in user.rows


async def test_conflicts_are_settled_on_screen_before_anything_is_stored(shop):
    branches.create_branch(shop, "side", switch=True)
    committed(shop, e.Add("Canoes", "Boats"), e.Rename("Cups", "Theirs"))
    branches.switch_branch(shop, "main")
    committed(shop, e.Remove("Boats"), e.Rename("Cups", "Ours"))
    async with running(shop.workspace) as user:
        await user.do("app.show_history", "history.merge")
        await user.press("enter")
        assert "2 of 2 conflicts" in user.screen and "theirs: Theirs" in user.screen
        await user.do("review.theirs", "list.first", "review.undecide", "review.ours", "review.conclude")
        assert "1 conflict still to settle" in user.status and len(history.log(shop)) == 3
        await user.do("review.theirs", "review.conclude")
        merged = reopened(shop).load(4)
        assert merged.label("Cups") == "Ours" and len(merged.children("Boats")) == 1
        assert "Nothing is waiting" in user.screen
