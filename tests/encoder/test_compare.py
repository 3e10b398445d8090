from contextlib import suppress

import pytest
from hypothesis import given

from taxotui.models.encoder.comparison.common import CommonLabels
from taxotui.models.encoder.comparison.compare import compare
from taxotui.models.encoder.comparison.judging import Yardstick
from taxotui.models.encoder.data.examples import Example, resolve
from taxotui.models.encoder.data.labels import Labels
from taxotui.models.encoder.errors import ModelError
from taxotui.models.encoder.settings import Settings
from taxotui.models.errors import EditError
from taxotui.models.taxonomy import edits as e
from tests.encoder.support import PRODUCTS, SHOP, named
from tests.trees import edited, random_taxonomy, seeds, tree, wander

PETS = tree("Pets\n  Dogs\n  Cats\nFood\n  Tea\n  Bread")
THINGS = {"Dogs": "a puppy lead", "Cats": "a kitten toy", "Tea": "oolong leaves", "Bread": "a rye loaf"}
SPLITS = ["train"] * 6 + ["test"] * 2
EXAMPLES = [
    Example(f"{text} {n}", (id,), split) for id, text in THINGS.items() for n, split in enumerate(SPLITS)
]


def test_folding_every_leaf_into_its_parent_is_a_trade_and_no_gain():
    leaves = Labels.of(SHOP).columns
    folded = edited(SHOP, *(e.Merge(id, SHOP.parent(id)) for id in leaves))
    found = compare(SHOP, folded, PRODUCTS, Settings(threads=1))
    assert (found.verdict, found.difference, found.interval) == ("no difference", 0, (0, 0))
    assert (found.gained, found.lost) == ([], [])
    assert {trade.merged_in for trade in found.trades} == {"b"}
    assert sum(trade.texts for trade in found.trades) == found.texts == 112
    assert found.trades[0].errors_removed > 0
    assert found.trades[0].into in found.trades[0].distinctions


def test_meaningless_labels_are_worse_and_the_way_back_is_better():
    ids = [id for _, id in SHOP.walk()]
    blanked = edited(
        SHOP,
        *(e.Rename(id, f"x{n}") for n, id in enumerate(ids)),
        *(e.SetDefinition(id, "") for id in ids if SHOP[id].definition),
        *(e.SetSynonyms(id, ()) for id in ids if SHOP[id].synonyms),
    )
    examples = [example for n, example in enumerate(PRODUCTS) if example.split == "test" or n % 5 == 0]
    worse, better = compare(SHOP, blanked, examples), compare(blanked, SHOP, examples)
    assert (worse.verdict, better.verdict) == ("worse", "better")
    assert worse.interval[0] < worse.difference < worse.interval[1] < 0
    assert worse.difference == pytest.approx(-better.difference)
    assert {shift.id for shift in worse.lost} == {shift.id for shift in better.gained}
    assert (worse.lost[0].before, worse.lost[0].after) == (1, 0)


def test_texts_that_a_version_strands_or_relabels_are_left_out():
    later = edited(PETS, e.Remove("Bread"))
    reassigned = [("Cats",), *(example.concepts for example in EXAMPLES[1:])]
    found = compare(PETS, later, EXAMPLES, concepts_in_b=reassigned)
    assert dict(found.left_out) == {
        "stranded_in_a": [],
        "stranded_in_b": list(range(24, 32)),
        "relabelled": [0],
    }
    assert found.texts == 6


def test_a_split_is_the_first_versions_merge():
    later = edited(PETS, e.Split("Dogs", ("Leads", "Beds"), ids=("Leads", "Beds")))
    reassigned = [("Leads",), ("Beds",)] * 4 + [example.concepts for example in EXAMPLES[8:]]
    found = compare(PETS, later, EXAMPLES, concepts_in_b=reassigned)
    assert (found.verdict, found.texts, found.left_out.relabelled) == ("no difference", 8, [])
    assert [(trade.merged_in, trade.into, trade.texts) for trade in found.trades] == [
        ("a", ("Pets", "Dogs"), 2)
    ]


def test_on_validation_the_test_texts_play_no_part():
    later = edited(SHOP, e.Rename(named("Skillets"), "Hats"))
    known = [example for example in PRODUCTS[:200] if example.split != "test"]
    found = compare(SHOP, later, known, split="validation")
    assert found == compare(
        SHOP, later, known + [x for x in PRODUCTS if x.split == "test"], split="validation"
    )
    assert 0 < found.texts < len(known) / 4
    with pytest.raises(ModelError, match="No test example"):
        compare(SHOP, later, known)


def test_regrouping_earns_nothing_as_only_unchanged_groups_count():
    later = edited(PETS, e.InsertParent("All", ("Pets", "Food"), id="All"), e.Move("Tea", "All"))
    yardstick = Yardstick(*CommonLabels((PETS, later), [set(), set()], None).coarsened(set()))
    table = yardstick.table([[id] for id in THINGS])
    assert {shift.id for shift in yardstick.shifts(table, table, table)} == {*THINGS, "Pets"}


def coarsened(first, second):
    ids = [[id] for _, id in first.walk()]
    homes = [resolve(version, ids) for version in (first, second)]
    common = CommonLabels((first, second), [{id for row in side for id in row} for side in homes], None)
    agreed = {id for a, b in zip(*homes, strict=True) if common.of(a) == common.of(b) for id in common.of(a)}
    return common.coarsened(agreed)


@given(seeds)
def test_any_merges_leave_the_two_coarsened_versions_equal(rng):
    first = second = random_taxonomy(rng)
    ids = [id for _, id in first.walk()]
    for _ in range(min(len(ids), 4)):
        with suppress(EditError):
            second = edited(second, e.Merge(rng.choice(ids), rng.choice(ids)))
    before, after = coarsened(first, second)
    assert [label._replace(key=None) for label in before.answers] == [
        a._replace(key=None) for a in after.answers
    ]


@given(seeds)
def test_any_two_versions_coarsen_to_trees_over_the_same_answers(rng):
    start = random_taxonomy(rng)
    before, after = coarsened(wander(rng, start, 10), wander(rng, start, 10))
    assert before.columns == after.columns
    for labels in (before, after):
        assert all(labels.lineages[path[-2]] == path[:-1] for path in labels.lineages.values() if path[1:])
