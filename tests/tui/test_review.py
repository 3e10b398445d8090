import json
import threading
from pathlib import Path

from taxotui.models.llm.taxmorph import Options
from taxotui.workflows import history
from taxotui.workflows.refining import refine_from_reply
from tests.cli.test_refine import PATH_MAP, configure, shout_first
from tests.llm.server import LlmServer, Reply
from tests.projects import reopened
from tests.trees import paths
from tests.tui.driver import running


async def select(user, label):
    rows = user.app.frame.tab.rows
    await user.do("list.first")
    while rows.item.proposal.label != label:
        await user.do("list.down")


async def test_a_review_survives_a_restart_and_becomes_one_version(shop):
    refine_from_reply(shop, Options(), json.dumps(PATH_MAP), "a chat")
    async with running(shop.workspace, (120, 40)) as user:
        assert "Review (5)" in user.screen
        await user.do("app.show_review")
        assert "1 invalid, 2 renamed, 2 rearranged, 1 generated, 0 merged" in user.screen
        await select(user, "Cups")
        assert "▾ Drinkware" in user.screen
        await user.do("review.accept")
        assert "1 more that must go along" in user.status
        await select(user, "Mugs")
        await user.do("review.reject")
        await select(user, "Pans")
        await user.do("review.edit")
        await user.type("Pots\n")
        await select(user, "Seeds")
        await user.do("review.explain")
        assert "misspelt" in user.screen
        await user.press("escape")
        await user.do("app.quit")
    async with running(shop.workspace, (120, 40)) as user:
        assert "3 accepted · 1 rejected · 1 pending" in user.screen
        await user.do("review.conclude")
        await user.press("enter")
        assert {"Kitchen > Drinkware > Cups", "Kitchen > Mugs", "Kitchen > Pots"} <= set(
            paths(reopened(shop).load(2))
        )
        await user.do("review.close")
        await user.press("enter")
        assert "Nothing is waiting" in user.screen
        await user.do("review.other_review")
        assert "Refinement 1: applied" in user.screen


async def test_a_kind_or_a_subtree_is_decided_at_once_and_stale_proposals_show(shop):
    refine_from_reply(shop, Options(), json.dumps(PATH_MAP), "a chat")
    async with running(shop.workspace) as user:
        await user.go("Pans")
        await user.type("rPots\n3")
        assert "no longer fits" in user.screen and "main has changed" in user.status
        await user.do("review.reject_many")
        await user.type("renamed\n")
        await select(user, "Cups")
        await user.do("review.edit")
        await user.type("boats\n")
        await user.do("review.accept_many")
        await user.type("about kitchen\nc\n\n")
        assert {"Boats > Cups", "Kitchen > Drinkware > Mugs", "Kitchen > Pots"} <= set(paths(user.taxonomy))


async def test_without_a_key_the_prompt_is_carried_to_any_chat(shop):
    async with running(shop.workspace) as user:
        await user.do("app.refine")
        await user.type("sgarden\nmpaths\niKeep it short\ncw\n")
        assert Path("prompt.txt").read_text().strip() == user.app.clipboard.strip()
        assert "Garden/Hoses" in user.app.clipboard and "Keep it short" in user.app.clipboard
        await user.press("p")
        await user.paste('Sure! {"Garden/Hoses": "Garden/Pipes"}')
        await user.press("enter")
        assert "Hoses  → Pipes" in user.screen
        Path("reply.txt").write_text(
            '{"definitions": [{"id": "2", "label": "Hoses", "definition": "Tubes."}]}'
        )
        await user.do("app.draft_definitions")
        await user.type("freply\ny")
        await user.do("review.conclude")
        await user.press("enter")
        assert user.taxonomy["Hoses"].definition == "Tubes."


async def test_a_run_needs_consent_leaves_the_app_usable_and_resumes_after_a_cancel(shop):
    with LlmServer(shout_first) as server:
        configure(server.base_url(), input_price=1.0, output_price=1.0)
        server.script(Reply('{"operations": [', hold=threading.Event()))
        async with running(shop.workspace) as user:
            await user.type("Rr")
            assert "127.0.0.1" in user.screen and "$" in user.screen and not server.requests
            await user.press("enter", for_background=False)
            await user.until(lambda: server.requests and "0/1 parts" in user.screen)
            await user.do("list.down", for_background=False)
            assert user.cursor == "Cups"
            await user.do("app.cancel_job", "app.show_review")
            assert "has not finished" in user.screen
            await user.do("review.resume")
            await user.press("enter")
            assert "Kitchen  → KITCHEN" in user.screen and "Louder" in user.screen
            assert len(history.log(shop)) == 1
