import random

import numpy as np
import pytest
from sklearn.metrics import accuracy_score, f1_score

from taxotui.models.metrics.bootstrap import paired_interval
from taxotui.models.metrics.classification import incidence, on_paths, score

LINEAGES = {path[-1]: tuple(path) for path in ["A", "Aa", "Ab", "B", "Bc", "Bcx", "Bd"]}


def scored(truth, predicted, indexes=None):
    return score(truth, on_paths(predicted, LINEAGES), LINEAGES, indexes)


def test_figures_worked_by_hand():
    scores = scored(["a", "a", "b", "x"], ["a", "b", "b", "d"], indexes=[10, 11, 12, 13])
    by_concept = {concept.id: concept.f1 for concept in scores.concepts}
    assert by_concept == pytest.approx({"A": 1, "a": 2 / 3, "b": 2 / 3, "B": 1, "c": 0, "x": 0})
    assert scores.headline() == pytest.approx(
        {"macro_f1": 10 / 18, "micro_f1": 12 / 17, "hierarchical_f1": 2.9 / 4, "accuracy": 0.5}
    )
    assert [(level.level, level.concepts) for level in scores.levels] == [(1, 2), (2, 3), (3, 1)]
    assert [level.macro_f1 for level in scores.levels] == pytest.approx([1, 4 / 9, 0])
    assert [(c.truth, c.predicted, c.texts) for c in scores.confusions] == [
        ("a", "b", [11]),
        ("x", "d", [13]),
    ]


def test_stopping_at_the_parent_is_a_confusion_and_the_commonest_comes_first():
    scores = scored(["a", "x", "x"], ["b", "c", "c"])
    assert [(c.truth, c.predicted, c.texts) for c in scores.confusions] == [
        ("x", "c", [1, 2]),
        ("a", "b", [0]),
    ]


def test_saying_nothing_scores_zero():
    assert set(scored(["a"], [""]).headline().values()) == {0}


@pytest.mark.parametrize("seed", range(10))
def test_scikit_learn_agrees_on_texts_with_several_labels(seed):
    rng, ids = random.Random(seed), list(LINEAGES)
    truth, predicted = ([rng.sample(ids, rng.randint(1, 2)) for _ in range(6)] for _ in range(2))
    true, said = (incidence(on_paths(side, LINEAGES), ids).toarray() for side in (truth, predicted))
    assert scored(truth, predicted).headline() == pytest.approx(
        {
            "macro_f1": f1_score(true, said, average="macro", labels=np.flatnonzero(true.sum(axis=0))),
            "micro_f1": f1_score(true, said, average="micro"),
            "hierarchical_f1": f1_score(true, said, average="samples"),
            "accuracy": accuracy_score(true, said),
        }
    )


def interval(wrong_in_first, units=range(200)):
    truth = ["a", "b"] * 100
    first = ["d"] * wrong_in_first + truth[wrong_in_first:]
    return paired_interval(*(incidence(side, "abd") for side in (truth, first, truth)), units, seed=0)


def test_the_interval_leaves_out_zero_only_for_a_real_lead():
    assert interval(0) == (0, 0)
    assert interval(1)[0] == 0 < interval(1)[1]
    assert 0 < interval(40)[0] < 1 - 2 * 80 / 180 < interval(40)[1]


def test_errors_within_one_group_are_a_single_piece_of_evidence():
    assert interval(40, units=[index // 40 for index in range(200)])[0] == 0
