from pathlib import Path

from taxotui.models.taxonomy import edits as e
from tests.projects import committed
from tests.tui.driver import running


async def test_the_preview_follows_the_column_mapping(workspace):
    Path("odd.csv").write_text("nr,nimi,ylempi,alt\n1,Food,,Ruoka\n2,Fruit,1,Hedelmät\n")
    async with running(workspace, (80, 24)) as user:
        await user.type("iodd\n")
        assert "no column was recognised" in user.screen
        await user.type("ynr\npylempi\nbnimi\n")
        assert "2 concepts, 1 root" in user.screen and "  Fruit  2" in user.screen
        await user.type("r\tbalt\nr\n")
        assert user.outline == ["Ruoka", "  Hedelmät"]


async def test_keys_and_crosswalks(shop):
    committed(shop, e.Merge("Mugs", "Cups"))
    async with running(shop.workspace) as user:
        await user.do("app.naming")
        await user.type("pk{n}\nbhttps://example.org/\n\x1baTea\n\x1b")
        assert user.taxonomy.label(user.taxonomy.with_key("k1")) == "Tea"
        await user.do("app.show_history", "list.down", "history.crosswalk")
        await user.type("slugs\n\n")
        assert "/kitchen/mugs,/kitchen/cups,merged" in Path("shop-crosswalk.csv").read_text()
