import csv
import io
from pathlib import Path

import pytest

from taxotui.models.encoder.watch import UNWATCHED
from taxotui.models.placement.records import Term
from taxotui.models.taxonomy import edits as e
from taxotui.workflows.expanding import Expansion, fit_ranker
from taxotui.workflows.measuring import Lens
from taxotui.workflows.placements import waiting_batches
from tests.llm.server import Failure, LlmServer, configure
from tests.projects import committed, draft_edits, reopened

TERMS = "Label;Definition\nGarden hoses for winter;\nFrying pans;a flat pan\nMug;\n"


@pytest.fixture
def terms():
    Path("terms.csv").write_text(TERMS)
    return "terms.csv"


def test_offline_placements_wait_and_accepting_all_leaves_out_duplicates(shop, taxotui, terms):
    result = taxotui.json("expand", terms, "--offline", "--top", 2)
    hoses, pans, mug = result["placements"]
    assert (result["version"], pans["label"], pans["parent"]) == (None, "Frying pans", "Pans")
    assert (
        len(hoses["candidates"]) == 2 and hoses["candidates"][0]["score"] >= hoses["candidates"][1]["score"]
    )
    assert "much like “Mugs”" in mug["warning"]
    taxotui("review", "discard", "--batch", 1)
    assert (
        taxotui.json("expand", terms, "--accept", "all")["version"] == 2
        and "1 term with a warning" in taxotui.notes
    )
    assert (
        taxotui.json("log")[0]["origin"] == "expand"
        and taxotui.json("show", "Frying pans")["definition"] == "a flat pan"
    )
    rows = taxotui.sql("SELECT label, final_parent, decision, result_version FROM placements WHERE batch = 2")
    assert rows[1:] == [("Frying pans", "Pans", "accepted", 2), ("Mug", None, "pending", None)]


def test_the_review_file_corrects_parents_and_makes_synonyms(shop, taxotui, terms):
    taxotui("expand", terms)
    committed(shop, e.Merge("Pans", "Boats"))
    rows = list(csv.DictReader(io.StringIO(taxotui("review", "export"))))
    assert rows[0]["concept"] == "Mug"
    for row in rows:
        row["decision"] = "synonym" if row["concept"] == "Mug" else "accept"
        row["after"] = "Frying pans" if "hoses" in row["concept"] else row["after"]
    with Path("review.csv").open("w") as out:
        csv.writer(out).writerows([rows[0], *(row.values() for row in rows)])
    assert taxotui.json("review", "apply", "review.csv")["version"] == 3
    assert "Boats > Frying pans > Garden hoses for winter" in taxotui.paths()
    assert taxotui.json("show", "Mugs")["synonyms"] == ["Mug"] and taxotui.json("review", "list") == []


def test_a_model_is_asked_with_consent_and_once_more_after_an_unknown_parent(shop, taxotui, terms):
    def respond(request):
        term = request.prompt.split("The new entity:\n")[1].split(" = ")[0]
        parent = {"Frying_pans": "Boats" if "earlier answer" in request.prompt else "Ships", "Mug": "Ships"}
        return f"{term}.add_parent({parent.get(term, 'Garden')})  # Because."

    with LlmServer(respond) as server:
        configure(server.base_url(), concurrency=1)
        assert "127.0.0.1" in taxotui.fails("expand", terms, "--llm", "local") and server.requests == []
        server.script("Garden_hoses_for_winter.add_parent(Garden)  # Because.", Failure(401))
        assert "asks only for what is still missing" in taxotui.fails(
            "expand", terms, "--llm", "local", "--yes", changing=True
        )
        hoses, pans, mug = taxotui.json("expand", terms, "--llm", "local", "--yes")["placements"]
        assert len(server.requests) == len(taxotui.sql("FROM llm_calls")) == 6
    batches = taxotui.sql("SELECT DISTINCT placement_batch FROM llm_calls WHERE outcome = 'complete'")
    assert batches == [(1,)]
    assert (hoses["parent"], hoses["reason"], pans["parent"], mug["model"]) == (
        "Garden",
        "Because.",
        "Boats",
        "offline",
    )


def test_terms_that_are_placed_while_a_model_is_being_asked_get_a_batch_of_their_own(shop, taxotui, terms):
    def respond(request):
        if not waiting_batches(other := reopened(shop)):
            ranker = fit_ranker(other, other.load(), Lens(), UNWATCHED)
            Expansion.of(other, [Term("Kayaks")], ranker, 5, UNWATCHED).store()
        return "term.add_parent(Garden)"

    with LlmServer(respond) as server:
        configure(server.base_url(), concurrency=1)
        assert taxotui.json("expand", terms, "--llm", "local", "--yes")["batch"] == 2
    sizes = taxotui.sql("SELECT count(*) FROM placements GROUP BY batch ORDER BY batch")
    assert sizes == [(1,), (3,)]


def test_the_prompt_can_be_carried_to_a_chat(shop, taxotui, terms):
    assert taxotui("expand", terms, "--print-prompt").count("class Entity") == 3
    Path("reply.txt").write_text(
        "Sure!\nFrying_pans.add_parent(Kitchen)\nGarden_hoses_for_winter.add_parent(Ships)"
    )
    hoses, pans, _ = taxotui.json("expand", terms, "--reply", "reply.txt")["placements"]
    assert pans["parent"] == "Kitchen" and "“Ships”, which is no concept" in hoses["warning"]


def test_evaluate_where_and_search_by_meaning(shop, taxotui):
    score = taxotui.json("expand", "--evaluate", "--share", 0.4)
    assert score["terms"] == 2 and 0 <= score["accuracy"] <= score["wu_palmer"] <= 1
    draft_edits(shop, e.Add("Lawn mowers", "Kitchen"))
    assert taxotui.json("where", "Lawn mowers")[0]["label"] == "Garden"
    assert taxotui.json("search", "sailing", "--meaning")[0]["label"] == "Boats"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("label,definition\n,x\n", "line 2: the label is blank"),
        ("a,b\n1,2\n", "no column “label”"),
        ("label\n", "no terms"),
    ],
)
def test_a_bad_file_of_terms(shop, taxotui, content, message):
    Path("bad.csv").write_text(content)
    assert message in taxotui.fails("expand", "bad.csv")
