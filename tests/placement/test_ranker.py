import pytest
from hypothesis import given, settings

from taxotui.models.metrics.wu_palmer import wu_palmer
from taxotui.models.placement.batch import place_batch
from taxotui.models.placement.duplicates import find_duplicates
from taxotui.models.placement.evaluation import evaluate, hide_leaves
from taxotui.models.placement.ranker import Ranker
from taxotui.models.placement.records import Term
from taxotui.models.taxonomy import edits as e
from taxotui.workflows.demo import SAMPLE
from taxotui.workflows.importing import read_source
from tests.trees import assert_sound, edited, random_taxonomy, seeds, tree, wander

FOOD = tree("""
    Food
      Fruit
        Apples
        Pears
      Cheese
        Cheddar
        Brie
      Drinks
        Tea
        Beer
""")


def test_ten_concepts_are_enough(embedder):
    ranker = Ranker.of(FOOD, embedder).adapted()
    terms = {"Plums": "Fruit", "Gouda": "Cheese", "Green tea": "Tea", "Lemonade": "Drinks"}
    assert {term: ranker.suggest(Term(term)).parent for term in terms} == terms
    found = ranker.suggest(Term("Porter", "a kind of dark beer"), 25)
    assert found.parent == "Beer" and sum(c.confidence for c in found.candidates) <= 1.0001
    assert not ranker.suggest(Term("Tax law", "the rules by which governments levy taxes")).fits


def test_a_concept_is_never_offered_a_place_under_itself(embedder):
    ranker = Ranker.of(edited(FOOD, e.Move("Cheddar", "Drinks")), embedder)
    cheddar, fruit = ranker.reconsider(["Cheddar", "Fruit"], 25)
    assert cheddar.candidates[0].concept_id == "Cheese"
    assert {"Fruit", "Apples", "Pears"}.isdisjoint(c.concept_id for c in fruit.candidates)
    assert ranker.by_meaning("an alcoholic brew").hits[0].concept_id == "Beer"


@settings(max_examples=15)
@given(rng=seeds)
def test_following_edits_equals_starting_again(embedder, rng):
    taxonomy = random_taxonomy(rng, 25)
    ranker = Ranker.of(taxonomy, embedder)
    for _ in range(4):
        ranker = ranker.following(taxonomy := wander(rng, taxonomy, 4))
    followed, fresh = (
        dict(r.suggest(Term("Hose"), 200).candidates) for r in (ranker, Ranker.of(taxonomy, embedder))
    )
    assert followed.keys() == fresh.keys() == {c.id for c in taxonomy if not c.deprecated}
    assert followed == pytest.approx(fresh, abs=0.1)


def test_new_terms_may_go_under_each_other_but_never_in_a_circle(embedder):
    terms = [Term("Red wine"), Term("Wine", "a drink made from grapes"), Term("wine"), Term("Cheddars")]
    batch = place_batch(Ranker.of(FOOD, embedder), terms)
    red, wine, again, cheddars = batch.placements
    assert (red.parent, wine.parent) == (wine.id, "Drinks")
    assert again.repeats[0].concept_id == wine.id and cheddars.duplicates[0].concept_id == "Cheddar"
    parents = batch.settled({wine.id: red.id, red.id: wine.id})
    assert (parents[wine.id], parents[red.id]) != (red.id, wine.id)
    assert_sound(batch.ranker.taxonomy)


@pytest.mark.parametrize(
    ("term", "kind"),
    [("APPLES", "label"), ("Ale", "synonym"), ("Pear", "near"), ("Chedar", "near"), ("Beef", None)],
)
def test_duplicates(term, kind):
    found = find_duplicates(edited(FOOD, e.SetSynonyms("Beer", ("ale",))), term)
    assert [duplicate.kind for duplicate in found] == [kind] * bool(kind)


def test_wu_and_palmer():
    assert [wu_palmer(FOOD, answer, "Tea") for answer in ("Tea", "Drinks", "Beer", None)] == [
        1,
        0.8,
        2 / 3,
        0.4,
    ]


def test_hidden_leaves_of_the_sample_are_placed_well_and_with_honest_confidence(embedder):
    trial = hide_leaves(read_source(SAMPLE / "shop.csv").taxonomy, 0.3)
    ranker = Ranker.of(trial.taxonomy, embedder).adapted()
    score = evaluate(ranker, trial)
    sure = [
        found.candidates[0].confidence for found in ranker.suggest_many([q.term for q in trial.questions])
    ]
    assert score.accuracy > 0.5 and score.top[5] > 0.85
    assert abs(sum(sure) / len(sure) - score.accuracy) < 0.2
