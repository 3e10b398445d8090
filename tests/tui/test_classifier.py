from pathlib import Path

from taxotui.models.taxonomy import edits as e
from taxotui.storage.workspace import Workspace
from tests.projects import TEXTS, committed, with_texts
from tests.tui.driver import running


async def test_examples_are_imported_through_a_form_and_can_start_a_taxonomy(tmp_path):
    Path("tickets.csv").write_text("body,domain,area\nmy card was declined,Billing,Cards\nno text,,\n")
    async with running(Workspace(tmp_path / "new.duckdb"), (80, 24)) as user:
        await user.do("app.show_classifier")
        assert "import labelled texts" in user.screen
        await user.do("classifier.import_examples")
        await user.type("tickets\nbdomain\narea\n\nr")
        assert "line 3: a label is missing" in user.screen
        await user.type("xr")
        assert "my card was declined" in user.screen and user.outline == ["Billing", "  Cards"]


async def test_stranded_examples_are_counted_in_the_tree_and_reassigned(shop):
    with_texts(shop)
    cups = len(TEXTS["Cups"])
    async with running(shop.workspace, (120, 30)) as user:
        assert f"{3 * cups} ex" in user.screen
        await user.type("jSTeacups\nEggcups\n\n")
        assert f"{cups} examples to reassign" in user.screen
        await user.do("app.show_classifier", "classifier.open_selected", "classifier.open_selected")
        assert "“Cups” was split" in user.screen
        await user.press("escape")
        await user.do("classifier.mark", "classifier.mark", "classifier.reassign")
        await user.press("down", "enter")
        assert "Reassign 2 examples to “Eggcups”" in user.status
        await user.do("classifier.mark_all", "classifier.reassign")
        await user.press("enter")
        assert "To reassign" not in user.screen
        await user.do("app.undo", "app.show_tree")
        await user.go("Eggcups")
        await user.do("tree.show_examples", "classifier.export_examples")
        await user.press("enter")
        assert Path("examples.csv").read_text().count("Kitchen > Cups > Eggcups") == 2
        await user.do("classifier.delete")
        await user.press("enter")
        assert len(user.app.frame.tab.contents.items) == 1


async def test_a_classifier_is_trained_in_the_background_tried_exported_and_used(shop):
    with_texts(shop)
    async with running(shop.workspace, (100, 40)) as user:
        await user.do("app.show_classifier", "classifier.train")
        await user.press("r", for_background=False)
        await user.do("app.show_tree", "list.down", for_background=False)
        assert user.cursor == "Cups" and "cancel" in user.screen
        await user.do("app.show_classifier")
        assert "1 quick" in user.screen and "macro-F1" in user.screen and "weakest first" in user.screen
        await user.do("classifier.try_text")
        await user.type("a garden hose\n")
        assert (user.app.frame.showing, user.cursor) == ("tree", "Hoses")
        await user.do("app.show_classifier", "classifier.export_model")
        await user.type("bundle\n")
        assert Path("bundle/model.onnx").exists()
        await user.do("classifier.classify_file")
        await user.type("texts.csv\n\n\n")
        assert "Garden > Hoses" in Path("texts-classified.csv").read_text()


async def test_a_cancelled_run_resumes_and_versions_are_compared(shop):
    with_texts(shop)
    committed(shop, e.Merge("Mugs", "Cups"))
    async with running(shop.workspace, (100, 40)) as user:
        await user.do("app.show_classifier", "classifier.train")
        await user.type("ctuned\nm0.02\n")
        await user.press("r", for_background=False)
        await user.until(lambda: "running" in user.screen)
        await user.do("app.cancel_job")
        await user.until(lambda: "interrupted" in user.screen)
        await user.do("classifier.resume")
        assert "Run 1 is ready" in user.status
        await user.do("classifier.compare")
        await user.type("\n\n")
        assert "No measurable difference between v1 and v2" in user.screen and "a trade" in user.screen
