from hypothesis import given

from taxotui.models.taxonomy import edits as e
from taxotui.tui.tree.outline import Outline
from tests.projects import committed, reopened
from tests.trees import random_taxonomy, seeds, wander
from tests.tui.driver import running


async def test_the_cursor_moves_and_folds(shop):
    async with running(shop.workspace) as user:
        await user.do("list.down", "list.down", "list.down", "list.right", "list.right")
        assert user.cursor == "Woks"
        await user.do("list.left", "list.left", "list.up")
        assert user.cursor == "Mugs" and "Woks" not in user.rows
        for command, label in (
            ("list.last", "Boats"),
            ("list.page_up", "Kitchen"),
            ("list.page_down", "Boats"),
        ):
            await user.do(command)
            assert user.cursor == label
        await user.do("list.first", "tree.toggle")
        assert user.rows == ["Kitchen", "Garden", "Hoses", "Seeds", "Boats"]
        await user.do("tree.expand_more", "tree.expand_more")
        assert len(user.rows) == 9
        await user.do("tree.expand_less", "tree.expand_to")
        await user.type("1\n")
        assert user.rows == ["Kitchen", "Garden", "Boats"]
        await user.do("tree.zoom_in")
        assert user.rows == ["Cups", "Mugs", "Pans"] and "shop › Kitchen" in user.screen
        await user.do("tree.zoom_out")
        assert user.cursor == "Cups" and "Boats" in user.rows


async def test_keys_typed_ahead_never_fire_as_commands(shop):
    async with running(shop.workspace) as user:
        await user.type("jrquad due\nmgarden\ncdone quickly\n")
        assert reopened(shop).load(2).path("Cups") == "Garden > quad due"


async def test_rapid_entry_of_children_and_siblings(shop):
    async with running(shop.workspace) as user:
        await user.do("list.last", "tree.add_child")
        await user.type("Canoes\n\tPaddles\nSeats\n")
        await user.press("shift+tab")
        await user.type("Yachts\n\n")
        assert user.outline[-5:] == ["Boats", "  Canoes", "    Paddles", "    Seats", "  Yachts"]
        await user.do("tree.add_above")
        await user.type("Rafts\n\x1b")
        await user.do("tree.add_sibling")
        await user.type("Skiffs\nnever mind\x1b")
        assert user.children("Boats") == ["Canoes", "Rafts", "Skiffs", "Yachts"] and user.cursor == "Skiffs"


async def test_cursor_and_folds_survive_edits_and_undo(shop):
    async with running(shop.workspace) as user:
        await user.go("Woks")
        rows = user.rows
        await user.do("tree.rename")
        await user.type("Stir-fry\n")
        assert "~ │ │   Stir-fry  was “Woks”" in user.screen
        await user.do("tree.promote")
        assert user.children("Kitchen")[-1] == user.cursor == "Stir-fry"
        await user.do("tree.move_up", "tree.move_up", "tree.move_down", "tree.demote")
        assert user.children("Mugs") == [user.cursor]
        await user.do("app.discard")
        await user.press("enter")
        assert (user.rows, user.cursor) == (rows, "Woks")
        await user.do("app.redo", "list.first", "tree.next_change")
        assert user.cursor == "Stir-fry"
        await user.do("list.last", "app.undo")
        assert user.cursor == "Woks"


async def test_marked_concepts_are_acted_on_in_one_step(shop):
    async with running(shop.workspace) as user:
        await user.do("list.down", "tree.mark", "tree.mark", "tree.group")
        await user.type("Drinkware\n")
        assert user.outline[:4] == ["Kitchen", "  Drinkware", "    Cups", "    Mugs"]
        await user.do("list.down", "tree.mark_all", "tree.move")
        await user.type("boats\n")
        assert user.children("Boats") == ["Cups", "Mugs"]
        await user.do("tree.mark_all", "tree.merge")
        await user.type("mugs\n")
        assert user.taxonomy["Mugs"].synonyms == ("Cups",) and user.app.desk.draft.done == 3
        await user.do("tree.cut", "list.first", "tree.paste", "list.first", "tree.sort")
        assert user.children("Kitchen") == ["Drinkware", "Mugs", "Pans"]


async def test_concepts_from_several_parents_are_grouped_under_the_ancestor_that_they_share(shop):
    async with running(shop.workspace) as user:
        for label in ("Woks", "Mugs"):
            await user.type(f"/{label}\n ")
        await user.type("ISale\n")
        assert user.taxonomy.path("Woks") == "Kitchen > Sale > Woks"
        assert user.taxonomy.path("Mugs") == "Kitchen > Sale > Mugs"
        assert user.cursor == "Sale" and "Group 2 concepts" in user.status


async def test_removing_says_how_much(shop):
    async with running(shop.workspace) as user:
        await user.do("tree.remove")
        assert "“Kitchen” and 4 concepts below" in user.screen
        await user.press("k")
        assert user.rows[:3] == ["Cups", "Mugs", "Pans"]
        await user.go("Pans")
        await user.do("tree.remove")
        await user.press("enter")
        assert user.cursor == "Garden" and "and 1 concept under it" in user.status


async def test_a_concept_with_two_parents_shows_under_each(shop):
    async with running(shop.workspace) as user:
        await user.go("Hoses")
        await user.do("tree.add_parent")
        await user.type("kitchen\n")
        await user.do("tree.split")
        await user.type("Short\nLong\n\n")
        assert user.rows.count("Short") == 2 and "11 concepts" in user.screen
        await user.do("tree.drop_parent")
        assert user.taxonomy.path("Hoses") == "Kitchen > Hoses"
        await user.do("tree.deprecate")
        await user.type("seeds\n")
        assert user.taxonomy["Hoses"].replaced_by == ("Seeds",)
        await user.do("tree.deprecate")
        assert not user.taxonomy["Hoses"].deprecated


async def test_outlines_are_copied_and_pasted(shop):
    async with running(shop.workspace) as user:
        await user.go("Pans")
        await user.do("tree.copy", "list.last", "tree.paste")
        await user.press("ctrl+s")
        assert user.outline[-3:] == ["Boats", "  Pans", "    Woks"]
        await user.paste("- Sails\r\n    - Jibs\r\n- Oars")
        await user.press("enter")
        assert user.outline[-3:] == ["    Sails", "      Jibs", "    Oars"]
        await user.do("list.first", "tree.paste_outline")
        await user.type("Forks\n\n")
        assert user.children("Kitchen")[-1] == "Forks"


async def test_search_shows_hits_in_context_and_backs_out(shop):
    async with running(shop.workspace) as user:
        rows = user.rows
        await user.do("tree.search")
        await user.type("wöks")
        assert user.cursor == "Woks" and "Woks  Kitchen › Pans" in user.screen
        await user.press("escape")
        assert (user.rows, user.cursor) == (rows, "Kitchen")
        await user.type("/en\n")
        await user.do("tree.next_hit")
        assert user.cursor == "Kitchen"
        await user.do("tree.previous_hit")
        assert user.cursor == "Garden"


async def test_find_and_replace_previews_and_can_skip(shop):
    async with running(shop.workspace) as user:
        await user.do("tree.replace")
        await user.type("en\nEN!")
        assert "Kitchen → KitchEN!" in user.screen and user.app.desk.draft.done == 0
        await user.press("f5", "enter")
        assert user.children("") == ["Kitchen", "GardEN!", "Boats"]


async def test_the_details_pane_edits_every_field(shop):
    async def open_entry(field, which=None):
        details = user.app.frame.tree_tab.details
        await user.do("list.first")
        while details.entry != (field, which):
            await user.do("list.down")
        await user.do("details.open_entry")

    async with running(shop.workspace) as user:
        await user.go("Cups")
        for command, text in (
            ("tree.define", "To drink\n"),
            ("tree.synonyms", "a\nb\n\n"),
            ("tree.link", "boats\n"),
        ):
            await user.do(command)
            await user.type(text)
        await user.do("app.next_pane")
        for field, text in (("scope_note", "Not mugs\n"), ("key", "007\n"), ("property", "size\nS\nM\n\n")):
            await open_entry(field)
            await user.type(text)
        await open_entry("parent")
        await user.type("garden\n")
        await user.do("list.up", "details.make_primary")
        await open_entry("language")
        await user.type("fi\nKupit\n")
        cups = reopened(shop).load()["Cups"]
        assert (cups.definition, cups.synonyms, cups.scope_note, cups.key) == (
            "To drink",
            ("a", "b"),
            "Not mugs",
            "007",
        )
        assert (cups.parents, cups.wording("fi").label) == (("Garden", "Kitchen"), "Kupit")
        assert [value.value for value in cups.values("size")] == ["S", "M"]
        await open_entry("related", "Boats")
        assert user.cursor == "Boats"
        await open_entry("related", "Cups")
        await open_entry("key")
        await user.press("escape")
        await user.do("details.clear_entry", "app.previous_pane")
        assert user.taxonomy["Cups"].key is None and user.app.focused is user.app.frame.tree_tab.view


async def test_languages_stand_side_by_side_and_a_fallback_is_marked(shop):
    committed(shop, e.SetLanguage("en"), e.Rename("Kitchen", "Keittiö", "fi"))
    async with running(shop.workspace, (160, 45)) as user:
        assert any("Kitchen" in line and "Keittiö" in line for line in user.screen.splitlines())
        await user.do("app.language")
        await user.type("fi\njrKupit\n")
        assert "▾ Keittiö" in user.screen and "(Mugs)" in user.screen
        assert (user.taxonomy.label("Cups"), user.taxonomy.label("Cups", "fi")) == ("Cups", "Kupit")


async def test_labels_are_literal_everywhere(shop):
    labels = "Cables [/", "[red] wine", "x [/b]\x1b[2J"
    committed(shop, *map(e.Rename, ("Kitchen", "Cups", "Mugs"), labels), message="[/b] message")
    async with running(shop.workspace, (160, 45)) as user:
        for keys in ("", "/[", "\x1b2", "1mwine", "\x1bd", "\x1bb", "\x1bz"):
            await user.type(keys)
            assert "Cables [/" in user.screen and "\x1b" not in user.screen
        await user.type("Zg<")
        assert "“Cables [/” cannot be promoted" in user.screen
        assert "[red] wine" in user.screen and "x [/b]�[2J" in user.screen


@given(seeds)
def test_counted_rows_agree_with_listing_them(rng):
    outline = Outline(random_taxonomy(rng))
    for _ in range(6):
        ids = [id for _, id in outline.taxonomy.walk()]
        outline.fold(rng.sample(ids, len(ids) // 2), expanded=rng.random() < 0.7)
        outline.zoom(rng.choice(["", "", *ids]))
        outline.change_to(wander(rng, outline.taxonomy, 2))
        listed, stack = [], [(child,) for child in reversed(outline.taxonomy.children(outline.top))]
        while stack:
            listed.append(trail := stack.pop())
            if trail[-1] in outline.expanded:
                stack += [(*trail, child) for child in reversed(outline.taxonomy.children(trail[-1]))]
        assert [outline.trail_at(index) for index in range(len(outline))] == listed
        assert [outline.index_of(trail) for trail in listed] == list(range(len(listed)))
        assert all(outline.trail_to(trail[-1], trail) in listed for trail in listed)
