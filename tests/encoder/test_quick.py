import numpy as np
import pytest

from taxotui.models.encoder.data.examples import Example
from taxotui.models.encoder.errors import ModelError
from taxotui.models.encoder.serving.opening import open_classifier
from taxotui.models.encoder.serving.predictor import Predictor
from taxotui.models.encoder.settings import Settings
from taxotui.models.encoder.training.evaluation import evaluate
from taxotui.models.encoder.training.run import Run
from taxotui.models.encoder.training.training import train
from taxotui.models.taxonomy import edits as e
from taxotui.models.taxonomy.taxonomy import Taxonomy
from tests.encoder.support import FEW_PRODUCTS, PRODUCTS, SHOP, named, trained
from tests.trees import AWKWARD, edited, tree

PETS = tree("Pets\n  Dogs\n  Cats\n  Fish\nFood\n  Tea\n  Bread")


def answers(run, *texts):
    predictor = Predictor(open_classifier(run.folder, precision="fp32"))
    return [{choice.label.id for choice in found.labels} for found in predictor.predict(texts)]


def test_examples_improve_on_zero_shot(quick_run, tmp_path):
    zero_shot = trained(tmp_path / "run", [example for example in PRODUCTS if example.split == "test"])
    assert zero_shot.result().validation is None
    assert 0.6 < zero_shot.result().test.macro_f1 < quick_run.result().test.macro_f1 - 0.03


def test_a_run_records_what_it_was_made_from(quick_run):
    run = Run(quick_run.folder)
    assert (run.plan.version, run.plan.settings.seed) == ({"version": 3}, 0)
    assert sum(run.plan.examples.values()) == len(PRODUCTS)
    assert run.curve()[0].values == run.result().validation.headline()
    assert train(run) == run.result()
    confusion = run.result().test.confusions[0]
    assert {(PRODUCTS[i].split, PRODUCTS[i].concepts) for i in confusion.texts} == {
        ("test", (confusion.truth,))
    }


def test_test_texts_steer_nothing(quick_run, tmp_path):
    other = [Example("zebra", (named("Cookware"),), "test") if x.split == "test" else x for x in PRODUCTS]
    mine, theirs = quick_run.model().head, trained(tmp_path / "run", other).model().head
    for name in ("by_vector", "by_word", "bias"):
        np.testing.assert_array_equal(getattr(mine, name), getattr(theirs, name))


def test_evaluation_follows_a_later_merge(quick_run):
    stored = quick_run.result().test
    assert evaluate(quick_run, SHOP, PRODUCTS) == stored
    confused = stored.confusions[0]
    merged = edited(SHOP, e.Merge(confused.truth, confused.predicted))
    assert evaluate(quick_run, merged, PRODUCTS).accuracy > stored.accuracy
    with pytest.raises(ModelError, match="no test examples"):
        evaluate(quick_run, SHOP, [])


def test_words_beyond_the_encoders_reach_still_count(tmp_path):
    filler = "Order number 12 was sent on Monday. " * 3
    codes = {"Dogs": "alpha", "Cats": "delta", "Fish": "omega"}
    examples = [
        Example(f"{filler} {n} {code}", (id,), "train") for id, code in codes.items() for n in range(12)
    ]
    run = trained(tmp_path / "run", examples, PETS, max_tokens=8)
    assert answers(run, filler + "omega", filler + "delta") == [{"Fish"}, {"Cats"}]


def test_texts_may_have_several_labels_or_an_inner_one(tmp_path):
    kinds = {
        "a lead for my puppy": ("Dogs",),
        "green tea leaves": ("Tea",),
        "a puppy lead with green tea leaves": ("Dogs", "Tea"),
        "insurance for any animal": ("Pets",),
    }
    examples = [Example(f"{text} {n}", ids, "train") for text, ids in kinds.items() for n in range(15)]
    assert answers(trained(tmp_path / "run", examples, PETS), *kinds) == list(map(set, kinds.values()))


@pytest.mark.parametrize("count", [0, 1, 2, 5])
def test_a_handful_of_examples_is_enough(tmp_path, count):
    examples = [Example(f"kitten toy {n}", ("Cats",), "train") for n in range(count)]
    assert answers(trained(tmp_path / "run", examples, PETS), "a scratching post for cats") == [{"Cats"}]


@pytest.mark.parametrize("labels", [["茶"], ["?"], AWKWARD])
def test_any_labels_and_texts_can_be_trained_on(tmp_path, labels):
    taxonomy = edited(Taxonomy.of(), *(e.Add(label, id=label) for label in labels))
    examples = [
        Example(text, (label,), "train") for label in labels for text in ("", label, f"{label} {label}")
    ]
    assert answers(trained(tmp_path / "run", examples, taxonomy), labels[0]) == [{labels[0]}]


def test_stranded_examples_are_counted(tmp_path):
    gone = FEW_PRODUCTS[0].concepts
    run = Run.create(tmp_path / "run", edited(SHOP, e.Remove(gone[0])), FEW_PRODUCTS, Settings())
    assert run.plan.examples["stranded"] == sum(example.concepts == gone for example in FEW_PRODUCTS)


@pytest.mark.parametrize(
    ("taxonomy", "settings", "message"),
    [
        (Taxonomy.of(), Settings(), "no concepts"),
        (PETS, Settings(shots=2), "Only the paper recipe"),
        (PETS, Settings(recipe="tuned"), "needs (more examples|the train extra)"),
    ],
)
def test_a_hopeless_run_is_refused_before_anything_is_written(tmp_path, taxonomy, settings, message):
    with pytest.raises(ModelError, match=message):
        Run.create(tmp_path / "run", taxonomy, [], settings)
    assert not (tmp_path / "run").exists()


def test_an_unfinished_or_damaged_run_says_so(tmp_path):
    run = Run.create(tmp_path / "run", PETS, [], Settings())
    with pytest.raises(ModelError, match="has not finished"):
        open_classifier(run.folder)
    train(run)
    (run.folder / "head.npz").write_bytes(b"PK\3\4")
    with pytest.raises(ModelError, match="Cannot read the run"):
        open_classifier(run.folder)
