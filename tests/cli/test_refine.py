import csv
import io
import json
import re
from pathlib import Path

import pytest

from tests.llm.real_model import real_model  # noqa: F401
from tests.llm.server import Failure, LlmServer, Reply, configure
from tests.projects import project_of
from tests.trees import tree

PATH_MAP = {
    "Kitchen/Cups": "Kitchen/Drinkware/Cups",
    "Kitchen/Mugs": "Kitchen/Drinkware/Mugs",
    "Kitchen/Pans/Woks": "Kitchen/Cookware/Woks",
    "Garden/Hoses": "Garden/Hoses",
    "Garden/Seads": "Garden/Seed Packets",
    "Cars/Tyres": "Cars/Tires",
}


def reply_file(reply=PATH_MAP):
    Path("reply.json").write_text(f"Here you are:\n```json\n{json.dumps(reply)}\n```")
    return "reply.json"


def shout_first(request):
    """Renames the first concept that the prompt lists."""
    id, label = re.search(r'^\s*(\d+) "(.*?)"', request.prompt, re.MULTILINE).groups()
    return json.dumps(
        {
            "operations": [
                {"op": "rename", "id": id, "label": label, "value": label.upper(), "reason": "Louder"}
            ]
        }
    )


def decide_in_file(taxotui, change):
    rows = [row | change(row) for row in csv.DictReader(io.StringIO(taxotui("review", "export")))]
    with Path("review.csv").open("w", newline="") as out:
        writer = csv.DictWriter(out, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return "review.csv"


@pytest.fixture
def server():
    with LlmServer(shout_first) as running:
        yield running


def test_a_reply_waits_for_review_by_default(shop, taxotui):
    assert "Woks" in taxotui("refine", "--print-prompt") and "Kitchen/Pans/Woks" in taxotui(
        "refine", "--print-prompt", "--method", "paths"
    )
    result = taxotui.json("refine", "--reply", reply_file())
    assert (result["refinement"], result["version"], len(taxotui.json("log"))) == (1, None, 1)
    assert sorted(p["decision"] for p in result["proposals"]) == ["invalid"] + ["pending"] * 5
    assert taxotui.sql("SELECT status, invalid, renamed, rearranged, generated, merged FROM refinements") == [
        ("pending", 1, 2, 2, 1, 0)
    ]


def test_accepting_all_leaves_near_misses_for_a_person(shop, taxotui):
    assert taxotui.json("refine", "--reply", reply_file(), "--accept", "all")["version"] == 2
    assert "1 near miss" in taxotui.notes and "Garden > Seeds" in taxotui.paths()
    assert shop.load().path("Woks") == "Kitchen > Cookware > Woks"
    taxotui("review", "apply", decide_in_file(taxotui, lambda row: {"decision": "Accept"}))
    assert shop.load().label("Seeds") == "Seed Packets"
    traced = (
        "SELECT before, v.version, origin FROM proposals p JOIN versions v ON "
        "v.version = p.committed_in WHERE kind = 'renamed'"
    )
    assert sorted(taxotui.sql(traced)) == [("Pans", 2, "refine"), ("Seeds", 3, "refine")]
    assert taxotui.sql("SELECT status FROM refinements") == [("applied",)]


def test_dependent_proposals_move_together_and_rejections_are_remembered(shop, taxotui):
    taxotui("refine", "--reply", reply_file())
    assert "Rejected 3 proposals" in taxotui("review", "reject", "--kind", "added")
    taxotui("review", "accept", "--under", "Kitchen")
    assert taxotui.json("review", "commit")["applied"] == 1
    taxotui("review", "discard")
    assert "Drinkware" in taxotui("refine", "--print-prompt")
    again = taxotui.json("refine", "--reply", reply_file(dict(list(PATH_MAP.items())[:2])), "--accept", "all")
    assert again["version"] is None and {p["decision"] for p in again["proposals"]} == {"rejected"}


def test_a_review_file_can_correct_proposals_and_is_applied_whole_or_not_at_all(shop, taxotui):
    taxotui("refine", "--reply", reply_file())
    clash = decide_in_file(
        taxotui, lambda row: {"decision": "reject" if row["kind"] == "added" else "accept"}
    )
    assert "cannot do without it" in taxotui.fails("review", "apply", clash, changing=True)
    assert taxotui.sql("SELECT count(*) FROM proposals WHERE decision = 'pending'") == [(5,)]
    corrections = {"Kitchen > Pans": "Pots", "Kitchen > Mugs": "Boats"}
    file = decide_in_file(
        taxotui, lambda row: {"decision": "yes", "after": corrections.get(row["concept"], row["after"])}
    )
    taxotui("review", "apply", file)
    assert {"Kitchen > Pots > Woks", "Boats > Mugs", "Kitchen > Drinkware > Cups"} <= set(taxotui.paths())


def test_a_review_never_overwrites_later_work(shop, taxotui):
    taxotui("refine", "--reply", reply_file())
    taxotui("review", "accept", "--all")
    taxotui("edit", "rename", "Pans", "Pots")
    assert "uncommitted" in taxotui.fails("review", "commit", changing=True)
    taxotui("commit", "-m", "By hand")
    taxotui("review", "commit")
    assert "stale" in taxotui.notes and "Kitchen > Pots" in taxotui.paths()


def test_an_unreadable_reply_stores_nothing(shop, taxotui):
    Path("cut.json").write_text(json.dumps(PATH_MAP)[:70])
    assert "cut off" in taxotui.fails("refine", "--reply", "cut.json", changing=True)
    assert taxotui.sql("FROM refinements") == []


def test_locks_and_allowed_kinds_make_proposals_invalid(shop, taxotui):
    result = taxotui.json("refine", "--reply", reply_file(), "--lock", "Pans", "--allow", "renamed")
    assert [p["label"] for p in result["proposals"] if p["decision"] == "pending"] == ["Seeds"]


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_nothing_is_sent_without_consent_and_every_call_is_logged(
    shop, taxotui, server, provider, monkeypatch
):
    monkeypatch.setenv("MY_KEY", "sk-very-secret-key-value")
    configure(server.base_url(provider), provider, api_key_env="MY_KEY", input_price=1.0, output_price=2.0)
    assert re.search(r"127\.0\.0\.1.* tokens .*\$.*--yes", taxotui.fails("refine", "--llm", "local"))
    assert server.requests == []
    result = taxotui.json(
        "refine", "--scope", "Garden", "--instructions", "Be loud", "--yes", "--accept", "all"
    )
    assert (result["version"], result["proposals"][0]["reason"]) == (2, "Louder")
    assert "Be loud" in server.requests[0].text and "Woks" not in server.requests[0].text
    [(cost, total)] = taxotui.sql(
        "SELECT c.cost_usd, r.cost_usd FROM llm_calls c JOIN refinements r USING (refinement)"
    )
    assert cost == total > 0
    assert b"sk-very-secret" not in shop.workspace.path.read_bytes()


@pytest.mark.parametrize(
    "mishap", [Failure(429), Reply('{"operations": [', end="length"), Reply("Sorry, no JSON")]
)
def test_an_interrupted_run_resumes_without_asking_again_for_finished_parts(
    workspace, taxotui, server, mishap
):
    project_of(
        workspace,
        tree("\n".join(f"Group {g}\n" + "\n".join(f"  Item {g}.{i}" for i in range(30)) for g in range(6))),
    )
    configure(server.base_url(), max_output_tokens=900, concurrency=1)
    server.script('{"operations": []}', mishap)
    assert "done and kept" in taxotui.fails("refine", "--yes", changing=True)
    assert (
        taxotui.sql("SELECT status FROM refinements") == [("interrupted",)]
        and taxotui.sql("FROM proposals") == []
    )
    configure(server.base_url(), max_output_tokens=4000)
    assert taxotui.json("refine", "--yes")["refinement"] == 1
    asked = [request.prompt for request in server.requests]
    assert [asked.count(prompt) for prompt in asked[:2]] == [1, 2] and len(asked) == len(set(asked)) + 1 > 3
    assert taxotui.sql("SELECT count(*) FROM llm_calls") == [(len(asked),)]


def test_the_spending_cap_stops_a_run(shop, taxotui, server):
    configure(server.base_url(), cap=0.001, input_price=1000.0, output_price=1000.0)
    assert "cap" in taxotui.fails("refine", "--yes", changing=True) and server.requests == []


def test_samples_become_branches_of_one_base_and_show_where_they_agree(shop, taxotui, server):
    configure(server.base_url(), concurrency=1)
    server.script(json.dumps({"Garden/Hoses": "Garden/Pipes"}))
    samples = taxotui.json("refine", "--samples", "3", "--yes", "--accept", "all")["samples"]
    assert [sample["proposals"][0]["agreement"] for sample in samples] == [1, 2, 2]
    made = taxotui.sql("SELECT branch, parent FROM versions WHERE origin = 'refine'")
    assert (
        made == [("refine-1", 1), ("refine-2", 1), ("refine-3", 1)] and taxotui.json("status")["version"] == 1
    )


def test_missing_definitions_are_drafted_through_the_same_review(shop, taxotui, server):
    configure(server.base_url())
    server.script(
        json.dumps({"definitions": [{"id": "2", "label": "Woks", "definition": "Deep round pans."}]})
    )
    taxotui("refine", "--method", "definitions", "--scope", "Pans", "--yes", "--accept", "all")
    assert shop.load()["Woks"].definition == "Deep round pans."


def test_a_real_small_model_is_logged_and_cannot_harm_the_taxonomy(shop, taxotui, real_model):  # noqa: F811
    configure(real_model.base_url, model=real_model.model, max_output_tokens=170, structured_output=False)
    status, _ = taxotui._run(["refine", "--scope", "Pans", "--yes"])
    [(outcome, tokens)] = taxotui.sql("SELECT outcome, output_tokens FROM llm_calls")
    assert tokens > 0 and (status == 0) == (outcome == "complete") and len(taxotui.json("log")) == 1
