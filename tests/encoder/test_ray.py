from importlib.util import find_spec

import pytest

from taxotui.models.encoder import errors
from taxotui.models.encoder.errors import MissingExtraError
from taxotui.models.encoder.serving.cluster import ray_cluster
from taxotui.models.encoder.serving.opening import open_classifier
from taxotui.models.encoder.serving.predictor import Predictor
from taxotui.models.encoder.serving.ray_engine import predict_on_ray
from taxotui.models.taxonomy import edits as e
from tests.encoder.support import PRODUCTS, SHOP, named
from tests.trees import edited


def flat(predictions):
    choices = [choice for found in predictions for choice in (*found.labels, *found.candidates)]
    return [choice.label for choice in choices], [choice.confidence for choice in choices]


@pytest.mark.skipif(not find_spec("ray"), reason="needs the ray extra")
def test_two_workers_give_the_single_process_result(bundle, monkeypatch):
    monkeypatch.delenv("RAY_ADDRESS", raising=False)
    classifier = open_classifier(bundle, precision="fp32")
    texts = ["", *(example.text[:length] for length in (10, 20) for example in PRODUCTS)]
    later = edited(SHOP, e.Merge(named("Skillets"), named("Frying Pans")))
    with ray_cluster(workers=2):
        import ray
        from ray._common.usage.usage_lib import usage_stats_enabled

        assert [(node["NodeManagerAddress"], node["Resources"]["CPU"]) for node in ray.nodes()] == [
            ("127.0.0.1", 2)
        ]
        assert not usage_stats_enabled()
        assert "dashboard" not in ray._private.worker._global_node.all_processes
        labels, confidences = flat(
            predict_on_ray(classifier, texts, taxonomy=later, top=2, min_confidence=0.5)
        )
    assert not ray.is_initialized()
    expected = flat(Predictor(classifier, taxonomy=later).predict(texts, top=2, min_confidence=0.5))
    assert labels == expected[0]
    assert confidences == pytest.approx(expected[1], abs=1e-4)


def test_without_ray_the_install_command_is_given(bundle, monkeypatch):
    monkeypatch.setattr(errors, "find_spec", lambda module: None)
    with pytest.raises(MissingExtraError, match=r"\.\[ray\]"):
        next(predict_on_ray(open_classifier(bundle), ["tea"]))
