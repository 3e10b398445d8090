from threading import Event

import numpy as np
import pytest

from taxotui.models.encoder.data.examples import Example
from taxotui.models.encoder.data.labels import Labels
from taxotui.models.encoder.embedding.embedder import Embedder
from taxotui.models.encoder.embedding.loading import load_encoder
from taxotui.models.encoder.errors import CancelledError, DeviceError
from taxotui.models.encoder.serving.export import export
from taxotui.models.encoder.serving.opening import open_classifier
from taxotui.models.encoder.serving.predictor import Predictor
from taxotui.models.encoder.settings import DEFAULT_ENCODER, Settings
from taxotui.models.encoder.training.evaluation import evaluate
from taxotui.models.encoder.training.run import Run
from taxotui.models.encoder.training.training import train
from taxotui.models.encoder.watch import Watch
from tests.encoder.support import trained
from tests.trees import tree

torch = pytest.importorskip("torch")

from taxotui.models.encoder.training.paper import label_texts  # noqa: E402

PETS = tree("Pets\n  Dogs\n  Cats\nFood\n  Tea")
THINGS = {"Dogs": "a lead for a puppy", "Cats": "a kitten's toy mouse", "Tea": "loose oolong leaves"}
SPLITS = ["train"] * 6 + ["validation", "test"]
EXAMPLES = [
    Example(f"{text} {n}", (id,), split) for id, text in THINGS.items() for n, split in enumerate(SPLITS)
]
PAPER = {"recipe": "paper", "encoder": DEFAULT_ENCODER, "batch_size": 6, "device": "cpu"}


def test_the_papers_settings_and_label_representations():
    settings, labels = Settings(recipe="paper").filled(), Labels.of(PETS)
    assert "distilbert" in settings.encoder
    assert (settings.learning_rate, settings.batch_size, settings.steps) == (2e-5, 32, 10_000)
    assert label_texts(labels, "name") == ["Pets", "Dogs", "Cats", "Food", "Tea"]
    assert label_texts(labels, "path")[2] == "Pets → Cats"
    assert label_texts(labels, "code") == ["1", "1.1", "1.2", "2", "2.1"]


@pytest.mark.parametrize("representation", ["path", "linear"])
def test_the_papers_recipe_learns_and_can_be_served(tmp_path, representation):
    run = trained(
        tmp_path / "run", EXAMPLES, PETS, **PAPER, representation=representation, steps=20, learning_rate=3e-4
    )
    losses = [point.values["loss"] for point in run.curve()[1:]]
    assert losses[-1] < losses[0] * 0.7
    assert run.result().test.macro_f1 > 0.8
    assert evaluate(run, PETS, EXAMPLES) == run.result().test
    predictor = Predictor(open_classifier(run.folder, precision="fp32"))
    assert [found.best.label.id for found in predictor.predict(THINGS.values())] == list(THINGS)


def test_a_resumed_run_ends_where_an_unbroken_one_does(tmp_path):
    unbroken = trained(tmp_path / "unbroken", EXAMPLES, PETS, **PAPER, steps=5)
    run, cancel = Run.create(tmp_path / "run", PETS, EXAMPLES, unbroken.plan.settings), Event()
    with pytest.raises(CancelledError):
        train(run, Watch(cancel=cancel), on_point=lambda point: point.step == 2 and cancel.set())
    assert run.checkpoint.exists()
    assert not run.finished
    resumed = []
    train(Run(run.folder), on_point=resumed.append, probe=lambda embed: {"width": embed(["tea"]).shape[1]})
    assert [(point.step, point.values["width"]) for point in resumed] == [(3, 384), (4, 384), (5, 384)]
    assert [point.step for point in run.curve()] == [0, 1, 2, 3, 4, 5]
    np.testing.assert_array_equal(run.model().concept_weights, unbroken.model().concept_weights)
    assert not run.checkpoint.exists()


def test_tuning_that_gains_nothing_is_dropped_and_the_time_budget_ends_it(tmp_path):
    run = trained(tmp_path / "run", EXAMPLES, PETS, recipe="tuned", steps=10_000, minutes=1e-9)
    result = run.result()
    assert (result.steps, result.kept, result.validation) == (1, "quick", result.quick_validation)
    assert run.encoder().folder == load_encoder().folder
    assert not run.encoder_folder.exists()


def test_tuning_learns_what_a_frozen_encoder_cannot(tmp_path):
    # Only the order of the words tells these apart.
    words = ["red", "blue", "old", "new", "big", "small", "wet", "dry", "hot", "cold", "thin", "tall"]
    examples = [
        Example(pattern.format(one, other), (id,), "validation" if one in words[:3] else "train")
        for one in words
        for other in words[::2]
        for id, pattern in {"A": "{} left {} right", "B": "{} right {} left"}.items()
    ]
    run = trained(
        tmp_path / "run", examples, tree("A\nB"), recipe="tuned", steps=40, batch_size=8, device="cpu"
    )
    result = run.result()
    assert result.kept == "tuned"
    assert result.validation.macro_f1 > result.quick_validation.macro_f1
    tuned, frozen = (Embedder(encoder).embed(["left"])[0] for encoder in (run.encoder(), load_encoder()))
    assert tuned @ frozen < 0.999
    reusing = trained(tmp_path / "quick", examples[:9], tree("A\nB"), encoder=str(run.encoder_folder))
    assert reusing.encoder().revision == run.encoder().revision
    assert export(run, tmp_path / "model").parity["fp32"].same_answer == 1


@pytest.mark.skipif(torch.backends.mps.is_available(), reason="this machine has MPS")
def test_a_missing_device_is_an_error(tmp_path):
    with pytest.raises(DeviceError, match="no MPS device"):
        trained(tmp_path / "run", EXAMPLES, PETS, recipe="tuned", device="mps")
