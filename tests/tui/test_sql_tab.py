from pathlib import Path

import pyarrow.parquet

from taxotui.models.taxonomy import edits as e
from tests.projects import committed
from tests.tui.driver import running


async def test_a_question_leads_to_a_concept(shop):
    committed(shop, e.Rename("Woks", "[/b] Stir-fry"))
    async with running(shop.workspace) as user:
        await user.do("app.show_sql", "sql.questions")
        await user.type("became\nwoks\n")
        assert "[/b] Stir-fry" in user.screen and "2 rows" in user.screen
        await user.do("list.right", "sql.view_cell")
        assert "kind" in user.screen and "added" in user.screen
        await user.press("escape")
        await user.do("sql.open_selected")
        assert (user.app.frame.showing, user.cursor) == ("tree", "[/b] Stir-fry")


async def test_a_million_rows_scroll_and_export(shop):
    async with running(shop.workspace) as user:
        await user.type("6FROM range(1000000);\n")
        await user.do("app.back", "list.last")
        assert "999999" in user.screen and "1,000,000 rows" in user.screen and "range" in user.screen
        await user.do("sql.export_result")
        await user.type("all.parquet\n")
        assert pyarrow.parquet.read_metadata("all.parquet").num_rows == 1_000_000


async def test_the_schema_history_errors_and_cancel(shop):
    async with running(shop.workspace) as user:
        await user.type("6\x1b\t")
        await user.do("list.last", "list.right", "list.down")
        assert "taxonomy: The taxonomy's name" in user.status
        await user.do("list.left", "sql.open_selected", "sql.run")
        assert "1 row" in user.screen
        await user.press("f7")
        await user.type("DELETE FROM _versions;\n")
        assert "read-only" in user.screen
        await user.press("f7")
        await user.type("SELECT sum(hash(range)) FROM range(1000000000000)")
        await user.do("sql.run", for_background=False)
        await user.do("sql.cancel")
        assert "cancelled" in user.screen
        await user.do("sql.recall")
        await user.type("m versions\n")
        await user.do("sql.export_result")
        await user.press("enter")
        assert Path("result.csv").read_text().startswith("taxonomy,version")
        await user.do("sql.edit_query")
        assert user.app.typing
