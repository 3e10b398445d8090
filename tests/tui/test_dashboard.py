from pathlib import Path

from taxotui.models.taxonomy import edits as e
from tests.projects import committed
from tests.tui.driver import running


async def section(user, title):
    tab = user.app.frame.tab
    tab.focus_main()
    await user.press("g", *"j" * [s.title for s in tab.sections.items].index(title))


async def test_a_misplaced_child_is_moved_with_one_key_and_found_in_the_tree(shop):
    committed(shop, e.Add("Lawn mowers", "Kitchen", id="mowers"))
    async with running(shop.workspace, (80, 24)) as user:
        await user.do("app.show_dashboard")
        assert "TPM" in user.screen and "not a score to maximise" in " ".join(
            user.screen.replace("│", " ").split()
        )
        await section(user, "Nearer another")
        await user.do("dashboard.open_selected")
        assert "Lawn mowers  Kitchen → Garden" in user.screen
        await user.do("dashboard.fix")
        assert user.taxonomy.parent("mowers") == "Garden" and "Kitchen → Garden" not in user.screen
        await user.do("app.undo", "dashboard.open_selected")
        assert (user.app.frame.showing, user.cursor) == ("tree", "Lawn mowers")


async def test_findings_are_fixed_and_waived(shop):
    committed(shop, e.Add("cups", "Kitchen"), e.Add("Other", "Garden"))
    async with running(shop.workspace) as user:
        await user.do("app.show_dashboard")
        await section(user, "E repeated-sibling")
        await user.do("dashboard.fix")
        await user.press("enter")
        assert "repeated-sibling" not in [s.title[2:] for s in user.app.frame.tab.sections.items]
        await section(user, "W catch-all")
        await user.do("dashboard.open_selected", "dashboard.waive")
        await user.type("We need it\n")
        await section(user, "Waived")
        assert "We need it" in user.screen
        await user.do("dashboard.open_selected", "dashboard.waive")
        assert "W catch-all" in user.screen


async def test_versions_are_plotted_set_side_by_side_and_reported(shop):
    committed(shop, e.Move("Hoses", "Kitchen"))
    async with running(shop.workspace, (120, 36)) as user:
        await user.do("app.show_dashboard", "dashboard.compare_with")
        await user.press("enter")
        assert "Side by side" in user.screen and "change" in user.screen
        await section(user, "TPM by version")
        await user.until(lambda: any("⠁" <= character <= "⣿" for character in user.screen))
        assert "● TPM" in user.screen
        await user.do("dashboard.toggle_paths", "dashboard.choose_encoder")
        await user.press("enter")
        assert "· paths" in user.screen
        await user.do("dashboard.report")
        await user.press("enter")
        assert "Kitchen &gt; Hoses" in Path("shop-v1-v2.html").read_text()
        await user.do("dashboard.choose_version")
        await user.type("v1\n")
        await user.do("dashboard.fix")
        assert "Dashboard v1" in user.screen and "read-only" in user.status


async def test_without_an_encoder_the_checks_still_show(shop, monkeypatch):
    Path("empty").mkdir()
    monkeypatch.setenv("TAXOTUI_ENCODER", "empty")
    async with running(shop.workspace) as user:
        await user.do("app.show_dashboard")
        assert "single-child" in user.screen and "empty" in user.status
