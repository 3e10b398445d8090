import json
from html.parser import HTMLParser
from pathlib import Path

from taxotui.models.taxonomy import edits as e
from tests.llm.server import LlmServer, configure
from tests.projects import committed, draft_edits, with_texts


def test_metrics_lead_to_the_misplaced_concept_and_are_stored_for_versions_only(shop, taxotui):
    committed(shop, e.Add("Lawn mowers", "Kitchen"))
    found = taxotui.json("metrics")
    assert all(0 <= found[name] <= 1 for name in ("tpm", "top_down", "bottom_up", "cs", "pcs", "pcs2"))
    assert (found["misplaced"][0]["path"], found["misplaced"][0]["rival"]) == (
        "Kitchen > Lawn mowers",
        "Garden",
    )
    assert "not a score to maximise" in taxotui("metrics", "v1", "--paths")
    draft_edits(shop, e.Rename("Cups", "Teacups"))
    assert taxotui.json("metrics")["version"] is None
    overall = "FROM metrics WHERE metric = 'tpm' AND depth IS NULL AND concept_id IS NULL"
    assert taxotui.sql(f"SELECT version, texts {overall} ORDER BY 1") == [(1, "paths"), (2, "names")]
    assert taxotui.sql(f"SELECT value {overall} AND version = 2") == [(found["tpm"],)]
    assert [point["version"] for point in taxotui.json("metrics", "--trend")] == [1, 2]


def test_a_flat_taxonomy_has_no_tpm(taxotui):
    Path("flat.txt").write_text("Tea\nCoffee\n")
    taxotui("import", "flat.txt")
    assert taxotui.json("metrics")["tpm"] is None and "TPM" in taxotui("metrics")


def test_check_fails_on_errors_until_they_are_fixed_waived_or_downgraded(shop, taxotui):
    assert taxotui.json("check")["errors"] == 0
    committed(shop, e.Add("cups", "Kitchen", id="twin"))
    assert taxotui.status("check") == 3 and taxotui.status("check", "v1") == 0
    taxotui("check", "--only", "repeated-sibling", "--fix")
    assert taxotui.status("check") == 0
    taxotui("undo")
    taxotui("edit", "waive", "repeated-sibling", "twin", "--reason", "For now")
    assert taxotui.json("check")["waived"][0]["reason"] == "For now"
    taxotui("undo")
    Path("taxotui.toml").write_text('[checks]\nrepeated-sibling = "warning"')
    assert (taxotui.status("check"), taxotui.status("check", "--fail-on", "warning")) == (0, 3)
    Path("taxotui.toml").write_text('[checks]\nrepeated-siblings = "off"')
    assert "Did you mean “repeated-sibling”" in taxotui.fails("check")


def test_a_translation_is_stale_until_it_is_touched(shop, taxotui):
    def stale():
        return [f["path"] for f in taxotui.json("check", "--only", "stale-translation")["findings"]]

    committed(shop, e.Rename("Cups", "Kupit", "fi"))
    assert stale() == []
    committed(shop, e.Rename("Cups", "Teacups"))
    assert stale() == ["Kitchen > Teacups"]
    draft_edits(shop, e.Rename("Cups", "Teekupit", "fi"))
    assert stale() == []


def test_a_report_is_self_contained_and_keeps_labels_as_text(shop, taxotui):
    label = '<script>alert("x")</script><img src=x>'
    with_texts(shop)
    committed(shop, e.Rename("Cups", label))
    taxotui("report", "v1", "v2", "-o", "r.html")
    tags, text, parser = [], [], HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda *tag: tags.append(tag), text.append
    parser.feed(Path("r.html").read_text())
    assert {"script", "img", "link"}.isdisjoint(name for name, _ in tags) and "polyline" in dict(tags)
    assert label in "".join(text) and "Did it help?" in text and "saucer" not in "".join(text)


def test_evidence_quotes_examples_only_if_asked_and_never_test_texts(shop, taxotui):
    committed(shop, e.Add("Other", "Garden"), e.Add("Lawn mowers", "Kitchen"))
    rows = [f"a vessel number {n} for drinks,{('Cups', 'Mugs')[n % 2]}\n" for n in range(80)]
    Path("alike.csv").write_text("text,label\n" + "".join(rows))
    taxotui("examples", "import", "alike.csv", "--text", "text", "--labels", "label")
    prompt = taxotui("refine", "--print-prompt", "--evidence")
    assert "of the texts about “Kitchen > " in prompt and "“Garden > Other”" in prompt
    assert "Lawn mowers” is nearer in meaning to “Garden”" in prompt and "vessel" not in prompt
    prompt = taxotui("refine", "--print-prompt", "--evidence", "--send-examples")
    held_out = taxotui.sql("SELECT text FROM examples WHERE split = 'test'")
    assert "vessel" in prompt and not any(text in prompt for (text,) in held_out)


def test_samples_are_ranked_on_their_branches(shop, taxotui):
    with LlmServer() as server:
        configure(server.base_url(), concurrency=1)
        asking = "refine", "--method", "paths", "--samples", 2, "--measure", "--yes"
        assert "needs labelled texts" in taxotui.fails(*asking) and server.requests == []
        with_texts(shop)
        server.script(*(json.dumps({"Kitchen/Mugs": f"Kitchen/{label}"}) for label in ("Cups", "Beakers")))
        ranking = taxotui.json(*asking)["ranking"]
    assert (ranking["winner"], sorted(c["ref"] for c in ranking["candidates"])) == (
        None,
        ["refine-1", "refine-2"],
    )
    assert "Kitchen > Mugs" in taxotui.paths() and "Kitchen > Beakers" in taxotui.paths("refine-2")
    assert "None is measurably better than v1." in taxotui("rank", "v1", "refine-1", "refine-2")
