import csv
import io
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from taxotui.cli import run
from tests.projects import with_texts


@pytest.fixture
def trained(shop, taxotui):
    with_texts(shop)
    return taxotui.json("train")


def predictions(taxotui, *arguments):
    Path("in.csv").write_text("id,text\n007,a stoneware mug for coffee\n2,\n=3,tomato seeds to sow\n")
    return list(csv.DictReader(io.StringIO(taxotui("classify", "in.csv", "--text", "text", *arguments))))


def test_a_run_is_recorded_evaluated_and_readable_in_sql(trained, taxotui):
    scores = taxotui.json("evaluate")
    assert scores["macro_f1"] == pytest.approx(trained["macro_f1"]) and scores["accuracy"] > 0.8
    assert "Kitchen > Pans > Woks" in {concept["path"] for concept in scores["concepts"]}
    assert "weakest concepts" in taxotui("evaluate", "v1", "--run", 1)
    assert taxotui.sql("SELECT run, version, recipe, status, seed FROM training_runs") == [
        (1, 1, "quick", "finished", 0)
    ]
    overall = "FROM metrics WHERE run = 1 AND coalesce(step, depth) IS NULL AND metric = 'macro_f1'"
    assert taxotui.sql(f"SELECT value {overall}") == [(trained["macro_f1"],)]
    taxotui("model", "delete", 1)
    assert "taxotui train" in taxotui.fails("evaluate") and not taxotui.sql("FROM metrics")
    assert not list(taxotui.workspace.models_path.rglob("*.json"))


def test_each_version_uses_its_own_run_or_its_nearest_ancestors(trained, taxotui):
    taxotui("edit", "merge", "Mugs", "Cups")
    assert taxotui.json("train")["uncommitted_edits"] == 1
    assert [taxotui.json("evaluate", ref)["run"] for ref in ("v1", "draft")] == [1, 2]
    taxotui("commit", "-m", "Merge")
    assert taxotui.json("evaluate", "v2")["run"] == 2


def test_predictions_follow_later_edits_and_keep_each_row(trained, taxotui):
    taxotui("edit", "add", "Aprons", "--before", "Kitchen")
    taxotui("edit", "merge", "Mugs", "Boats")
    rows = predictions(taxotui, "--top", 2)
    assert [row["predicted_path"] for row in rows] == ["Boats", "", "Garden > Seeds"]
    assert [row["id"] for row in rows] == ["'007", "2", "'=3"] and rows[0]["path_2"] != "Boats"
    assert "int8 on CPUExecutionProvider" in taxotui.notes or "CUDA" in taxotui.notes
    unsure = predictions(taxotui, "--min-confidence", 1, "--ref", "v1")
    assert unsure[0]["predicted_path"] in ("Kitchen", "Kitchen > Mugs")
    assert "no column “body”" in taxotui.fails("classify", "in.csv", "--text", "body")
    assert "is being read" in taxotui.fails("classify", "in.csv", "-o", "in.csv")


def test_an_export_needs_no_workspace(trained, taxotui):
    assert taxotui.json("model", "export", "bundle")["version"]["version"] == 1
    taxotui("edit", "rename", "Mugs", "Tankards")
    assert predictions(taxotui, "--model", "bundle")[0]["predicted_label"] == "Tankards"
    shutil.rmtree(taxotui.workspace.models_path)
    assert "Put that folder back" in taxotui.fails("evaluate")
    taxotui.workspace.path.unlink()
    assert taxotui.json("classify", "in.csv", "--model", "bundle")[0]["predicted_label"] == "Mugs"
    assert taxotui.json("classify", "in.csv", "--model", "bundle", "-o", "out.parquet")["texts"] == 2


def test_merging_labels_is_no_gain_and_fail_if_serves_ci(shop, taxotui):
    with_texts(shop)
    taxotui("edit", "merge", "Mugs", "Cups")
    found = taxotui.json("compare", "v1", "draft", "--fail-if", "worse")
    assert found["verdict"] == "no difference" and found["interval"][0] <= 0 <= found["interval"][1]
    assert found["trades"][0]["into"] == ["Kitchen", "Cups"]
    assert run(["--db", str(shop.workspace.path), "compare", "v1", "--fail-if", "not-better"]) == 3


def test_with_no_examples_it_goes_by_the_labels(shop, taxotui):
    assert "labelled texts" in taxotui.fails("compare", "v1", "v1")
    assert taxotui.json("train")["macro_f1"] is None and "labels' own words" in taxotui.notes
    assert predictions(taxotui)[2]["predicted_label"] == "Seeds"


def test_a_bad_setting_records_no_run(shop, taxotui):
    assert "“batch_size”" in taxotui.fails("train", "--batch-size", 0)
    assert "more examples" in taxotui.fails("train", "--recipe", "tuned")
    assert taxotui.json("model", "list") == []


def test_the_same_command_resumes_a_run_that_was_interrupted(shop, taxotui):
    with_texts(shop)
    arguments = "train", "--recipe", "tuned", "--steps", "40", "--batch-size", "8", "--threads", "1"
    command = [sys.executable, "-m", "taxotui", "--db", shop.workspace.path, *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not list(shop.workspace.models_path.glob("*/1/curve.json")):
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130 and "Run 1 can be resumed" in process.stderr.read()
    assert taxotui.json("model", "list")[0]["status"] == "interrupted"
    assert "--resume 1" in taxotui.fails("evaluate", "--run", 1)
    done = taxotui.json(*arguments)
    assert (done["run"], done["status"], done["steps"]) == (1, "finished", 40)
    assert len(taxotui.sql("FROM metrics WHERE step > 0 AND metric = 'loss'")) > 1
