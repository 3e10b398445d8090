import threading
from pathlib import Path

from tests.llm.server import LlmServer, Reply, configure
from tests.tui.driver import running


async def test_a_term_is_previewed_in_place_and_accepted(shop, taxotui):
    async with running(shop.workspace, (80, 24)) as user:
        before = user.outline
        await user.do("tree.place_term")
        await user.type("Frying pans")
        assert "Frying pans  ← suggested" in user.screen and "Kitchen › Pans" in user.screen
        await user.press("escape")
        assert user.outline == before and user.app.desk.draft.done == 0
        await user.do("tree.place_term")
        await user.type("Frying pans\tA flat [pan")
        second = user.app.frame.focused.parent.rows.items[1].concept_id
        await user.press("down", "enter")
        concept = user.taxonomy[user.app.frame.tree_tab.view.concept]
        assert (concept.label, concept.definition, concept.parents) == (
            "Frying pans",
            "A flat [pan",
            (second,),
        )
    assert taxotui.sql("SELECT proposed_parent, final_parent, decision FROM placements") == [
        ("Pans", second, "accepted")
    ]


async def test_a_name_that_is_taken_is_not_added_again(shop):
    async with running(shop.workspace) as user:
        await user.type("emugs\n")
        assert (user.cursor, user.app.desk.draft.done) == ("Mugs", 0)
        await user.type("eHose")
        assert "Much like “Hoses”" in user.screen
        await user.press("enter")
        assert user.taxonomy["Hoses"].synonyms == ("Hose",)


async def test_the_models_choice_arrives_later_and_only_with_consent(shop):
    hold = threading.Event()
    with LlmServer(lambda _: Reply("Paddles.add_parent(Boats)  # They drive a boat.", hold=hold)) as server:
        configure(server.base_url())
        async with running(shop.workspace) as user:
            await user.do("tree.place_term")
            assert "127.0.0.1" in user.screen and server.requests == []
            await user.press("enter", *"Paddles", for_background=False)
            await user.until(lambda: server.requests)
            assert "← suggested" in user.screen and "★" not in user.screen
            hold.set()
            await user.wait()
            assert "★" in user.screen and "They drive a boat." in user.screen


async def test_another_place_and_search_by_meaning(shop):
    async with running(shop.workspace) as user:
        await user.do("tree.search_meaning")
        await user.type("sailing\n")
        assert user.cursor == "Boats"
        await user.go("Seeds")
        await user.do("tree.where_else")
        assert "Now: Garden" in user.screen
        await user.type("Kitchen\n")
        assert user.taxonomy.parent("Seeds") != "Garden"


async def test_a_file_of_terms_is_reviewed(shop):
    Path("terms.txt").write_text("Frying pans\nMug\nCanoes\nRakes\n")
    async with running(shop.workspace, (80, 24)) as user:
        await user.do("tree.place_file")
        await user.type("terms\n")
        assert "much like “Mugs”" in user.screen and "(4)" in user.screen
        await user.do("review.as_synonym")
        corrected = user.app.frame.tab.rows.item.label
        await user.do("review.edit")
        await user.type("Seeds\n")
        rejected = user.app.frame.tab.rows.item.label
        await user.do("review.reject", "review.accept_many")
        await user.press("enter")
        await user.do("review.conclude")
        await user.press("enter")
        assert user.taxonomy["Mugs"].synonyms == ("Mug",) and user.children("Seeds") == [corrected]
        assert user.taxonomy.size == 11 and rejected not in map(str.strip, user.outline)
        assert "Nothing is waiting" in user.screen


async def test_what_is_typed_while_the_ranker_loads_is_kept(shop, monkeypatch):
    monkeypatch.setattr("taxotui.tui.encoding._UNNOTICED_SECONDS", 0)
    async with running(shop.workspace) as user:
        await user.type("eFrying pans\n")
        assert user.cursor == "Frying pans"
