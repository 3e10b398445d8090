import json
import re
import shutil
import subprocess
import sys
from itertools import count, islice
from pathlib import Path

import numpy as np
import pytest

from taxotui.models.encoder.embedding.embedder import Embedder
from taxotui.models.encoder.errors import ModelError
from taxotui.models.encoder.head import graph
from taxotui.models.encoder.serving.bundle import read_card
from taxotui.models.encoder.serving.export import export
from taxotui.models.encoder.serving.opening import open_classifier
from taxotui.models.encoder.serving.predictor import Predictor
from taxotui.models.encoder.watch import UNWATCHED, Watch
from taxotui.models.taxonomy import edits as e
from taxotui.models.taxonomy.concept import ROOT
from tests.encoder.support import SHOP, TEST_TEXTS, named
from tests.trees import edited, tree

ODD_TEXTS = ["", "pan", "Frying pans and skillets. " * 400, "茶 [SEP] [PAD]", TEST_TEXTS[0]]
SKILLET = "A cast iron skillet"


def predictor(folder, precision="fp32", **options):
    return Predictor(open_classifier(folder, device="cpu", precision=precision), device="cpu", **options)


def test_the_graph_gives_the_trained_models_answers_alone_and_in_a_batch(quick_run, bundle):
    model, served = quick_run.model(), predictor(bundle)
    (expected,) = model.probabilities(ODD_TEXTS, Embedder(model.encoder), UNWATCHED)
    np.testing.assert_allclose(served.probabilities(ODD_TEXTS), expected, atol=1e-4)
    np.testing.assert_allclose([served.probabilities([text])[0] for text in ODD_TEXTS], expected, atol=1e-4)


def test_a_cpu_gets_int8_which_answers_nearly_alike(bundle):
    fast = predictor(bundle, precision=None)
    assert (fast.precision, fast.provider) == ("int8", "CPUExecutionProvider")
    answers = [served.probabilities(TEST_TEXTS).argmax(axis=1) for served in (fast, predictor(bundle))]
    assert np.mean(answers[0] == answers[1]) > 0.9


def test_the_card_and_labels_describe_the_model(quick_run, bundle):
    card = read_card(bundle)
    assert (card.version, card.scores["test"]) == ({"version": 3}, quick_run.result().test.headline())
    assert list(card.parity) == ["fp32", "int8", "fp16"]
    first = json.loads((bundle / "labels.json").read_bytes())["answers"][0]
    assert (first["key"], " > ".join(first["path"])) == (SHOP[first["id"]].key, SHOP.path(first["id"]))


def test_the_documented_lines_run_a_bundle_without_taxotui(bundle, tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "encoder.md").read_text(encoding="utf-8")
    (code,) = [block for block in re.findall(r"```python\n(.*?)```", manual, re.S) if "onnxruntime" in block]
    shutil.copytree(bundle, tmp_path / "model")
    barred = "import sys; sys.modules.update(taxotui=None, torch=None, onnx=None, scipy=None)\n"
    printed = subprocess.run(
        [sys.executable, "-c", barred + code], capture_output=True, text=True, check=True
    )
    texts = json.loads(re.search(r"texts = (.*)", code)[1])
    best = [found.best for found in predictor(bundle).predict(texts)]
    assert printed.stdout.splitlines() == [f"{' > '.join(b.label.path)} {b.confidence:.2f}" for b in best]


def test_a_wrong_graph_is_not_kept_and_other_folders_are_not_replaced(quick_run, tmp_path, monkeypatch):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "mine.txt").touch()
    with pytest.raises(ModelError, match="something other than"):
        export(quick_run, tmp_path / "notes")
    monkeypatch.setattr(graph, "_MENTIONS", graph._MENTIONS.replace("Sign", "Neg"))
    with pytest.raises(ModelError, match="disagrees"):
        export(quick_run, tmp_path / "model")
    assert [path.name for path in tmp_path.rglob("*")] == ["notes", "mine.txt"]


@pytest.mark.parametrize("file", ["model.onnx", "tokenizer.json", "labels.json", "card.json"])
def test_a_damaged_bundle_says_so(bundle, tmp_path, file):
    (tmp_path / "model").mkdir()
    for path in bundle.iterdir():
        target = tmp_path / "model" / path.name
        target.write_text("{") if path.name == file else target.symlink_to(path)
    with pytest.raises(ModelError, match="Export"):
        predictor(tmp_path / "model")


def test_an_endless_stream_is_read_only_a_little_ahead(bundle):
    numbers, seen = count(), []
    stream = predictor(bundle, "int8").predict(map(str, numbers), watch=Watch(seen.append))
    assert len(list(islice(stream, 2049))) == 2049
    assert (next(numbers), [progress.done for progress in seen]) == (4096, [0, 2048])


def test_candidates_are_ranked_and_confidence_matches_accuracy(quick_run):
    found = list(predictor(quick_run.folder).predict(TEST_TEXTS, top=1000))
    confidences = [choice.confidence for choice in found[0].candidates]
    assert confidences == sorted(confidences, reverse=True)
    assert (found[0].candidates[0], sum(confidences)) == (found[0].best, pytest.approx(1, abs=1e-4))
    mean = np.mean([prediction.best.confidence for prediction in found])
    assert mean == pytest.approx(quick_run.result().test.accuracy, abs=0.08)


def test_an_unsure_answer_backs_off_along_its_own_path(bundle):
    served = predictor(bundle)
    pairs = list(zip(served.predict(TEST_TEXTS), served.predict(TEST_TEXTS, min_confidence=0.8), strict=True))
    for plain, careful in pairs:
        lineage = careful.best.label.lineage
        assert lineage == SHOP.lineage(lineage[-1]) == plain.best.label.lineage[: len(lineage)]
        assert careful.backed_off == (plain.best.confidence < 0.8)
        assert careful.best.confidence >= 0.8 or len(lineage) == 1
    assert {len(careful.best.label.path) for _, careful in pairs} >= {1, 2, 3}


def test_predictions_follow_later_edits(bundle):
    skillets, pans = named("Skillets"), named("Frying Pans")
    (before,) = predictor(bundle).predict([SKILLET], top=2)
    assert {choice.label.id for choice in before.candidates} == {skillets, pans}
    first = e.Add("First", ROOT, SHOP.children()[0])
    merged = edited(SHOP, first, e.Merge(skillets, pans), e.Rename(pans, "Pans"))
    (after,) = predictor(bundle, taxonomy=merged).predict([SKILLET])
    assert (after.best.label.id, after.best.label.name) == (pans, "Pans")
    assert after.best.confidence == pytest.approx(sum(choice.confidence for choice in before.candidates))
    (lifted,) = predictor(bundle, taxonomy=edited(SHOP, e.Remove(skillets), e.Remove(pans))).predict(
        [SKILLET]
    )
    assert lifted.best.label.name == "Cookware"
    with pytest.raises(ModelError, match="None of the model's concepts"):
        predictor(bundle, taxonomy=tree("Other"))
